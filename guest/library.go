package guest

import (
	"errors"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Library is a set of behaviours by name, for [Run]. The zero Library is empty and
// ready to use, and must not be copied afterwards.
//
// Any goroutine may change it, even while brains run. Like a definition, it is not in
// snapshots or saves, so peers that are to agree must make each change between the
// same two frames.
type Library[A any] struct {
	_    [0]*A
	core programs
}

// Add compiles a behaviour as [brain.Compile] does, and gives it a name. After a
// mistake the library is as it was.
//
// It takes the place of any behaviour of that name. A brain moves to the new one as by
// [brain.Brain.Reload], when it next runs it.
func (l *Library[A]) Add(name string, behaviour brain.Behaviour[A], variables ...brain.Variable) error {
	root := &entry{name: name, behaviour: erased.BehaviourOf(behaviour)}
	_, err := brain.Compile(erased.TypedBehaviour[A](root), variables...)
	return root.addTo(&l.core, err)
}

// Remove takes a behaviour out, if it is there. A brain that is running it aborts it
// when it next comes to it, and faults if the variable still names it.
func (l *Library[A]) Remove(name string) { l.core.put(name, nil) }

// Names returns the names of the behaviours, sorted.
func (l *Library[A]) Names() []string { return l.core.names() }

// Outline describes a behaviour and has its warnings. It is nil if there is none of that name.
func (l *Library[A]) Outline(name string) *brain.Outline { return outlineOf(l.core.Find(name)) }

func outlineOf(prog *run.Program) *brain.Outline {
	if prog == nil {
		return nil
	}
	return prog.Outline.(*brain.Outline)
}

// entry is the root of a guest: a node that has the name, and runs the behaviour.
type entry struct {
	name      string
	behaviour erased.Behaviour
	prog      *run.Program // once it is compiled
}

func (e *entry) Build(b *erased.Builder) erased.Node {
	draft := run.DraftOf(b)
	draft.Entry = &run.Entry{Name: e.name}
	draft.Finish = append(draft.Finish, func(prog *run.Program) { e.prog = prog })
	body, update := erased.Host(b, e.behaviour)
	// While there are no watches and no slot here, run.UpdateRoot does all this in line.
	return erased.Node{
		Kind: "behaviour", Name: e.name, Update: update, IdleFor: erased.WhileChildRuns,
		Refuses: func(c *erased.Context) bool { return c.Refuses(body) },
		Start:   func(c *erased.Context) { run.StartWatches(run.Of(c)) },
		End:     func(c *erased.Context, _ brain.Status) { run.EndWatches(run.Of(c)) },
	}
}

func (e *entry) addTo(library *programs, mistakes error) error {
	if e.name == "" {
		mistakes = errors.Join(errors.New("guest: Add: the name is empty; give one"), mistakes)
	}
	if mistakes == nil {
		library.put(e.name, e.prog)
	}
	return mistakes
}
