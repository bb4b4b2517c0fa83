package claim

import (
	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// In a crowd's frame, a claim must keep running to learn whether it has won. Under a
// reactive selector that would abort the later branch of every member that saw the same
// free token. So there it first bids: it fails, and the pool decides as though it had
// asked. Only a winner asks, at its next update. A bid holds nothing, so it cannot leak.

// bid is a node's latest.
type bid struct {
	Frame  int64
	Ticket ledger.Ticket
	Won    bool // the pool sets this at the frame's end
}

// findLaterBranches follows the node's failure up to the host that does not pass it on.
func (n *node) findLaterBranches(d *run.Draft, prog *run.Program) {
	for id := n.id; id > 0 && !n.waits; id = prog.Nodes[id].Parent {
		host := prog.Nodes[id].Parent
		decorates := id == host+1 && prog.Nodes[id].End == prog.Nodes[host].End
		fails, spares := decorates && prog.Callbacks[host].Refuses != nil && !d.Infos[host].NeverFails, false
		if router, ok := d.Infos[host].Shortcut.(run.Router); ok {
			fails, spares = router.OnFailure(id)
		}
		if spares {
			n.later.from, n.later.to = prog.Nodes[id].End, prog.Nodes[host].End
		}
		if !fails {
			return
		}
	}
}

func (n *node) wonBid(s *run.State) bool {
	b := n.bid.In(s)
	return b.Won && b.Frame == s.Frame-1
}

func (n *node) mustBid(s *run.State) bool {
	return n.later.to > 0 && postponing(s) && !n.wonBid(s) && s.Next(n.later.from, n.later.to) >= 0
}

func (n *node) placeBid(c *erased.Context, k *keeper, asked *change) {
	s := run.Of(c)
	if b := n.bid.In(s); b.Frame != s.Frame { // or else a loop would bid against itself
		*b = bid{Frame: s.Frame, Ticket: asked.claim.Ticket}
		asked.verb, asked.won = bidding, &b.Won
		k.change(s, asked, value.Ref{})
	}
	declinef(c, "its bid for %q is decided at the end of the frame", n.poolName)
}

// redeemBid gives a claim the ticket of the bid that won it its turn, which puts it
// ahead of those that have come since.
func (n *node) redeemBid(s *run.State, k *keeper, t *ledger.Ticket) {
	b := n.bid.In(s)
	// The bid may be from another moment than the ledger, and its ticket then another's.
	if n.wonBid(s) && !k.contested(b.Ticket) && claimantOf(s, false).find(k.name, b.Ticket) == nil {
		*t = b.Ticket
	}
	*b = bid{}
}

func (k *keeper) contested(t ledger.Ticket) bool {
	return t.Round == 0 || t.Round > k.Round || k.Find(t) != nil
}
