package brain

import (
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/wits/wits/internal/run"
)

// Observer is told what a brain does, as it does it and on the same goroutine.
// Watching a brain does not change what it does.
type Observer interface {
	Observe(Record)
}

// Record is one thing that a brain did. Each [Kind] says which fields it uses.
type Record struct {
	Kind    Kind
	Status  Status
	Frame   int64
	Time    time.Duration
	Outline *Outline
	// Node and Other are indexes into Outline.Nodes, unless the Kind says otherwise.
	Node, Other  int
	Label, Text  string
	Input, Value float64
}

// Kind says what a [Record] is about.
type Kind uint8

const (
	// Synced says to forget what was known of the brain: it is newly observed,
	// or restored, loaded or reloaded. Present, Suspended and Written records
	// follow, which give its state. After a Restore, Label is "restored", and of the
	// records that came after the end of that Frame only the first Input still stand.
	Synced Kind = iota + 1
	// Present is a Node that was already running at a Synced.
	Present
	// FrameStarted opens an Update.
	FrameStarted
	// FrameEnded closes an Update, and has its Status.
	FrameEnded
	// Started is the start of a run of Node.
	Started
	// Ended is the end of a run of Node, with its Status.
	Ended
	// Suspended says that the run of Node is frozen.
	Suspended
	// Resumed says that the run of Node goes on.
	Resumed
	// Tested is the answer, as a Status, of the condition called Label. The parts
	// of a combined condition come before the whole.
	Tested
	// Held says that Node is not aborted because the window Other is open.
	Held
	// Chosen says that a host picked Node. Label is the way that it took, such
	// as an [Edge] from Other, and Text may say why.
	Chosen
	// Declined says that Node was passed over, or passed over its child. Text says
	// why. Label and Other are as for Chosen, or name what stood in the way.
	Declined
	// Scored is the score of Node, as Value. Label may name what it was scored for.
	Scored
	// Measured is a quantity of Node called Label, with the Input that it came
	// from and its Value, such as a consideration or a planner's fact.
	Measured
	// Noted is a remark on Node: Text, under the heading Label.
	Noted
	// Sent is the start of the delivery of the event Label, whose value reads as Text.
	Sent
	// Taken says that Node took the event Label.
	Taken
	// Dropped says that nobody took the event Label. If nothing ever listens for it,
	// Text may suggest a near name.
	Dropped
	// Written is a change to Outline.Variables[Other], which is called Label. Status
	// is Success if it is now set, to what reads as Text, and Failure if it is not.
	// What others have done to a [Board] is reported at the start of a frame.
	Written
	// Faulted is a fault at Node, with its message as Text.
	Faulted
)

var kindNames = [...]string{
	"", "synced", "present", "frame started", "frame ended", "started", "ended", "suspended", "resumed", "tested",
	"held", "chosen", "declined", "scored", "measured", "noted", "sent", "taken", "dropped", "written", "faulted",
}

// String returns the kind in lower case.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kindNames[k]
}

// Observe replaces the brain's observers, and gives the new ones its present
// state. With none, the brain does no work for them.
func (m *Brain[A]) Observe(observers ...Observer) { m.c.core.Observe(observers...) }

func (c *core) Observe(observers ...Observer) {
	observers = slices.DeleteFunc(slices.Clone(observers), func(o Observer) bool { return o == nil })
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
	if c.ext == nil {
		return nil
	}
	return slices.Clip(c.ext.observers)
}

// Observed reports whether anyone is watching. Test it before doing work for
// [Context.Report].
func (c *Context[A]) Observed() bool { return c.core.Observed() }

func (c *core) Observed() bool { return c.s.Flags&run.Observed != 0 }

// Report tells the observers something about a child, or about the current node
// if that is zero. It fills in Node, Frame, Time and Outline.
func (c *Context[A]) Report(about Child, r Record) { c.core.Report(about, r) }

func (c *core) Report(about Child, r Record) {
	if r.Node = int(about); about <= 0 || int(about) >= len(c.def.nodes) {
		r.Node = int(c.s.Node)
	}
	c.notify(r)
}

func (c *core) notify(r Record) {
	if c.s.Flags&run.Observed != 0 {
		c.broadcast(r)
	}
}

func (c *core) broadcast(r Record) {
	told := false
	if r.Kind == Started {
		// The node's Start comes next. If an observer panics, it must have no End either.
		defer func() {
			if id := int32(r.Node); !told {
				c.s.ClearRunning(id)
				c.s.Marks(c.s.Prog.SuspendedAt).Clear(id)
				c.s.Release(id)
			}
		}()
	}
	r.Frame, r.Time, r.Outline = c.s.Frame, c.s.Now, &c.def.outline
	for _, o := range c.ext.observers {
		o.Observe(r)
	}
	if c.ext.told++; r.Kind == FrameEnded {
		c.ext.told = 0
	}
	if r.Kind == Started || r.Kind == FrameStarted {
		c.reportUnwritten(r)
	}
	told = true
}

// reportUnwritten reports the changes that no write by this brain makes: the
// first values of a scope that starts, and what others have done to a board.
func (c *core) reportUnwritten(r Record) {
	for _, v := range c.def.variables {
		switch {
		case r.Kind == Started && v.first != nil && v.slot != nil && int(v.slot.Host) == r.Node:
			c.written(v, c.s.At(v.slot.Offset))
		case r.Kind == FrameStarted && v.slot == nil:
			if p := c.onBoards(v); p != nil && v.show(p) != c.ext.shown[v] {
				c.written(v, p)
			}
		}
	}
}

// shown is a variable as an observer sees it.
type shown struct {
	set  bool
	text string
}

func (v *variable) show(cell unsafe.Pointer) shown {
	if !isSet(cell) {
		return shown{}
	}
	return shown{true, describe(v.boxed(cell))}
}

// sync gives the observers the whole state of the brain.
func (c *core) sync() { c.syncWith(Record{Kind: Synced}) }

func (c *core) syncWith(synced Record) {
	if !c.Observed() {
		return
	}
	clear(c.ext.shown)
	c.notify(synced)
	for _, id := range c.Active() {
		c.notify(Record{Kind: Present, Node: id})
		if c.s.Suspended(int32(id)) {
			c.notify(Record{Kind: Suspended, Node: id})
		}
	}
	for _, v := range c.def.variables {
		if p := c.cellOf(v); p != nil && isSet(p) {
			c.written(v, p)
		}
	}
}
