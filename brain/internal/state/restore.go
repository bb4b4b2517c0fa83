package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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
	given   value.Codecs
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
	matches *matching
	// refused says why runs are not kept, by node of the definition.
	refused map[int32]error
	filled  map[*slotInfo]bool
	notes   map[int32][]string // on runs that are kept
	// others are the outcomes for all but runs.
	others Report
}

// Veto may refuse to carry on the run of an old node at a new one.
type Veto func(from, to run.Location) error

// Load builds a new state from a save. Into must be the State of a spare Context, so
// that the nodes' Checks can be called with it. Only its Extra is kept.
func (sc *Schema) Load(into *run.State, save document.Document, given value.Codecs, mode Mode) (Report, error) {
	r := &Restorer{schema: sc, s: into, mode: mode, given: given}
	codecs, err := sc.codecs(given, r.child)
	if err != nil {
		return Report{}, err
	}
	im, err := sc.readImage(save)
	if err != nil {
		return Report{}, err
	}
	if mode == Exact && im.fingerprint != sc.fingerprint {
		return Report{}, sc.changeFrom(im)
	}
	r.decoder = value.Decoder{Codecs: codecs, Budget: value.Budget(save), Lenient: mode == Patched}
	if err := r.restore(im); err != nil {
		return Report{}, err
	}
	return r.Report(), nil
}

// Carry is Load for a live state of an older definition, which it does not change.
// Followed are nodes of that for [Restorer.Follow], beside those that have state.
func (sc *Schema) Carry(into *run.State, old *Schema, from *run.State, followed []int32, veto Veto) *Restorer {
	r := &Restorer{schema: sc, s: into, mode: Patched, veto: veto}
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
		if sc.byName[slotName{run.Blackboard, v.name}] == nil {
			return fmt.Errorf("%s is gone: %w", v.name, value.ErrChanged)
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
	*r.s = run.State{Mem: prog.Alloc(1), Prog: prog, Extra: r.s.Extra, Now: im.now, Frame: im.frame, Rand: im.random, Pauses: im.pauses}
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
	r.im, r.filled = im, map[*slotInfo]bool{}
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
	if r.matches, err = matchNodes(r.schema, r.im); err != nil {
		return err
	}
	taken := run.Marks(make([]uint64, r.schema.prog.Words))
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
		case taken.Has(id):
			err = errors.New(`its "id" is given twice`)
		case n.running && !r.inPlace(n, id):
			err = errors.New(`its "id" is that of a node somewhere else`)
		default:
			taken.Set(id)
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
	if r.veto != nil && n.started() {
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
	for id := s.Next(0, r.schema.end()); id >= 0; id = s.Next(id+1, r.schema.end()) {
		n := &s.Prog.Nodes[id]
		for _, at := range n.Timers {
			var err error
			switch mark := *at.In(s); {
			case r.im.from != nil || !s.Started(id):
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
		var mended run.Mended
		if why := r.check(id); errors.As(why, &mended) {
			for _, note := range mended {
				r.others.add(false, Fate{Path: r.path(int32(slices.IndexFunc(r.matches.nodes, func(m match) bool { return m.node == id }))), Note: note})
			}
		} else if why != nil {
			if err := r.refuse(id, why); err != nil {
				return err
			}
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

// restoreEvents puts back the events that were waiting.
func (r *Restorer) restoreEvents() error {
	for i, e := range slices.Concat(r.im.held, r.im.queue, r.im.delayed) {
		held, err := r.event(e, i < len(r.im.held))
		switch {
		case err != nil && r.fatal(err):
			return fmt.Errorf("the event %q: %w", e.name, err)
		case err != nil && r.mode == Exact:
			return misfit(fmt.Errorf("the event %q: %w", e.name, err))
		case err != nil:
			r.others.add(false, Fate{Path: "event " + e.name, Note: err.Error()})
			continue
		case i < len(r.im.held):
			r.s.Post().Held = append(r.s.Post().Held, held)
		case i < len(r.im.held)+len(r.im.queue):
			r.s.Enqueue(held.Offer)
		default:
			r.s.Schedule(run.Delayed{Offer: held.Offer, Due: e.due})
		}
		if !e.kept {
			r.others.add(true, Fate{Path: "event " + e.name})
		}
	}
	return nil
}

// checkKept drops the kept events whose keepers have not come through.
func (r *Restorer) checkKept() (err error) {
	if r.s.Mail == nil {
		return nil
	}
	r.s.Mail.Held = slices.DeleteFunc(r.s.Mail.Held, func(h run.Held) bool {
		if h.On != run.Kept || h.In != r.guest {
			return false
		}
		if r.s.Started(h.By) && r.s.Prog.Keepers[h.By].Covers(h.Name) {
			r.others.add(true, Fate{Path: "event " + h.Name})
			return false
		}
		if r.others.add(false, Fate{Path: "event " + h.Name, Note: errNotKept.Error()}); r.mode == Exact {
			err = misfit(fmt.Errorf("the event %q: %w", h.Name, errNotKept))
		}
		return true
	})
	return err
}

var errNotKept = errors.New("what kept it is not running, or no longer keeps it")

// fatal reports whether a failure to carry something over stops even a migration.
func (r *Restorer) fatal(err error) bool {
	return r.decoder.Budget < 0 || errors.Is(err, value.ErrNoCodec)
}

func (r *Restorer) event(e imageEvent, held bool) (run.Held, error) {
	offer := run.Offer{Name: e.name, Value: e.value, Scope: run.Everywhere, Private: e.private}
	h := run.Held{Letter: run.Letter{Offer: offer, In: r.guest}, Order: int32(e.order)}
	var scoped, by, on bool
	if e.scope != 0 {
		if h.Scope, scoped = r.matches.find(e.scope); !scoped {
			return h, errors.New("the node that it was for is no longer in the definition")
		}
	}
	h.By, by = r.matches.find(e.by)
	h.On, on = r.matches.find(e.on)
	if e.kept {
		if h.Scope, h.Private, h.On, on = run.Everywhere, false, run.Kept, true; !by {
			return h, errNotKept
		}
	}
	if held && r.mode == Exact && (!by || !on) {
		return h, errors.New("what holds it is not in the definition")
	}
	// An event outlasts the window that held it.
	if !by {
		h.By = max(h.Scope, 0)
	}
	if !on {
		h.On = h.By
	}
	if e.saved != nil {
		if err := value.RefTo(&h.Value).Decode(&r.decoder, *e.saved); err != nil {
			return h, fmt.Errorf("value%s: %w", err.Field, err.Err)
		}
	}
	return h, nil
}
