package state

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// restoreEvents puts back the events that were waiting.
func (r *Restorer) restoreEvents() error {
	for i, e := range slices.Concat(r.im.held, r.im.queue, r.im.delayed) {
		held, err := r.event(e, i < len(r.im.held))
		switch {
		case err != nil && r.fatal(err):
			return fmt.Errorf("the event %q: %w", e.name, err)
		case err != nil && r.mode == Exact:
			return misfit(fmt.Errorf("the event %q: %w", e.name, err))
		case err != nil:
			r.others.add(false, Fate{Path: "event " + e.name, Note: err.Error()})
			continue
		case i < len(r.im.held):
			r.s.Post().Held = append(r.s.Post().Held, held)
		case i < len(r.im.held)+len(r.im.queue):
			r.s.Enqueue(held.Offer)
		default:
			r.s.Schedule(run.Delayed{Offer: held.Offer, Due: e.due})
		}
		if !e.kept {
			r.others.add(true, Fate{Path: "event " + e.name})
		}
	}
	return nil
}

// checkKept drops the kept events whose keepers have not come through.
func (r *Restorer) checkKept() (err error) {
	if r.s.Mail == nil {
		return nil
	}
	r.s.Mail.Held = slices.DeleteFunc(r.s.Mail.Held, func(h run.Held) bool {
		if h.On != run.Kept || h.In != r.guest {
			return false
		}
		if r.s.Started(h.By) && r.s.Prog.Keepers[h.By].Covers(h.Name) {
			r.others.add(true, Fate{Path: "event " + h.Name})
			return false
		}
		if r.others.add(false, Fate{Path: "event " + h.Name, Note: errNotKept.Error()}); r.mode == Exact {
			err = misfit(fmt.Errorf("the event %q: %w", h.Name, errNotKept))
		}
		return true
	})
	return err
}

var errNotKept = errors.New("what kept it is not running, or no longer keeps it")

// fatal reports whether a failure to carry something over stops even a migration.
func (r *Restorer) fatal(err error) bool {
	return r.decoder.Budget < 0 || errors.Is(err, value.ErrNoCodec)
}

func (r *Restorer) event(e imageEvent, held bool) (run.Held, error) {
	offer := run.Offer{Name: e.name, Value: e.value, Scope: run.Everywhere, Private: e.private}
	h := run.Held{Letter: run.Letter{Offer: offer, In: r.guest}, Order: int32(e.order)}
	var scoped, by, on bool
	if e.scope != 0 {
		if h.Scope, scoped = r.matches.find(e.scope); !scoped {
			return h, errors.New("the node that it was for is no longer in the definition")
		}
	}
	h.By, by = r.matches.find(e.by)
	h.On, on = r.matches.find(e.on)
	if e.kept {
		if h.Scope, h.Private, h.On, on = run.Everywhere, false, run.Kept, true; !by {
			return h, errNotKept
		}
	}
	if held && r.mode == Exact && (!by || !on) {
		return h, errors.New("what holds it is not in the definition")
	}
	// An event outlasts the window that held it.
	if !by {
		h.By = max(h.Scope, 0)
	}
	if !on {
		h.On = h.By
	}
	if e.saved != nil {
		if err := value.RefTo(&h.Value).Decode(&r.decoder, *e.saved); err != nil {
			return h, fmt.Errorf("value%s: %w", err.Field, err.Err)
		}
	}
	return h, nil
}
