package playtest

import (
	"maps"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load"
)

// Unheard returns a mistake for each event of the scenario that nothing in the brain ever listens for.
func (p *Player) Unheard() (mistakes []*brain.Error) {
	const most = 200
	seen := map[string]bool{}
	for _, s := range p.Scenario.steps {
		if seen[s.event.Name] || len(mistakes) == most {
			continue
		}
		if err := unheard(p.state.Prog, s.keys.Send); err != nil {
			mistakes = append(mistakes, err)
		}
		seen[s.event.Name] = true
	}
	return mistakes
}

// unheard returns the mistake of an event that a program never listens for, or nil.
func unheard(prog *run.Program, event load.Value) *brain.Error {
	name := text(event)
	if name == "" || name == "*" || prog.Prefixes.Match(name) {
		return nil
	}
	return event.Errorf("nothing in the brain listens for %q; %s", name, near.Remedy(name, slices.Collect(maps.Keys(prog.Prefixes)), "remove it"))
}
