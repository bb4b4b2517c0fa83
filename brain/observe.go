package brain

import (
	"slices"

	"github.com/wits/wits/brain/internal/show"
	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/internal/value"
)

// Observer is told what a brain does, as it does it and on the same goroutine.
//
// Watching changes no choice, draw, checksum or error, and no call of a task, a
// condition, a hook or a planner's callbacks. It adds only calls that must change
// nothing: after each decision a reasoner reads its inputs, weights, ranks and
// targets again, even those that it had skipped, and values are shown by their
// String methods. A watched brain is never idle.
type Observer interface {
	Observe(Record)
}

// Observe replaces the brain's observers, and gives the new ones its present
// state. With none, the brain does no work for them.
func (m *Brain[A]) Observe(observers ...Observer) { m.c.core.Observe(observers...) }

func (c *core) Observe(observers ...Observer) {
	observers = slices.DeleteFunc(slices.Clone(observers), func(o Observer) bool { return o == nil })
	c.s.Wake()
	c.extend().observers = observers
	if c.s.Flags &^= run.Observed; len(observers) > 0 && c.def != nil {
		c.s.Flags |= run.Observed
		c.sync()
	}
}

// Observers returns the brain's observers, so that a tool can add its own and
// keep the game's. The slice must not be changed.
func (m *Brain[A]) Observers() []Observer { return m.c.core.Observers() }

func (c *core) Observers() []Observer {
	if c.ext() == nil {
		return nil
	}
	return slices.Clip(c.ext().observers)
}

// Observed reports whether anyone is watching. Test it before doing work for
// [Context.Report].
func (c *Context[A]) Observed() bool { return c.core.Observed() }

func (c *core) Observed() bool { return c.s.Flags&run.Observed != 0 }

// Report tells the observers something about a child, or about the current node
// if that is zero. It fills in Node, Frame, Time and Outline.
func (c *Context[A]) Report(about Child, r Record) { c.core.report(about, &r) }

func (c *core) report(about Child, r *Record) {
	if r.Node = int(about); about <= 0 || int(about) >= len(c.s.Prog.Nodes) {
		r.Node = int(c.s.Node)
	}
	c.notify(r)
}

func (c *core) notify(r *Record) {
	if c.s.Flags&run.Observed != 0 {
		c.broadcast(r)
	}
}

func (c *core) broadcast(r *Record) {
	ext, node := c.ext(), int32(r.Node)
	if c.def.prog.Sites != nil {
		*r = c.unfolding().Renumber(*r)
	}
	r.Frame, r.Time, r.Outline = c.s.Frame, c.s.Now, c.outline()
	for _, o := range ext.observers {
		o.Observe(*r)
	}
	if ext.told++; r.Kind == FrameEnded {
		ext.told = 0
	}
	if r.Kind == Started || r.Kind == FrameStarted {
		c.reportUnwritten(r.Kind, node)
	}
}

// testWatched tests a condition for a brain that has one of the watched flags.
func (c *core) testWatched(name string, test func(*core) bool) bool {
	back := c.s.Charge(c.s.Node, run.Working)
	holds := test(c)
	if c.s.EndCharge(back); c.s.Flags&(watched&^run.Sampled) == 0 {
		return holds
	}
	return c.tested(name, holds)
}

// reportUnwritten reports the changes that no write by this brain makes: the
// first values of a scope that starts, and what others have done to a board.
func (c *core) reportUnwritten(kind Kind, node int32) {
	report := func(v *variable) {
		switch {
		case kind == Started && !v.first.IsNil() && v.slot != nil && v.slot.Host == node:
			c.written(v, c.s.Ref(v.slot))
		case kind == FrameStarted && v.slot == nil:
			if p := c.onBoards(v); !p.IsNil() && v.show(p) != c.ext().shown[v] {
				c.written(v, p)
			}
		}
	}
	for _, v := range definitionOf(c.s.Prog).variables {
		report(v)
	}
	for i := len(c.def.variables); kind == FrameStarted && i < len(c.outline().Variables); i++ {
		if c.outline().Variables[i].Shared {
			v, _ := c.enterVariable(i)
			report(v)
		}
	}
}

// shown is a variable as an observer sees it.
type shown struct {
	set  bool
	text string
}

func (v *variable) show(cell value.Ref) shown {
	if !isSet(cell) {
		return shown{}
	}
	return shown{true, show.Value(v.boxed(cell))}
}

// sync gives the observers the whole state of the brain.
func (c *core) sync() { c.syncWith(Record{Kind: Synced}) }

func (c *core) syncWith(synced Record) {
	if !c.Observed() {
		return
	}
	defer c.s.Switch(c.s.Home())
	if c.def.prog.Sites != nil {
		c.unfolding().AddRunning()
	}
	clear(c.ext().shown)
	c.notify(&synced)
	run.EachRunning(&c.s, func(s *run.State) {
		for _, id := range activeIn(s) {
			c.notify(&Record{Kind: Present, Node: id})
			if s.Suspended(int32(id)) {
				c.notify(&Record{Kind: Suspended, Node: id})
			}
		}
	})
	c.reportVariables(0)
	c.reportOverrides()
}

// reportVariables reports those of the outline that are set, from one on.
func (c *core) reportVariables(from int) {
	for i := from; c.Observed() && i < len(c.outline().Variables); i++ {
		was := c.s.Home()
		if v, p := c.enterVariable(i); !p.IsNil() && isSet(p) {
			c.written(v, p)
		}
		c.s.Switch(was)
	}
}
