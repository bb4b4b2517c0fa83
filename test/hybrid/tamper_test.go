package hybrid

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
)

// requireRefusedOrHarmless loads what may be no real state of a definition, and
// runs whatever is accepted.
func requireRefusedOrHarmless(t *rapid.T, def *brain.Definition[*agent], text []byte, script []step) {
	t.Logf("%s", text)
	var save brain.Save
	if save.UnmarshalJSON(text) != nil {
		return
	}
	victim, watch := def.New(1), new(watcher)
	if victim.Load(save) != nil {
		if _, err := victim.Migrate(save); err != nil {
			requireSameState(t, def.New(1), victim, "a refused save changed the brain")
			return
		}
	}
	if below(t, 2) == 1 {
		victim.Observe(watch)
	}
	playAll(victim, script[:min(len(script), 8)])
	require.NoError(t, victim.Stop(new(agent)))
	require.Empty(t, victim.Active())
	require.Empty(t, watch.breaches)
}

func jsonOf(t *rapid.T, m *mind) []byte {
	text, err := saveOf(t, m).MarshalJSON()
	require.NoError(t, err)
	return text
}

var savedValue = regexp.MustCompile(`[:,\[](-?\d+|true|false|"running"|"waiting")`)

func TestASaveWithAValueChangedIsRefusedOrHarmless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, def := drawDefinition(t)
		m, after := def.New(1), drawScript(t)
		playAll(m, drawScript(t))
		text := jsonOf(t, m)
		values := savedValue.FindAllSubmatchIndex(text, -1)
		for range 10 {
			at, other := pick(t, values[2:]), pick(t, values)
			with := pick(t, []string{
				string(text[other[2]:other[3]]), string(text[other[2]:other[3]]), "0", "1", "2", "-1", "200", "9000000000000000000",
				"true", "false", `"waiting"`, `"running","suspended":true`,
			})
			requireRefusedOrHarmless(t, def, slices.Concat(text[:at[2]], []byte(with), text[at[3]:]), after)
		}
	})
}

// savedNode is a node in the JSON form of a save.
type savedNode struct {
	Name      string                     `json:"name,omitempty"`
	Kind      string                     `json:"kind,omitempty"`
	ID        uint64                     `json:"id,omitempty"`
	Shape     uint32                     `json:"shape,omitempty"`
	Group     uint32                     `json:"group,omitempty"`
	Place     uint32                     `json:"place,omitempty"`
	Twins     []uint64                   `json:"twins,omitempty"`
	Timers    json.RawMessage            `json:"timers,omitempty"`
	Status    string                     `json:"status,omitempty"`
	Suspended bool                       `json:"suspended,omitempty"`
	Slots     map[string]json.RawMessage `json:"slots,omitempty"`
	Children  []*savedNode               `json:"children,omitempty"`
}

// cross gives n some of what the same node had at another time.
func (n *savedNode) cross(t *rapid.T, other *savedNode) (ids []uint64) {
	if below(t, 3) == 1 && other.Status == n.Status {
		n.Slots = other.Slots
	}
	if below(t, 8) == 1 {
		n.Suspended = other.Suspended
	}
	if len(n.Children) > 0 && below(t, 6) == 1 {
		n.Children = n.Children[1:]
	}
	for _, child := range other.Children {
		same := slices.IndexFunc(n.Children, func(c *savedNode) bool { return c.Name == child.Name && c.Kind == child.Kind })
		if same >= 0 {
			ids = append(ids, n.Children[same].cross(t, child)...)
		} else if below(t, 2) == 1 {
			n.Children = append(n.Children, child)
		}
		ids = append(ids, child.ID)
	}
	return append(ids, n.ID)
}

func TestAMixOfTwoSavesIsRefusedOrHarmless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, def := drawDefinition(t)
		m := def.New(1)
		var save map[string]json.RawMessage
		var earlier, later struct{ Root savedNode }
		playAll(m, drawScript(t))
		require.NoError(t, json.Unmarshal(jsonOf(t, m), &earlier))
		playAll(m, drawScript(t))
		require.NoError(t, json.Unmarshal(jsonOf(t, m), &later))
		require.NoError(t, json.Unmarshal(jsonOf(t, m), &save))

		marshal := func(v any) []byte {
			text, err := json.Marshal(v)
			require.NoError(t, err)
			return text
		}
		ids := later.Root.cross(t, &earlier.Root)
		save["root"] = marshal(later.Root)
		if below(t, 2) == 1 {
			save["held"] = marshal([]map[string]any{{
				"name": pick(t, events), "private": below(t, 2) == 1, "scope": pick(t, ids), "by": pick(t, ids), "on": pick(t, ids),
			}})
		}
		requireRefusedOrHarmless(t, def, marshal(save), drawScript(t))
	})
}
