package brain

import (
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// target is the variable of a change. Changes are values, not closures, so that
// a crowd can put them off without allocating.
type target struct {
	on Blackboard
	v  *variable
}

type storing[T any] struct {
	target
	to cell[T]
}

func (c storing[T]) Apply(p unsafe.Pointer) {
	*(*cell[T])(p) = c.to
	c.on.changed(c.v, p, nil)
}

type editing[T any] struct {
	target
	edit func(*T)
}

func (c editing[T]) Apply(p unsafe.Pointer) {
	cell := (*cell[T])(p)
	cell.Set = true
	c.edit(&cell.Value)
	c.on.changed(c.v, p, nil)
}

type pushing[T any] struct {
	target
	item T
}

func (c pushing[T]) Apply(p unsafe.Pointer) {
	stack := (*cell[[]T])(p)
	stack.Set, stack.Value = true, append(stack.Value, c.item)
	c.on.changed(c.v, p, nil)
}

// popping cuts a stack down to a height.
type popping[T any] struct {
	target
	height int
}

func (c popping[T]) Apply(p unsafe.Pointer) {
	if stack := (*cell[[]T])(p); len(stack.Value) > c.height {
		clear(stack.Value[c.height:])
		stack.Value = stack.Value[:c.height]
	}
	c.on.changed(c.v, p, nil)
}

// popLater is Pop for a stack that cannot change yet. The pop starts at the
// stack's whole height.
func popLater[T any](s *run.State, p unsafe.Pointer, pop popping[T]) (item T, ok bool) {
	if earlier, ok := run.Latest[popping[T]](&s.Lane.Pops, s, p); ok {
		pop.height = earlier.height
	}
	if pop.height--; pop.height < 0 {
		return item, false
	}
	if item = (*cell[[]T])(p).Value[pop.height]; value.For[T]().Deep {
		// Other workers may be given the same item.
		copied, err := value.CopyOf(item)
		if err != nil {
			pop.on.changed(pop.v, p, err)
			return *new(T), false
		}
		item = copied
	}
	run.Postpone(&s.Lane.Pops, s, p, pop)
	return item, true
}
