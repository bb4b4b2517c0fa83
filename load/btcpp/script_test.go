package btcpp_test

import (
	"errors"
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

func script(code string) string { return `<Script code="` + html.EscapeString(code) + `"/>` }
func holds(code string) string  { return `<ScriptCondition code="` + html.EscapeString(code) + `"/>` }
func sequence(nodes ...string) string {
	return "<Sequence>" + strings.Join(nodes, "") + "</Sequence>"
}

func asYAML(t require.TestingT, text string) string {
	doc, err := load.Reader{FS: folder("t.xml", text), Formats: []load.Format{btcpp.Format()}}.Read("t.xml")
	require.NoError(t, err, text)
	converted, err := doc.YAML()
	require.NoError(t, err)
	return string(converted)
}

// runs checks what each file does, and that it does the same as YAML.
func runs(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if !strings.HasPrefix(text, "<root") {
			text = v4(text)
		}
		frames := strings.Count(want, "|") + 1
		assert.Equal(t, want, play(t, mustRead(t, text), frames), text)
		converted := asYAML(t, text)
		def, err := game().Load(folder("t.yaml", converted), "t.yaml")
		require.NoError(t, err, converted)
		assert.Equal(t, want, play(t, def, frames), converted)
	}
}

func TestScriptsWorkOutWhatCPlusPlusDoes(t *testing.T) {
	for _, code := range []string{
		`x := 7 / 2; x == 3.5`, `x := 1; x += 2; x *= 3; x -= 1; x /= 4; x == 2`, `1 + 2 * 3 == 7`, `(1 + 2) * 3 == 9`, `8 - 2 - 1 == 5`, `8 / 2 / 2 == 2`,
		`8 - (2 - 1) == 7`, `x := 2; - -x == 2 && 1 - -x == 3`, `0x1F == 31 && 010 == 10 && 1e3 == 1000 && 25E-2 == 0.25`,
		`x := 2; 1 < x < 3 && !(3 > x > 2)`, `x := 2; 2 == x == 2`, `x := 0.1; x += 0.2; x == 0.3`, `x := 0.3; x != 0.3001`,
		`true || false && false`, `b := true; b == 1 && b + b == 2`, `b := 1; b = !b; b == false`, `n := 3; n = n > 2; n == 1`, `n := 1; n += 0; n && !!n`,
		`a := true; b := false; (a | b) && !(a & b) && (a ^ b)`, `a := false; b := a; a == b`, `(1 < 2) == (2 < 3)`,
		`s := 'a"\b'; s == 'a"\b' && s != '' && s < 'b'`, `s := '$x'; t := s; t == '$x'`, `s := 'x'; (s ? 1 : 2) == 1`, `n := '3'; n > 2`, `n := 3; n == '3'`,
		`x := 0; y := x > 0 ? 1 : x < 0 ? 2 : 3; y == 3`, "a := 1\n b := 2 ;; a < b;", `in := 1; not := 2; _ := 3; key_in := 4; in + not + _ + key_in == 10`,
		`n := 3; 'lap ' .. n .. '/' .. (n / 2) == 'lap 3/1.5'`, `s := 'a'; s += 'b'; t := s + 'c' .. s; t == 'abcab'`, `s := '1'; s += '2'; s == '12'`, `n := 6; n & 3 == 2 && n | 1 == 7 && n ^ 2.0 == 4 && ~n == -7 && 1 | 2 & 4 == 1`, `n := 5; n & 4`, `max := 1; len := 2; now := 3; max + len == now`, `@g := 2; g == 2`,
	} {
		runs(t, map[string]string{holds(code): "=S", strings.Replace(holds(code), `"/>`, `" _onSuccess="done := true"/>`, 1): "=S"})
	}
	runs(t, map[string]string{holds(`x := 2; 1 < x < 2`): "=F", holds(`never`): "=F", holds(`n := 0; n += 0; n`): "=F"})
}

func TestATextCannotGrowWithoutBound(t *testing.T) {
	mind := mustRead(t, v4(script(`s += s + 'x'`))).New(1)
	var err error
	for frame := 0; frame < 20 && err == nil; frame++ {
		_, err = mind.Update(new(robot), 0)
	}
	assert.ErrorContains(t, err, "joining two texts would give more than 64 KiB")
}

func TestScriptsShareKeysWithPortsAndSubtrees(t *testing.T) {
	const say = `<Say text="{s}"/>`
	runs(t, map[string]string{
		sequence(script(`n := 4; s := 'hi'; x := 1; r := true`), `<Count key="{n}"/>`, say, `<Move speed="{x}" run="{r}"/>`, holds(`n == 5`)): "count 5, say hi, move {{0 0} [] 1 true} =S",
		sequence(holds(`n < 2`), `<Count key="{n}"/>`):                                                      "count 1 =S | count 2 =S | =F",
		sequence(holds(`n < 2`), script(`n += 1`), `<Times n="1">`+yes+`</Times>`):                          "S =S | S =S | =F",
		sequence(`<SetBlackboard output_key="n" value="3"/>`, holds(`n > 2`)):                               "=S",
		sequence(`<SetBlackboard output_key="b" value="True"/>`, holds(`b`)):                                "=S",
		sequence(`<SetBlackboard output_key="s" value="3"/>`, holds(`s != 'x'`), say):                       "say 3 =S",
		sequence(script(`n := 2`), `<Switch2 variable="{n}" case_1="1" case_2="2">`+no+yes+no+`</Switch2>`): "S =S",

		v4(`<A n="2"/>`, tree("A", holds(`n -= 1; n > 0`))):                                                 "=S | =F",
		v4(sequence(script(`n := 1`), `<A m="{n}"/>`, holds(`n == 3`)), tree("A", script(`m *= 3`))):        "=S",
		v4(sequence(script(`g := 1`), `<A/>`, holds(`g == 2`)), tree("A", script(`@g += 1`))):               "=S",
		v4(sequence(script(`n := 2`), `<A _autoremap="true"/>`), tree("A", `<Act gives="F" _skipIf="n"/>`)): "=S",
	})
}

func TestAKeyTakesTheGamesTypeBeforeItsDefault(t *testing.T) {
	hp := brain.NewKey[float32]("hp")
	reg := game()
	load.Variable(reg, hp)
	def, err := reg.Load(folder("t.xml", v4(holds(`hp < 30`))), "t.xml", btcpp.Format())
	require.NoError(t, err)
	mind := def.New(1)
	hp.Set(mind, 30.5)
	status, err := mind.Update(new(robot), 0)
	require.NoError(t, err)
	assert.Equal(t, brain.Failure, status)
}

func TestAPortConvertsAKeyThatAScriptNames(t *testing.T) {
	for text, want := range map[string]string{
		sequence(script(`a := 42; b := 3.14; c := a > b`), `<Say text="{a}"/><Say text="{b}"/><Say text="{c}"/>`): "say 42, say 3.14, say true =S",
		sequence(script(`r := 1; x := r > 0`), `<Move run="{r}" speed="{x}"/>`):                                   "move {{0 0} [] 1 true} =S",
	} {
		assert.Equal(t, want, play(t, mustRead(t, v4(text)), 1))
	}

	reg, got := game(), 0
	load.DoWith(reg, "Take", struct{ N int }{}, func(_ *context, p struct{ N int }) { got = p.N })
	def, err := reg.Load(folder("t.xml", v4(sequence(script(`x += 1; y := 6 / (x * x + 1)`), `<Take n="{y}"/>`))), "t.xml", btcpp.Format())
	require.NoError(t, err)
	mind := def.New(1)
	_, err = mind.Update(new(robot), 0)
	require.NoError(t, err)
	assert.Equal(t, 3, got)
	_, err = mind.Update(new(robot), 0)
	assert.ErrorContains(t, err, "a fraction was given where a whole number is needed")

	_, err = game().Load(folder("t.yaml", asYAML(t, v4(sequence(script(`n += 1`), `<Say text="{n}"/>`)))), "t.yaml")
	assert.ErrorContains(t, err, "spell the number with string()")
}

func TestAKeyOfTheGamesCanBeInCapitalsAndJoined(t *testing.T) {
	reg := game()
	load.Variable(reg, brain.NewKey[int]("HP"))
	def, err := reg.Load(folder("t.xml", v4(sequence(script(`s := 'hp ' .. HP`), `<Say text="{s}"/>`))), "t.xml", btcpp.Format())
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings)
	assert.Equal(t, "say hp 0 =S", play(t, def, 1))
}

func TestWhatScriptsBecomeIsRefusedByAnExport(t *testing.T) {
	_, err := btcpp.Export(mustRead(t, v4(`<LoopInt queue="{q}" value="{n}"><Say _skipIf="n > 1" _while="n > 0" _post="a := 1"/></LoopInt>`)).Outline())
	for _, kind := range []string{"step through", "with hooks", "skip if", "only while"} {
		assert.ErrorContains(t, err, `"`+kind+`" that always runs the same`)
	}
}

func TestPreAndPostConditions(t *testing.T) {
	const note = `<Say text="{s}"/>`
	runs(t, map[string]string{
		`<Act gives="R" _failureIf="true" _successIf="true" _skipIf="true"/>`:                                       "=F",
		`<Fallback><Act gives="R" _successIf="true" _skipIf="true"/>` + no + `</Fallback>`:                          "=S",
		`<Fallback><Act gives="S" _skipIf="true" _while=""/>` + no + `</Fallback>`:                                  "F =F",
		`<Fallback><Act gives="R" _successIf="true" _onSuccess="s := 'forced'"/></Fallback>`:                        "=S",
		sequence(`<Act gives="R" _successIf="true" _post="s = s == 'a' ? 'b' : 'c'" _onSuccess="s := 'a'"/>`, note): "say b =S",
		sequence(`<Act gives="R" _skipIf="true" _post="s := 'a'" _onHalted="s := 'b'"/>`, note):                     "say  =S",
		`<Fallback><Act gives="F" _onFailure="s := 'lost'" _onSuccess="s := 'won'"/>` + note + `</Fallback>`:        "F, say lost =S",

		`<ReactiveSequence>` + script(`n += 1`) + `<Act gives="R" _while="n < 3" _onHalted="s := 'cut'" _post="s := 'over'"/>` + note + `</ReactiveSequence>`: "R =R | R =R | abort R, say cut =S",
		`<ReactiveSequence>` + script(`n += 1`) + `<Act gives="RRS" _skipIf="n > 1"/></ReactiveSequence>`:                                                     "RRS =R | RRS =R | RRS =S | =S",

		`<Precondition if="false">` + yes + `</Precondition>`:                                                                               "=F",
		`<Precondition if="false" else="SUCCESS">` + no + `</Precondition>`:                                                                 "=S",
		`<Fallback><Precondition if="false" else="SKIPPED">` + yes + `</Precondition>` + no + `</Fallback>`:                                 "F =F",
		`<ReactiveSequence>` + script(`n += 1`) + `<Precondition if="n == 2" else="RUNNING">` + busy + `</Precondition></ReactiveSequence>`: "=R | R =R | R =R",
	})
}

func TestWhatIsMadeOfASkip(t *testing.T) {
	const skip = `<Act gives="R" _skipIf="true"/>`
	orElse := func(node string) string { return `<Fallback>` + node + `<Say text="skipped"/></Fallback>` }
	runs(t, map[string]string{
		`<Parallel>` + skip + yes + `</Parallel>`:                                     "S =S",
		`<Parallel success_count="-2">` + skip + yes + busy + `</Parallel>`:           "S =S",
		`<Parallel success_count="2">` + skip + yes + `</Parallel>`:                   "S =R | =R",
		`<ParallelAll>` + skip + yes + `</ParallelAll>`:                               "S =S",
		`<ParallelAll>` + skip + no + `</ParallelAll>`:                                "F =F",
		`<TryCatch>` + no + skip + `</TryCatch>`:                                      "F =F",
		orElse(`<Inverter><ParallelAll>` + skip + skip + `</ParallelAll></Inverter>`): "say skipped =S",
		orElse(`<TryCatch>` + skip + yes + `</TryCatch>`):                             "say skipped =S",
		orElse(`<Sequence><RunOnce>` + yes + `</RunOnce></Sequence>`):                 "S =S | say skipped =S",
		orElse(`<Sequence><RunOnce>` + yes + `</RunOnce>` + skip + `</Sequence>`):     "S =S | say skipped =S",
		`<AsyncSequence>` + yes + skip + no + `</AsyncSequence>`:                      "S =R | F =F",
		`<AsyncFallback>` + no + yes + `</AsyncFallback>`:                             "F =R | S =S",
	})
}

func TestCountsAndTimesFromKeys(t *testing.T) {
	const repeat = `<Repeat num_cycles="{n}">` + yes + `</Repeat>`
	runs(t, map[string]string{
		sequence(`<SetBlackboard output_key="n" value="2"/>`, repeat): "S =R | S =S",
		sequence(script(`n := 4 / 2`), repeat):                        "S =R | S =S",
		sequence(script(`n := 0`), repeat):                            "=S",
		sequence(script(`n := -1`), repeat):                           "S =R | S =R | S =R",
		sequence(`<Count key="{a try}"/>`, `<RetryUntilSuccessful num_attempts="{a try}">`+no+`</RetryUntilSuccessful>`): "count 1, F =F | count 2, F =R | F =F",
		v4(sequence(script(`m := 2`), `<A n="{m}"/><A n="1"/>`), tree("A", repeat)):                                      "S =R | S, S =S",
		v4(`<A n="1"/>`, tree("A", sequence(script(`n += 1`), repeat))):                                                  "S =R | S =S",
		sequence(`<SetBlackboard output_key="t" value="200"/>`, `<Sleep msec="{t}"/>`):                                   "=R | =R | =S",
		sequence(script(`t := 100`), `<Timeout msec="{t}">`+busy+`</Timeout>`):                                           "R =R | abort R =F",
		sequence(script(`t := 0`), `<Delay delay_msec="{t}">`+yes+`</Delay>`):                                            "=R | S =S",
	})
}

func TestLoops(t *testing.T) {
	runs(t, map[string]string{
		`<LoopString queue="a;1;" value="{s}"><Say text="{s}"/></LoopString>`:                               "say a =R | say 1 =R | =S | say a =R",
		`<LoopInt queue="3;5" value="{n}"><Count key="{n}"/></LoopInt>`:                                     "count 4 =R | count 6 =R | =S",
		`<LoopDouble queue="1;2" value="{x}">` + holds(`x / 2 < 1`) + `</LoopDouble>`:                       "=R | =F",
		`<LoopBool queue="1;false" value="{b}">` + holds(`b`) + `</LoopBool>`:                               "=R | =F",
		`<LoopInt queue="1" if_empty="FAILURE">` + yes + `</LoopInt>`:                                       "S =R | =F",
		`<LoopInt queue="" if_empty="RUNNING">` + yes + `</LoopInt>`:                                        "=R | =R",
		`<Fallback><LoopInt queue="1" if_empty="SKIPPED">` + yes + `</LoopInt>` + no + `</Fallback>`:        "S =R | F =F",
		sequence(script(`q := '7;8'`), `<LoopInt queue="{q}" value="{n}"><Count key="{n}"/></LoopInt>`):     "count 8 =R | count 9 =R | =S",
		v4(`<A q="x;y"/>`, tree("A", `<LoopString queue="{q}" value="{s}"><Say text="{s}"/></LoopString>`)): "say x =R | say y =R | =S",
	})
}

func TestAScriptBecomesYAMLThatAPersonCanRead(t *testing.T) {
	assert.Contains(t, asYAML(t, v4(`<Say _skipIf="fed &amp;&amp; !(hp &lt; 3)" _onSuccess="fed := true; hp += 2 * (1 + hp)"/>`)), `
    with hooks:
      skip if: fed && !(hp < 3)
      do:
        run: Say
    on success:
      - set: fed
        to: true
      - set: hp
        to: $(hp + 2 * (1 + hp))
`)
}

func TestMistakesInScripts(t *testing.T) {
	for code, want := range map[string]string{
		`a :=`:           `2:19: it ends where a value is needed`,
		`a := (1`:        `2:22: ")" is needed here`,
		`a := b ? 1`:     `2:25: ":" is needed here`,
		`a := 1.`:        `2:21: a value is needed here, not "."`,
		`a := 3x`:        `2:20: "3x" is not a number`,
		`a := 1e999`:     `2:20: "1e999" is not a number`,
		`a := 'x`:        `2:20: this text is never closed`,
		`a := “x”`:       `2:20: text goes between straight single quotation marks`,
		`1 = a`:          `2:17: = needs the name of a key on its left`,
		"a := 1\nb := %": `3:6: a value is needed here, not "%"`,
		`a := b := 1`:    `2:22: := assigns where a value is needed`,
		`a ? b = 1 : 2`:  `2:17: an assignment inside another operation is not supported`,

		"a := " + strings.Repeat("(", 300) + "1":                                  `it nests more than 200 deep`,
		"a := 1" + strings.Repeat("+1", 300):                                      `it nests more than 200 deep`,
		strings.Repeat("a := 1;", 10_000):                                         `it is longer than 16 KiB`,
		"a := " + strings.Repeat("(0 < ", 60) + "n" + strings.Repeat(" < 2)", 60): `as an expression it is longer than 2000 bytes`,
	} {
		_, err := read(v4(script(code)))
		place, problem, placed := strings.Cut(want, ": ")
		if !placed {
			place, problem = "", want
		}
		assert.ErrorContains(t, err, "t.xml:"+place, code)
		assert.ErrorContains(t, err, problem, code)
	}
	_, err := read(v4(sequence(strings.Repeat(script(strings.Repeat("a := b;", 2000)), 20))))
	assert.ErrorContains(t, err, "more than 100000 keys, ports and parts of scripts")
	refuses(t, map[string]string{
		v4(`<Script code="{text}"/>`):                                   `2:15: Main: the script is in a key`,
		v4(`<Say _skipIf="a = 1"/>`):                                    `2:17: Main: in the script "a = 1": = assigns where a value is needed; to compare, write ==`,
		v4(`<Say _while="a := 1; a"/>`):                                 `2:22: Main: in the script "a := 1; a": a condition has one statement here`,
		v4(`<Precondition if="a" else="NO">` + yes + `</Precondition>`): `2:28: Main: else is "NO"; write SUCCESS`,
		v4(`<Parallel success_count="{n}">` + yes + `</Parallel>`):      `2:26: Main: success_count is fixed when the file loads`,
		v4(`<LoopInt queue="1,2">` + yes + `</LoopInt>`):                `2:17: Main: the queue has "1,2", which is not of the type int`,
	})
	warns(t, map[string]string{
		v4(script(`a == 1`)):        `2:17: this part of the script "a == 1" assigns nothing`,
		v4(holds(`colour == RED`)):  `2:34: RED is read as a key, which nothing here sets; if it is a value of an enumeration, write its number, or 'RED'`,
		v4(script(``)):              `2:9: the script is empty`,
		v4(`<Say _skipif="true"/>`): `2:6: the attribute "_skipif" does nothing on <Say>; did you mean "_skipIf"?`,
	})
}

func FuzzScript(f *testing.F) {
	for _, code := range []string{`a := 1; a += b * (2 - -c) / 0x1F`, `1 < x <= 2.5e1 && !b || s == 'red' ? t : 'x'`, `@g = a ^ (in != 1)`, `a := '1;2' .. ~3`} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		text := v4(sequence(script(code), `<A _autoremap="true"/>`), tree("A", holds(code)))
		def, err := read(text)
		if placed := new(brain.Error); errors.As(err, &placed) {
			require.Regexp(t, `^t\.xml:\d+:\d+$`, placed.Source)
			require.NotContains(t, err.Error(), "cannot read the expression", "a script that parses is spelt as an expression that does")
			return
		}
		require.NoError(t, err)
		again, err := game().Load(folder("t.yaml", asYAML(t, text)), "t.yaml")
		require.NoError(t, err)
		require.Equal(t, play(t, def, 2), play(t, again, 2))
	})
}
