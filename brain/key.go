package brain

import (
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Key names a variable of type T on the blackboard. Keys of one name and type
// are the same key. A variable is either set or not, and keeps its value from
// run to run unless it belongs to a scope.
//
// A key must be declared before it is used: by [Compile], by a node that takes
// it, or as a field of a task. Using any other is a fault.
//
// Slices and maps in a variable belong to it, and are copied deeply by Set and
// by snapshots. Pointers are references.
type Key[T any] struct {
	k *keyFor[T] `wits:"shared"`
}

// keyFor keeps a Key of one type from being converted to a Key of another.
type keyFor[T any] key

// key is a Key with its type erased.
type key struct {
	untyped run.Key // first, for erased.KeyOf
	name    string
	hash    uint32
	shared  bool
	cell    *value.Type // of cell[T]
	of      *value.Type // T
	box     value.Boxer
}

func typedKey[T any](name string, shared bool) Key[T] {
	return Key[T]{(*keyFor[T])(newKey(name, shared, value.For[cell[T]](), value.Box[T]))}
}

func newKey(name string, shared bool, cell *value.Type, box value.Boxer) *key {
	h := fnv.New32a()
	h.Write([]byte(name))
	k := &key{name: name, hash: h.Sum32(), shared: shared, cell: cell, of: value.Of(cell.Field(1).Type), box: box}
	k.untyped = untypedKey{k}
	return k
}

// cell is the memory of a variable.
type cell[T any] struct {
	Set   bool
	Value T
}

func isSet(cell value.Ref) bool { return *value.Pointer[bool](cell.Field(0)) }

func (k *key) valueType() reflect.Type { return k.of.Type }

// valueIn returns the Value of a cell.
func valueIn(cell value.Ref) value.Ref { return cell.Field(1) }

// boxed is valueIn in an interface.
func (k *key) boxed(cell value.Ref) any { return valueIn(cell).Box(k.box) }

// Blackboard is where a [Key] is looked up. A [*Context] sees the scopes around
// the current node, then the brain's own variables and its boards. A [*Brain]
// sees the last two, and returns a fault from its next call. A [*Board] sees
// only itself.
type Blackboard interface {
	// find returns a key's cell and variable, or reports why not and returns nil.
	find(k *key) (value.Ref, *variable)
	// postpones returns the brain in whose lane changes to a variable must wait,
	// or nil if they need not.
	postpones(v *variable) *run.State
	// changed follows each change, with the error that it met, if any.
	changed(v *variable, cell value.Ref, err error)
}

var (
	errZeroKey   = errors.New("the key is the zero Key; make one with brain.NewKey, or test IsZero first if it is optional")
	errNoKeyName = errors.New("the key has no name; give one")
)

func keyError(k *key, err error) error { return fmt.Errorf("the key %q: %w", k.name, err) }

func wrongType(k *key, v *variable) error {
	return fmt.Errorf("the key %q is used for type %v but declared for type %v; give it one type, or use two names", k.name, k.valueType(), v.valueType())
}

// NewKey returns the key of a variable that each agent has its own of.
func NewKey[T any](name string) Key[T] { return typedKey[T](name, false) }

// NewSharedKey returns the key of a variable that lives on a [Board].
func NewSharedKey[T any](name string) Key[T] { return typedKey[T](name, true) }

// String returns the key's name.
func (k Key[T]) String() string {
	if k.k == nil {
		return ""
	}
	return k.k.name
}

// IsZero reports whether k is the zero Key, as an optional one that a file leaves out is.
func (k Key[T]) IsZero() bool { return k.k == nil }

// UnmarshalText makes k the key of that name, so that files can fill it in.
func (k *Key[T]) UnmarshalText(name []byte) error {
	if len(name) == 0 {
		return errNoKeyName
	}
	*k = NewKey[T](string(name))
	return nil
}

// Get returns the variable's value, or the zero value if it is not set. A slice
// or a map is the variable's own, to read and not to keep.
func (k Key[T]) Get(on Blackboard) T {
	v, _ := k.Lookup(on)
	return v
}

// Lookup is Get that also reports whether the variable is set.
func (k Key[T]) Lookup(on Blackboard) (v T, ok bool) {
	if p, _ := on.find((*key)(k.k)); !p.IsNil() {
		cell := value.Pointer[cell[T]](p)
		return cell.Value, cell.Set
	}
	return v, false
}

// Set gives the variable a value.
func (k Key[T]) Set(on Blackboard, v T) {
	if w := (write{on: on}); w.begin((*key)(k.k), false) {
		*value.Pointer[T](w.to) = v
		w.finish()
	}
}

// Clear makes the variable not set.
func (k Key[T]) Clear(on Blackboard) { (*key)(k.k).clear(on) }

// Edit sets the variable and lets edit change it in place. Where a crowd puts
// off writes to a board, edit is called at the frame's end, so that the edits
// of several agents add up.
func (k Key[T]) Edit(on Blackboard, edit func(*T)) {
	(*key)(k.k).edit(on, run.Erase(edit))
}

// Push puts an item on the top of a stack, which is the end of the slice.
func Push[T any](on Blackboard, stack Key[[]T], item T) {
	if w := (write{on: on}); w.begin((*key)(stack.k), true) {
		*value.Pointer[T](w.to) = item
		w.finish()
	}
}

// Pop takes the top item off a stack, and reports whether there was one. Where
// a crowd puts off writes to a board, each agent pops the stack as it was when
// the frame began, and an item that several get is taken off once.
func Pop[T any](on Blackboard, stack Key[[]T]) (item T, ok bool) {
	p := pop{on: on}
	if ok = p.begin((*key)(stack.k)); ok {
		item = *value.Pointer[T](p.item)
		p.finish()
	}
	return item, ok
}
