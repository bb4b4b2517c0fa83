package show

import (
	"maps"
	"slices"
	"strconv"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
)

// Dropped says why nobody took an event, or returns "". It gives a note to each node that
// waits for it, with the State switched to that node's program.
func Dropped(s *run.State, event string, missed func(node int32, note string)) (text string) {
	if heard := s.Prog.Prefixes; !heard.Match(event) {
		text = near.Remedy(event, slices.Collect(maps.Keys(heard)), "")
	}
	run.EachRunning(s, func(s *run.State) {
		for _, m := range s.Prog.Heard {
			switch first := m.Node + 1; {
			case m.Name == "" || !run.Matches(m.Name, event) || !s.Started(m.Node):
			case s.Suspended(m.Node):
				text = "what listens for it is suspended, and hears events then only if it is forced"
			case first < s.Prog.Nodes[m.Node].End && s.Started(first) && s.Suspended(first):
				text = "what listens for it is already interrupted; with force it would hear it, and a new reaction would take the place of the old"
			}
		}
		for _, m := range s.Prog.Waits {
			if !run.Matches(m.Name, event) {
				continue
			}
			why := "was not running"
			if s.Started(m.Node) && s.Suspended(m.Node) {
				why = "was suspended"
			} else if s.Started(m.Node) {
				why = "had just heard another"
			}
			text = "what waits for it " + why + "; to have it wait, keep events in a state, or in a branch that is running by then"
			missed(m.Node, strconv.Quote(event)+" was dropped while "+text)
		}
	})
	return text
}
