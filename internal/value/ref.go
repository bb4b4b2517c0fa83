package value

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/wits/wits/internal/document"
)

// Ref is a pointer to a value whose type is known only at run time. It lets other
// packages work on such values with no unsafe of their own. The zero Ref is nil.
//
// Invariant: p points to a live value of type t. Whatever takes two Refs, or turns one
// into a Go pointer, checks the types and panics if they differ.
type Ref struct {
	t *Type
	p unsafe.Pointer
}

// New returns a new zero value.
func New(t *Type) Ref { return Ref{t, t.New()} }

// RefTo returns a Go pointer as a Ref.
func RefTo[T any](p *T) Ref { return Ref{For[T](), unsafe.Pointer(p)} }

// RefOf returns a pointer in a reflect.Value as a Ref.
func RefOf(pointer reflect.Value) Ref { return Ref{Of(pointer.Type().Elem()), pointer.UnsafePointer()} }

// RefAt returns an address as a Ref. The caller must keep the invariant.
func RefAt(t *Type, p unsafe.Pointer) Ref { return Ref{t, p} }

// Pointer returns a Ref as a Go pointer.
func Pointer[T any](r Ref) *T {
	if r.t.Type != reflect.TypeFor[T]() {
		panic(errWrongType)
	}
	return (*T)(r.p)
}

const errWrongType = "wits: a value was used as one of another type"

// IsNil reports whether it refers to nothing.
func (r Ref) IsNil() bool { return r.p == nil }

// Type returns the type of the value.
func (r Ref) Type() *Type { return r.t }

// Address undoes [RefAt].
func (r Ref) Address() unsafe.Pointer { return r.p }

// Reflect returns the value, which can be set even if it is an unexported field.
func (r Ref) Reflect() reflect.Value { return r.t.at(r.p) }

// Int returns a signed integer of any type.
func (r Ref) Int() int64 { return r.t.int(r.signed()) }

// SetInt sets a signed integer of any type.
func (r Ref) SetInt(n int64) { r.t.setUint(r.signed(), uint64(n)) }

func (r Ref) signed() unsafe.Pointer {
	if r.t.class != signed {
		panic(errWrongType)
	}
	return r.p
}

// Identical reports whether two values are the very same bytes. It is quick, and may miss two that are equal.
func (r Ref) Identical(other Ref) bool {
	return bytes.Equal(r.t.bytesAt(r.p), r.t.bytesAt(other.as(r.t)))
}

// Boxer is a [Box] of some type.
type Boxer func(unsafe.Pointer) any

// Box returns the value in an interface. The Boxer must be of its type.
func (r Ref) Box(box Boxer) any { return box(r.p) }

// as returns the address of a value that must have type t.
func (r Ref) as(t *Type) unsafe.Pointer {
	if r.t != t {
		panic(errWrongType)
	}
	return r.p
}

// Set makes the value what another is, as = does.
func (r Ref) Set(from Ref) { r.t.Assign(r.p, from.as(r.t)) }

// Copy is [Type.Copy].
func (r Ref) Copy(from Ref) error { return r.t.copy(r.p, from.as(r.t), false, 0) }

// Overwrite is Copy for a value that owns all of its slices, and so reuses them.
func (r Ref) Overwrite(from Ref) error { return r.t.copy(r.p, from.as(r.t), true, 0) }

// Clone returns a deep copy.
func (r Ref) Clone() (Ref, error) {
	clone := New(r.t)
	return clone, clone.Copy(r)
}

// Clear zeroes the value, but only empties the slices that are tagged for reuse.
func (r Ref) Clear() { r.t.Clear(r.p) }

// Zero makes it the zero value. Unlike Clear, it keeps no array for reuse.
func (r Ref) Zero() { r.t.Zero(r.p) }

// Field returns a field of a struct.
func (r Ref) Field(i int) Ref {
	f := &r.t.fields[i]
	return Ref{f.Type, unsafe.Add(r.p, f.offset)}
}

// Len returns the length of a slice.
func (r Ref) Len() int { return r.slice().len }

// Item returns an item of a slice.
func (r Ref) Item(i int) Ref {
	if uint(i) >= uint(r.Len()) {
		panic("wits: an index is out of range")
	}
	return Ref{r.t.elem, r.t.elem.index(r.slice().data, i)}
}

// Extend adds an item to a slice, and returns it. What it holds is left over from before.
func (r Ref) Extend() Ref {
	h := r.slice()
	if h.len == h.cap {
		r.Reflect().Grow(1)
	}
	h.len++
	return r.Item(h.len - 1)
}

// Truncate cuts a slice down to n items, and lets go of the rest.
func (r Ref) Truncate(n int) {
	for h := r.slice(); h.len > n; h.len-- {
		if !r.t.elem.Flat {
			r.Item(h.len - 1).Zero()
		}
	}
}

func (r Ref) slice() *header {
	if r.t.kind != reflect.Slice {
		panic(errWrongType)
	}
	return (*header)(r.p)
}

// Rewrite calls change on every value of type want that the value owns. Keys of a
// map that become equal are left with a zero value.
func (r Ref) Rewrite(want *Type, change func(Ref)) {
	r.t.Rewrite(r.p, want, func(p unsafe.Pointer) { change(Ref{want, p}) })
}

// AddTo is [Hash.Value].
func (r Ref) AddTo(h *Hash) { h.value(r.t, r.p, 0) }

// Diff is [Type.Diff].
func (r Ref) Diff(other Ref) *Difference { return r.t.Diff(r.p, other.as(r.t)) }

// DiffReferences is [Type.DiffReferences].
func (r Ref) DiffReferences(other Ref) *Difference { return r.t.DiffReferences(r.p, other.as(r.t)) }

// Encode is [Encoder.Encode]. Fresh may be nil.
func (r Ref) Encode(e *Encoder, fresh Ref) *Error {
	if !fresh.IsNil() {
		fresh.as(r.t)
	}
	return e.Encode(r.t, r.p, fresh.p)
}

// EncodeOutdated is [Encoder.EncodeOutdated].
func (r Ref) EncodeOutdated(e *Encoder, fresh Ref) *Error {
	return e.EncodeOutdated(r.t, r.p, fresh.as(r.t))
}

// Decode is [Decoder.Decode].
func (r Ref) Decode(d *Decoder, from document.Reader) *Error { return d.Decode(from, r.t, r.p) }

// Box returns the T at p in an interface. Unlike package reflect, it allocates
// nothing for a bool or a small number.
func Box[T any](p unsafe.Pointer) any { return *(*T)(p) }
