package brain

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/brain/internal/compile"
	"github.com/wits/wits/brain/internal/state"
)

// The limits on a definition, after every use of a behaviour has been counted.
const (
	maxNodes = state.MaxNodes
	maxDepth = 1000
	maxTests = 1_000_000
)

// Builder is what a [Behaviour] builds its [Node] with. It is valid only
// during the call to Build.
type Builder[A any] struct {
	_    [0]*A
	core builder // at the start, for run.DraftOf
}

// builder is a Builder for any type of agent.
type builder struct {
	draft run.Draft // first, for run.DraftOf
	def   *definition

	mistakes, warnings []remark
	scope              *scope
	building           compile.Building
	tests              int
	overflowed         bool
	read               []*variable // each time that one has been declared to be read
	timeQueries        compile.TimeQueries
	lastBuilt          promises // of the node being built, so far
}

var types = &compile.Types{
	Timer: timerType, Variable: reflect.TypeFor[Variable](),
	Public: map[reflect.Type]reflect.Type{reflect.TypeFor[run.Status](): reflect.TypeFor[Status](), reflect.TypeFor[run.Event](): reflect.TypeFor[Event]()},
}

func (b *builder) checker() compile.Checker { return compile.Checker{Types: types, Reporter: b} }

// promises are a node's Refuses and IdleFor, and the Update that they speak for.
type promises struct{ refuses, idleFor, update run.Func }

// remark is a mistake or a warning. Its path is known only once the node's
// ancestors have been built, and so named.
type remark struct {
	node   int32
	err    error
	source string // in place of the node's, if it is set
}

// Add builds a behaviour as the next child of the node being built.
func (b *Builder[A]) Add(child Behaviour[A]) Child {
	at, ok := b.core.open()
	if !ok {
		return 0
	}
	n := b.Inline(child)
	return b.core.close(at, erase(&n))
}

// opening is how things stood when a node was begun.
type opening struct {
	parent int32
	scope  *scope
	slots  int
	built  promises
}

// open makes a new child the node being built, unless a limit has been passed.
func (b *builder) open() (at opening, ok bool) {
	d := b.def
	id, parent := int32(len(d.prog.Nodes)), b.draft.Node
	if id == maxNodes {
		b.overflow("there are more than %d nodes, counting each use of a behaviour; split the brain", maxNodes)
	}
	if b.overflowed {
		return at, false
	}
	d.scopes, d.prog.Callbacks = append(d.scopes, nil), append(d.prog.Callbacks, run.Callbacks{})
	d.prog.Nodes = append(d.prog.Nodes, run.Node{Parent: parent})
	d.outline.Nodes = append(d.outline.Nodes, NodeInfo{Parent: int(parent)})
	if parent >= 0 {
		siblings := &d.outline.Nodes[parent].Children
		*siblings = append(*siblings, int(id))
	}
	b.draft.Infos = append(b.draft.Infos, new(run.Info))
	b.draft.Node = id
	at, b.lastBuilt = opening{parent, b.scope, len(b.draft.Slots), b.lastBuilt}, promises{}
	return at, true
}

// close finishes the node being built, and goes back to its parent.
func (b *builder) close(at opening, n *built) Child {
	id := b.draft.Node
	b.checker().AnswerWithin(&b.timeQueries, &b.draft, &b.def.prog, n.Name)
	b.draft.TimeIfAsked(n.Name != "", run.Erase(n.Update), timerType)
	b.place(n, b.scope == at.scope && !compile.HasRunSlot(&b.draft, at.slots))
	b.draft.Node, b.scope, b.lastBuilt = at.parent, at.scope, at.built
	return Child(id)
}

// Inline builds a behaviour in the place of the node being built, for a wrapper
// that changes a node instead of hosting it, as [Named] does.
func (b *Builder[A]) Inline(behaviour Behaviour[A]) Node[A] {
	ref, ok := b.core.descend(behaviour)
	if !ok {
		return Node[A]{Kind: "behaviour", Update: fail[A]}
	}
	n := behaviour.Build(b)
	b.core.ascend(ref, erase(&n))
	return n
}

// descend notes that a behaviour is about to be built, or reports why it cannot be.
func (b *builder) descend(behaviour any) (ref compile.Reference, ok bool) {
	if b.draft.Depth == maxDepth {
		b.overflow("behaviours nest more than %d deep, or one contains itself; loop with a transition or a repeat", maxDepth)
	}
	if b.overflowed {
		return ref, false
	}
	if ref, ok = b.building.Enter(b, behaviour); ok {
		b.draft.Depth++
	}
	return ref, ok
}

// ascend follows the Build that made n.
func (b *builder) ascend(ref compile.Reference, n *built) {
	b.draft.Depth--
	delete(b.building, ref)
	// What an inner behaviour said of its Update does not hold for a wrapper's.
	now := promises{run.Erase(n.Refuses), run.Erase(n.IdleFor), run.Erase(n.Update)}
	if now.refuses == b.lastBuilt.refuses && now.update != b.lastBuilt.update {
		n.Refuses = nil
	}
	if now.idleFor == b.lastBuilt.idleFor && now.update != b.lastBuilt.update {
		n.IdleFor = nil
	}
	b.lastBuilt = now
}

// Errorf reports a mistake in the node being built. Building goes on, so that
// Compile can report every mistake at once. Say what is wrong and what to do.
func (b *Builder[A]) Errorf(format string, args ...any) { b.core.Errorf(format, args...) }

func (b *builder) Errorf(format string, args ...any) {
	if !b.overflowed {
		b.mistakes = append(b.mistakes, remark{node: b.draft.Node, err: fmt.Errorf(format, args...)})
	}
}

// Warnf notes in [Outline.Warnings] something about the node being built that
// is allowed but probably not meant.
func (b *Builder[A]) Warnf(format string, args ...any) { b.core.Warnf(format, args...) }

func (b *builder) Warnf(format string, args ...any) {
	b.warnings = append(b.warnings, remark{node: b.draft.Node, err: fmt.Errorf(format, args...)})
}

// overflow gives up on a definition that is past a limit.
func (b *builder) overflow(format string, args ...any) {
	// The first steps of the path show where; a thousand would hide it.
	const shown = 8
	at := b.draft.Node
	var path []int32
	for id := at; id >= 0; id = b.def.prog.Nodes[id].Parent {
		path = append(path, id)
	}
	b.draft.Node = path[max(0, len(path)-shown)]
	b.Errorf(format, args...)
	b.draft.Node, b.overflowed = at, true
}

// place stores the node that has just been built.
func (b *builder) place(n *built, stateless bool) {
	d, id, info := b.def, b.draft.Node, b.draft.Self()
	end := int32(len(d.prog.Nodes))
	if n.Update == nil && !info.Passive {
		b.Errorf("the node has no Update; its Build must set one")
	}
	if n.Kind == "" {
		n.Kind = "behaviour"
	}
	for _, e := range n.Edges {
		for _, child := range [...]Child{e.From, e.To} {
			if child != 0 && (int32(child) <= id || int32(child) >= end) {
				b.Errorf("the edge %q joins a node that is not beneath this one; use what Add returned", e.Label)
			}
		}
	}

	for _, p := range n.Params {
		compile.WarnOfUnits(b, p.Name, p.Value)
	}

	info.Settle(run.Erase(n.Update))
	type hook = func(*run.State)
	d.scopes[id], d.prog.Callbacks[id] = b.scope, run.Callbacks{
		Start: recast[hook](n.Start), Unwind: recast[hook](n.Unwind), Suspend: recast[hook](n.Suspend), Resume: recast[hook](n.Resume),
		Update:  recast[func(*run.State) run.Status](n.Update),
		End:     recast[func(*run.State, run.Status)](n.End),
		Hear:    recast[func(*run.State, run.Event) bool](n.Hear),
		Check:   recast[func(*run.State) error](n.Check),
		Refuses: recast[func(*run.State) bool](n.Refuses),
		IdleFor: recast[func(*run.State) time.Duration](n.IdleFor),
		Last:    end - 1, Test: info.Test, Insists: info.Insistent, React: info.React,
	}
	d.prog.Nodes[id].End = end
	b.checker().Enrol(&b.draft, &d.prog, n.Window, stateless)

	o := b.info()
	o.Kind, o.Name, o.Source, o.Window, o.Role = n.Kind, n.Name, n.Source, n.Window, n.Role
	o.Params, o.Edges, o.call = slices.Clone(n.Params), slices.Clone(n.Edges), info.Call
}

// info returns the description of the node being built. The next Add moves it.
func (b *builder) info() *NodeInfo { return &b.def.outline.Nodes[b.draft.Node] }
