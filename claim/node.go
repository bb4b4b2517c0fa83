package claim

import (
	"errors"
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// A node is a compiled Behaviour.
type node struct {
	spec
	id            int32
	poolName      string
	body, standby brain.Child // the child, and what runs meanwhile
	readPriority  func(*erased.Context) int
	asksChild     bool // whether it refuses
	// later is the range of the nodes that a reactive selector would abort if this one kept
	// running, and leaves alone if it fails.
	later struct{ from, to int32 }

	state run.SlotOf[state]
	bid   run.SlotOf[bid]
	shut  run.SlotOf[bool]
}

type state struct {
	Ticket ledger.Ticket // zero until it has asked
	Item   uint64        // the one that it chose, or that the child began with
	Began  bool          // the child
}

// standing is where a run's claim stands.
type standing uint8

const (
	unclaimed standing = iota // it has not asked, or was refused, or has lost its claim
	revoked
	pending // the end of the crowd's frame will tell
	paused  // it waits, and is passed over until it says that it has resumed
	queued
	holding
)

// standing also returns the keeper, if the run has asked, and the item that it holds.
func (n *node) standing(s *run.State) (standing, *keeper, uint64) {
	at := claimantOf(s, false).find(n.poolName, n.state.In(s).Ticket)
	if at == nil {
		return unclaimed, nil, 0
	}
	k := at.pool
	if k.refresh(s); at.pending {
		return pending, k, 0
	}
	if at.queued == k.sweeps && !k.unswept {
		return queued, k, 0
	}
	c := k.Find(at.ticket)
	if c == nil || k.ownerOf(at.ticket).brain != s {
		return unclaimed, k, 0
	}
	if c.Only != (n.wants == chosenItem) || c.Only && c.Item != n.state.In(s).Item {
		return unclaimed, k, 0 // the ledger is from another past, in which the ticket was another claim's
	}
	item, _ := k.Item(c.Item)
	switch {
	case c.Phase == ledger.Holding && item != nil && item.Revoked, c.Only && (item == nil || item.Gone):
		return revoked, k, 0
	case c.Phase == ledger.Holding:
		return holding, k, c.Item
	case c.Paused:
		return paused, k, 0
	case !c.Only && !k.unswept:
		at.queued = k.sweeps
	}
	return queued, k, 0
}

func (n *node) update(c *erased.Context) brain.Status {
	s := run.Of(c)
	st := n.state.In(s)
	stands, k, item := n.standing(s)
	if stands <= revoked && (st.Ticket.Round == 0 || n.waits && !st.Began) {
		if n.release(s, releasing); !n.ask(c) {
			return brain.Failure
		}
		stands, k, item = n.standing(s)
	}
	if (stands == paused || stands == queued) && st.Began && !n.yields {
		stands = unclaimed // the board has gone back to before it was served
	}
	// The pool may not have been restored with the brain, or may be expecting a bidder that never comes.
	if stands == paused || stands == queued && k.Offered {
		n.tell(s, resuming)
		stands, k, item = n.standing(s)
	}
	switch stands {
	case holding:
		return n.hold(c, k, item)
	case pending, paused, queued:
		return n.wait(c, k, stands != queued && k.offers(n.wanted(st)))
	case revoked:
		declinef(c, "its item has left %q", n.poolName)
	case unclaimed:
		if c.Observed() && k != nil && !k.offers(n.wanted(st)) {
			decline(c, k.whyNot(n.wanted(st)))
		} else {
			declinef(c, "it has no claim on %q", n.poolName)
		}
	}
	return brain.Failure
}

// wanted returns the only item that will do, or zero.
func (n *node) wanted(st *state) uint64 {
	if n.wants == chosenItem {
		return st.Item
	}
	return 0
}

// offers reports whether an item is not held, or if that is zero, whether anything is free.
func (k *keeper) offers(id uint64) bool {
	if item, _ := k.Item(id); item != nil {
		return !item.Held
	}
	return k.Free() > 0
}

// choice returns the item that the key names, or zero if any will do. It reports false
// if that is not in the pool.
func (n *node) choice(s *run.State, k *keeper) (id uint64, ok bool) {
	if n.wants != chosenItem {
		return 0, true
	}
	if v := n.key.Read(s); !v.IsNil() {
		id = k.items.id(v)
	}
	item, _ := k.Item(id)
	return id, item != nil && !item.Gone
}

// ask makes the claim, or says why not.
func (n *node) ask(c *erased.Context) bool {
	k, s := n.pool.on(c)
	if k == nil {
		declinef(c, "no board has the pool %q", n.poolName)
		return false
	}
	item, ok := n.choice(s, k)
	switch {
	case !ok:
		if c.Observed() {
			decline(c, n.whyNoItem(s))
		}
		return false
	case n.asksChild && c.Refuses(n.body):
		decline(c, "its child would fail at once")
		return false
	case !n.waits && !k.offers(item):
		if c.Observed() {
			decline(c, k.whyNot(item))
		}
		return false
	}
	priority := n.priority
	if n.readPriority != nil {
		priority = n.readPriority(c)
	}
	asked := change{claim: ledger.Claim{Ticket: k.issue(s, priority), Item: item, Only: item != 0, Waits: n.waits}}
	if n.mustBid(s) {
		n.placeBid(c, k, &asked)
		return false
	}
	n.redeemBid(s, k, &asked.claim.Ticket)
	st, mine := n.state.In(s), claimantOf(s, true)
	st.Ticket, st.Item, asked.name = asked.claim.Ticket, item, n.nameIn(s)
	mine.tickets = append(mine.tickets, issued{pool: k, ticket: st.Ticket, pending: true})
	k.change(s, &asked, value.Ref{})
	return true
}

func (n *node) whyNoItem(s *run.State) string {
	if n.key.Read(s).IsNil() {
		return fmt.Sprintf("$%s is not set, so it names no item of %q", n.key, n.poolName)
	}
	return fmt.Sprintf("the item in $%s is not in the pool %q", n.key, n.poolName)
}

func (n *node) nameIn(s *run.State) string {
	if n.name == nil {
		return ""
	}
	return n.name.Get(erased.ContextOf(s))
}

// hold is the update of a run that holds its claim.
func (n *node) hold(c *erased.Context, k *keeper, item uint64) brain.Status {
	s := run.Of(c)
	st := n.state.In(s)
	if c.Running(n.standby) && (c.Held() || c.Hold(n.standby)) {
		c.Run(n.standby)
		return brain.Running
	}
	if c.Abort(n.standby); item != st.Item {
		c.Abort(n.body)
	}
	if st.Item, st.Began = item, true; n.wants == anyItem && !c.Running(n.body) {
		if _, position := k.Item(item); position >= 0 { // an End may have removed it
			n.key.Write(s, k.items.at(position))
		}
	}
	if c.Observed() && (!c.Running(n.body) || s.Suspended(int32(n.body))) {
		c.Report(n.body, brain.Record{Kind: brain.Chosen, Text: fmt.Sprintf("%q has granted the claim", n.poolName)})
	}
	c.Resume(n.body)
	return c.Run(n.body)
}

// wait is the update of one that does not yet. If it is hopeful, that is only until the
// end of the crowd's frame, for all that it knows.
func (n *node) wait(c *erased.Context, k *keeper, hopeful bool) brain.Status {
	c.Suspend(n.body)
	if hopeful {
		declinef(c, "its claim on %q is decided at the end of the frame", n.poolName)
	} else if c.Observed() {
		decline(c, "it waits, since "+k.whyNot(n.wanted(n.state.In(run.Of(c)))))
	}
	if n.standby != 0 && (!hopeful || c.Running(n.standby)) {
		c.Run(n.standby)
	}
	return brain.Running
}

// tell passes on a change to the run's claim, if it has one.
func (n *node) tell(s *run.State, v verb) *issued {
	st := n.state.In(s)
	at := claimantOf(s, false).find(n.poolName, st.Ticket)
	if at != nil {
		at.pool.change(s, &change{verb: v, claim: ledger.Claim{Ticket: st.Ticket, Item: st.Item}}, value.Ref{})
	}
	return at
}

func (n *node) release(s *run.State, v verb) {
	if at := n.tell(s, v); at != nil {
		claimantOf(s, false).forget(at)
	}
	n.state.In(s).Ticket = ledger.Ticket{}
}

func (n *node) end(c *erased.Context, how brain.Status) {
	s, v := run.Of(c), releasing
	if n.consumes && how == brain.Success {
		v = consuming
	}
	n.release(s, v)
	*n.shut.In(s) = !n.state.In(s).Began
}

func (n *node) suspend(c *erased.Context) {
	if !n.yields {
		n.tell(run.Of(c), pausing)
		return
	}
	c.Suspend(n.body) // so that it does not resume with this node
	n.tell(run.Of(c), yielding)
}

func (n *node) resume(c *erased.Context) {
	s := run.Of(c)
	n.tell(s, resuming)
	if stands, _, item := n.standing(s); stands == holding && item == n.state.In(s).Item {
		c.Resume(n.body)
	}
}

func (n *node) refuses(c *erased.Context) bool {
	annex, s := n.pool.def.annex.Annex(c, nil)
	k, _ := annex.(*keeper)
	if k == nil {
		return false // so that its update reports the fault
	}
	k.refresh(s)
	item, ok := n.choice(s, k)
	return !ok || !n.waits && !k.offers(item) || n.mustBid(s) || n.asksChild && c.Refuses(n.body)
}

// rejoin tells the pool of a run that a Restore or a Load has brought.
func (n *node) rejoin(s *run.State) {
	annex, _ := n.pool.def.annex.Annex(erased.ContextOf(s), nil)
	k, _ := annex.(*keeper)
	t := n.state.In(s).Ticket
	if k == nil || t.Round == 0 {
		return
	}
	mine := claimantOf(s, true)
	if mine.find(n.poolName, t) == nil { // only a damaged save gives two runs one ticket
		mine.tickets = append(mine.tickets, issued{pool: k, ticket: t})
		k.unsweep()
		k.returned[t] = owner{s, s.Lane, n.nameIn(s)}
	}
}

func (n *node) check(c *erased.Context) error {
	s := run.Of(c)
	switch st := n.state.In(s); {
	case st.Ticket.Round == 0 && s.Flags&run.Patched != 0:
		return errors.New("its pool or its key has changed") // so its slot is new, and the old claim must end
	case c.Running(n.body) && (st.Ticket.Round == 0 || !st.Began):
		return errors.New("its child is running, and it has made no claim")
	}
	return nil
}

// decline tells observers why the child does not run.
func decline(c *erased.Context, why string) {
	c.Report(0, brain.Record{Kind: brain.Declined, Text: why})
}

func declinef(c *erased.Context, format, pool string) {
	if c.Observed() {
		decline(c, fmt.Sprintf(format, pool))
	}
}
