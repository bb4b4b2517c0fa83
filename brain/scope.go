package brain

import (
	"slices"

	"github.com/wits/wits/brain/internal/show"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Variable declares a blackboard variable. A [Key] alone declares one that is
// not set at first; [Key.Is] and [Key.From] make the other kinds.
type Variable interface {
	declaration() declaration
}

type declaration struct {
	key   *key
	first value.Ref // a cell to copy, or nil
	outer *key      // the variable that key stands for, or nil
}

func (d declaration) declaration() declaration { return d }

func (d declaration) binding() run.Binding {
	binding := run.Binding{Name: d.key.name}
	if d.outer != nil {
		binding.Value = "{" + d.outer.name + "}"
	} else if !d.first.IsNil() {
		binding.Value = show.Value(d.key.boxed(d.first))
	}
	return binding
}

func (k Key[T]) declaration() declaration { return declaration{key: (*key)(k.k)} }

// Is declares the variable with a first value. In a scope, it has that value
// at the start of each run.
func (k Key[T]) Is(first T) Variable {
	return declaration{key: (*key)(k.k), first: value.RefTo(&cell[T]{true, first})}
}

// From declares that within a scope k is another name for outer, as that is
// known outside the scope. Reads and writes both go through.
func (k Key[T]) From(outer Key[T]) Variable {
	if outer.k == nil {
		return declaration{}
	}
	return declaration{key: (*key)(k.k), outer: (*key)(outer.k)}
}

// variable is one declared variable.
type variable struct {
	*key
	index  int       // in the Outline, or on the Board
	slot   *run.Slot // nil if it lives on a Board
	first  value.Ref
	shared bool
	// given says that somebody declared it on purpose, and so may well set it.
	given, written bool
	reader         int32 // the first node to read it, or -1
}

// scope maps names to variables. Lookups are frequent and scopes small, and
// with the hash in the key this table is several times faster than a map.
type scope struct {
	outer *scope
	table []binding // open addressing; the length is zero or a power of two
	count int
}

type binding struct {
	key *key
	to  *variable
}

// own returns the variable that this scope itself gives a name, or nil.
func (s *scope) own(k *key) *variable {
	mask := uint32(len(s.table) - 1)
	for i := k.hash; s.count > 0; i++ {
		switch b := &s.table[i&mask]; {
		case b.key == nil:
			return nil
		case b.key == k || b.key.hash == k.hash && b.key.name == k.name:
			return b.to
		}
	}
	return nil
}

// find returns the nearest variable of a name, or nil.
func (s *scope) find(k *key) *variable {
	for ; s != nil; s = s.outer {
		if v := s.own(k); v != nil {
			return v
		}
	}
	return nil
}

func (s *scope) bind(k *key, to *variable) {
	if 2*(s.count+1) > len(s.table) {
		old := s.table
		s.table, s.count = make([]binding, max(4, 2*len(old))), 0
		for _, b := range old {
			if b.key != nil {
				s.bind(b.key, b.to)
			}
		}
	}
	mask := uint32(len(s.table) - 1)
	i := k.hash
	for s.table[i&mask].key != nil {
		i++
	}
	s.table[i&mask] = binding{k, to}
	s.count++
}

// Scope gives the node being built variables of its own, which it and the
// children added from now on see in place of any others of the same names.
// They last for one run of the node. Other names are looked up outside.
func (b *Builder[A]) Scope(variables ...Variable) { b.core.Scope(variables...) }

func (b *builder) Scope(variables ...Variable) {
	inner := &scope{outer: b.scope}
	for _, d := range b.declarations(variables) {
		self := b.draft.Self()
		self.Bindings = append(self.Bindings, d.binding())
		switch {
		case inner.own(d.key) != nil:
			b.Errorf("the key %q is declared twice in one scope; remove one", d.key.name)
		case d.outer != nil:
			inner.bind(d.key, b.resolve(d.outer))
		default:
			if d.key.shared {
				b.Warnf("the key %q is shared, and listing it here makes a private one that hides the board's; leave it out, or make it with NewKey", d.key.name)
			}
			v := b.declare(inner, d, int(b.draft.Node))
			v.given, v.shared = true, false
			b.reserveVariable(v, run.PerRun)
		}
	}
	b.scope = inner
}

// Reads declares that the node being built reads these keys.
func (b *Builder[A]) Reads(keys ...Variable) { b.core.Reads(keys...) }

func (b *builder) Reads(keys ...Variable) {
	for _, d := range b.declarations(keys) {
		v := b.resolve(d.key)
		if b.read = append(b.read, v); v.reader < 0 {
			v.reader = b.draft.Node
		}
		b.info().Reads = addIndex(b.info().Reads, v.index)
	}
}

// Writes declares that the node being built changes these keys.
func (b *Builder[A]) Writes(keys ...Variable) { b.core.Writes(keys...) }

func (b *builder) Writes(keys ...Variable) {
	for _, d := range b.declarations(keys) {
		v := b.resolve(d.key)
		v.written = true
		b.info().Writes = addIndex(b.info().Writes, v.index)
	}
}

func addIndex(indexes []int, i int) []int {
	if slices.Contains(indexes, i) {
		return indexes
	}
	return append(indexes, i)
}

// declarations returns the sound ones, and reports the rest.
func (b *builder) declarations(variables []Variable) (sound []declaration) {
	for _, v := range variables {
		if d, err := declarationOf(v); err != nil {
			b.Errorf("%w", err)
		} else {
			sound = append(sound, d)
		}
	}
	return sound
}

// declarationOf checks a variable, and copies its first value.
func declarationOf(v Variable) (declaration, error) {
	if v == nil || v.declaration().key == nil {
		return declaration{}, errZeroKey
	}
	d := v.declaration()
	if d.key.name == "" {
		return d, errNoKeyName
	}
	if !d.first.IsNil() {
		var err error
		if d.first, err = d.first.Clone(); err != nil {
			return d, keyError(d.key, err)
		}
	}
	return d, nil
}

// resolve returns the variable that a key means here, declaring it if need be.
func (b *builder) resolve(k *key) *variable {
	v := b.scope.find(k)
	if v == nil {
		return b.declare(b.def.globals, declaration{key: k}, run.Blackboard)
	}
	if v.cell != k.cell {
		b.Errorf("%w", wrongType(k, v))
	}
	v.shared = v.shared || k.shared && v.slot == nil && v.first.IsNil()
	return v
}

func (b *builder) declare(in *scope, d declaration, owner int) *variable {
	def := b.def
	v := &variable{key: d.key, index: len(def.variables), first: d.first, shared: d.key.shared, reader: -1}
	in.bind(d.key, v)
	def.variables = append(def.variables, v)
	info := VariableInfo{Name: v.name, Type: v.valueType(), Scope: owner}
	if !d.first.IsNil() {
		first := d.binding().Value
		info.First = &first
	}
	def.outline.Variables = append(def.outline.Variables, info)
	return v
}

func (b *builder) declareGlobals(variables []Variable) {
	for _, d := range b.declarations(variables) {
		switch {
		case d.outer != nil:
			b.Errorf("the key %q is bound with From, which only a scope can do; declare it plainly or with Is", d.key.name)
		case !d.first.IsNil() && d.key.shared:
			b.Errorf("the key %q is shared, so its first value is not the brain's to give; pass that to NewBoard", d.key.name)
		case b.def.globals.own(d.key) != nil:
			b.Errorf("the key %q is declared twice; remove one", d.key.name)
		default:
			b.declare(b.def.globals, d, run.Blackboard).given = true
		}
	}
}

// placeGlobals gives memory to the variables outside any scope. Only now is it
// known which of them are shared.
func (b *builder) placeGlobals() {
	for _, v := range b.def.variables {
		b.def.outline.Variables[v.index].Shared = v.shared
		if v.slot != nil || v.shared {
			continue
		}
		b.draft.Node = run.Blackboard
		if b.reserveVariable(v, run.Lasting); !v.first.IsNil() {
			b.def.prog.Initial = append(b.def.prog.Initial, v.slot)
		}
		if v.reader >= 0 && !v.written && !v.given && b.draft.Entry == nil {
			b.draft.Node = v.reader
			b.Warnf("the key %q is read and never written; set it, or if a callback or the game does, declare it by passing it to Compile", v.name)
		}
	}
}

func (b *builder) reserveVariable(v *variable, life run.Life) { v.slot = v.reserve(&b.draft, life) }

// reserve returns a slot for the variable's cell.
func (v *variable) reserve(d *run.Draft, life run.Life) *run.Slot {
	slot := d.Reserve(v.cell, life, "$"+v.name)
	if slot.Variable = true; !v.first.IsNil() {
		slot.StartAs(v.first)
	}
	return slot
}
