package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Mode says what becomes of state that does not match the definition.
type Mode uint8

// The modes.
const (
	Exact   Mode = iota // it is an error
	Patched             // it starts fresh
)

// Restorer has built a state of a definition from an image, and knows what became of each part.
type Restorer struct {
	schema  *Schema
	s       *run.State
	mode    Mode
	veto    Veto
	codecs  codecSet
	decoder value.Decoder

	// guest is nil unless this restores one. Orphaned then says that its site is not
	// running, and prefix is the site's path.
	guest    *run.Guest
	orphaned bool
	prefix   string
	// dropped are the runs in its guests that are not kept, and inner what became of the guests.
	dropped []run.Location
	inner   Report

	im      *image
	matches matching
	// refused says why runs are not kept, by node of the definition.
	refused map[int32]error
	taken   run.Marks        // the nodes that have been matched
	filled  run.Marks        // the slots that have had a value, by index
	notes   map[int32]string // on runs that are kept
	// others are the outcomes for all but runs.
	others, report Report
}

// A crowd restores each member in turn, so the memory for that is used again.
var restorers sync.Pool

// restorer returns one for a state of the schema.
func (sc *Schema) restorer(into *run.State, mode Mode, veto Veto) *Restorer {
	r, _ := restorers.Get().(*Restorer)
	if r == nil {
		r = new(Restorer)
		r.codecs.child.Load = r.loadChild
	}
	r.schema, r.s, r.mode, r.veto = sc, into, mode, veto
	return r
}

// Release ends the use of a Restorer.
func (r *Restorer) Release() {
	if r.guest == nil { // a guest's image is its host's to release
		r.im.release()
	}
	*r = Restorer{
		codecs: r.codecs, matches: r.matches.emptied(), taken: r.taken, filled: r.filled, notes: cleared(r.notes),
		inner: r.inner.emptied(), others: r.others.emptied(), report: r.report.emptied(),
	}
	restorers.Put(r)
}

// noMarks returns room for n marks, none of them set.
func noMarks(room run.Marks, n int) run.Marks { return append(room[:0], make(run.Marks, (n+63)/64)...) }

// Veto may refuse to carry on the run of an old node at a new one.
type Veto func(from, to run.Location) error

// Load builds a new state from a save. Into must be the State of a spare Context, so
// that the nodes' Checks can be called with it. Only its Extra is kept. Its memory is from [run.Program.Spare].
func (sc *Schema) Load(into *run.State, save document.Document, given value.Codecs, mode Mode) (*Restorer, error) {
	r := sc.restorer(into, mode, nil)
	if err := r.codecs.use(sc, given); err != nil {
		return nil, err
	}
	im, err := sc.readImage(save)
	if err != nil {
		return nil, err
	}
	if mode == Exact && im.fingerprint != sc.fingerprint {
		return nil, sc.changeFrom(im)
	}
	r.decoder = value.Decoder{Codecs: r.codecs.all, Budget: value.Budget(save), Lenient: mode == Patched}
	if err := r.restore(im); err != nil {
		return nil, err
	}
	return r, nil
}

// Carry is Load for a live state of an older definition, which it does not change.
// Followed are nodes of that for [Restorer.Follow], beside those that have state.
func (sc *Schema) Carry(into *run.State, old *Schema, from *run.State, followed []int32, veto Veto) *Restorer {
	r := sc.restorer(into, Patched, veto)
	_ = r.restore(old.imageOf(from, true, followed...)) // from memory, whatever does not fit starts fresh
	return r
}

// Dropped returns the old nodes whose runs Carry has not kept, parents first.
func (r *Restorer) Dropped() (nodes []run.Location) {
	for i := range r.im.nodes {
		if n := &r.im.nodes[i]; n.running && !r.kept(i) {
			nodes = append(nodes, r.im.at.At(n.node))
		}
	}
	return append(nodes, r.dropped...)
}

// Follow returns the node that an old one has become in Carry.
func (r *Restorer) Follow(old int32) (int32, bool) { return r.matches.find(r.im.from.nodes[old].id) }

// changeFrom returns value.ErrChanged, at the first node or variable of a save that shows it.
func (sc *Schema) changeFrom(im *image) error {
	for i, n := range im.nodes {
		if _, ok := sc.byID[n.id]; n.id != 0 && !ok {
			return sc.def.ErrorIn(im.path(int32(i)), fmt.Errorf("no node matches this one of the save: %w", value.ErrChanged))
		}
	}
	for _, v := range im.variables {
		if sc.slotOf(run.Blackboard, v.key) == nil {
			return fmt.Errorf("%s is gone: %w", v.name(run.Blackboard), value.ErrChanged)
		}
	}
	return value.ErrChanged
}

// misfit makes value.ErrChanged a cause of a refusal that Migrate would get round.
func misfit(err error) error {
	if errors.Is(err, value.ErrChanged) {
		return err
	}
	return fmt.Errorf("%w; either the save is not sound, or %w", err, value.ErrChanged)
}

func (r *Restorer) restore(im *image) error {
	prog := r.schema.prog
	*r.s = run.State{Mem: prog.Spare(), Prog: prog, Extra: r.s.Extra, Now: im.now, Frame: im.frame, Rand: im.random, Pauses: im.pauses}
	prog.Init(r.s.Mem)
	if err := r.restoreMemory(im); err != nil {
		return err
	}
	if r.s.Recount(); r.s.Mail != nil {
		r.s.Mail.SortHeld()
	}
	return nil
}

// restoreMemory fills the new memory of one program, and gives it its guests and events.
func (r *Restorer) restoreMemory(im *image) error {
	r.im, r.taken, r.filled = im, noMarks(r.taken, len(r.schema.nodes)), noMarks(r.filled, len(r.schema.slots))
	for _, step := range [...]func() error{r.restoreRuns, r.restoreSlots, r.checkTimers, r.restoreEvents, r.checkRuns, r.checkKept, r.restoreGuests} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// refuse gives up on a node's run, and on those beneath it.
func (r *Restorer) refuse(id int32, why error) error {
	if r.mode == Exact {
		return misfit(r.schema.def.ErrorAt(id, why))
	}
	if r.refused == nil {
		r.refused = map[int32]error{}
	}
	r.refused[id] = cmp.Or(r.refused[id], why)
	s, end := r.s, r.schema.prog.Nodes[id].End
	for at := s.Next(id, end); at >= 0; at = s.Next(at+1, end) {
		s.Forget(at)
	}
	return nil
}

// restoreRuns matches the image's nodes with the definition's, and starts those that
// were running with fresh state.
func (r *Restorer) restoreRuns() (err error) {
	if err := r.matches.matchNodes(r.schema, r.im); err != nil {
		return err
	}
	r.s.Flags |= run.Suspending
	for i := range r.im.nodes {
		n, id := &r.im.nodes[i], r.matched(i)
		switch {
		case id < 0 && r.mode == Exact && n.id != 0:
			if n.twin != nil {
				return misfit(r.schema.def.ErrorIn(r.im.path(int32(i)), r.whyUnmatched(i)))
			}
			err = errors.New(`the definition has no node of this "id"`)
		case id < 0:
		case r.taken.Has(id):
			err = errors.New(`its "id" is given twice`)
		case n.running && !r.inPlace(n, id):
			err = errors.New(`its "id" is that of a node somewhere else`)
		default:
			r.taken.Set(id)
			if err := r.begin(n, id, r.matches.nodes[i].reordered); err != nil {
				return err
			}
		}
		if err != nil {
			return damaged(r.schema.def.ErrorIn(r.im.path(int32(i)), err))
		}
	}
	return nil
}

// matched returns the node that one of the image's is, or -1.
func (r *Restorer) matched(i int) int32 { return r.matches.nodes[i].node }

func (r *Restorer) inPlace(n *imageNode, id int32) bool {
	if n.parent < 0 {
		return id == 0
	}
	return id > 0 && r.matched(int(n.parent)) == r.schema.prog.Nodes[id].Parent
}

func (r *Restorer) begin(n *imageNode, id int32, reordered bool) error {
	s, at := r.s, &r.schema.nodes[id]
	switch parent := s.Prog.Nodes[id].Parent; {
	case !n.running, r.orphaned, parent >= 0 && !s.Started(parent):
		return nil
	case n.waiting && s.Prog.WaitingAt == 0:
		return r.refuse(id, errors.New("it was waiting for a window, and the definition has none"))
	case n.tracksChildren && (n.shape != at.shape && r.mode == Exact || (n.shape != at.shape || reordered) && !r.checks(id)):
		return r.refuse(id, errors.New("its list of children has changed"))
	}
	if r.veto != nil && n.started() && r.im.from.nodes[n.node].holdsKeys {
		if err := r.veto(r.im.at.At(n.node), s.Location().At(id)); err != nil {
			return r.refuse(id, err)
		}
	}
	if n.suspended {
		s.Marks(s.Prog.SuspendedAt).Set(id)
	}
	if n.waiting {
		s.Wait(id)
	} else {
		// A guest is replaced in mid-frame, which a timer that is not carried must count too.
		s.Now -= s.Delta
		s.Begin(id)
		s.Now += s.Delta
	}
	return nil
}

// checkTimers refuses a timer that no run could have had.
func (r *Restorer) checkTimers() error {
	s := r.s
	if r.im.from != nil {
		return nil
	}
	for id := s.Next(0, r.schema.end()); id >= 0; id = s.Next(id+1, r.schema.end()) {
		n := &s.Prog.Nodes[id]
		for _, at := range n.Timers {
			var err error
			switch mark := *at.In(s); {
			case !s.Started(id):
			case mark > s.Now:
				err = fmt.Errorf("a timer starts at %v, and the clock is only at %v", mark, s.Now)
			case mark < ^s.Now:
				err = fmt.Errorf("a timer has counted %v, and the clock is only at %v", ^mark, s.Now)
			case mark < 0 && !s.Suspended(id):
				err = errors.New("a timer stands still, and its run is not suspended")
			}
			if err != nil {
				return damaged(r.schema.def.ErrorAt(id, err))
			}
		}
	}
	return nil
}

// checkRuns calls the Checks, children first, so that a host sees which of its
// children are left.
func (r *Restorer) checkRuns() error {
	s := r.s
	if s.Recount(); r.mode == Patched {
		s.Flags |= run.Patched
	}
	for id := s.Last(0, r.schema.end()); id >= 0; id = s.Last(0, id) {
		if !s.Started(id) || !r.checks(id) {
			continue
		}
		why := r.check(id)
		if why == nil {
			continue
		}
		var mended run.Mended
		if errors.As(why, &mended) {
			for _, note := range mended {
				r.others.add(false, Fate{Path: r.path(int32(slices.IndexFunc(r.matches.nodes, func(m match) bool { return m.node == id }))), Note: note})
			}
		} else if err := r.refuse(id, why); err != nil {
			return err
		}
	}
	s.Flags &^= run.Patched
	return nil
}

// checks reports whether a node has a Check.
func (r *Restorer) checks(id int32) bool { return r.schema.prog.Callbacks[id].Check != nil }

// check calls a node's Check. A fault in it counts as a refusal.
func (r *Restorer) check(id int32) error {
	r.s.Node = id
	err := r.schema.prog.Callbacks[id].Check(r.s)
	r.s.Node = 0
	if faults := run.TakeFaults(r.s); err == nil && faults != nil {
		return r.schema.def.ErrorAt(faults[0].Node, faults[0].Err)
	}
	return err
}
