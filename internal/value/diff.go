package value

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/wits/wits/internal/document"
)

// Invariant: an address that goes with a Type points to a live value of that type. See the package comment.

// Difference is a place where two values differ.
type Difference struct {
	Field string // as in ".path[2].X"; empty for the values themselves
	A, B  string
}

// Diff returns the first place where two values differ, or nil. It sees what a
// Hash sees, so two references differ only if one is nil.
func (t *Type) Diff(a, b unsafe.Pointer) *Difference { return differ{}.value(t, a, b, 0) }

// DiffReferences is Diff, except that references to different things differ.
func (t *Type) DiffReferences(a, b unsafe.Pointer) *Difference {
	return differ{addresses: true}.value(t, a, b, 0)
}

type differ struct{ addresses bool }

func (d *Difference) in(step string) *Difference {
	d.Field = step + d.Field
	return d
}

func (d differ) value(t *Type, a, b unsafe.Pointer, depth int) *Difference {
	same := true
	switch t.class {
	case boolean, signed, unsigned, floating:
		same = t.bits(a) == t.bits(b)
	case complexNumber:
		same = d.each(t.elem, a, b, 2, depth) == nil
	case text:
		same = *(*string)(a) == *(*string)(b)
	case reference:
		same = t.isNil(a) == t.isNil(b) && (!d.addresses || t.address(a) == t.address(b))
	case composite:
		if depth = t.descend(depth); depth > MaxDepth {
			return &Difference{A: "too deep", B: "too deep"}
		}
		return d.composite(t, a, b, depth)
	}
	if same {
		return nil
	}
	return t.unlike(a, b)
}

func (t *Type) unlike(a, b unsafe.Pointer) *Difference {
	return &Difference{A: t.brief(a), B: t.brief(b)}
}

func (d differ) composite(t *Type, a, b unsafe.Pointer, depth int) *Difference {
	switch {
	case t.kind == reflect.Struct:
		for i := range t.fields {
			f := &t.fields[i]
			var diff *Difference
			switch a, b := unsafe.Add(a, f.offset), unsafe.Add(b, f.offset); {
			case f.setting:
			case f.reuse:
				diff = d.items(f.Type, a, b, depth)
			default:
				diff = d.value(f.Type, a, b, depth)
			}
			if diff != nil {
				return diff.in("." + f.name)
			}
		}
		return nil
	case t.kind != reflect.Array && t.isNil(a) != t.isNil(b):
		return t.unlike(a, b)
	case t.kind == reflect.Array, t.kind == reflect.Slice:
		return d.items(t, a, b, depth)
	case t.isNil(a):
		return nil
	case t.kind == reflect.Map:
		return d.maps(t, a, b, depth)
	}
	ta, a := t.held(a)
	tb, b := t.held(b)
	if ta != tb {
		return &Difference{A: ta.String() + " " + ta.brief(a), B: tb.String() + " " + tb.brief(b)}
	}
	return d.value(ta, a, b, depth)
}

func (d differ) items(t *Type, a, b unsafe.Pointer, depth int) *Difference {
	dataA, lenA := t.items(a)
	dataB, lenB := t.items(b)
	diff := d.each(t.elem, dataA, dataB, min(lenA, lenB), depth)
	if diff == nil && lenA != lenB {
		return t.unlike(a, b)
	}
	return diff
}

func (d differ) each(t *Type, a, b unsafe.Pointer, n, depth int) *Difference {
	for i := range n {
		if diff := d.value(t, t.index(a, i), t.index(b, i), depth); diff != nil {
			return diff.in("[" + strconv.Itoa(i) + "]")
		}
	}
	return nil
}

// maps walks both in order, since a key that holds a NaN or a reference cannot
// be looked up.
func (d differ) maps(t *Type, a, b unsafe.Pointer, depth int) *Difference {
	as, bs := d.sorted(t, a, depth), d.sorted(t, b, depth)
	for i := range max(len(as), len(bs)) {
		switch {
		case i == len(bs) || i < len(as) && t.key.order(as[i], bs[i]) < 0:
			return &Difference{t.key.step(as[i].key), t.elem.brief(as[i].elem), "absent"}
		case i == len(as) || t.key.order(as[i], bs[i]) > 0:
			return &Difference{t.key.step(bs[i].key), "absent", t.elem.brief(bs[i].elem)}
		}
		if diff := d.value(t.elem, as[i].elem, bs[i].elem, depth); diff != nil {
			return diff.in(t.key.step(as[i].key))
		}
	}
	if d.addresses {
		for _, e := range as {
			if t.lookUp(a, e.key) != nil && t.lookUp(b, e.key) == nil {
				return &Difference{t.key.step(e.key), t.elem.brief(e.elem), "absent"}
			}
		}
	}
	return nil
}

func (d differ) sorted(t *Type, p unsafe.Pointer, depth int) []entry {
	entries := t.list(p)
	ties := make(map[unsafe.Pointer]uint64, len(entries))
	for i, e := range entries {
		var key, elem Hash
		key.value(t.key, e.key, depth)
		elem.value(t.elem, e.elem, depth)
		entries[i].rank = strconv.FormatUint(key.Sum(), 16)
		ties[e.key] = elem.Sum()
	}
	slices.SortFunc(entries, func(a, b entry) int {
		order := cmp.Or(t.key.order(a, b), cmp.Compare(ties[a.key], ties[b.key]))
		if order == 0 && t.key.class == reference {
			return cmp.Compare(t.key.address(a.key), t.key.address(b.key))
		}
		return order
	})
	return entries
}

// entry is a copy of an entry of a map.
type entry struct {
	key, elem unsafe.Pointer
	rank      string // orders keys that have no order of their own
}

func (t *Type) list(p unsafe.Pointer) []entry {
	entries := make([]entry, 0, t.at(p).Len())
	for it := t.at(p).MapRange(); it.Next(); {
		e := entry{key: t.key.New(), elem: t.elem.New()}
		t.key.at(e.key).SetIterKey(it)
		t.elem.at(e.elem).SetIterValue(it)
		entries = append(entries, e)
	}
	return entries
}

// order compares two entries whose keys are of type t.
func (t *Type) order(a, b entry) int {
	switch t.class {
	case signed:
		return cmp.Compare(t.int(a.key), t.int(b.key))
	case boolean, unsigned:
		return cmp.Compare(t.uint(a.key), t.uint(b.key))
	case text:
		return cmp.Compare(*(*string)(a.key), *(*string)(b.key))
	}
	return cmp.Compare(a.rank, b.rank)
}

func (t *Type) step(key unsafe.Pointer) string {
	if t.class == composite {
		return fmt.Sprintf("[%.40v]", t.at(key))
	}
	return "[" + t.brief(key) + "]"
}

// brief describes a value in a few words.
func (t *Type) brief(p unsafe.Pointer) string {
	switch {
	case t.class == text:
		return document.Quote([]byte(*(*string)(p)))
	case t.class < text:
		return fmt.Sprint(t.at(p))
	case t.kind == reflect.Struct, t.kind == reflect.Array:
		return "{...}"
	case t.isNil(p):
		return "nil"
	case t.kind == reflect.Slice, t.kind == reflect.Map:
		return "length " + strconv.Itoa(t.at(p).Len())
	case t.kind == reflect.Interface:
		inner, at := t.held(p)
		return inner.brief(at)
	}
	return fmt.Sprintf("(%s)(%#x)", t, t.address(p))
}
