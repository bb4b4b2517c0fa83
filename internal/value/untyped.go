package value

import (
	"reflect"
	"unsafe"
)

// Clone returns the address of a deep copy of *src.
func (t *Type) Clone(src unsafe.Pointer) (unsafe.Pointer, error) {
	dst := t.New()
	return dst, t.Copy(dst, src)
}

// Box returns the T at p in an interface. Unlike package reflect, it allocates
// nothing for a bool or a small number.
func Box[T any](p unsafe.Pointer) any { return *(*T)(p) }

// Items returns the type of the items of a slice, or nil for any other type.
func (t *Type) Items() *Type {
	if t.kind != reflect.Slice {
		return nil
	}
	return t.elem
}

// Length returns that of the slice at p.
func Length(p unsafe.Pointer) int { return (*header)(p).len }

// Item returns the address of an item of the slice at p.
func (t *Type) Item(p unsafe.Pointer, i int) unsafe.Pointer {
	return t.elem.index((*header)(p).data, i)
}

// Extend adds an item to the slice at p, and returns its address. What the item
// holds is left over from before.
func (t *Type) Extend(p unsafe.Pointer) unsafe.Pointer {
	h := (*header)(p)
	if h.len == h.cap {
		t.at(p).Grow(1)
	}
	h.len++
	return t.Item(p, h.len-1)
}

// Truncate cuts the slice at p down to n items, and lets go of the rest.
func (t *Type) Truncate(p unsafe.Pointer, n int) {
	for h := (*header)(p); h.len > n; h.len-- {
		if !t.elem.Flat {
			t.elem.Zero(t.Item(p, h.len-1))
		}
	}
}

// Zero makes *p the zero value. Unlike Clear, it keeps no array for reuse.
func (t *Type) Zero(p unsafe.Pointer) { t.at(p).SetZero() }
