package ledger

import "slices"

// A Clerk changes a ledger. The changes of one round may come in any order, except that
// every Ask and Bid comes first, and Serve ends them. Between rounds it holds nothing
// but spare memory.
type Clerk struct {
	*Ledger
	// Dropped is told the position of each item that leaves the pool.
	Dropped func(position int)
	// Served, if it is set, is told of each claim that comes to hold something.
	Served func(Ticket)

	arrivals []Claim
	trying   []Ticket // those that end unless this round serves them
	yielding []Ticket
	bids     []bid
}

type bid struct {
	ticket Ticket
	won    *bool
}

// Ask puts a claim in the queue.
func (k *Clerk) Ask(c Claim) {
	c.Phase = Waiting
	k.arrivals, k.Round = append(k.arrivals, c), max(k.Round, c.Ticket.Round)
	if !c.Waits {
		k.trying = append(k.trying, c.Ticket)
	}
}

// Bid is Ask for a claim that is only to find out whether it would be served. It keeps
// what it wins from the later claims of the round, and then ends.
func (k *Clerk) Bid(c Claim, won *bool) {
	k.Ask(c)
	k.bids = append(k.bids, bid{c.Ticket, won})
}

// admit merges the arrivals into the claims.
func (k *Clerk) admit() {
	if len(k.arrivals) == 0 {
		return
	}
	slices.SortFunc(k.arrivals, func(a, b Claim) int { return a.Ticket.Compare(b.Ticket) })
	// Two brains that were restored from one snapshot may redeem the same bid.
	k.arrivals = slices.CompactFunc(k.arrivals, func(a, b Claim) bool { return a.Ticket == b.Ticket })
	k.Waiting += len(k.arrivals)
	// One that has the ticket of its bid takes the place which that left.
	k.arrivals = slices.DeleteFunc(k.arrivals, func(c Claim) bool {
		i, ok := search(k.Claims, c.Ticket)
		if ok {
			k.Claims[i] = c
			k.Ended--
		}
		return ok
	})
	end := len(k.Claims)
	k.Claims = append(k.Claims, k.arrivals...)
	for i, c := range slices.Backward(k.arrivals) {
		at, _ := search(k.Claims[:end], c.Ticket)
		copy(k.Claims[at+i+1:], k.Claims[at:end])
		k.Claims[at+i], end = c, at
	}
	k.arrivals = k.arrivals[:0]
}

func (k *Clerk) find(t Ticket) *Claim {
	k.admit()
	return k.Find(t)
}

// Release ends a claim.
func (k *Clerk) Release(t Ticket) {
	if c := k.find(t); c != nil {
		k.giveBack(c)
		*c = Claim{Ticket: t}
		k.Waiting--
		k.Ended++
	}
}

// giveBack makes a claim that holds something wait for it instead.
func (k *Clerk) giveBack(c *Claim) {
	if c.Phase != Holding {
		return
	}
	c.Phase = Waiting
	k.Held--
	k.Waiting++
	if item, i := k.Item(c.Item); item != nil && item.Gone {
		k.drop(i)
	} else if item != nil {
		item.Held, item.Revoked = false, false
	}
}

// Pause has a claim that waits passed over until Resume. If yield is set, one that holds
// something gives that back at the end of the round, unless it has resumed by then: its
// run cannot have heard that it had lost anything, and so has gone on using it.
func (k *Clerk) Pause(t Ticket, yield bool) {
	if c := k.find(t); c != nil && (yield || c.Phase == Waiting) {
		if c.Paused = true; c.Phase == Holding {
			k.yielding = append(k.yielding, t)
		}
	}
}

// yield takes back what is held by claims that are still paused. One whose item has been revoked ends.
func (k *Clerk) yield() {
	for _, t := range k.yielding {
		c := k.Find(t)
		if c == nil || !c.Paused {
			continue
		}
		if item, _ := k.Item(c.Item); c.Phase == Holding && item != nil && item.Revoked {
			k.Release(t)
		} else {
			k.giveBack(c)
		}
	}
	k.yielding = k.yielding[:0]
}

// Resume undoes Pause.
func (k *Clerk) Resume(t Ticket) {
	if c := k.find(t); c != nil && c.Paused {
		if c.Paused = false; !c.Waits {
			k.trying = append(k.trying, t)
		}
	}
}

// Add appends an item, and returns its ID. That ends in some bits of the hash of its value,
// so that a run does not take another item for its own if the ledger is from another past.
func (k *Clerk) Add(hash uint64) uint64 {
	const low = 1<<20 - 1
	k.LastItem = (k.LastItem | low) + 1 + hash&low
	k.Size++
	k.Items = append(k.Items, Item{ID: k.LastItem})
	return k.LastItem
}

// Remove takes an item out of the pool, or if it is held, revokes it.
func (k *Clerk) Remove(id uint64) {
	if item, i := k.Item(id); item != nil && item.Held {
		item.Revoked, item.Gone = true, true
	} else if item != nil {
		k.drop(i)
	}
}

func (k *Clerk) drop(position int) {
	k.Size--
	k.Items = slices.Delete(k.Items, position, position+1)
	k.Dropped(position)
}

// Serve ends a round. It gives what is free to those that wait, in the order of their
// tickets, and ends the claims that were not to wait.
func (k *Clerk) Serve() {
	k.admit()
	k.yield()
	firstFree := 0
	for i, left := 0, k.Waiting; left > 0 && k.Held < k.Size; i++ {
		if c := &k.Claims[i]; c.Phase == Waiting {
			if left--; !c.Paused && k.allot(c, &firstFree) {
				c.Phase = Holding
				k.Held++
				if k.Waiting--; k.Served != nil {
					k.Served(c.Ticket)
				}
			}
		}
	}
	for _, t := range k.trying {
		if c := k.Find(t); c != nil && c.Phase == Waiting && !c.Paused {
			k.Release(t)
		}
	}
	k.Offered = false
	for _, b := range k.bids {
		if *b.won = k.Find(b.ticket) != nil; *b.won {
			k.Release(b.ticket)
			k.Offered = k.Waiting > 0
		}
	}
	clear(k.bids)
	k.trying, k.bids = k.trying[:0], k.bids[:0]
	// This balances the cost of passing over the ended against that of taking them out.
	if k.Ended > 0 && k.Ended >= len(k.Claims)/k.Ended {
		k.Claims, k.Ended = slices.DeleteFunc(k.Claims, func(c Claim) bool { return c.Phase == Ended }), 0
	}
}

// allot finds a claim its item, if the pool has items: the one that it would like, or
// else the oldest. Some item must be free, and none before firstFree.
func (k *Clerk) allot(c *Claim, firstFree *int) bool {
	item, _ := k.Item(c.Item)
	switch {
	case len(k.Items) == 0:
		return true
	case item != nil && !item.Held:
	case c.Only:
		return false
	default:
		for k.Items[*firstFree].Held {
			*firstFree++
		}
		item = &k.Items[*firstFree]
	}
	c.Item, item.Held = item.ID, true
	return true
}
