package debugger

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// breakpoint pauses the game after a frame in which a node starts or ends.
type breakpoint struct {
	Node string `json:"node"` // its key
	On   string `json:"on"`   // "start", or the Status of an end
}

// hit is the breakpoint that paused the game.
type hit struct {
	breakpoint
	Agent int    `json:"agent"`
	Name  string `json:"name"` // the agent's
	Label string `json:"label"`
	Frame int64  `json:"frame"`
}

// agentObserver records one brain, and checks its breakpoints. Proceed sets it up between frames, and in
// them it belongs to whichever goroutine updates the brain.
type agentObserver struct {
	agent       *Agent
	recorder    *inspect.Recorder
	breakpoints []breakpoint
	outline     *brain.Outline
	keys        []string // of the nodes of outline
	// A rollback plays frames again, and should not stop at each hit again.
	rewound bool
	nextHit int64
}

func (p *agentObserver) Observe(r brain.Record) {
	if r.Outline != p.outline {
		p.agent.keys.Observe(r)
		p.outline, p.keys = r.Outline, p.agent.keys.of(r.Outline)
	}
	p.recorder.Observe(r)
	switch r.Kind {
	case brain.Synced:
		p.rewound = true
		fallthrough
	case brain.FrameEnded, brain.Taken, brain.Dropped, brain.Suspended, brain.Resumed, brain.Overridden:
		p.agent.d.revision.Add(1)
	case brain.Started:
		p.check(r, "start")
	case brain.Ended:
		p.check(r, r.Status.String())
	}
}

func (p *agentObserver) check(r brain.Record, on string) {
	if len(p.breakpoints) == 0 || p.rewound && r.Frame < p.nextHit {
		return
	}
	for _, b := range p.breakpoints {
		if b.On == on && b.Node == p.keys[r.Node] {
			p.nextHit = r.Frame + 1
			p.agent.d.pauseAt(&hit{b, p.agent.id, p.agent.name, r.Outline.Nodes[r.Node].Label(), r.Frame})
		}
	}
}

// pauseAt pauses the game at a breakpoint, if a page is there to let it go on.
func (d *Debugger) pauseAt(at *hit) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pageIsOpen(time.Now()) && d.hit == nil {
		d.paused, d.steps, d.hit = true, 0, at
		d.revision.Add(1)
	}
}
