package debugger

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/internal/run"
)

const (
	// maxViewed is how many agents can be observed because a page shows them.
	maxViewed = 32
	// maxDeparted is how many agents keep their frames once they are detached.
	maxDeparted = 8
)

// Agent is an entry in a debugger's list. The methods of the nil Agent do nothing.
type Agent struct {
	d    *Debugger
	id   int
	name string
	// Either find is set, or recording is.
	find      func() liveAgent
	recording *inspect.Recording
	detached  atomic.Bool
	absent    atomic.Bool // find last gave no brain
	profiler  atomic.Pointer[Profiler]
	keys      keyring
	keyOnce   sync.Once // gives keys to the outlines of recording

	// These are guarded by the debugger's mu.
	alwaysWatched bool // the game has called Watch
	lastViewed    time.Time
	observer      *agentObserver // set while it is in Debugger.watched
	breakpoints   []breakpoint
	lastFrames    *inspect.Recorder // set while it is in Debugger.departed

	// Only Proceed uses these: the observer that it last installed, in which brain, and what pages have forced there.
	installed *agentObserver
	last      liveAgent
	forced    forcedResults
}

// anyBrain is the part of a brain that does not depend on the agent's type.
type anyBrain interface {
	Observe(...brain.Observer)
	Observers() []brain.Observer
	Override(brain.Overrides) error
	Overrides() brain.Overrides
	SetVariable(i int, to any) error
	Active() []int
}

// liveAgent is a brain and its agent, for one call of Proceed. It is zero if there
// is none at present.
type liveAgent struct {
	brain   anyBrain
	outline *brain.Outline
	send    func(name string, value any) error
	revive  func(nodes map[int]bool)
}

// Attach lists an agent under a name. Agents of any types can share a debugger.
//
// Find returns the brain and the agent as they are now, so either may move or be
// replaced, or a nil brain while there is none. It is called only from
// [Debugger.Proceed], and only while the agent is of interest. The debugger
// keeps the observers that the game gives the brain.
func Attach[A any](d *Debugger, name string, find func() (*brain.Brain[A], A)) *Agent {
	return d.add(&Agent{name: name, find: func() liveAgent {
		if find == nil {
			return liveAgent{}
		}
		m, agent := find()
		if m == nil || m.Definition() == nil {
			return liveAgent{}
		}
		send := func(name string, value any) error { return m.SendValue(agent, name, value) }
		return liveAgent{m, m.Outline(), send, func(nodes map[int]bool) { run.Revive(run.OfBrain(m), nodes) }}
	}})
}

// Show lists a recording under a name. It needs no brain, and no calls of Proceed.
func (d *Debugger) Show(name string, recording *inspect.Recording) *Agent {
	if recording == nil {
		recording = new(inspect.Recording)
	}
	return d.add(&Agent{name: name, recording: recording})
}

func (d *Debugger) add(a *Agent) *Agent {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastID++
	a.d, a.id = d, d.lastID
	d.agents = append(d.agents, a)
	return a
}

// Watch has the agent recorded from the next Proceed on, whether or not a page is
// open, so that what it did can be looked into afterwards. It returns a.
func (a *Agent) Watch() *Agent {
	if a != nil {
		a.d.mu.Lock()
		defer a.d.mu.Unlock()
		a.alwaysWatched = true
		a.watch()
	}
	return a
}

// Detach takes the agent off the list. Unless a Proceed is in progress, its find
// is not called again. What a page has overridden in its brain stays so.
// A page that shows it says that it has gone, and keeps its frames.
func (a *Agent) Detach() {
	if a == nil {
		return
	}
	d := a.d
	d.mu.Lock()
	defer d.mu.Unlock()
	if a.detached.Swap(true) {
		return
	}
	if a.observer != nil && !a.lastViewed.IsZero() {
		a.lastFrames, d.departed = a.observer.recorder, append(d.departed, a)
		slices.SortFunc(d.departed, func(a, b *Agent) int { return b.lastViewed.Compare(a.lastViewed) })
		if len(d.departed) > maxDeparted {
			d.departed[maxDeparted].lastFrames = nil
			d.departed = slices.Delete(d.departed, maxDeparted, len(d.departed))
		}
	}
	if d.detached++; d.detached > len(d.agents)/2 {
		d.agents, d.detached = slices.DeleteFunc(slices.Clone(d.agents), func(a *Agent) bool { return a.detached.Load() }), 0
	}
	d.revision.Add(1)
}

// agent returns the one with an id, which may have departed, or for zero the first, or nil.
func (d *Debugger) agent(id int) *Agent {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.departed, func(a *Agent) bool { return a.id == id }); i >= 0 {
		return d.departed[i]
	}
	agents := d.agents
	i, _ := slices.BinarySearchFunc(agents, id, func(a *Agent, id int) int { return cmp.Compare(a.id, id) })
	for _, a := range agents[i:] {
		if id != 0 && a.id != id {
			break
		}
		if !a.detached.Load() {
			return a
		}
	}
	return nil
}

// watch asks Proceed to observe the agent. The caller holds mu.
func (a *Agent) watch() {
	if d := a.d; a.observer == nil && a.find != nil {
		a.observer = &agentObserver{agent: a, recorder: inspect.NewRecorder(d.options.Frames)}
		d.watched = append(d.watched, a)
		d.hasWork.Store(true)
	}
}

// view notes that a page shows the agent, and returns what there is to show.
func (a *Agent) view() *inspect.Recording {
	if a.recording != nil {
		a.keyOnce.Do(func() { a.recording.Replay(&a.keys) })
		return a.recording
	}
	return a.recorder().Recording()
}

func (a *Agent) recorder() *inspect.Recorder {
	d := a.d
	d.mu.Lock()
	defer d.mu.Unlock()
	if a.lastViewed = time.Now(); a.lastFrames != nil {
		return a.lastFrames
	}
	if a.observer == nil {
		viewed := slices.DeleteFunc(slices.Clone(d.watched), func(a *Agent) bool { return a.alwaysWatched || a.lastViewed.IsZero() })
		if len(viewed) >= maxViewed {
			slices.MinFunc(viewed, func(a, b *Agent) int { return a.lastViewed.Compare(b.lastViewed) }).lastViewed = time.Time{}
		}
		a.watch()
	}
	return a.observer.recorder
}

// keepWatching reports whether there is still a reason to observe the agent, and if not
// forgets its frames. The caller holds mu.
func (a *Agent) keepWatching(now time.Time) bool {
	d := a.d
	switch {
	case a.detached.Load():
		a.observer = nil
	case a.alwaysWatched || now.Sub(a.lastViewed) < d.options.Patience:
	case len(a.breakpoints) == 0:
		a.observer = nil
	case !d.pageIsOpen(now):
		a.observer, d.awaitingPage = nil, append(d.awaitingPage, a)
	}
	return a.observer != nil
}

// syncObserver adds the agent's observer to its present brain, and removes one that is no
// longer wanted. It is called only from Proceed.
func (a *Agent) syncObserver() {
	d := a.d
	d.mu.Lock()
	p, breakpoints := a.observer, a.breakpoints
	d.mu.Unlock()

	var now liveAgent
	if p != nil && !a.detached.Load() {
		if now = a.find(); a.absent.Swap(now.brain == nil) != (now.brain == nil) {
			d.revision.Add(1)
		}
	}
	if old := a.last.brain; old != nil && (old != now.brain || a.installed != p) {
		if i := slices.Index(old.Observers(), brain.Observer(a.installed)); i >= 0 {
			old.Observe(slices.Delete(slices.Clone(old.Observers()), i, i+1)...)
		}
	}
	if a.last, a.installed = (liveAgent{brain: now.brain}), p; now.brain == nil {
		return
	}
	if !slices.Contains(now.brain.Observers(), brain.Observer(p)) {
		now.brain.Observe(append(now.brain.Observers(), p)...)
	}
	p.breakpoints, p.rewound = breakpoints, false
	a.followResults(now)
}
