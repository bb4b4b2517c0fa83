package brain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// fit says what becomes of state that does not match the definition.
type fit uint8

const (
	exact   fit = iota // it is an error
	patched            // it starts fresh
)

// graft builds a state of a definition from an image. It changes no brain.
type graft struct {
	plan *plan
	s    *run.State
	fit  fit
	// checks reports whether a node has a Check, and check calls it.
	checks func(int32) bool
	check  func(int32) error
	// veto, if set, may refuse the run of a node of the image at another.
	veto    func(from, to int32) error
	decoder value.Decoder

	im      *image
	matches *matching
	// refused says why runs are not kept, by node of the definition.
	refused map[int32]error
	filled  map[*planSlot]bool
	notes   map[int32][]string // on runs that are kept
	// others are the outcomes for all but runs.
	others Report
}

var (
	errGone     = errors.New("it is no longer in the definition")
	errMoved    = errors.New("it has no name, and the list of its siblings has changed")
	errOrphaned = errors.New("its parent starts fresh")
)

func (g *graft) plant(im *image) error {
	p := g.plan.prog
	*g.s = run.State{Mem: p.Alloc(1), Prog: p, Now: im.now, Frame: im.frame, Rand: im.random, Pauses: im.pauses}
	p.Init(g.s.Mem)
	g.im, g.filled = im, map[*planSlot]bool{}
	for _, step := range [...]func() error{g.mark, g.fill, g.checkTimers, g.post, g.checkRuns} {
		if err := step(); err != nil {
			return err
		}
	}
	g.s.Recount()
	return nil
}

// refuse gives up on a node's run, and on those beneath it.
func (g *graft) refuse(id int32, why error) error {
	if g.fit == exact {
		return misfit(g.plan.outline.errorAt(int(id), why))
	}
	if g.refused == nil {
		g.refused = map[int32]error{}
	}
	g.refused[id] = cmp.Or(g.refused[id], why)
	s, end := g.s, g.plan.prog.Nodes[id].End
	for at := s.Next(id, end); at >= 0; at = s.Next(at+1, end) {
		if s.Marks(s.Prog.SuspendedAt).Clear(at); s.Started(at) {
			s.ClearRunning(at)
			s.Release(at)
		} else {
			s.Unwait(at)
		}
	}
	return nil
}

// mark matches the image's nodes with the definition's, and starts those that
// were running with fresh state.
func (g *graft) mark() (err error) {
	if g.matches, err = matchNodes(g.plan, g.im); err != nil {
		return err
	}
	taken := run.Marks(make([]uint64, g.plan.prog.Words))
	g.s.Flags |= run.Suspending
	for i := range g.im.nodes {
		n, id := &g.im.nodes[i], g.matched(i)
		switch {
		case id < 0 && g.fit == exact && n.id != 0:
			if n.twin != nil {
				return misfit(&Error{Path: g.im.path(int32(i)), Err: g.whyUnmatched(i)})
			}
			err = errors.New(`the definition has no node of this "id"`)
		case id < 0:
		case taken.Has(id):
			err = errors.New(`its "id" is given twice`)
		case n.running && !g.inPlace(n, id):
			err = errors.New(`its "id" is that of a node somewhere else`)
		default:
			taken.Set(id)
			if err := g.begin(n, id, g.matches.nodes[i].reordered); err != nil {
				return err
			}
		}
		if err != nil {
			return damaged(&Error{Path: g.im.path(int32(i)), Err: err})
		}
	}
	return nil
}

// matched returns the node that one of the image's is, or -1.
func (g *graft) matched(i int) int32 { return g.matches.nodes[i].node }

func (g *graft) inPlace(n *imageNode, id int32) bool {
	if n.parent < 0 {
		return id == 0
	}
	return id > 0 && g.matched(int(n.parent)) == g.plan.prog.Nodes[id].Parent
}

func (g *graft) begin(n *imageNode, id int32, reordered bool) error {
	s, at := g.s, &g.plan.nodes[id]
	switch parent := s.Prog.Nodes[id].Parent; {
	case !n.running, parent >= 0 && !s.Started(parent):
		return nil
	case n.waiting && s.Prog.WaitingAt == 0:
		return g.refuse(id, errors.New("it was waiting for a window, and the definition has none"))
	case n.steers && (n.shape != at.shape && g.fit == exact || (n.shape != at.shape || reordered) && !g.checks(id)):
		return g.refuse(id, errors.New("its list of children has changed"))
	}
	if g.veto != nil && n.started() {
		if err := g.veto(n.node, id); err != nil {
			return g.refuse(id, err)
		}
	}
	if n.suspended {
		s.Marks(s.Prog.SuspendedAt).Set(id)
	}
	if n.waiting {
		s.Wait(id)
	} else {
		s.Begin(id)
	}
	return nil
}

// checkTimers refuses a timer that no run could have had.
func (g *graft) checkTimers() error {
	s := g.s
	for id := s.Next(0, g.plan.end()); id >= 0; id = s.Next(id+1, g.plan.end()) {
		n := &s.Prog.Nodes[id]
		for _, at := range n.Timers {
			var err error
			switch mark := *(*run.Mark)(s.At(at)); {
			case g.im.from != nil || !s.Started(id):
			case mark > s.Now:
				err = fmt.Errorf("a timer starts at %v, and the clock is only at %v", mark, s.Now)
			case mark < ^s.Now:
				err = fmt.Errorf("a timer has counted %v, and the clock is only at %v", ^mark, s.Now)
			case mark < 0 && !s.Suspended(id):
				err = errors.New("a timer stands still, and its run is not suspended")
			}
			if err != nil {
				return damaged(g.plan.outline.errorAt(int(id), err))
			}
		}
	}
	return nil
}

// checkRuns calls the Checks, children first, so that a host sees which of its
// children are left.
func (g *graft) checkRuns() error {
	s := g.s
	if s.Recount(); g.fit == patched {
		s.Flags |= run.Patched
	}
	for id := s.Last(0, g.plan.end()); id >= 0; id = s.Last(0, id) {
		if !s.Started(id) || !g.checks(id) {
			continue
		}
		var mended run.Mended
		if why := g.check(id); errors.As(why, &mended) {
			for _, note := range mended {
				g.others.add(false, Fate{Path: g.im.path(int32(slices.IndexFunc(g.matches.nodes, func(m match) bool { return m.node == id }))), Note: note})
			}
		} else if why != nil {
			if err := g.refuse(id, why); err != nil {
				return err
			}
		}
	}
	s.Flags &^= run.Patched
	return nil
}

// post puts back the events that were waiting.
func (g *graft) post() error {
	for i, e := range slices.Concat(g.im.held, g.im.queue) {
		held, err := g.event(e, i < len(g.im.held))
		switch {
		case err != nil && g.fatal(err):
			return fmt.Errorf("the event %q: %w", e.name, err)
		case err != nil && g.fit == exact:
			return misfit(fmt.Errorf("the event %q: %w", e.name, err))
		case err != nil:
			g.others.add(false, Fate{Path: "event " + e.name, Note: err.Error()})
			continue
		case i < len(g.im.held):
			g.s.Post().Held = append(g.s.Post().Held, held)
		default:
			g.s.Enqueue(held.Offer)
		}
		g.others.add(true, Fate{Path: "event " + e.name})
	}
	return nil
}

// fatal reports whether a failure to carry something over stops even a migration.
func (g *graft) fatal(err error) bool {
	return g.decoder.Budget < 0 || errors.Is(err, value.ErrNoCodec)
}

func (g *graft) event(e imageEvent, held bool) (run.Held, error) {
	h := run.Held{Offer: run.Offer{Name: e.name, Value: e.value, Scope: run.Everywhere, Private: e.private}}
	var scoped, by, on bool
	if e.scope != 0 {
		if h.Scope, scoped = g.matches.find(e.scope); !scoped {
			return h, errors.New("the node that it was for is no longer in the definition")
		}
	}
	h.By, by = g.matches.find(e.by)
	h.On, on = g.matches.find(e.on)
	if held && g.fit == exact && (!by || !on) {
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
		if err := g.decoder.Decode(*e.saved, anyType, unsafe.Pointer(&h.Value)); err != nil {
			return h, fmt.Errorf("value%s: %w", err.Field, err.Err)
		}
	}
	return h, nil
}

// report lists the runs, and then all else.
func (g *graft) report() (r Report) {
	if g.fit == exact {
		return r
	}
	for i := range g.im.nodes {
		if n := &g.im.nodes[i]; n.started() {
			o := Fate{Path: g.im.path(int32(i)), Running: true}
			if g.kept(i) {
				o.Note = strings.Join(g.notes[g.matched(i)], "; ")
			} else {
				o.Note = g.whyNot(i).Error()
			}
			r.add(g.kept(i), o)
		}
	}
	return Report{append(r.Kept, g.others.Kept...), append(r.Fresh, g.others.Fresh...)}
}

// kept reports whether the run of one of the image's nodes goes on.
func (g *graft) kept(i int) bool { return g.matched(i) >= 0 && g.s.Running(g.matched(i)) }

func (g *graft) whyNot(i int) error {
	n, id := &g.im.nodes[i], g.matched(i)
	switch {
	case id >= 0 && g.refused[id] != nil:
		return g.refused[id]
	case n.parent >= 0 && !g.kept(int(n.parent)) && (id >= 0 || g.matched(int(n.parent)) < 0):
		return errOrphaned
	case id >= 0:
		return errors.New("its host has no place for it")
	}
	return g.whyUnmatched(i)
}

func (g *graft) whyUnmatched(i int) error {
	switch n := &g.im.nodes[i]; {
	case g.matches.nodes[i].ambiguous:
		return errAmbiguous
	case n.unnamed && n.parent >= 0 && (n.twin == nil || n.twin.group&byRole == 0):
		return errMoved
	}
	return errGone
}
