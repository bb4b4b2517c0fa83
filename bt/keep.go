package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// KeepEvents runs child, and gives its result. Meanwhile it keeps each of the events
// that nothing in child takes, because what listens for it has not started or is
// suspended. It offers them to child again, oldest first, as soon as one can be heard:
//
//	bt.KeepEvents(bt.Sequence(bt.WaitForEvent[A]("anim.hit"), strike, bt.WaitForEvent[A]("anim.end")), "anim")
//
// Names match as for [WaitForEvent], and an event that nothing in child ever listens
// for is not kept. One that is kept is hidden from the ancestors, as if it had been
// heard. Those that are left when the run ends are dropped. A brain can keep and hold
// 1,024 events; one more is a fault.
func KeepEvents[A any](child brain.Behaviour[A], events ...string) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](keeping{erased.BehaviourOf(child), slices.Clone(events)})
}

type keeping struct {
	child  erased.Behaviour
	events []string
}

func (k keeping) Build(b *erased.Builder) erased.Node {
	if len(k.events) == 0 {
		b.Errorf(`it has no event to keep; name one, or give "*" for all that are listened for inside`)
	}
	draft := run.DraftOf(b)
	var params []brain.Param
	for _, event := range k.events {
		draft.Keeps(-1, prefixOf(b, event))
		params = append(params, eventParam(b, event))
	}
	body, update := erased.Host(b, k.child)
	self := draft.Self()
	self.Vigilant, self.Selective = true, true
	return claim(b, skipsWith(b, body, passing(b, body, outcomes(b, body))), erased.Node{
		Kind: "keep events", Params: params, Update: update, Refuses: refusesWith(body), IdleFor: erased.WhileChildRuns,
		Hear: func(c *erased.Context, _ brain.Event) bool {
			s := run.Of(c)
			keeps := s.MayKeep(s.Node)
			if keeps {
				s.Keep()
			}
			return keeps
		},
		End: func(c *erased.Context, _ brain.Status) { run.Of(c).DropKept() },
	})
}
