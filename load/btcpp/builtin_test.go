package btcpp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

const (
	yes     = `<Act gives="S"/>`
	no      = `<Act gives="F"/>`
	busy    = `<Act gives="R"/>`
	slow    = `<Act gives="RS"/>`
	flicker = `<Is gives="SFS"/>`
)

func TestBuiltInNodes(t *testing.T) {
	plays(t, map[string]string{
		`<Sequence>` + yes + slow + `</Sequence>`:                                        "S, RS =R | RS =S",
		`<Control ID="Fallback">` + no + slow + `</Control>`:                             "F, RS =R | RS =S",
		`<ReactiveSequence>` + flicker + busy + `</ReactiveSequence>`:                    "R =R | abort R =F",
		`<ReactiveFallback><Act gives="FS"/>` + busy + `</ReactiveFallback>`:             "FS, R =R | FS, abort R =S",
		`<SequenceWithMemory>` + yes + `<Act gives="FS"/></SequenceWithMemory>`:          "S, FS =F | FS =S",
		v3(`<SequenceStar>` + yes + `<Act gives="FS"/></SequenceStar>`):                  "S, FS =F | FS =S",
		`<Parallel>` + slow + yes + `</Parallel>`:                                        "RS, S =R | RS =S",
		`<Parallel success_count="1">` + busy + no + `</Parallel>`:                       "R, F, abort R =F",
		`<Parallel success_count="-2" failure_count="-1">` + no + slow + `</Parallel>`:   "F, RS =R | RS =S",
		v3(`<Parallel success_threshold="1" failure_threshold="">` + no + `</Parallel>`): "F =F",
		v3(`<Parallel threshold="1">` + no + slow + `</Parallel>`):                       "F, RS =R | RS =S",
		`<ParallelAll>` + no + slow + `</ParallelAll>`:                                   "F, RS =R | RS =F",
		`<ParallelAll max_failures="2">` + no + slow + `</ParallelAll>`:                  "F, RS =R | RS =S | F, RS =S",
		`<IfThenElse>` + flicker + busy + no + `</IfThenElse>`:                           "R =R | R =R",
		`<IfThenElse>` + flicker + yes + `</IfThenElse>`:                                 "S =S | =F",
		`<WhileDoElse>` + flicker + busy + yes + `</WhileDoElse>`:                        "R =R | abort R, S =S",
		`<WhileDoElse>` + flicker + busy + `</WhileDoElse>`:                              "R =R | abort R =F",
		`<TryCatch><Act gives="SF"/>` + yes + `<Say/></TryCatch>`:                        "SF, S =S | SF, say nothing =F",

		`<Inverter><AlwaysSuccess/></Inverter>`:                                            "=F",
		`<ForceSuccess><AlwaysFailure/></ForceSuccess>`:                                    "=S",
		`<Decorator ID="ForceFailure">` + slow + `</Decorator>`:                            "RS =R | RS =F",
		`<KeepRunningUntilFailure>` + flicker + `</KeepRunningUntilFailure>`:               "=R | =F",
		`<Repeat num_cycles="2">` + yes + `</Repeat>`:                                      "S =R | S =S",
		`<Repeat num_cycles="-1"><Is gives="SSF"/></Repeat>`:                               "=R | =R | =F",
		`<RetryUntilSuccessful num_attempts="2">` + no + `</RetryUntilSuccessful>`:         "F =R | F =F",
		`<RetryUntilSuccessful num_attempts="-1"><Is gives="FFS"/></RetryUntilSuccessful>`: "=R | =R | =S",
		`<Timeout msec="150">` + busy + `</Timeout>`:                                       "R =R | R =R | abort R =F",
		`<Timeout msec="0">` + busy + `</Timeout>`:                                         "R =R | R =R",
		`<Delay delay_msec="100">` + no + `</Delay>`:                                       "=R | F =F",
		`<Sleep msec="200"/>`:                                                              "=R | =R | =S",
		`<RunOnce then_skip="false">` + no + `</RunOnce>`:                                  "F =F | =F",
		`<Sequence><RunOnce>` + no + `</RunOnce><Say/></Sequence>`:                         "F =F | say nothing =S",
		`<Sequence><RunOnce>` + slow + `</RunOnce><Say/></Sequence>`:                       "RS =R | RS, say nothing =S | say nothing =S",
		`<Fallback><RunOnce>` + yes + `</RunOnce>` + no + `</Fallback>`:                    "S =S | F =F",
		`<Fallback><RunOnce>` + no + `</RunOnce>` + yes + `</Fallback>`:                    "F, S =S | S =S",

		`<Sequence><SetBlackboard output_key="a" value="$5"/><Say text="$x"/></Sequence>`:                                                "say $x =S",
		`<Sequence><SetBlackboard output_key="a" value="007"/><SetBlackboard output_key="{b}" value="{a}"/><Say text="{b}"/></Sequence>`: "say 007 =S",
		`<Sequence><Count key="{n}"/><Count key="{n}"/><UnsetBlackboard key="n"/></Sequence>`:                                            "count 1, count 2 =S | count 1, count 2 =S",

		`<Sequence><Count key="{n}"/><Switch2 variable="{n}" case_1="1" case_2="2">` + yes + no + busy + `</Switch2></Sequence>`:                                "count 1, S =S | count 2, F =F | count 3, R =R",
		`<Switch2 variable="{unset}" case_1="" case_2="0">` + yes + no + busy + `</Switch2>`:                                                                    "R =R",
		`<Switch2 variable="2" case_1="1" case_2="2.0">` + yes + no + busy + `</Switch2>`:                                                                       "F =F",
		v3(`<Sequence><Count key="{n}"/><BlackboardCheckInt value_A="2" value_B="{n}" return_on_mismatch="SUCCESS">` + no + `</BlackboardCheckInt></Sequence>`): "count 1 =S | count 2, F =F",
		v3(`<Sequence><Count key="{a}"/><Count key="{b}"/><BlackboardCheckInt value_A="{a}" value_B="{b}">` + yes + `</BlackboardCheckInt></Sequence>`):         "count 1, count 1, S =S",
		v3(`<BlackboardCheckString value_A="a" value_B="b" return_on_mismatch="RUNNING">` + no + `</BlackboardCheckString>`):                                    "=R | =R",
	})
}

func TestWhatIsRefused(t *testing.T) {
	refuses(t, map[string]string{
		v4(`<WasEntryUpdated entry="a"/>`):                            `2:1: Main: WasEntryUpdated is not supported`,
		v4(`<TryCatch catch_on_halt="1">` + yes + no + `</TryCatch>`): `2:11: Main: catch_on_halt is not supported`,

		v4(`<Sequence/>`):                                                         `2:1: Main: "Sequence" has the wrong number of children, 0; give it at least 1`,
		v4(`<IfThenElse>` + yes + `</IfThenElse>`):                                `2:1: Main: "IfThenElse" has the wrong number of children, 1; give it 2 or 3`,
		v4(`<Sleep/>`):                                                            `2:1: Main: Sleep needs the port "msec"`,
		v4(`<Sleep msecs="3"/>`):                                                  `2:8: Main: Sleep has no port "msecs"; did you mean "msec"?`,
		v4(`<Sleep msec="3" MSEC="4"/>`):                                          `2:17: Main: the port "MSEC" is given twice`,
		v4(`<Sleep msec="1,5"/>`):                                                 `2:14: Main: msec is "1,5"; give a whole number from 0`,
		v4(`<Parallel success_count="2">` + yes + `</Parallel>`):                  `2:26: Main: success_count is "2"; give a whole number from -1 to 1`,
		v4(`<Parallel success_count="0">` + yes + `</Parallel>`):                  `2:26: Main: success_count is 0`,
		v4(`<Parallel success_count="1" threshold="1">` + yes + `</Parallel>`):    `2:29: Main: threshold is another name for success_count`,
		v4(`<ReactiveSequence _wits="guard">` + yes + no + `</ReactiveSequence>`): `2:19: Main: _wits="guard" needs two children`,
		v3(`<BlackboardCheckInt value_A="1" value_B="1" return_on_mismatch="x">` + no + `</BlackboardCheckInt>`): `2:65: Main: return_on_mismatch is "x"`,
	})
}

func TestValuesAreReadAsInCPlusPlus(t *testing.T) {
	set := func(value, then string) string {
		return `<Sequence><SetBlackboard output_key="k" value="` + value + `"/>` + then + `</Sequence>`
	}
	choose := `<Switch2 variable="{k}" case_1="1" case_2="two">` + yes + no + busy + `</Switch2>`
	plays(t, map[string]string{
		`<Sequence><Move run="1"/><Move run="0"/></Sequence>`: "move {{0 0} [] 0 true}, move {{0 0} [] 0 false} =S",
		set("1", `<Move run="{k}"/>`):                         "move {{0 0} [] 0 true} =S",
		v4(`<A b="1"/>`, tree("A", `<Move run="{b}"/>`)):      "move {{0 0} [] 0 true} =S",

		v4(`<A n="-1"/>`, tree("A", `<Repeat num_cycles="{n}"><Is gives="SSF"/></Repeat>`)):                               "=R | =R | =F",
		v4(`<A n="-1"/>`, tree("A", `<RetryUntilSuccessful num_attempts="{n}"><Is gives="FFS"/></RetryUntilSuccessful>`)): "=R | =R | =S",

		set("1.0", choose): "S =S", set("01", choose): "S =S", set("1e0", choose): "S =S", set("1.0000001", choose): "S =S",
		set("1.001", choose): "R =R", set("+1", choose): "R =R", set("two", choose): "F =F",
		set("0.30000001", `<Switch2 variable="{k}" case_1="0.3" case_2="2"><Move speed="{k}"/>`+no+busy+`</Switch2>`): "move {{0 0} [] 0.30000001 false} =S",

		`<Delay delay_msec="0">` + no + `</Delay>`:                            "=R | F =F",
		v4(`<A t="0"/>`, tree("A", `<Delay delay_msec="{t}">`+no+`</Delay>`)): "=R | F =F",

		v4(`<SubTree ID="A" p="="/>`, tree("A", `<Say text="{p}"/>`)): "say = =S",
		set("=", `<Say text="{k}"/>`):                                 "say = =S",
	})
}

func TestWhatTranslationAddsIsNotWarnedOf(t *testing.T) {
	const set = `<SetBlackboard output_key="a" value="1"/>`
	for _, text := range []string{
		`<Sequence><RunOnce>` + set + `</RunOnce>` + yes + `</Sequence>`,
		`<Fallback><RunOnce><ForceFailure>` + yes + `</ForceFailure></RunOnce>` + yes + `</Fallback>`,
		`<ParallelAll>` + set + yes + `</ParallelAll>`,
	} {
		assert.Empty(t, mustRead(t, v4(text)).Outline().Warnings, text)
	}
	assert.Len(t, mustRead(t, v4(`<Fallback>`+set+yes+`</Fallback>`)).Outline().Warnings, 1)
}

func TestStubsSuggestTheTagThatWasMeant(t *testing.T) {
	host := func(tag string) string { return "<" + tag + "><A/></" + tag + ">" }
	for text, want := range map[string]string{
		v4(host("Selector")): "Fallback", v4(host("Falback")): "Fallback", v4(host("ReactiveSelector")): "ReactiveFallback",
		v4(host("Sequnce")): "Sequence", v4(host("Invert")): "Inverter", v4(host("Succeeder")): "ForceSuccess", v4(host("Retry")): "RetryUntilSuccessful",
		v4(`<Control ID="Priority"><A/></Control>`): "Fallback", v4(`<AlwaysSucess/>`): "AlwaysSuccess",
		v4(host("RoundRobin")): "", v4(host("Cooldown")): "", v4(`<Selector/>`): "", v4(host("Selector"), model(`<Control ID="Selector"/>`)): "",
	} {
		def, err := load.NewRegistry[*robot]().Stub().Load(folder("t.xml", text), "t.xml", btcpp.Format())
		require.NoError(t, err, text)
		if warnings := def.Outline().Warnings; want == "" {
			assert.Empty(t, warnings, text)
		} else if assert.Len(t, warnings, 1, text) {
			assert.ErrorContains(t, warnings[0], `did you mean "`+want+`"?`)
		}
	}
}
