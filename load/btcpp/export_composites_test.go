package btcpp_test

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

type xmlNode struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []xmlNode  `xml:",any"`
}

func (n xmlNode) attr(name string) string {
	if i := slices.IndexFunc(n.Attrs, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return n.Attrs[i].Value
	}
	return ""
}

func (n xmlNode) is(tags ...string) bool { return slices.Contains(tags, n.XMLName.Local) }

// requireLoadableInCPlusPlus holds an export to the rules that BehaviorTree.CPP 4.10 has, and our reader lacks.
func requireLoadableInCPlusPlus(t require.TestingT, exported []byte) {
	var root xmlNode
	require.NoError(t, xml.Unmarshal(exported, &root))
	for _, tree := range root.Children[:len(root.Children)-1] {
		require.NotRegexp(t, `[\s<>&"'/\\:*?|.]|^([Rr]oot|Sequence|Repeat|SubTree|)$`, tree.attr("ID"))
		names := map[string]bool{}
		for queue := tree.Children; len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
			n := queue[0]
			if name := n.attr("name"); n.is("SubTree") && name != "" {
				require.False(t, names[name], "two uses of subtrees have one name:\n%s", exported)
				names[name] = true
			}
			for i, child := range n.Children {
				require.False(t, n.is("ReactiveSequence") && child.is("Action", "Condition", "Decorator", "Control", "AsyncSequence"), "a child is looked up by its tag:\n%s", exported)
				require.False(t, n.is("WhileDoElse") && i == 0 && child.is("Action", "Decorator", "Control"), "a test would keep its result:\n%s", exported)
			}
		}
	}
}

const exportHeader = "wits: 1\nvariables: {n: 0, on: true, x: 1.0, s: gate, t: {type: text}, m: {type: int}, my mood: calm}\nsubtrees: {take cover: {parameters: {k: }, do: {Say: $k}}}\nbrain: "

// exportYAML returns the export of a behaviour on one line, having checked that it reads back.
func exportYAML(t *testing.T, reg *load.Registry[*robot], behaviour string) (string, error) {
	t.Helper()
	file := folder("b.yaml", exportHeader+behaviour)
	def, err := reg.Load(file, "b.yaml")
	require.NoError(t, err, behaviour)
	exported, err := btcpp.Export(def.Outline())
	if err != nil {
		return "", err
	}
	requireLoadableInCPlusPlus(t, exported)
	original, err := game().Load(file, "b.yaml")
	require.NoError(t, err)
	assert.Equal(t, play(t, original, 6), play(t, mustRead(t, string(exported)), 6), string(exported))
	return regexp.MustCompile(`\n *`).ReplaceAllString(string(exported), ""), nil
}

func TestExportsAreWhatCPlusPlusRunsTheSame(t *testing.T) {
	catalogue, err := game().Catalogue()
	require.NoError(t, err)
	eight := "{switch: [" + strings.Repeat("{when: n == 1, do: Say}, ", 7) + "{when: n == 0, do: {Act: RS}}]}"
	for behaviour, want := range map[string]string{
		`{guard: {Is: SSF}, do: {Act: R}}`:                                           `<ReactiveSequence><Is gives="SSF"/><Act gives="R"/></ReactiveSequence>`,
		`{guard: often 2, do: {async sequence: [Say, Say]}}`:                         `<ReactiveSequence><Sequence><Condition ID="often 2"/></Sequence><Sequence><AsyncSequence>`,
		`{while: {Act: SSF}, do: {Act: R}, else: Say}`:                               `<WhileDoElse><Sequence><Action ID="Act"`,
		`{while: {memory sequence: [Say, {Act: SF}]}, do: {Act: R}, else: {Act: R}}`: `<WhileDoElse><Sequence><Sequence><RunOnce`,
		`{memory sequence: [Say, {Act: FRS}]}`:                                       `<Action ID="Say" _onSuccess="_done1 := 1" _skipIf="_done1 &gt; 0"/>`,

		`{reactive selector: [{guard: {Is: FSSF}, do: {Act: RRF}}, {guard: n == 0, do: {Act: FFRF}}, {Act: RRRRF}]}`: `_while="_place3 == 0 || !_busy2 &amp;&amp; _place3 &lt;= 3"`,
		`{reactive selector: [{Is: F}, {guard: often 2, do: {Act: R}}]}`:                                             `<ReactiveFallback><Condition ID="Is"`,
		`{switch: [{when: {Is: SF}, do: {Act: R}}, {when: {Is: SSF}, do: {Act: RR}}]}`:                               `<Switch2 variable="{_case1}" case_1="case 1" case_2="case 2">`,
		eight: `<Switch2 variable="{n}" case_1="1" case_2="0">`,

		`{name: night watch, sequence: [Say]}`:     `<BehaviorTree ID="night_watch">`,
		`{name: Repeat, subtree: Repeat, do: Say}`: `<BehaviorTree ID="Repeat_2">`,
		`[{take cover: $s}, {take cover: $s}]`:     `<SubTree ID="take_cover" name="take cover" k="{s}"/><SubTree ID="take_cover" k="{s}"/>`,

		`[{Count: n}, {check: n == 2}]`:                          `<Sequence><SetBlackboard name="declare n" value="{n}" output_key="n" _skipIf="true"/><RunOnce`,
		`{check: {equal: on, to: true}}`:                         `<Switch2 variable="{on}" case_1="1"`,
		`{subtree: own, variables: {k: 1}, do: {check: k == 1}}`: `<Sequence><SetBlackboard name="declare k"`,
		`[{set: t, to: $s}, {Say: $t}]`:                          `<Script code="t := s"/>`,
		`{selector: [{set: s, to: $t}, {Say: $s}]}`:              `<UnsetBlackboard key="_seen1"/><SetBlackboard value="{t}" output_key="_seen1"/><Script code="s := t"/>`,
		`[{set: x, to: 2}, {set: on, to: no}]`:                   `<Script code="x := 2.0"/><Script code="on := false"/>`,
		`[{set: s, to: "it's"}, {Say: $s}, {Say: $my mood}]`:     `<SetBlackboard value="gate" output_key="s"/><SetBlackboard value="calm" output_key="my mood"/>`,

		`{Move: {speed: 1_0.5, run: yes, via: [1e3, 0x10, +4], to: [.5, 2]}}`: `speed="10.5" run="true" via="1000;16;4" to="0.5;2"`,
		`[{Move: {speed: 1.50, via: 1_000;2}}, {Say: 1e3}, {Say: yes}]`:       `speed="1.50" via="1000;2"/><Action ID="Say" text="1e3"/><Action ID="Say" text="yes"/>`,
	} {
		for _, reg := range []*load.Registry[*robot]{game(), load.NewRegistry[*robot]().Import(catalogue)} {
			exported, err := exportYAML(t, reg, behaviour)
			require.NoError(t, err, behaviour)
			assert.Contains(t, exported, want, behaviour)
		}
	}
}

func TestExportRefusesWhatCPlusPlusWouldRunDifferently(t *testing.T) {
	for behaviour, want := range map[string]string{
		`{subtree: forget, variables: {z: 0}, do: {clear: n}}`:                  `forget/clear: XML cannot clear "n" here`,
		`[{clear: s}, {set: t, to: $s}]`:                                        `"s" is cleared`,
		`{set: t, to: $my mood}`:                                                `XML needs a script to copy "my mood" to "t"`,
		`{subtree: own, variables: {a-b: 1}, do: {check: {equal: a-b, to: 1}}}`: `XML needs a script to set "a-b"`,
		`{check: x == 1.5}`:                                                     `XML tests "x == 1.5" only to within 1.2e-7`,
		`{check: {equal: s, to: "1"}}`:                                          `takes text for the number that it spells`,
		`{check: m == 0}`:                                                       `"m == 0" can hold for a variable that is not set`,
		`{reactive selector: [{guard: often 2, do: {once: Say}}, Say]}`:         `once: XML cannot say that the guard above leaves later branches alone`,
		`{reactive selector: [{guard: often 2, do: {fail: often 3}}, Say]}`:     `fail: XML cannot say that the guard`,
		`{once: Say, then skip: true}`:                                          `a skip is not exported`,
		`{skip if: often 2, do: Say}`:                                           `XML has no equivalent of "skip if"`,
	} {
		_, err := exportYAML(t, game(), behaviour)
		assert.ErrorContains(t, err, want, behaviour)
	}
}

func TestTheFirstReleasesMarkIsStillReadAsAGuard(t *testing.T) {
	runs(t, map[string]string{
		`<ReactiveFallback><ReactiveSequence _wits="guard"><Inverter><Fallback><Condition ID="Is" gives="SF"/></Fallback></Inverter>` + yes + `</ReactiveSequence>` + busy + `</ReactiveFallback>`: "R =R | abort R, S =S",
	})
}
