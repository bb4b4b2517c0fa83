package brain

import (
	"github.com/wits/wits/brain/internal/show"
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
	coreOf(s).notify(&Record{Kind: Sent, Label: e.Name, Text: show.Value(e.Value)})
}

func (tracer) Taken(s *run.State, by int32, event string) {
	coreOf(s).notify(&Record{Kind: Taken, Node: int(by), Label: event})
}

func (tracer) Dropped(s *run.State, event string) {
	c, was := coreOf(s), s.Home()
	text := show.Dropped(s, event, func(node int32, note string) {
		c.notify(&Record{Kind: Noted, Node: int(node), Label: run.Missed, Text: note})
	})
	c.notify(&Record{Kind: Dropped, Label: event, Text: text})
	s.Switch(was)
}

func (tracer) Faulted(s *run.State, err error) {
	coreOf(s).report(0, &Record{Kind: Faulted, Text: err.Error()})
}

func (tracer) Index(s *run.State, id int32) int { return coreOf(s).unfolding().Index(id) }
