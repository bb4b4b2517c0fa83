package claim

import (
	"fmt"
	"maps"
	"strings"

	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/run"
)

// A keeper is what a board keeps beside a pool. The ledger says which tickets hold what,
// and each run has its ticket in a slot; both are state, and a game may put back either
// without the other. So the keeper knows which brain has each ticket now. A claim that no
// brain has is ended, and a run whose ticket the ledger lacks has lost its claim.
//
// Nothing is ended until a brain next uses the pool, so that a board and its brains can
// be restored in any order.
type keeper struct {
	ledger.Clerk
	name  string
	items items // nil for tokens

	owners map[ledger.Ticket]owner
	// returned are the runs that a Restore or a Load has brought since the last sweep.
	returned map[ledger.Ticket]owner
	// unswept says that the ledger and the brains may disagree, and restored that the
	// ledger is among what has been replaced.
	unswept, restored bool
	sweeps            uint64 // how many there have been, from 1
	// undecided says that there have been changes since the last Serve.
	undecided bool
}

// An owner is the brain that has a ticket.
type owner struct {
	brain *run.State
	lane  *run.Lane // its own, which other workers can read while it runs
	name  string
}

func newKeeper(name string, l *ledger.Ledger, items items) *keeper {
	k := &keeper{Clerk: ledger.Clerk{Ledger: l}, name: name, items: items, owners: map[ledger.Ticket]owner{}, returned: map[ledger.Ticket]owner{}}
	if k.Served, k.sweeps = k.notify, 1; items != nil {
		k.Dropped = items.drop
		items.reindex()
	}
	return k
}

// notify has the owner of a ticket look in the ledger at its next update.
func (k *keeper) notify(t ledger.Ticket) {
	if s := k.owners[t].brain; s != nil {
		s.Wake()
		if at := claimantOf(s, false).find(k.name, t); at != nil && at.pool == k {
			at.pending, at.queued = false, 0
		}
	}
}

// Name implements [run.Annex].
func (k *keeper) Name() string { return k.name }

// Restored implements [run.Annex].
func (k *keeper) Restored() {
	k.unsweep()
	if k.restored = true; k.items != nil {
		k.items.reindex()
	}
}

// ownerOf settles who has a ticket that two brains have. One that arrives from another
// world or another moment does not displace the present owner, unless the ledger came too.
func (k *keeper) ownerOf(t ledger.Ticket) owner {
	present := k.owners[t]
	if k.unswept {
		if o, ok := k.returned[t]; ok && (k.restored || present.brain == nil) {
			return o
		}
	}
	return present
}

// disown forgets that a brain has a ticket.
func (k *keeper) disown(t ledger.Ticket, s *run.State) {
	if k.owners[t].brain == s {
		delete(k.owners, t)
	}
	if k.unswept && k.returned[t].brain == s {
		delete(k.returned, t)
	}
}

// sweep ends the claims that no brain has.
func (k *keeper) sweep() {
	if !k.unswept {
		return
	}
	for t := range k.returned {
		k.owners[t] = k.ownerOf(t)
	}
	clear(k.returned)
	k.unswept, k.restored = false, false
	k.sweeps++
	maps.DeleteFunc(k.owners, func(t ledger.Ticket, _ owner) bool { return k.Find(t) == nil })
	for i := range k.Claims {
		if c := &k.Claims[i]; c.Phase != ledger.Ended && k.owners[c.Ticket].brain == nil {
			k.Release(c.Ticket)
			k.undecided = true
		}
	}
}

// live reports whether a claim in a phase will outlast the next sweep.
func (k *keeper) live(c *ledger.Claim, phase ledger.Phase) bool {
	return c.Phase == phase && (!k.unswept || k.ownerOf(c.Ticket).brain != nil)
}

// count returns how many claims hold or wait, as a brain in a call sees it, or else the game.
func (k *keeper) count(s *run.State, phase ledger.Phase) (n int) {
	if s != nil || !k.unswept {
		if phase == ledger.Holding {
			return k.Held
		}
		return k.Waiting
	}
	for i := range k.Claims {
		if k.live(&k.Claims[i], phase) {
			n++
		}
	}
	return n
}

// holders names up to most of those that hold an item, or anything if that is zero.
func (k *keeper) holders(item uint64, most int) (names []string) {
	for i := 0; i < len(k.Claims) && len(names) < most; i++ {
		if c := &k.Claims[i]; k.live(c, ledger.Holding) && (item == 0 || c.Item == item) {
			names = append(names, k.ownerOf(c.Ticket).String())
		}
	}
	return names
}

func (o owner) String() string {
	if o.name != "" {
		return o.name
	}
	if o.lane != nil {
		if namer, ok := o.lane.Block.(run.Namer); ok {
			return namer.Name(o.brain)
		}
	}
	return "a brain with no name"
}

// whyNot says what keeps a claim from an item, or from anything if that is zero.
func (k *keeper) whyNot(item uint64) string {
	const listed = 4
	names := k.holders(item, listed)
	switch {
	case len(names) == 0 && k.Size == 0:
		return fmt.Sprintf("the pool %q is empty", k.name)
	case len(names) == 0:
		return fmt.Sprintf("another has the first turn at %q", k.name)
	case item != 0:
		return fmt.Sprintf("that one of %q is held by %s", k.name, names[0])
	case k.Held > listed:
		names = append(names, fmt.Sprintf("%d more", k.Held-listed))
	}
	list := names[len(names)-1]
	if len(names) > 1 {
		list = strings.Join(names[:len(names)-1], ", ") + " and " + list
	}
	return fmt.Sprintf("%q is held by %s", k.name, list)
}

// claimant is the list of the tickets that one brain's runs have. It is not state.
type claimant struct {
	brain   *run.State
	tickets []issued
}

type issued struct {
	pool   *keeper
	ticket ledger.Ticket
	// pending says that the ledger will hear of it at the end of the crowd's frame.
	pending bool
	// queued is the pool's count of sweeps when the run last found itself waiting for
	// anything at all, or zero if that may have changed. It spares a long queue the search.
	queued uint64
}

// claimantOf returns nil for a brain that has never had a claim, unless create is set.
// To create one, the brain must have a board.
func claimantOf(s *run.State, create bool) *claimant {
	ties := run.TiesOf(s, create)
	if ties == nil {
		return nil
	}
	for _, client := range ties.Clients {
		if c, ok := client.(*claimant); ok {
			return c
		}
	}
	if !create {
		return nil
	}
	c := &claimant{brain: s}
	ties.Clients = append(ties.Clients, c)
	return c
}

// find returns the brain's record of a ticket to the pool of a name, or nil.
func (c *claimant) find(pool string, t ledger.Ticket) *issued {
	for i := 0; c != nil && i < len(c.tickets); i++ {
		if at := &c.tickets[i]; at.ticket == t && at.pool.name == pool {
			return at
		}
	}
	return nil
}

// forget takes out a record that find returned.
func (c *claimant) forget(at *issued) {
	last := len(c.tickets) - 1
	*at, c.tickets[last] = c.tickets[last], issued{}
	c.tickets = c.tickets[:last]
}

// Replacing implements [run.Client].
func (c *claimant) Replacing() {
	for _, at := range c.tickets {
		at.pool.unsweep()
		at.pool.disown(at.ticket, c.brain)
	}
	clear(c.tickets)
	c.tickets = c.tickets[:0]
}

// Replaced implements [run.Client]. The runs have rejoined one by one.
func (*claimant) Replaced(*run.State) {}
