package match

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	_ "github.com/wits/wits/internal/seeded"
)

// outlineOf reads nodes such as "kind:name=setting", with children in brackets. It also
// returns the one that has a star, or -1. A state with "@event" has a transition on that.
func outlineOf(text string) (o *brain.Outline, starred int) {
	o, starred = new(brain.Outline), -1
	above := []int{-1}
	for _, word := range strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text)) {
		id, parent := len(o.Nodes), above[len(above)-1]
		switch word {
		case "(":
			above = append(above, id-1)
			continue
		case ")":
			above = above[:len(above)-1]
			continue
		}
		word, star := strings.CutPrefix(word, "*")
		if star {
			starred = id
		}
		word, event, leaves := strings.Cut(word, "@")
		word, setting, _ := strings.Cut(word, "=")
		n := brain.NodeInfo{Parent: parent, Params: []brain.Param{{Value: setting}}}
		if n.Kind, n.Name, _ = strings.Cut(word, ":"); n.Kind == "state" {
			n.Role = brain.RoleState
		}
		if leaves {
			o.Nodes[0].Edges = append(o.Nodes[0].Edges, brain.Edge{From: brain.Child(id), Label: event})
		}
		if o.Nodes = append(o.Nodes, n); parent >= 0 {
			o.Nodes[parent].Children = append(o.Nodes[parent].Children, id)
		}
	}
	return o, starred
}

// Each case holds both ways round. Where one side has no star, the other's matches nothing.
func TestEdits(t *testing.T) {
	for name, sides := range map[string][2]string{
		"an unnamed sibling inserted":  {"sel(*seq(do:a do:b))", "sel(seq(do:c do:d) *seq(do:a do:b))"},
		"a leaf beneath one":           {"sel(seq(do:a *wait=1))", "sel(seq(do:c wait=1) seq(do:a *wait=1))"},
		"a wait inserted":              {"seq(*wait=1)", "seq(wait=2 *wait=1)"},
		"a setting changed":            {"seq(do:a *wait=1)", "seq(do:a *wait=2)"},
		"a child added":                {"sel(seq(do:x) *seq(do:a do:b))", "sel(seq(do:y) *seq(do:a do:b do:c))"},
		"a state renamed":              {"m(state:z *state:a(seq(do:x do:y)))", "m(*state:b(seq(do:x do:y)) state:z)"},
		"a leaf in a renamed state":    {"m(state:a(seq(*do:x do:y)))", "m(state:b(seq(*do:x do:y)))"},
		"an empty state renamed":       {"m(*state:a@hit state:b@miss)", "m(state:d@miss *state:c@hit)"},
		"states that swap their trees": {"m(*state:a(do:x) state:b(do:y))", "m(*state:a(do:y) state:b(do:x))"},
		"a decorator changed":          {"seq(*timeout=1(do:a) do:b)", "seq(*retry=3(do:a) do:b)"},
		"the child of one":             {"seq(timeout=1(*do:a) do:b)", "seq(retry=3(*do:a) do:b)"},
		"a node wrapped":               {"sel(*seq(do:a do:b))", "sel(timeout(*seq(do:a do:b)))"},
		"the root wrapped":             {"*seq(do:a)", "forever(*seq(do:a))"},
		"a state put in a group":       {"m(*state:a state:b)", "m(state:g(*state:a state:b))"},
		"twins among others":           {"seq(do:a wait=1 do:b *wait=1)", "seq(wait=1 do:a wait=1 do:b *wait=1)"},
		"a twin added":                 {"seq(*wait=1)", "seq(wait=1 wait=1)"},
		"two equally like it":          {"sel(*seq(do:a do:b))", "sel(seq(do:a do:b do:c) seq(do:a do:b do:d))"},
		"an action replaced":           {"seq(*do:a)", "seq(do:b)"},
		"a state replaced":             {"m(state:a(seq(*if:near do:x do:y do:z)))", "m(state:b(seq(if:near do:p do:q do:r)))"},
	} {
		for _, flipped := range []int{0, 1} {
			old, was := outlineOf(sides[flipped])
			o, is := outlineOf(sides[1-flipped])
			if matches := Nodes(o, old); is >= 0 {
				assert.Equal(t, was, matches[is], name)
			} else {
				assert.NotContains(t, matches, was, name)
			}
		}
	}
}

func drawTree(t *rapid.T, depth int) string {
	text := rapid.SampledFrom([]string{"seq", "sel", "wait=1", "wait=2", "do:a", "do:b", "state:a", "state:b"}).Draw(t, "node")
	if n := rapid.IntRange(0, depth).Draw(t, "children"); n > 0 {
		text += "("
		for range n {
			text += drawTree(t, depth-1) + " "
		}
		text += ")"
	}
	return text
}

func TestNoNodeIsMatchedTwiceAndAllMatchThemselves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, _ := outlineOf(drawTree(t, 4))
		o, _ := outlineOf(drawTree(t, 4))
		matched := slices.DeleteFunc(slices.Sorted(slices.Values(Nodes(o, old))), func(was int) bool { return was < 0 })
		assert.Len(t, slices.Compact(slices.Clone(matched)), len(matched))
		for id, was := range Nodes(o, o) {
			assert.Equal(t, id, was)
		}
	})
}
