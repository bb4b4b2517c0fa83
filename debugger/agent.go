package debugger

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// maxViewed is how many agents can be observed because a page shows them.
const maxViewed = 32

// Agent is an entry in a debugger's list. The methods of the nil Agent do nothing.
type Agent struct {
	d    *Debugger
	id   int
	name string
	// Either find is set, or recording is.
	find      func() liveAgent
	recording *inspect.Recording
	detached  atomic.Bool

	// These are guarded by the debugger's mu.
	alwaysWatched bool // the game has called Watch
	lastViewed    time.Time
	observer      *agentObserver // set while it is in Debugger.watched
	breakpoints   []breakpoint
	overrides     overrides

	// Only Proceed uses these: the observer that it last installed, and in which brain.
	installed *agentObserver
	last      liveAgent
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
		return liveAgent{m, m.Outline(), func(name string, value any) error { return m.SendValue(agent, name, value) }}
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
	if d.detached++; d.detached > len(d.agents)/2 {
		d.agents, d.detached = slices.DeleteFunc(slices.Clone(d.agents), func(a *Agent) bool { return a.detached.Load() }), 0
	}
	d.revision.Add(1)
}

// agent returns the one with an id, or for zero the first, or nil.
func (d *Debugger) agent(id int) *Agent {
	d.mu.Lock()
	agents := d.agents
	d.mu.Unlock()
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
		return a.recording
	}
	return a.recorder().Recording()
}

func (a *Agent) recorder() *inspect.Recorder {
	d := a.d
	d.mu.Lock()
	defer d.mu.Unlock()
	a.lastViewed = time.Now()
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

// syncObserver adds the agent's observer to its present brain, removes one that is no
// longer wanted, and reads the overrides, which no record gives. It is called only from Proceed.
func (a *Agent) syncObserver() {
	d := a.d
	d.mu.Lock()
	p, breakpoints := a.observer, a.breakpoints
	d.mu.Unlock()

	var now liveAgent
	if p != nil && !a.detached.Load() {
		now = a.find()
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
	a.readOverrides(now)
}

// overrides are a brain's, with the outline that they refer to.
type overrides struct {
	brain.Overrides
	outline *brain.Outline
}

func (a *Agent) readOverrides(s liveAgent) {
	o := overrides{s.brain.Overrides(), s.outline}
	a.d.mu.Lock()
	defer a.d.mu.Unlock()
	a.overrides = o
}
