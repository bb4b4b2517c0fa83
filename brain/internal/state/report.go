package state

import (
	"errors"

	"github.com/wits/wits/internal/run"
)

// Report is a brain.Report.
type Report struct{ Kept, Fresh []Fate }

// Fate is a brain.Fate.
type Fate struct {
	Path, Note string
	Running    bool
}

func (r *Report) add(kept bool, o Fate) {
	if kept {
		r.Kept = append(r.Kept, o)
	} else {
		r.Fresh = append(r.Fresh, o)
	}
}

var (
	errGone     = errors.New("it is no longer in the definition")
	errMoved    = errors.New("it has no name, and the list of its siblings has changed")
	errOrphaned = errors.New("its parent starts fresh")
)

// join adds the fates of another report.
func (r *Report) join(other Report) {
	r.Kept, r.Fresh = append(r.Kept, other.Kept...), append(r.Fresh, other.Fresh...)
}

func (r *Report) emptied() Report { return Report{emptied(r.Kept), emptied(r.Fresh)} }

// Whole reports whether nothing starts fresh but the runs that are [Restorer.Dropped].
func (r *Restorer) Whole() bool { return len(r.inner.Fresh)+len(r.others.Fresh) == 0 }

// Report lists the runs, and then all else. The lists are good until the next Report, or Release.
func (r *Restorer) Report() Report {
	runs := &r.report
	if *runs = runs.emptied(); r.mode == Exact {
		return *runs
	}
	for i := range r.im.nodes {
		if n := &r.im.nodes[i]; n.started() {
			o := Fate{Path: r.path(int32(i)), Running: true}
			if r.kept(i) {
				o.Note = r.notes[r.matched(i)]
			} else {
				o.Note = r.whyNot(i).Error()
			}
			runs.add(r.kept(i), o)
		}
	}
	runs.join(r.inner)
	runs.join(r.others)
	return *runs
}

// path returns that of one of the image's nodes from the brain's root. A guest's variables go by the guest's.
func (r *Restorer) path(node int32) string {
	if node == run.Blackboard {
		return r.prefix + r.im.name
	}
	return r.prefix + r.im.path(node)
}

// kept reports whether the run of one of the image's nodes goes on.
func (r *Restorer) kept(i int) bool { return r.matched(i) >= 0 && r.s.Running(r.matched(i)) }

func (r *Restorer) whyNot(i int) error {
	n, id := &r.im.nodes[i], r.matched(i)
	switch {
	case id >= 0 && r.refused[id] != nil:
		return r.refused[id]
	case r.orphaned, n.parent >= 0 && !r.kept(int(n.parent)) && (id >= 0 || r.matched(int(n.parent)) < 0):
		return errOrphaned
	case id >= 0:
		return errors.New("its host has no place for it")
	}
	return r.whyUnmatched(i)
}

func (r *Restorer) whyUnmatched(i int) error {
	switch n := &r.im.nodes[i]; {
	case r.matches.nodes[i].ambiguous:
		return errAmbiguous
	case n.unnamed && n.parent >= 0 && (n.twin == nil || n.twin.group&byRole == 0):
		return errMoved
	}
	return errGone
}
