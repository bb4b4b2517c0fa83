package brain

import "time"

// Behaviour describes something that an agent of type A can do.
type Behaviour[A any] interface {
	// Build is called by Compile, once for each place where the behaviour is
	// used. It must not change the behaviour: what belongs to one place goes in
	// the closures of the Node, and what belongs to one agent in a [Slot].
	Build(b *Builder[A]) Node[A]
}

// Node is a behaviour in one place of a definition. It needs Kind and Update;
// the rest is optional.
type Node[A any] struct {
	// Kind says what sort of node it is, in lower case: "sequence", "task".
	Kind string
	// Name identifies the node in paths, saves and reloads.
	Name string
	// Source is where the node was written, as in "boss.yaml:14:11".
	Source string
	// Params and Edges describe the node to diagrams and the debugger.
	Params []Param
	Edges  []Edge
	// Window makes each run a commit window. See [Commit].
	Window bool
	// Role tells tools what part the node plays.
	Role Role

	// Start begins a run, after the node's slots have been reset.
	Start func(*Context[A])
	// Update does a frame's work. When it returns Success or Failure, the
	// children that are still running are aborted, and then End is called.
	Update func(*Context[A]) Status
	// End is called exactly once for each run, after the children have ended.
	End func(c *Context[A], how Status)
	// Unwind is called just before a run ends, for a host to abort its children
	// in an order of its own. Those that it leaves are aborted first to last.
	// If it panics, or an End that it causes does, Stop calls it again.
	Unwind func(*Context[A])
	// Suspend and Resume are called when a run is frozen and when it goes on.
	// A run that is aborted while frozen gets End with no Resume.
	Suspend, Resume func(*Context[A])
	// Hear is offered each event while the node runs, and reports whether it
	// takes it, which hides it from the node's ancestors. It may abort children
	// but not run them.
	Hear func(*Context[A], Event) bool
	// Check is called on a running node whose state has come from a save or from
	// another definition, to refuse one that the node could not have been in.
	// There is no agent, and it must not run or abort children.
	Check func(*Context[A]) error
	// Refuses reports whether a run that began now would fail before it started any
	// action, as a cooldown's does, so that a host need abort nothing to make way for
	// it. The node is not running, so its per-run slots mean nothing. It must change
	// nothing. A wrapper that replaces a node's Update loses this unless it sets it too.
	Refuses func(*Context[A]) bool
	// IdleFor returns for how long Update would do nothing but run the children that are
	// running and return Running, if no event came: zero, a time, or [UntilEvent]. A node
	// without it keeps its brain awake. There is no agent, and it must change nothing.
	// A wrapper loses it as it does Refuses.
	IdleFor func(*Context[A]) time.Duration
}

// built is a Node whose callbacks take the core. The two are laid out alike.
type built struct {
	Kind, Name, Source string
	Params             []Param
	Edges              []Edge
	Window             bool
	Role               Role

	Start                   func(*core)
	Update                  func(*core) Status
	End                     func(*core, Status)
	Unwind, Suspend, Resume func(*core)
	Hear                    func(*core, Event) bool
	Check                   func(*core) error
	Refuses                 func(*core) bool
	IdleFor                 func(*core) time.Duration
}

// Child is a host's handle on a behaviour that it added. It is also the child's
// number in the [Outline]. The zero Child means none.
//
// A Child kept in a slot follows its node through a save or a reload.
type Child int32

// Param is one of a node's settings, as people should see it.
type Param struct {
	Name, Value string
}

// Edge is a way from one of a node's descendants to another, such as a
// machine's transition.
type Edge struct {
	From   Child // zero for the node itself: a way out of any state
	To     Child // zero for an edge that leads nowhere new
	Label  string
	Forced bool
	// Initial says that the edge is not a way out of From, but where From begins.
	Initial bool
}

// Named gives a behaviour a name. Names make paths readable, and let a run
// survive a reload or a patch that changes the behaviours around it.
func Named[A any](name string, behaviour Behaviour[A]) Behaviour[A] {
	return named[A]{name, behaviour}
}

type named[A any] struct {
	name      string
	behaviour Behaviour[A]
}

func (w named[A]) Build(b *Builder[A]) Node[A] {
	n := b.Inline(w.behaviour)
	if w.name == "" {
		b.Errorf("the name is empty; give one, or leave out Named")
	}
	n.Name = w.name
	return n
}

// Commit makes each run of a behaviour a window that holds whatever would abort
// it: a transition, a better option, an earlier branch. What is held happens
// once the window has closed, if there is still cause, and nothing else starts
// beneath it meanwhile. Forced transitions, timeouts and Stop do not wait, and
// a window that is suspended holds nothing.
func Commit[A any](behaviour Behaviour[A]) Behaviour[A] {
	return window[A]{behaviour}
}

type window[A any] struct{ behaviour Behaviour[A] }

func (w window[A]) Build(b *Builder[A]) Node[A] {
	n := b.Inline(w.behaviour)
	n.Window = true
	return n
}
