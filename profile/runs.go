package profile

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/part"
	"github.com/wits/wits/internal/run"
)

// Timed has brains note when each run in a behaviour begins, for [Lasted] and [Stuck]. That
// covers every leaf and every node that has a name, unless it always finishes at once.
//
// It adds no node, and changes no call. The times are part of a brain's state, so they
// are rolled back, saved and in checksums.
func Timed[A any](behaviour brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](timed{erased.BehaviourOf(behaviour)})
}

type timed struct{ behaviour erased.Behaviour }

func (t timed) Build(b *erased.Builder) erased.Node {
	run.DraftOf(b).TimeRuns()
	return b.Inline(t.behaviour)
}

// Lasted returns for how long the node of a name has been running, on the agent's clock and
// suspensions included, or zero if it is not. Of several, it gives the longest. A node
// that has no name goes by its kind, such as "wait".
//
// It is an error if the brain has no such node, or that is not [Timed].
func Lasted[A any](mind *brain.Brain[A], name string) (time.Duration, error) {
	d, err := lasted(run.OfBrain(mind), name)
	if err != nil {
		return 0, fmt.Errorf("profile: Lasted: %w", err)
	}
	return d, nil
}

func lasted(s *run.State, name string) (longest time.Duration, err error) {
	if s == nil || s.Prog == nil {
		return 0, errors.New("the brain is nil or zero; make one with Definition.New")
	}
	q := query{names: []string{name}, found: func(_ *run.State, _ int32, d time.Duration) { longest = max(longest, d) }}
	view := viewOf(s)
	if err := q.check(view.Prog); err != nil {
		return 0, err
	}
	q.search(&view, 0)
	return longest, q.err
}

// Run is one that a member of a crowd has been in for long.
type Run struct {
	Member crowd.Handle
	// Path is the node's, as [brain.Outline.Path] gives it.
	Path   string
	Lasted time.Duration
	// Suspended says that the run is frozen at present, by an interruption or by the game.
	Suspended bool
}

// String returns a line for a log.
func (r Run) String() string {
	line := fmt.Sprintf("member %v has been in %s for %v", r.Member, r.Path, r.Lasted.Round(time.Millisecond))
	if r.Suspended {
		line += ", and is suspended"
	}
	return line
}

// Stuck returns the runs in a crowd that have lasted at least d, the longest first. Call it
// between frames. It changes nothing.
//
// It looks at the nodes of the given names, which are as for [Lasted]. With no names it looks
// at the leaves that are [Timed], since the states and loops around those are often meant
// to last. A guest that has none running counts as one leaf.
func Stuck[A any](c *crowd.Crowd[A], d time.Duration, names ...string) ([]Run, error) {
	runs, err := stuck(part.SeatsOf(c), d, names)
	if err != nil {
		return nil, fmt.Errorf("profile: Stuck: %w", err)
	}
	return runs, nil
}

func stuck(seats part.Seats, d time.Duration, names []string) (runs []Run, err error) {
	n, prog, err := seats.Seats()
	if err != nil {
		return nil, err
	}
	var member uint64
	paths := map[place]string{}
	q := query{names: names, found: func(s *run.State, id int32, lasted time.Duration) {
		if lasted < d {
			return
		}
		at := place{s.Prog, s.Guest(), id}
		if paths[at] == "" {
			paths[at] = at.path()
		}
		runs = append(runs, Run{crowd.Handle(member), paths[at], lasted, s.Suspended(id)})
	}}
	if err := q.check(prog); err != nil {
		return nil, err
	}
	var view run.State
	for i := range n {
		if s := seats.StateAt(i); s != nil {
			member, view = seats.HandleAt(i), viewOf(s)
			q.search(&view, 0)
		}
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(b.Lasted, a.Lasted) })
	return runs, q.err
}

// viewOf returns a brain's state for reading, with its clock up to date even if it is asleep.
func viewOf(s *run.State) run.State {
	view := *s
	if view.Home(); view.Flags&run.Asleep != 0 {
		view.Now += view.Lane.Clock.Now
	}
	return view
}

// A query finds the runs of some names, or with none the leaves that are timed.
type query struct {
	names []string
	found func(s *run.State, id int32, lasted time.Duration)
	err   error // about a guest, which check cannot see
}

// check refuses a query that could find nothing in any brain of a program, since
// the game would take that for good news.
func (q *query) check(prog *run.Program) error {
	nodes := outlineOf(prog).Nodes
	timed := func(wanted func(*brain.NodeInfo) bool) (exists, timed bool) {
		for id := range nodes {
			if wanted(&nodes[id]) {
				if _, ok := prog.StopwatchOf(int32(id)); ok {
					return true, true
				}
				exists = true
			}
		}
		return exists, false
	}
	if len(q.names) == 0 {
		if _, ok := timed(func(n *brain.NodeInfo) bool { return len(n.Children) == 0 }); !ok {
			return errors.New("no leaf is timed; put profile.Timed around the root")
		}
	}
	for _, name := range q.names {
		switch exists, ok := timed(func(n *brain.NodeInfo) bool { return n.Label() == name }); {
		case exists && !ok:
			return notTimed(name)
		case !exists && prog.Sites == nil:
			labels := make([]string, len(nodes))
			for id := range nodes {
				labels[id] = nodes[id].Label()
			}
			remedy := near.Remedy(name, labels, "name one that is in the definition")
			if last := path.Base(name); slices.Contains(labels, last) {
				remedy = fmt.Sprintf("give a name and not a path, as in %q", last)
			}
			return fmt.Errorf("no node is called %q; %s", name, remedy)
		}
	}
	return nil
}

func notTimed(name string) error {
	return fmt.Errorf("%q is not timed; put profile.Timed around it, and name a leaf or a named node that can outlast a frame", name)
}

// search looks at a node and those beneath it, and reports whether it has found any run.
func (q *query) search(s *run.State, id int32) (found bool) {
	if !s.Started(id) {
		return false
	}
	end := s.Prog.Nodes[id].End
	for child := s.Next(id+1, end); child >= 0; child = s.Next(s.Prog.Nodes[child].End, end) {
		found = q.search(s, child) || found
	}
	if g := s.GuestAt(id); g != nil {
		was := s.Switch(g.Root)
		found = q.search(s, 0)
		s.Switch(was)
	}
	n, named := &outlineOf(s.Prog).Nodes[id], len(q.names) > 0
	if named && !slices.Contains(q.names, n.Label()) || !named && (found || len(n.Children) > 0) {
		return found
	}
	watch, ok := s.Prog.StopwatchOf(id)
	if ok {
		q.found(s, id, watch.Read(s, 0))
	} else if named && n.Name != "" && s.Guest() != nil && q.err == nil {
		q.err = fmt.Errorf("in the guest %q, %w", s.Guest().Name, notTimed(n.Name))
	}
	return ok || found
}

// path returns that of a node in the outline of a brain that is running it.
func (at place) path() string {
	own := outlineOf(at.prog).Path(int(at.node))
	if g := at.guest; g != nil {
		return place{g.Site.Prog, g.Host, g.Site.Node}.path() + "/" + own
	}
	return own
}
