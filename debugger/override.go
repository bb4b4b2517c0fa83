package debugger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wits/wits/brain"
)

// forcedResults are those that pages have given to a brain's nodes.
type forcedResults struct {
	byKey   map[string]brain.Status
	brain   anyBrain
	outline *brain.Outline // that the brain had when they were last known to be in force
}

func (c command) forceResult(a *Agent, s liveAgent) error {
	node, err := c.node(a, s)
	if err != nil {
		return err
	}
	a.followResults(s)
	o := s.brain.Overrides()
	if o.Results, err = force(o.Results, node, c.Value, map[string]brain.Status{"success": brain.Success, "failure": brain.Failure}); err != nil {
		return fmt.Errorf("%w; use success or failure", err)
	}
	if err := override(s, o); err != nil {
		return err
	}
	if a.forced.byKey == nil {
		a.forced = forcedResults{map[string]brain.Status{}, s.brain, s.outline}
	}
	a.forced.byKey[c.Node] = o.Results[node]
	return nil
}

// override replaces a brain's overrides. What has finished or is being avoided
// because of a result that is now lifted may run again.
func override(s liveAgent, o brain.Overrides) error {
	lifted := map[int]bool{}
	for node, result := range s.brain.Overrides().Results {
		for id := node; id >= 0 && o.Results[node] != result; id = s.outline.Nodes[id].Parent {
			lifted[id] = true
		}
	}
	if err := s.brain.Override(o); err != nil {
		return err
	}
	if len(lifted) > 0 {
		s.revive(lifted)
	}
	return nil
}

// followResults forces again the results that a reload has dropped although their nodes
// have kept their keys, and forgets those that are lifted. It is called only from Proceed.
func (a *Agent) followResults(s liveAgent) {
	f := &a.forced
	if len(f.byKey) == 0 || f.brain != s.brain {
		*f = forcedResults{}
		return
	}
	o, keys, dropped := s.brain.Overrides(), a.keys.of(s.outline), false
	maps.DeleteFunc(f.byKey, func(key string, result brain.Status) bool {
		node := slices.Index(keys, key)
		if node >= 0 && result != 0 && o.Results[node] == 0 && f.outline != s.outline && o.Results != nil {
			o.Results[node], dropped = result, true
		}
		return result == 0 || o.Results[node] != result
	})
	if f.outline = s.outline; dropped {
		_ = s.brain.Override(o) // if it is refused, the page shows that the node is not switched off
	}
}

func (c command) forceCondition(_ *Agent, s liveAgent) (err error) {
	tests := func(n brain.NodeInfo) bool { return slices.Contains(n.Conditions, c.Name) }
	if c.Value != nil && !slices.ContainsFunc(s.outline.Nodes, tests) {
		return fmt.Errorf("the agent's present definition has no condition %.80q", c.Name)
	}
	o := s.brain.Overrides()
	if o.Conditions, err = force(o.Conditions, c.Name, c.Value, map[string]bool{"true": true, "false": false}); err != nil {
		return fmt.Errorf("%w; use true or false", err)
	}
	return s.brain.Override(o)
}

// force returns a map with the meaning of a word at a key, or with nothing there.
func force[K comparable, V any](forced map[K]V, key K, word *string, meanings map[string]V) (map[K]V, error) {
	if delete(forced, key); word == nil {
		return forced, nil
	}
	meaning, ok := meanings[*word]
	if !ok {
		return nil, fmt.Errorf("cannot force %.40q", *word)
	}
	if forced == nil {
		forced = map[K]V{}
	}
	forced[key] = meaning
	return forced, nil
}
