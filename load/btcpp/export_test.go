package btcpp_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
	"github.com/wits/wits/utility"
)

var keys = []brain.Key[int]{brain.NewKey[int]("a"), brain.NewKey[int]("b"), brain.NewKey[int]("two words")}

func anyCondition(t *rapid.T, depth int) brain.Condition[*robot] {
	switch rapid.IntRange(0, 3*min(depth, 1)).Draw(t, "condition") {
	case 1:
		return brain.Not(anyCondition(t, depth-1))
	case 2:
		return brain.And(anyCondition(t, depth-1), anyCondition(t, depth-1), anyCondition(t, 0))
	case 3:
		return brain.Or(anyCondition(t, depth-1), anyCondition(t, depth-1))
	}
	return often(rapid.IntRange(2, 4).Draw(t, "divisor"))
}

// anyTree draws from every node that can be exported.
func anyTree(t *rapid.T, depth int) behaviour {
	child := func() behaviour { return anyTree(t, depth-1) }
	key := func() brain.Key[int] { return rapid.SampledFrom(keys).Draw(t, "key") }
	small := func() int { return rapid.IntRange(1, 2).Draw(t, "number") }
	period := func() time.Duration { return time.Duration(small()) * 150 * time.Millisecond }
	test := func() brain.Condition[*robot] { return anyCondition(t, 2) }
	makers := []func() behaviour{
		func() behaviour { return brain.Task("Act", &act{rapid.StringMatching(`[RSF]{8}`).Draw(t, "results")}) },
		func() behaviour { return brain.Task("Count", &count{key()}) },
		func() behaviour { return brain.Task("Move", &move{To: point{1, -2.5}, Via: []int{small()}, Run: true}) },
		func() behaviour {
			return brain.Task("Say", &say{rapid.StringMatching(`[a<&"'$ \n]{1,3}|\[1 2\]|\[1, 2\]|"a"`).Draw(t, "text")})
		},
		func() behaviour { return test() },
		func() behaviour { return bt.Equals[*robot](key(), small()) },
		func() behaviour { return bt.Wait[*robot](period()) },
		func() behaviour { return bt.WaitUntil(test()) },
		func() behaviour { return bt.Set[*robot](key(), small()) },
		func() behaviour { return bt.Copy[*robot](key(), key()) },
		func() behaviour { return bt.Clear[*robot](key()) },
	}
	if depth > 0 {
		makers = makers[:2]
		for _, host := range []func(...behaviour) behaviour{
			bt.Sequence[*robot], bt.Selector[*robot], bt.ReactiveSequence[*robot], bt.ReactiveSelector[*robot], bt.MemorySequence[*robot],
		} {
			makers = append(makers, func() behaviour { return host(child(), child()) })
		}
		for _, host := range []func(behaviour) behaviour{
			bt.Invert[*robot], bt.Succeed[*robot], bt.Fail[*robot], bt.Once[*robot], bt.Forever[*robot], bt.UntilFailure[*robot], bt.UntilSuccess[*robot], bt.KeepRunning[*robot],
		} {
			makers = append(makers, func() behaviour { return host(child()) })
		}
		makers = append(makers,
			func() behaviour {
				return brain.Named(rapid.SampledFrom([]string{"Act", "a <b>"}).Draw(t, "name"), bt.Sequence(child()))
			},
			func() behaviour { return bt.Parallel(child(), child()).SucceedAt(small()).FailAt(small()) },
			func() behaviour { return bt.IfThenElse(child(), child(), child()) },
			func() behaviour { return bt.WhileDoElse(child(), child(), child()) },
			func() behaviour { return bt.Guard(test(), child()) },
			func() behaviour { return bt.ReactiveSelector(bt.Guard(test(), child()), child()) },
			func() behaviour { return bt.Switch(bt.Case(test(), child()), bt.Case(test(), child())) },
			func() behaviour {
				return bt.Switch(bt.Case(bt.Equals[*robot](key(), 1), child()), bt.Case(bt.Equals[*robot](key(), 2), child()), bt.Default(child()))
			},
			func() behaviour { return bt.Repeat(small(), child()) },
			func() behaviour { return bt.Retry(small(), child()) },
			func() behaviour { return bt.Timeout(period(), child()) },
			func() behaviour { return bt.Delay(period(), child()) },
			func() behaviour { return bt.Subtree("sub", child(), key().From(key())) },
			func() behaviour { return bt.Subtree("sub", child(), keys[0].Is(small()), keys[2]) },
		)
	}
	return makers[rapid.IntRange(0, len(makers)-1).Draw(t, "node")]()
}

func TestAnExportReadsBackToTheSameBehaviour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		def, err := brain.Compile(anyTree(t, 4), keys[1].Is(1))
		require.NoError(t, err)
		want := play(t, def, 8)
		for range 2 { // the second export is of a tree that came from a file
			exported, err := btcpp.Export(def.Outline())
			if err != nil {
				require.Regexp(t, `XML (cannot clear|needs a script|throws on copying|cannot say that the guard)`, err)
				return
			}
			requireLoadableInCPlusPlus(t, exported)
			def = mustRead(t, string(exported))
			require.Equal(t, want, play(t, def, 8), string(exported))
			if regexp.MustCompile(`_skipIf|_while`).Match(exported) {
				return // a skip is read, and not written
			}
		}
	})
}

func TestExportKeepsRemappingsAndRegisteredNames(t *testing.T) {
	def := mustRead(t, v4(`<Backwards name="top"><A p="5" q="{g}"/><A p="6" q="{g}"/></Backwards>`,
		tree("A", `<Sequence><Say name="talk" Text="{p}"/><Count key="{q}"/><Count key="{own}"/></Sequence>`)))
	exported, err := btcpp.Export(def.Outline())
	require.NoError(t, err)
	assert.Equal(t, `<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Control ID="Backwards" name="top">
      <SubTree ID="A" p="5" q="{g}"/>
      <SubTree ID="A" p="6" q="{g}"/>
    </Control>
  </BehaviorTree>
  <BehaviorTree ID="A">
    <Sequence>
      <Action ID="Say" name="talk" Text="{p}"/>
      <Action ID="Count" key="{q}"/>
      <Action ID="Count" key="{own}"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Say" editable="true">
      <inout_port name="Text"/>
    </Action>
    <Action ID="Count" editable="true">
      <inout_port name="key"/>
    </Action>
    <SubTree ID="A" editable="true">
      <input_port name="p"/>
      <inout_port name="q"/>
    </SubTree>
    <Control ID="Backwards" editable="true"/>
  </TreeNodesModel>
</root>
`, string(exported))
}

// passing is a node of the game's own kind.
type passing struct{ child behaviour }

func (r passing) Build(b *brain.Builder[*robot]) brain.Node[*robot] {
	child := b.Add(r.child)
	return brain.Node[*robot]{Kind: "Times", Params: []brain.Param{{Name: "n", Value: "1"}}, Update: func(c *context) brain.Status { return c.Run(child) }}
}

func TestExportOfTheGamesOwnKindOfNode(t *testing.T) {
	def, err := brain.Compile[*robot](passing{brain.Task("Act", &act{"RF"})})
	require.NoError(t, err)
	exported, err := btcpp.Export(def.Outline())
	require.NoError(t, err)
	assert.Contains(t, string(exported), `<Decorator ID="Times" n="1">`)
	assert.Equal(t, "RF =R | RF =F", play(t, mustRead(t, string(exported)), 2))
}

type labelled struct {
	ID    int
	Words []string
}

func (*labelled) Update(*context) brain.Status { return brain.Success }

type captioned struct {
	Key  brain.Key[int]
	Text string
}

func (*captioned) Update(*context) brain.Status { return brain.Success }

func TestTextThatLooksLikeAListStaysText(t *testing.T) {
	word := brain.NewKey[string]("word")
	def, err := brain.Compile(bt.Sequence(brain.Task("Say", &say{"[1 2]"}), bt.Set[*robot](word, "[3 4]")), word.Is("[5 6]"))
	require.NoError(t, err)
	for range 2 { // the second export is of a tree that came from a file
		exported, err := btcpp.Export(def.Outline())
		require.NoError(t, err)
		for _, want := range []string{`Text="[1 2]"`, `word := '[3 4]'`, `word := '[5 6]'`} {
			assert.Contains(t, string(exported), want)
		}
		def = mustRead(t, string(exported))
	}

	def, err = brain.Compile(bt.Clear[*robot](word), word.Is(strings.Repeat("я", 150)))
	require.NoError(t, err)
	_, err = btcpp.Export(def.Outline())
	assert.ErrorContains(t, err, "an outline keeps only its start")
}

type tag int

func (t tag) String() string { return fmt.Sprintf("[%d]", int(t)) }

type tagged struct {
	Tag   tag
	Marks []*int
}

func (*tagged) Update(*context) brain.Status { return brain.Success }

type secretive struct {
	Text string
	key  brain.Key[int]
}

func (*secretive) Update(*context) brain.Status { return brain.Success }

func TestExportTellsTextFromKeysAndLists(t *testing.T) {
	for want, b := range map[string]behaviour{
		`<Action ID="x" Words="1 2"/>`:        brain.Task("x", &labelled{Words: []string{"1 2"}}),
		`<Action ID="x" Words="a, b;[c];1"/>`: brain.Task("x", &labelled{Words: []string{"a, b", "[c]", "1"}}),
		`<Action ID="x" Text="a"/>`:           brain.Task("x", &secretive{"a", keys[0]}),
		`<Action ID="x" Text="$a"/>`:          brain.Task("x", &secretive{"$a", keys[0]}),
		`<Action ID="x" Key="{a}" Text="a"/>`: brain.Task("x", &captioned{keys[0], "a"}),
		`<Action ID="x" Tag="[3]"/>`:          brain.Task("x", &tagged{Tag: 3}),
		`To="1;2" Via="3;4"/>`:                brain.Task("Move", &move{To: point{1, 2}, Via: []int{3, 4}}),
		`list := '4;5'`:                       bt.Set[*robot](brain.NewKey[[]int]("list"), []int{4, 5}),
		`spot := '6;7'`:                       bt.Set[*robot](brain.NewKey[point]("spot"), point{6, 7}),
	} {
		def, err := brain.Compile(b)
		require.NoError(t, err)
		exported, err := btcpp.Export(def.Outline())
		require.NoError(t, err)
		assert.Contains(t, string(exported), want)
	}

	reg := game()
	load.Task(reg, "Caption", &captioned{})
	load.IfWith(reg, "Captioned", captioned{}, func(*context, captioned) bool { return true })
	catalogue, err := reg.Catalogue()
	require.NoError(t, err)
	file := folder("b.yaml", "wits: 1\nvariables: {n: 4}\nbrain: [{Caption: {key: n, text: n}}, {Captioned: {text: n, KEY: n}}]")
	for _, reg := range []*load.Registry[*robot]{reg, load.NewRegistry[*robot]().Import(catalogue)} {
		def, err := reg.Load(file, "b.yaml")
		require.NoError(t, err)
		exported, err := btcpp.Export(def.Outline())
		require.NoError(t, err)
		assert.Contains(t, string(exported), `ID="Caption" key="{n}" text="n"/>`)
		assert.Contains(t, string(exported), `ID="Captioned" text="n" KEY="{n}"/>`)
	}
}

func TestExportRefusesWhatXMLCannotSay(t *testing.T) {
	ok := brain.Task("Say", &say{})
	deep := ok
	for range 300 {
		deep = bt.Succeed(deep)
	}
	for want, b := range map[string]behaviour{
		`sequence/cooldown: XML has no equivalent of "cooldown"`: bt.Selector(bt.Sequence(bt.Cooldown(time.Second, ok))),
		`XML has no equivalent of "reasoner"`:                    utility.Reasoner(utility.NewOption("idle", ok)),
		`XML has no equivalent of "machine"`:                     fsm.New(fsm.NewState("idle", ok)),
		`Say: XML has no commit windows`:                         brain.Commit(ok),
		`the wait is 1.5ms, and XML takes whole milliseconds`:    bt.Wait[*robot](1500 * time.Microsecond),
		`the timeout is 0s`:                                      bt.Timeout(0, ok),
		`XML can test "a is set" only with a script`:             bt.IsSet[*robot](keys[0]),
		`the variable "s" is shared`:                             bt.Clear[*robot](brain.NewSharedKey[int]("s")),
		`"@k" cannot name a key`:                                 bt.Clear[*robot](brain.NewKey[int]("@k")),
		`"Sleep" is the ID of a node`:                            brain.Task("Sleep", &say{}),
		`the name " x" cannot be an ID`:                          brain.Task(" x", &say{}),
		`"often 2" names two nodes of different kinds`:           bt.Sequence(often(2), brain.Task("often 2", &say{})),
		`the parameter "ID" cannot be a port`:                    brain.Task("x", &labelled{ID: 1}),
		`the list "[a;b]" cannot be written`:                     brain.Task("x", &labelled{Words: []string{"a;b"}}),
		`the list "[*int]" cannot be written`:                    brain.Task("x", &tagged{Marks: []*int{nil}}),
		`the value "[xxx`:                                        brain.Task("x", &labelled{Words: []string{strings.Repeat("x", 300)}}),
		`…" cannot be written`:                                   brain.Task("Say", &say{strings.Repeat("x", 300)}),
		`an outline keeps only its start`:                        brain.Task("Say", &say{strings.Repeat("я", 150)}),
		`the value "=" would be read as a key`:                   brain.Task("Say", &say{"="}),
		`has a character that XML cannot hold`:                   brain.Task("Say", &say{"\a"}),
		`would be read with its accents joined`:                  brain.Task("Say", &say{"e\u0301"}),
		`the list "[1, \"\"]" cannot be written`:                 brain.Task("x", &labelled{Words: []string{"1", ""}}),
		`the value "[1 2]" cannot be written`:                    bt.Set[*robot](brain.NewKey[[]string]("words"), []string{"1 2"}),
		`the value "[{1 2}]" cannot be written`:                  bt.Set[*robot](brain.NewKey[[]point]("route"), []point{{1, 2}}),
		`the value "5" cannot be written`:                        bt.Set[*robot](brain.NewKey[any]("thing"), any(5)),
		`would nest more than 200 deep`:                          deep,
	} {
		def, err := brain.Compile(b)
		require.NoError(t, err)
		exported, err := btcpp.Export(def.Outline())
		assert.ErrorContains(t, err, want)
		assert.Nil(t, exported)
	}
	_, err := btcpp.Export(nil)
	assert.ErrorContains(t, err, "the outline is nil")
	_, err = btcpp.Export(&brain.Outline{Nodes: []brain.NodeInfo{{Kind: "action", Name: "x", Parent: -1}}, Variables: []brain.VariableInfo{{Name: "v", Scope: -1}}})
	assert.ErrorContains(t, err, "is a recording's")
}

func TestExportOfAYAMLFile(t *testing.T) {
	export := func(behaviour string) (*definition, string, error) {
		def, err := game().Load(folder("b.yaml", "wits: 1\nvariables: {n: 4, m: 4}\nbrain: "+behaviour), "b.yaml")
		require.NoError(t, err)
		exported, err := btcpp.Export(def.Outline())
		return def, string(exported), err
	}
	def, exported, err := export(`[{check: n == 4}, {Count: n}, {Move: {to: [1, 2]}}, {Say: $$5}, {Is: S}, {check: often 2}, {Tell: {words: ["a, b", "[c]"]}}]`)
	require.NoError(t, err)
	assert.Equal(t, play(t, def, 3), play(t, mustRead(t, exported), 3), exported)

	for behaviour, want := range map[string]string{
		`{check: level > 3}`:         `b.yaml:3:8: level > 3: XML can test "level > 3" only with a script`,
		`{check: n == m}`:            `XML can test "n == m"`,
		`{check: n == level}`:        `XML can test "n == level"`,
		`{Move: {speed: $level}}`:    `"$level" is worked out as the brain runs`,
		`{set: n, to: $(n + 1)}`:     `"$(n + 1)" is worked out as the brain runs`,
		`{Move: {to: {x: 1, y: 2}}}`: `write a struct as a list of its fields`,
		`{Move: {via: []}}`:          `the list "[]" cannot be written`,
		`{Tell: {words: [a, ""]}}`:   `the list "[a, \"\"]" cannot be written`,
		`{Tell: {words: [" a"]}}`:    `the list "[\" a\"]" cannot be written`,
		`{Committed: [Say]}`:         `"Committed" makes no node of its own`,
	} {
		_, _, err := export(behaviour)
		assert.ErrorContains(t, err, want)
	}
}

func TestExportKeepsTheParametersOfConditions(t *testing.T) {
	catalogue, err := game().Catalogue()
	require.NoError(t, err)
	for _, text := range []string{
		`{guard: {Is: {gives: SSF}}, do: {Act: {gives: R}}}`,
		`{reactive selector: [{guard: {check: Is, with: {gives: FS}}, do: {Act: {gives: R}}}, {Act: {gives: RR}}]}`,
		`[{wait until: {Is: {gives: $letters}}}, Say]`,
		`{switch: [{when: {Is: {gives: FFS}}, do: Say}, {when: {Is: {gives: SF}}, do: {Act: {gives: R}}}]}`,
		`{check: {any: [{not: {Is: {gives: SF}}}, {all: [often 2, {Is: {gives: S}}, {Is: {gives: FFS}}]}]}}`,
		`{delay: 0s, do: Say}`,
	} {
		file := folder("b.yaml", "wits: 1\nvariables: {letters: FFS}\nbrain: "+text)
		original, err := game().Load(file, "b.yaml")
		require.NoError(t, err)
		for _, reg := range []*load.Registry[*robot]{game(), load.NewRegistry[*robot]().Import(catalogue), load.NewRegistry[*robot]().Stub()} {
			def, err := reg.Load(file, "b.yaml")
			require.NoError(t, err)
			exported, err := btcpp.Export(def.Outline())
			require.NoError(t, err, text)
			assert.Equal(t, play(t, original, 4), play(t, mustRead(t, string(exported)), 4), string(exported))
		}
	}
}
