package claim

import (
	"fmt"

	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// A change is something done to a pool. In a crowd's frame it waits for the frame's end.
type change struct {
	verb  verb
	claim ledger.Claim // only its ticket and its item, unless it is new
	name  string       // of the claimant
	won   *bool        // for a bid
	size  int
}

type verb uint8

const (
	asking verb = iota
	bidding
	pausing
	yielding
	resuming
	releasing
	consuming
	resizing
	adding
	removing
)

var changeType = value.For[change]()

// postponing reports whether other workers may be reading the pools. S may be nil.
func postponing(s *run.State) bool { return s != nil && s.Lane != nil && s.Lane.Postponing }

// change makes a change, or puts it off, for a brain that is in a call or else for the
// game. Item is for adding and removing, and comes from [typedItems.spare].
func (k *keeper) change(s *run.State, c *change, item value.Ref) {
	if !postponing(s) {
		k.apply(s, c, item)
		k.decide()
		return
	}
	// The clerk needs the new claims first, and the lanes' pops go before any writes.
	list := &s.Lane.Writes
	if c.verb <= bidding {
		list = &s.Lane.Pops
	}
	later := run.Change{Apply: applyLater, By: s, Variable: k, Value: list.Spare(changeType), Cell: item}
	*value.Pointer[change](later.Value) = *c
	list.Add(later)
	k.decideLater(s)
}

func applyLater(c *run.Change) {
	c.Variable.(*keeper).apply(c.By, value.Pointer[change](c.Value), c.Cell)
}

func (k *keeper) apply(s *run.State, c *change, item value.Ref) {
	if s != nil {
		k.sweep()
	}
	k.undecided = true
	switch t := c.claim.Ticket; c.verb {
	case asking:
		k.owners[t] = owner{s, s.Lane, c.name}
		k.notify(t)
		k.Ask(c.claim)
	case bidding:
		k.Bid(c.claim, c.won)
	case resizing:
		k.Size = c.size
	case adding:
		k.add(s, item)
	case removing:
		k.remove(k.items.id(item))
	default:
		if k.owners[t].brain == s {
			k.notify(t)
			k.applyToOwn(c.verb, t, c.claim.Item)
		}
	}
}

func (k *keeper) applyToOwn(v verb, t ledger.Ticket, item uint64) {
	switch v {
	case pausing, yielding:
		k.Pause(t, v == yielding)
	case resuming:
		k.Resume(t)
	default:
		// One that has been revoked and added again is no longer the holder's to use up.
		if held, _ := k.Item(item); v == consuming && held != nil && !held.Revoked {
			k.remove(item)
		}
		k.Release(t)
		delete(k.owners, t)
	}
}

func (k *keeper) add(s *run.State, item value.Ref) {
	if known, _ := k.Item(k.items.id(item)); known != nil {
		known.Gone = false
	} else if k.Size < maxItems {
		k.items.add(item, k.Add(hashOf(item)))
	} else {
		// Only what a crowd has put off can get here.
		s.Fault(run.Blackboard, fmt.Errorf("the pool %q: %w", k.name, errTooMany))
	}
}

func (k *keeper) decide() {
	if k.undecided {
		k.undecided = false
		if k.Serve(); k.Offered {
			k.wake(func(c *ledger.Claim) bool { return c.Phase == ledger.Waiting })
		}
	}
}

// decideLater has the pool decide at the end of the crowd's frame.
func (k *keeper) decideLater(s *run.State) {
	list := &s.Lane.Decisions
	if n := list.Len(); n == 0 || list.At(n-1).Variable != k {
		list.Add(run.Change{Apply: decideNow, By: s, Variable: k})
	}
}

func decideNow(c *run.Change) {
	k := c.Variable.(*keeper)
	k.sweep()
	k.decide()
}

// refresh comes before a brain looks at the pool. S may be nil.
func (k *keeper) refresh(s *run.State) {
	switch {
	case !k.unswept || s == nil:
	case postponing(s):
		k.decideLater(s)
	default:
		k.sweep()
		k.decide()
	}
}

// issue returns a ticket that comes after all those of its priority. In a crowd's frame
// every member sees the same round, so the order is that of the lanes and within them.
func (k *keeper) issue(s *run.State, priority int) ledger.Ticket {
	t := ledger.Ticket{Priority: priority, Round: k.Round + 1}
	if postponing(s) {
		t.Place = uint64(s.Lane.Index)<<32 | uint64(s.Lane.Pops.Len())
	}
	// If the board went back without the brain, another of its runs may have this one.
	for claimantOf(s, false).find(k.name, t) != nil {
		t.Place += 1 << 48
	}
	return t
}
