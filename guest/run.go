package guest

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

var (
	// ErrMissing is the cause when a variable or a save names a behaviour that is not in the library.
	ErrMissing = errors.New("the library has no such behaviour")
	// ErrRunaway is the cause when guests nest more than 32 deep, or one runs more than
	// 1,000 others in one update.
	ErrRunaway = errors.New("guests run each other without end")
)

// maxVisits bounds a recursion that branches, which the limit on depth would not.
const maxVisits = 1000

// Run runs the behaviour of a library that a variable names, and gives its result.
// It fails while the variable is empty or not set. A name that the library lacks is
// a fault as well.
//
// The variable is read each frame. When it changes, the old behaviour is aborted before
// the new one starts, once its windows have closed.
func Run[A any](library *Library[A], name brain.Key[string]) brain.Behaviour[A] {
	spec := runSpec{name: name}
	if library != nil {
		spec.library = &library.core
	}
	return erased.TypedBehaviour[A](spec)
}

type runSpec struct {
	library *programs
	name    brain.Key[string]
}

func (spec runSpec) Build(b *erased.Builder) erased.Node {
	if spec.library == nil {
		b.Errorf("the library is nil; pass the address of a guest.Library")
	}
	b.Reads(spec.name)
	draft := run.DraftOf(b)
	h := &host{name: spec.name, library: spec.library, site: draft.Hosts(spec.library)}
	h.site.Unfold = newUnfolding
	draft.Finish = append(draft.Finish, func(prog *run.Program) {
		if slot := erased.KeyOf(h.name).Slot(prog, h.site.Node); slot != nil {
			h.cell = run.SlotOf[cell]{Slot: slot}.Offset()
		}
	})
	return erased.Node{
		Kind: "guest", Params: []brain.Param{{Name: "name", Value: "$" + spec.name.String()}},
		Update: h.updater(), Refuses: h.refuses, Unwind: h.unwind, IdleFor: h.idleFor,
	}
}

// host is the node of a [Run].
type host struct {
	name    brain.Key[string]
	library *programs
	site    *run.Site
	// cell saves looking the variable up in each frame, unless it is zero.
	cell run.Offset[cell]
}

// cell is the memory of a variable. See [run.Slot].
type cell struct {
	_     bool
	value string // empty while it is not set
}

// updater returns the node's Update, which as a method value would cost one more call.
//
//go:noinline
func (h *host) updater() func(*erased.Context) brain.Status {
	return func(c *erased.Context) brain.Status {
		s, name := run.Of(c), ""
		if h.cell != 0 {
			name = h.cell.In(s).value
		} else {
			name = h.name.Get(c)
		}
		guests := h.site.In(s)
		g := guests.Latest
		if g == nil || !g.Used || !run.SameString(g.Name, name) && g.Name != name || g.Outdated() ||
			guests.Removals != h.library.removals.Load() || c.Observed() {
			if g = h.choose(c, name); g == nil {
				return brain.Failure
			}
		}
		if !visit(g) {
			runaway(c, g.Outermost(), fmt.Sprintf("%q has run %d others in one update", g.Outermost().Name, maxVisits))
			return brain.Failure
		}
		was := s.Switch(g.Root)
		status := run.UpdateRoot(s)
		s.Switch(was)
		return brain.Status(status)
	}
}

// idleFor relies on a crowd to wake its members when a library of their definition changes.
func (h *host) idleFor(c *erased.Context) time.Duration {
	s := run.Of(c)
	was := s.Home()
	watched := slices.ContainsFunc(s.Prog.Sites, func(site *run.Site) bool { return site.Library == h.site.Library })
	if s.Switch(was); !watched {
		return s.Restless("its library is one that only a guest uses", "")
	}
	if h.cell == 0 {
		return s.Restless("it reads %q from a board or a host in every frame", h.name.String())
	}
	guests := h.site.In(s)
	g := guests.Running()
	return erased.IdleIf(g != nil && g.Name == h.cell.In(s).value && !g.Outdated() && guests.Removals == h.library.removals.Load())
}

// visit counts a turn of a guest, and reports whether it is within the limit.
func visit(g *run.Guest) bool {
	if g.Host == nil {
		g.Visits = 0
		return true
	}
	outermost := g.Outermost()
	outermost.Visits++
	return outermost.Visits <= maxVisits
}

// runaway faults once, and keeps other guests inside the outermost from running in this update.
func runaway(c *erased.Context, outermost *run.Guest, how string) {
	if outermost.Visits <= maxVisits+1 {
		c.Fault(fmt.Errorf("%w: %s; have one of them change the variable, or test a condition first", ErrRunaway, how))
	}
	outermost.Visits = maxVisits + 2
}

// choose returns the guest that is to have the frame, or else nil.
func (h *host) choose(c *erased.Context, name string) *run.Guest {
	s := run.Of(c)
	guests := h.site.In(s)
	if removals := h.library.removals.Load(); guests.Removals != removals {
		guests.Removals = removals
		h.forgetRemoved(s)
	}
	if g := h.upToDate(s, guests.Running()); g != nil {
		if g.Name == name || c.Held() || s.HoldGuest(g) {
			return g
		}
		abort(s, g)
	}
	if name == "" {
		if c.Observed() {
			c.Report(0, brain.Record{Kind: brain.Declined, Text: "$" + h.name.String() + " names no behaviour"})
		}
		return nil
	}
	if around := s.Guest(); tooDeep(around) {
		runaway(c, around.Outermost(), fmt.Sprintf("%.80q would be inside %d others", name, run.MaxGuestDepth))
		return nil
	}
	h.upToDate(s, guests.Find(name))
	g := h.find(s, name)
	if g == nil {
		c.Fault(h.library.Missing(name))
		return nil
	}
	if guests.Latest = g; c.Observed() {
		was := s.Switch(g.Root)
		c.Report(0, brain.Record{Kind: brain.Chosen, Text: "$" + h.name.String() + " names it"})
		s.Switch(was)
	}
	return g
}

func tooDeep(around *run.Guest) bool { return around != nil && around.Depth+1 == run.MaxGuestDepth }

// find returns the guest of a name, which it makes if need be, or nil if the library lacks it.
func (h *host) find(s *run.State, name string) *run.Guest {
	g := h.site.In(s).Find(name)
	if g == nil {
		prog := h.library.Find(name)
		if prog == nil {
			return nil
		}
		g = h.site.Add(s, prog)
	}
	g.Used = true
	return g
}

// upToDate returns a guest, which may be nil, as the library now has it. That is nil
// if it has been removed.
func (h *host) upToDate(s *run.State, g *run.Guest) *run.Guest {
	if g == nil || !g.Outdated() {
		return g
	}
	if prog := h.library.Find(g.Name); prog != nil {
		return prog.Entry.Replace(s, g)
	}
	h.forget(s, g)
	return nil
}

// forgetRemoved drops what is remembered of the behaviours that have left the library.
func (h *host) forgetRemoved(s *run.State) {
	for _, g := range slices.Backward(h.site.In(s).All) {
		if g.Outdated() && h.library.Find(g.Name) == nil {
			h.forget(s, g)
		}
	}
}

func (h *host) forget(s *run.State, g *run.Guest) {
	abort(s, g)
	h.site.In(s).Remove(s, g)
}

// refuses leaves whatever would be a fault or a reload for update to meet.
func (h *host) refuses(c *erased.Context) bool {
	s, name := run.Of(c), h.name.Get(c)
	if name == "" || tooDeep(s.Guest()) {
		return name == ""
	}
	g := h.find(s, name)
	if g == nil || g.Outdated() || !visit(g) {
		return false
	}
	was := s.Switch(g.Root)
	refused := s.Prog.Callbacks[0].Refuses(s)
	s.Switch(was)
	return refused
}

// unwind aborts the guest of a run that is ending.
func (h *host) unwind(c *erased.Context) {
	if g := h.site.In(run.Of(c)).Running(); g != nil {
		abort(run.Of(c), g)
	}
}

// abort ends the run of a guest, if it has one.
func abort(s *run.State, g *run.Guest) {
	was := s.Switch(g.Root)
	run.Abort(s, 0)
	s.Switch(was)
}
