package profile

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

const maxEvery = 1_000_000

// Options are the settings of a profiler. The zero Options work.
type Options struct {
	// Every is how rarely a brain is sampled: in one frame of so many, on average. It is
	// raised where it would pick over 4,096 brains in an average frame.
	//
	// Zero samples as often as takes about 2% of the brains' own time, or a
	// microsecond a frame if that is more.
	Every int
}

// Profiler gathers the profile of one definition, and of those that it is reloaded to.
// Make one with [New]. It holds nothing that needs closing.
//
// One goroutine at a time may give it to [Update] or [Frame]. Any may call its methods.
type Profiler struct {
	picker picker
	probes []*probe
	picked int // how many of those are attached
	depth  int // of the calls to Frame in progress

	mu     sync.Mutex
	totals totals
}

// New returns a profiler that has no samples yet.
func New(options Options) (*Profiler, error) {
	if options.Every < 0 || options.Every > maxEvery {
		return nil, fmt.Errorf("profile: New: Options.Every is %d; use from 1 to %d, or zero to have it chosen", options.Every, maxEvery)
	}
	return &Profiler{picker: picker{rand: *rand.NewPCG(rand.Uint64(), rand.Uint64()), fixed: options.Every}}, nil
}

// Frame calls frame, which is to run one frame of some brains, and samples their Updates
// and Sends meanwhile. It may run them on any goroutines, if it waits for those. Nothing
// else may be using the brains as Frame begins or ends.
//
// The list may have nil brains. If p is nil, Frame only calls frame.
func Frame[A any](p *Profiler, minds []*brain.Brain[A], frame func()) {
	if p != nil {
		defer p.end(p.begin())
		p.attach(len(minds), func(i int) *run.State { return run.OfBrain(minds[i]) })
	}
	frame()
}

// Reset forgets every sample. It does nothing to a nil Profiler.
func (p *Profiler) Reset() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.totals = totals{}
}

// begin opens a frame, and returns the first probe that is free.
func (p *Profiler) begin() (first int) {
	p.depth++
	return p.picked
}

// attach gives probes to some of n brains, of which any may be nil.
func (p *Profiler) attach(n int, brainAt func(int) *run.State) {
	p.picker.frame(n, func(i int, how pick) (there bool) {
		s := brainAt(i)
		if s == nil {
			return false
		}
		if p.picked == len(p.probes) {
			p.probes = append(p.probes, new(probe))
		}
		if p.probes[p.picked].attach(s, how) {
			p.picked++
		}
		return true
	})
}

// end detaches the probes from the first on, and adds up what they have seen.
func (p *Profiler) end(first int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, probe := range p.probes[first:p.picked] {
		if probe.detach(); probe.weight > 0 {
			p.totals.add(probe)
			p.picker.pace.add(probe)
		}
		probe.reset()
	}
	p.picked = first
	if p.depth--; p.depth == 0 {
		p.totals.frames++
	}
}
