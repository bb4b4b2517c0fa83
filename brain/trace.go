package brain

import (
	"strconv"

	"github.com/wits/wits/internal/run"
)

// tracer turns what the engine does into records for the observers.
type tracer struct{}

func (tracer) FrameStarted(s *run.State) { coreOf(s).notify(&Record{Kind: FrameStarted}) }

func (tracer) FrameEnded(s *run.State, status run.Status) {
	coreOf(s).notify(&Record{Kind: FrameEnded, Status: Status(status)})
}

func (tracer) Started(s *run.State, id int32) {
	coreOf(s).notify(&Record{Kind: Started, Node: int(id)})
}

func (tracer) Ended(s *run.State, id int32, how run.Status) {
	coreOf(s).notify(&Record{Kind: Ended, Node: int(id), Status: Status(how)})
}

func (tracer) Suspended(s *run.State, id int32) {
	coreOf(s).notify(&Record{Kind: Suspended, Node: int(id)})
}

func (tracer) Resumed(s *run.State, id int32) {
	coreOf(s).notify(&Record{Kind: Resumed, Node: int(id)})
}

func (tracer) Held(s *run.State, id, window int32) {
	coreOf(s).notify(&Record{Kind: Held, Node: int(id), Other: int(window)})
}

func (tracer) Barred(s *run.State, id, by int32) {
	coreOf(s).notify(&Record{Kind: Declined, Node: int(id), Other: int(by), Text: "kept from starting by a hold"})
}

func (tracer) Overridden(s *run.State, id int32, result run.Status) {
	status := Status(result)
	coreOf(s).notify(&Record{Kind: Declined, Node: int(id), Status: status, Text: "overridden to give " + status.String()})
}

func (tracer) Sent(s *run.State, e run.Event) {
	coreOf(s).notify(&Record{Kind: Sent, Label: e.Name, Text: describe(e.Value)})
}

func (tracer) Taken(s *run.State, by int32, event string) {
	coreOf(s).notify(&Record{Kind: Taken, Node: int(by), Label: event})
}

func (tracer) Dropped(s *run.State, event string) {
	c, was := coreOf(s), s.Home()
	dropped := Record{Kind: Dropped, Label: event, Text: s.Prog.Hint(event)}
	run.EachRunning(s, func(s *run.State) {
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
			const remedy = "; to have it wait, keep events in a state or a branch around that"
			dropped.Text = "what waits for it " + why + remedy
			c.notify(&Record{Kind: Noted, Node: int(m.Node), Label: run.Missed, Text: strconv.Quote(event) + " was dropped while what waits for it " + why + remedy})
		}
	})
	c.notify(&dropped)
	s.Switch(was)
}

func (tracer) Faulted(s *run.State, err error) {
	coreOf(s).report(0, &Record{Kind: Faulted, Text: err.Error()})
}

func (tracer) Index(s *run.State, id int32) int { return coreOf(s).unfold(s.Guest()).base + int(id) }
