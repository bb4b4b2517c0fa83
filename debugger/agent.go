package debugger

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// maxLooked is how many agents can be observed because a page has looked at them.
const maxLooked = 32

// Agent is an entry in a debugger's list. The methods of the nil Agent do nothing.
type Agent struct {
	d    *Debugger
	id   int
	name string
	// Either find is set, or recording is.
	find      func() subject
	recording *inspect.Recording
	detached  atomic.Bool

	// These are guarded by the debugger's mu.
	pinned      bool
	looked      time.Time
	probe       *probe // set while it is among the watched
	breakpoints []breakpoint
	overrides   overrides

	// These belong to Proceed.
	hooked *probe
	last   subject
}

// mind is the part of a brain that does not depend on the agent's type.
type mind interface {
	Observe(...brain.Observer)
	Observers() []brain.Observer
	Override(brain.Overrides) error
	Overrides() brain.Overrides
	SetVariable(i int, to any) error
	Active() []int
}

// subject is a brain and its agent, for one call of Proceed. It is zero if there
// is none at present.
type subject struct {
	mind    mind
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
	return d.add(&Agent{name: name, find: func() subject {
		if find == nil {
			return subject{}
		}
		m, agent := find()
		if m == nil || m.Definition() == nil {
			return subject{}
		}
		return subject{m, m.Definition().Outline(), func(name string, value any) error { return m.SendValue(agent, name, value) }}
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
		a.pinned = true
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
	if d.gone++; d.gone > len(d.agents)/2 {
		d.agents, d.gone = slices.DeleteFunc(slices.Clone(d.agents), func(a *Agent) bool { return a.detached.Load() }), 0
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
	if d := a.d; a.probe == nil && a.find != nil {
		a.probe = &probe{agent: a, recorder: inspect.NewRecorder(d.options.Frames)}
		d.watched = append(d.watched, a)
		d.wanted.Store(true)
	}
}

// look notes that a page shows the agent, and returns what there is to show.
func (a *Agent) look() *inspect.Recording {
	if a.recording != nil {
		return a.recording
	}
	return a.recorder().Recording()
}

func (a *Agent) recorder() *inspect.Recorder {
	d := a.d
	d.mu.Lock()
	defer d.mu.Unlock()
	a.looked = time.Now()
	if a.probe == nil {
		looked := slices.DeleteFunc(slices.Clone(d.watched), func(a *Agent) bool { return a.pinned || a.looked.IsZero() })
		if len(looked) >= maxLooked {
			slices.MinFunc(looked, func(a, b *Agent) int { return a.looked.Compare(b.looked) }).looked = time.Time{}
		}
		a.watch()
	}
	return a.probe.recorder
}

// renew reports whether there is still cause to observe the agent, and if not
// forgets its frames. The caller holds mu.
func (a *Agent) renew(now time.Time) bool {
	d := a.d
	switch {
	case a.detached.Load():
		a.probe = nil
	case a.pinned || now.Sub(a.looked) < d.options.Patience:
	case len(a.breakpoints) == 0:
		a.probe = nil
	case !d.attended(now):
		a.probe, d.asleep = nil, append(d.asleep, a)
	}
	return a.probe != nil
}

// tend brings the brain's observers into line with what is wanted, and reads
// what a page needs that no record tells. It is called only from Proceed.
func (a *Agent) tend() {
	d := a.d
	d.mu.Lock()
	p, breakpoints := a.probe, a.breakpoints
	d.mu.Unlock()

	var now subject
	if p != nil && !a.detached.Load() {
		now = a.find()
	}
	if old := a.last.mind; old != nil && (old != now.mind || a.hooked != p) {
		if i := slices.Index(old.Observers(), brain.Observer(a.hooked)); i >= 0 {
			old.Observe(slices.Delete(slices.Clone(old.Observers()), i, i+1)...)
		}
	}
	if a.last, a.hooked = (subject{mind: now.mind}), p; now.mind == nil {
		return
	}
	if !slices.Contains(now.mind.Observers(), brain.Observer(p)) {
		now.mind.Observe(append(now.mind.Observers(), p)...)
	}
	p.breakpoints, p.rewound = breakpoints, false
	a.readOverrides(now)
}

// overrides are a brain's, with the outline that they refer to.
type overrides struct {
	brain.Overrides
	outline *brain.Outline
}

func (a *Agent) readOverrides(s subject) {
	o := overrides{s.mind.Overrides(), s.outline}
	a.d.mu.Lock()
	defer a.d.mu.Unlock()
	a.overrides = o
}
