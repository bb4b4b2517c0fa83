package value

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// Invariant: an address that goes with a Type points to a live value of that type. See the package comment.

// Hash is a checksum in progress that is the same on every platform. The zero
// Hash is ready to use. It is for finding accidents, not for security.
type Hash struct {
	sum     uint64
	tooDeep bool
}

// Uint adds a number.
func (h *Hash) Uint(n uint64) {
	h.sum = bits.RotateLeft64((h.sum^n)*0x9e3779b97f4a7c15, 29)*0xbf58476d1ce4e5b9 + 1
}

// Join adds all that has been added to another.
func (h *Hash) Join(other Hash) { h.Uint(other.sum) }

// Bool adds a boolean.
func (h *Hash) Bool(b bool) {
	if b {
		h.Uint(1)
	} else {
		h.Uint(0)
	}
}

// Text adds a string.
func (h *Hash) Text(s string) {
	h.Uint(uint64(len(s)))
	for len(s) > 0 {
		n, chunk := min(len(s), 8), uint64(0)
		for i := range n {
			chunk |= uint64(s[i]) << (8 * i)
		}
		h.Uint(chunk)
		s = s[n:]
	}
}

// Sum returns the checksum of what has been added.
func (h *Hash) Sum() uint64 {
	x := (h.sum ^ h.sum>>31) * 0x94d049bb133111eb
	return x ^ x>>32
}

// Err returns ErrTooDeep if a value could not be added whole.
func (h *Hash) Err() error {
	if h.tooDeep {
		return ErrTooDeep
	}
	return nil
}

// Value adds a value. Of a reference it adds only whether it is nil. It
// allocates only for maps.
func (h *Hash) Value(t *Type, p unsafe.Pointer) { h.value(t, p, 0) }

func (h *Hash) value(t *Type, p unsafe.Pointer, depth int) {
	switch t.class {
	case boolean, signed, unsigned, floating:
		h.Uint(t.bits(p))
	case complexNumber:
		h.each(t.elem, p, 2, depth)
	case text:
		h.Text(*(*string)(p))
	case reference:
		h.Bool(t.isNil(p))
	case composite:
		if depth = t.descend(depth); depth > MaxDepth {
			h.tooDeep = true
		}
		if !h.tooDeep {
			h.composite(t, p, depth)
		}
	}
}

func (h *Hash) composite(t *Type, p unsafe.Pointer, depth int) {
	switch t.kind {
	case reflect.Struct:
		for i := range t.fields {
			switch f := &t.fields[i]; {
			case f.setting:
			case f.reuse:
				data, n := f.items(unsafe.Add(p, f.offset))
				h.Uint(uint64(n))
				h.each(f.elem, data, n, depth)
			default:
				h.value(f.Type, unsafe.Add(p, f.offset), depth)
			}
		}
	case reflect.Array, reflect.Slice:
		data, n := t.items(p)
		h.Uint(uint64(n))
		h.Bool(data == nil)
		h.each(t.elem, data, n, depth)
	case reflect.Map:
		sum, tooDeep := hashMap(t, p, depth)
		h.Bool(t.isNil(p))
		h.Uint(sum)
		h.tooDeep = tooDeep
	default:
		held := t.at(p).Elem()
		if h.Bool(!held.IsValid()); held.IsValid() {
			h.held(held, depth)
		}
	}
}

// held adds what an interface holds. That has no address, so it is copied to a spare value first.
func (h *Hash) held(v reflect.Value, depth int) {
	t := Of(v.Type())
	spare := t.spares.Get()
	if spare == nil {
		spare = reflect.New(t.Type).Interface()
	}
	copied := reflect.ValueOf(spare)
	copied.Elem().Set(v)
	h.Text(t.String())
	h.value(t, copied.UnsafePointer(), depth)
	copied.Elem().SetZero()
	t.spares.Put(spare)
}

func (h *Hash) each(t *Type, data unsafe.Pointer, n, depth int) {
	for i := range n {
		h.value(t, t.index(data, i), depth)
	}
}

// hashMap adds up the hashes of the entries, so that their order cannot matter.
func hashMap(t *Type, p unsafe.Pointer, depth int) (sum uint64, tooDeep bool) {
	err := t.entries(p, func(key, elem unsafe.Pointer) error {
		var entry Hash
		entry.Uint(1)
		entry.value(t.key, key, depth)
		entry.value(t.elem, elem, depth)
		sum += entry.Sum()
		return entry.Err()
	})
	return sum, err != nil
}
