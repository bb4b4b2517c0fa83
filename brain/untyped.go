package brain

import (
	"reflect"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// untypedKey is a key as a run.Key.
type untypedKey struct{ k *key }

func (u untypedKey) Type() *value.Type { return u.k.of }

func (u untypedKey) Shared() bool { return u.k.shared }

func (u untypedKey) Interface(v value.Ref) any { return v.Box(u.k.box) }

func (u untypedKey) Slot(p *run.Program, node int32) *run.Slot {
	if v := definitionOf(p).scopes[node].find(u.k); v != nil && v.cell == u.k.cell && (p.Entry == nil || !v.global()) {
		return v.slot
	}
	return nil
}

func (u untypedKey) Read(s *run.State) value.Ref {
	if cell, _ := coreOf(s).find(u.k); !cell.IsNil() && isSet(cell) {
		return valueIn(cell)
	}
	return value.Ref{}
}

func (u untypedKey) Write(s *run.State, from value.Ref) {
	if from.IsNil() {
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
		w.to.Reflect().Set(reflect.ValueOf(v))
		w.finish()
	}
	return true
}

func (u untypedKey) Append(s *run.State, item value.Ref) { u.write(s, item, true) }

func (u untypedKey) write(s *run.State, from value.Ref, push bool) {
	if w := (write{on: coreOf(s)}); w.begin(u.k, push) {
		w.to.Set(from)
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
		w.to.Set(p.item)
	}
	if p.finish(); found {
		w.finish()
	}
	return true
}
