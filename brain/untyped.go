package brain

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// untypedKey is a key as a run.Key.
type untypedKey struct{ k *key }

func (u untypedKey) Type() *value.Type { return u.k.of }

func (u untypedKey) Shared() bool { return u.k.shared }

func (u untypedKey) Box(p unsafe.Pointer) any { return u.k.box(p) }

func (u untypedKey) Get(s *run.State) unsafe.Pointer {
	if cell, _ := coreOf(s).find(u.k); cell != nil && isSet(cell) {
		return u.k.valueIn(cell)
	}
	return nil
}

func (u untypedKey) Set(s *run.State, from unsafe.Pointer) {
	if from == nil {
		u.k.clear(coreOf(s))
	} else {
		u.write(s, from, false)
	}
}

func (u untypedKey) Take(s *run.State, v any) bool {
	t, want := reflect.TypeOf(v), u.k.valueType()
	switch w := (write{on: coreOf(s)}); {
	case v == nil:
		u.k.clear(w.on)
	case t != want && (want.Kind() != reflect.Interface || !t.Implements(want)):
		return false
	case w.begin(u.k, false):
		reflect.NewAt(want, w.to).Elem().Set(reflect.ValueOf(v))
		w.finish()
	}
	return true
}

func (u untypedKey) Push(s *run.State, item unsafe.Pointer) { u.write(s, item, true) }

func (u untypedKey) write(s *run.State, from unsafe.Pointer, push bool) {
	if w := (write{on: coreOf(s)}); w.begin(u.k, push) {
		w.of.Assign(w.to, from)
		w.finish()
	}
}

func (u untypedKey) Pop(s *run.State, to run.Key) bool {
	p, w := pop{on: coreOf(s)}, write{on: coreOf(s)}
	if !p.begin(u.k) {
		return false
	}
	// Observers hear of the stack first, by when the item is gone from it.
	found := w.begin(to.(untypedKey).k, false)
	if found {
		w.of.Assign(w.to, p.item)
	}
	if p.finish(); found {
		w.finish()
	}
	return true
}
