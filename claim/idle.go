package claim

import (
	"time"

	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// idleFor relies on the keeper to wake the brain when its standing may have changed.
func (n *node) idleFor(c *erased.Context) time.Duration {
	s := run.Of(c)
	if s.Alarm().Clock == nil {
		return s.Restless("only a crowd that sleeps can be told when its pool changes", "")
	}
	st := n.state.In(s)
	if at := claimantOf(s, false).find(n.poolName, st.Ticket); at == nil || at.pool.unswept {
		return 0
	}
	body, standby := c.Running(n.body), c.Running(n.standby)
	frozen := body && s.Suspended(int32(n.body))
	switch stands, k, item := n.standing(s); stands {
	case holding:
		return erased.IdleIf(body && !frozen && !standby && st.Began && item == st.Item)
	case queued:
		return erased.IdleIf(!k.Offered && (!st.Began || n.yields) && body == frozen && (standby || n.standby == 0))
	default:
		return 0
	}
}

// wake wakes the owners of the claims that match.
func (k *keeper) wake(matches func(*ledger.Claim) bool) {
	for i := range k.Claims {
		if c := &k.Claims[i]; matches(c) && k.owners[c.Ticket].brain != nil {
			k.owners[c.Ticket].brain.Wake()
		}
	}
}

// remove takes an item out, and wakes those that hold it or want no other.
func (k *keeper) remove(item uint64) {
	k.wake(func(c *ledger.Claim) bool { return c.Item == item })
	k.Remove(item)
}

// unsweep notes that the ledger and the brains may disagree. No owner sleeps until they do not.
func (k *keeper) unsweep() {
	if !k.unswept {
		k.unswept = true
		for _, o := range k.owners {
			o.brain.Wake()
		}
	}
}
