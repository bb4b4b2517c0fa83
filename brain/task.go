package brain

import (
	"reflect"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Task is a behaviour written as a struct with methods:
//
//	func (w *Walk) Update(c *brain.Context[*Ranger]) brain.Status
//
// and any of these, which are called as those of a [Node] are:
//
//	func (w *Walk) Start(c *brain.Context[*Ranger])
//	func (w *Walk) End(c *brain.Context[*Ranger], how brain.Status)
//	func (w *Walk) Suspend(c *brain.Context[*Ranger])
//	func (w *Walk) Resume(c *brain.Context[*Ranger])
//	func (w *Walk) Hear(c *brain.Context[*Ranger], e brain.Event) bool
//	func (w *Walk) IdleFor(c *brain.Context[*Ranger]) time.Duration
//
// Compile refuses a method that has one of those names and another signature, or
// for IdleFor warns of it. Give each a pointer receiver, or its changes to the
// task are lost.
//
// Each run works on the agent's own copy of the template, and that copy is what
// snapshots and saves hold, unexported fields included. Slices and maps belong
// to the run, and are copied deeply. Pointers are references, and are not.
// Functions, keys and fields tagged `wits:"shared"` are settings, which are
// neither copied deeply nor saved, and must not be changed. A slice tagged
// `wits:"reuse"` keeps its array from run to run, so nothing else may refer to it.
func Task[A, T any, P interface {
	*T
	Update(*Context[A]) Status
}](name string, template P) Behaviour[A] {
	return task[A, T, P]{name, template}
}

type task[A, T any, P interface {
	*T
	Update(*Context[A]) Status
}] struct {
	name     string
	template P
}

func (t task[A, T, P]) Build(b *Builder[A]) Node[A] {
	n := Node[A]{Kind: "task", Name: t.name, Update: fail[A]}
	untyped, first := b.core.task(erase(&n), t.template, reflect.TypeFor[*Context[A]]())
	if untyped == nil {
		return n
	}
	slot := run.SlotOf[T]{Slot: untyped}
	slot.StartAs(value.Pointer[T](first))
	n.Update = func(c *Context[A]) Status { return P(slot.In(&c.core.s)).Update(c) }
	return n
}

// task gives a task's node all but its Update. It returns the task's slot, or nil if
// there is no template, and the copy of that which each run is to begin as.
func (b *builder) task(n *built, template any, context reflect.Type) (slot *run.Slot, first value.Ref) {
	v := reflect.ValueOf(template)
	if v.IsNil() {
		b.Errorf("the template is nil; pass a pointer to a value, as in &%s{}", v.Type().Elem().Name())
		return nil, first
	}
	first, err := value.RefOf(v).Clone()
	if err != nil {
		b.Errorf("cannot copy the template: %w", err)
	}
	slot = b.draft.Reserve(first.Type(), run.PerRun, "task")
	declare := func(key any) { // there is no telling which of the two the task does
		b.Reads(key.(Variable))
		b.Writes(key.(Variable))
	}
	for _, p := range types.Fields(v.Elem(), declare) {
		n.Params = append(n.Params, Param(p))
	}
	type hook = func(*core)
	m := b.checker().Methods(slot, v, context)
	n.Start, n.Suspend, n.Resume = recast[hook](m.Start), recast[hook](m.Suspend), recast[hook](m.Resume)
	n.End, n.Hear = recast[func(*core, Status)](m.End), recast[func(*core, Event) bool](m.Hear)
	n.IdleFor = recast[func(*core) time.Duration](m.IdleFor)
	return slot, first
}
