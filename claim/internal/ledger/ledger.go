// Package ledger is the state of a pool, and the rules by which it serves claims. It
// knows nothing of brains, or of the type of the items.
//
// The names of the fields are part of a save.
package ledger

import (
	"cmp"
	"errors"
	"slices"
)

// Ticket identifies a claim, and gives its place in the queue.
type Ticket struct {
	Priority int
	// Round counts the occasions on which claims were made, from 1: a frame of a crowd, or
	// a claim outside one. Place orders those of one round.
	Round, Place uint64
}

// Compare puts the ticket that is served sooner first.
func (t Ticket) Compare(u Ticket) int {
	switch {
	case t.Priority != u.Priority:
		return cmp.Compare(u.Priority, t.Priority)
	case t.Round != u.Round:
		return cmp.Compare(t.Round, u.Round)
	}
	return cmp.Compare(t.Place, u.Place)
}

// Phase is how far a claim has got.
type Phase uint8

// The phases. A claim that has ended stays in the list for a while, since to take each
// out at once would make emptying a long queue take quadratic time.
const (
	Ended Phase = iota
	Waiting
	Holding
)

// Claim is one run's claim.
type Claim struct {
	Ticket Ticket
	// Item is the one that it holds, or would like; or zero.
	Item  uint64
	Phase Phase
	// Only says that no other item will do.
	Only bool
	// Waits keeps it in the queue when it cannot be served at once.
	Waits bool
	// Paused has it passed over, while it keeps its place.
	Paused bool
}

// Item is what is known of an item, apart from its value.
type Item struct {
	ID   uint64
	Held bool
	// Revoked says that it was removed while its present holder had it. Gone says that it
	// has not been added again since, and so goes when the holder lets go.
	Revoked, Gone bool
}

// Ledger is the state of a pool.
type Ledger struct {
	// Size is the number of tokens, or of Items.
	Size int
	// Held, Waiting and Ended count the Claims in each phase.
	Held, Waiting, Ended int
	Round, LastItem      uint64
	// Offered says that something was left free for a bidder, though others wait.
	Offered bool
	Claims  []Claim `wits:"reuse"` // by ticket
	Items   []Item  `wits:"reuse"` // by ID
}

// Free returns how many more claims could be served.
func (l *Ledger) Free() int { return max(0, l.Size-l.Held) }

// Find returns the claim that has a ticket, or nil if there is none or it has ended.
func (l *Ledger) Find(t Ticket) *Claim {
	if i, ok := search(l.Claims, t); ok && l.Claims[i].Phase != Ended {
		return &l.Claims[i]
	}
	return nil
}

func search(claims []Claim, t Ticket) (int, bool) {
	return slices.BinarySearchFunc(claims, t, func(c Claim, t Ticket) int { return c.Ticket.Compare(t) })
}

// Item returns the item that has an ID and its position, or nil.
func (l *Ledger) Item(id uint64) (*Item, int) {
	i, ok := slices.BinarySearchFunc(l.Items, id, func(item Item, id uint64) int { return cmp.Compare(item.ID, id) })
	if !ok {
		return nil, -1
	}
	return &l.Items[i], i
}

// Check refuses a ledger that no pool could have had.
func (l *Ledger) Check(ofItems bool) error {
	var counts [Holding + 1]int
	held := map[uint64]bool{}
	for i, c := range l.Claims {
		switch {
		case c.Phase > Holding || c.Phase == Waiting && !c.Waits && !c.Paused || c.Phase == Holding && c.Paused:
			return errors.New("a claim neither holds nor waits")
		case i > 0 && l.Claims[i-1].Ticket.Compare(c.Ticket) >= 0 || c.Ticket.Round > l.Round:
			return errors.New("its claims are out of order")
		case c.Phase == Holding && ofItems && held[c.Item]:
			return errors.New("an item is held twice")
		case c.Phase == Holding && ofItems:
			held[c.Item] = true
		}
		counts[c.Phase]++
	}
	for i, item := range l.Items {
		if item.ID == 0 || item.ID > l.LastItem || i > 0 && l.Items[i-1].ID >= item.ID {
			return errors.New("its items are out of order")
		}
		if item.Held != held[item.ID] || item.Revoked && !item.Held || item.Gone && !item.Revoked {
			return errors.New("its items and its claims disagree on what is held")
		}
		delete(held, item.ID)
	}
	if len(held) > 0 || counts != [...]int{l.Ended, l.Waiting, l.Held} || ofItems && l.Size != len(l.Items) || !ofItems && len(l.Items) > 0 {
		return errors.New("its counts do not match its claims and items")
	}
	return nil
}
