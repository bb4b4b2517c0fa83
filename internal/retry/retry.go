// Package retry keeps the retries of a reasoner or a planner from starving what
// runs in the place of a failure.
//
// Time alone cannot do that. If a frame is as long as the time before a retry, what
// failed is back in the very next one, and aborts its replacement before that has
// had a second update, for ever. So retries are also put off for some updates of
// the replacement: none at first, and one more each time that was too few.
package retry

import "time"

// maxUpdates keeps a replacement that never ends from putting retries off ever longer.
const maxUpdates = 32

// A Grace is the time, counted in updates, that a replacement is safe from
// retries. The zero Grace is ready for use, and holds nothing back.
type Grace struct {
	Left    uint8 // one more than the updates for which it still holds
	Updates uint8 // how many the next is to last for
}

// Begin notes a failure.
func (g *Grace) Begin() { g.Left = min(g.Updates, maxUpdates) + 1 }

// Holds reports whether retries are being put off.
func (g *Grace) Holds() bool { return g.Left > 0 }

// Covers reports whether the grace applies to a retry that takes d: whether, at dt
// a frame, that would be due within it. So it leaves ordinary frames alone.
func (g *Grace) Covers(d, dt time.Duration) bool {
	return d > 0 && (d-1)/(time.Duration(g.Updates)+1) < dt
}

// Pass counts an update that finds the replacement still running. Due says whether a
// retry that it covers is waiting, which if it now runs out shows it to be too short.
func (g *Grace) Pass(due bool) {
	if g.Left == 1 && due {
		g.Updates = min(g.Updates, maxUpdates-1) + 1
	}
	g.Left = max(g.Left, 1) - 1
}

// End notes that there is no replacement to protect.
func (g *Grace) End() { g.Left = 0 }
