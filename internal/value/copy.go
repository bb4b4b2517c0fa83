package value

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Invariant: an address that goes with a Type points to a live value of that type. See the package comment.

// ErrTooDeep is the error for a value that nests past MaxDepth.
var ErrTooDeep = fmt.Errorf("the value nests more than %d deep, or contains itself; refer back through a pointer", MaxDepth)

// header is the layout of every slice.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

func (t *Type) at(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Type, p).Elem() }

func (t *Type) index(data unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(data, uintptr(i)*t.size)
}

// New returns the address of a new zero value.
func (t *Type) New() unsafe.Pointer { return reflect.New(t.Type).UnsafePointer() }

// Zero makes *p the zero value. Unlike Clear, it keeps no array for reuse.
func (t *Type) Zero(p unsafe.Pointer) {
	if t.Flat {
		clear(t.bytesAt(p))
	} else {
		t.at(p).SetZero()
	}
}

func (t *Type) bytesAt(p unsafe.Pointer) []byte { return unsafe.Slice((*byte)(p), t.size) }

// unpack returns the type of what an interface holds, and a shallow copy of it.
func unpack(v reflect.Value) (*Type, unsafe.Pointer) {
	box := reflect.New(v.Type())
	box.Elem().Set(v)
	return Of(v.Type()), box.UnsafePointer()
}

// Copy makes *dst a deep copy of *src. It writes into no array or map that dst
// referred to before, except those of fields tagged for reuse.
func (t *Type) Copy(dst, src unsafe.Pointer) error { return t.copy(dst, src, false, 0) }

// Overwrite is Copy for a dst that owns all of its slices, and so reuses them.
func (t *Type) Overwrite(dst, src unsafe.Pointer) error { return t.copy(dst, src, true, 0) }

func (t *Type) copy(dst, src unsafe.Pointer, reuse bool, depth int) error {
	if !t.Deep {
		t.Assign(dst, src)
		return nil
	}
	if depth++; depth > MaxDepth {
		return ErrTooDeep
	}
	switch t.kind {
	case reflect.Struct:
		for i := range t.fields {
			f := &t.fields[i]
			to, from := unsafe.Add(dst, f.offset), unsafe.Add(src, f.offset)
			var err error
			switch {
			case f.setting, !f.Deep:
				f.Assign(to, from)
			case f.reuse:
				err = f.refill(to, from, reuse, depth)
			default:
				err = f.copy(to, from, reuse, depth)
			}
			if err != nil {
				return err
			}
		}
		return nil
	case reflect.Array:
		return t.elem.copyEach(dst, src, t.Len(), reuse, depth)
	case reflect.Slice:
		return t.copySlice(dst, src, reuse, depth)
	case reflect.Map:
		return t.copyMap(dst, src, depth)
	}
	held := t.at(src).Elem()
	if !held.IsValid() || !Of(held.Type()).Deep {
		t.Assign(dst, src)
		return nil
	}
	inner, from := unpack(held)
	to := inner.New()
	if err := inner.copy(to, from, false, depth); err != nil {
		return err
	}
	t.at(dst).Set(inner.at(to))
	return nil
}

// Assign makes *dst what *src is, as = does.
func (t *Type) Assign(dst, src unsafe.Pointer) {
	switch {
	case t.Flat:
		copy(t.bytesAt(dst), t.bytesAt(src))
	case t.kind == reflect.String:
		*(*string)(dst) = *(*string)(src)
	case t.kind == reflect.Pointer:
		*(*unsafe.Pointer)(dst) = *(*unsafe.Pointer)(src)
	default:
		t.at(dst).Set(t.at(src))
	}
}

func (t *Type) copyEach(dst, src unsafe.Pointer, n int, reuse bool, depth int) error {
	if t.Flat {
		size := uintptr(n) * t.size
		copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
		return nil
	}
	for i := range n {
		if err := t.copy(t.index(dst, i), t.index(src, i), reuse, depth); err != nil {
			return err
		}
	}
	return nil
}

func (t *Type) copySlice(dst, src unsafe.Pointer, reuse bool, depth int) error {
	from, to := *(*header)(src), (*header)(dst)
	if from.data == nil {
		*to = header{}
		return nil
	}
	if !reuse || to.data == nil {
		t.make(to, from.len)
	}
	return t.refill(dst, unsafe.Pointer(&from), reuse, depth)
}

// refill copies a slice into the array that dst has, if that is long enough.
func (t *Type) refill(dst, src unsafe.Pointer, reuse bool, depth int) error {
	from, to := *(*header)(src), (*header)(dst)
	if to.cap < from.len {
		t.make(to, from.len)
	}
	to.len = from.len
	return t.elem.copyEach(to.data, from.data, from.len, reuse, depth)
}

// noItems is where the slices point that have no room, and are not nil.
var noItems [0]uint64

// make gives a slice a new array of n items. Unlike reflect.MakeSlice, it allocates nothing else.
func (t *Type) make(slice *header, n int) {
	if *slice = (header{data: unsafe.Pointer(&noItems)}); n > 0 {
		t.at(unsafe.Pointer(slice)).Grow(n)
		slice.len, slice.cap = n, n
	}
}

func (t *Type) copyMap(dst, src unsafe.Pointer, depth int) error {
	from := t.at(src)
	if from.IsNil() {
		t.Zero(dst)
		return nil
	}
	to := reflect.MakeMapWithSize(t.Type, from.Len())
	err := t.entries(src, func(key, elem unsafe.Pointer) error {
		copied := t.elem.New()
		err := t.elem.copy(copied, elem, false, depth)
		to.SetMapIndex(t.key.at(key), t.elem.at(copied))
		return err
	})
	t.at(dst).Set(to)
	return err
}

// entries visits a map in no particular order. The addresses are good until
// visit returns.
func (t *Type) entries(p unsafe.Pointer, visit func(key, elem unsafe.Pointer) error) error {
	if t.at(p).Len() == 0 {
		return nil
	}
	key, elem := t.key.New(), t.elem.New()
	for it := t.at(p).MapRange(); it.Next(); {
		t.key.at(key).SetIterKey(it)
		t.elem.at(elem).SetIterValue(it)
		if err := visit(key, elem); err != nil {
			return err
		}
	}
	return nil
}

// Clear zeroes a value, but only empties the slices that are tagged for reuse.
func (t *Type) Clear(p unsafe.Pointer) {
	if t.kind != reflect.Struct || !t.Deep {
		t.Zero(p)
		return
	}
	for i := range t.fields {
		f := &t.fields[i]
		at := unsafe.Add(p, f.offset)
		switch {
		case f.setting:
			f.Zero(at)
		case !f.reuse:
			f.Clear(at)
		default:
			if !f.elem.Flat {
				f.at(at).Clear()
			}
			(*header)(at).len = 0
		}
	}
}

// Rewrite calls change on every value of type want that *p owns. Keys of a map
// that become equal are left with a zero value.
func (t *Type) Rewrite(p unsafe.Pointer, want *Type, change func(unsafe.Pointer)) {
	switch {
	case t == want:
		change(p)
	case !t.Holds(want):
	case t.kind == reflect.Struct:
		for i := range t.fields {
			if f := &t.fields[i]; !f.setting {
				f.Rewrite(unsafe.Add(p, f.offset), want, change)
			}
		}
	case t.kind == reflect.Map:
		if t.at(p).IsNil() {
			return
		}
		changed := reflect.MakeMap(t.Type)
		_ = t.entries(p, func(key, elem unsafe.Pointer) error { // visit never fails
			t.key.Rewrite(key, want, change)
			t.elem.Rewrite(elem, want, change)
			if changed.MapIndex(t.key.at(key)).IsValid() {
				t.elem.Zero(elem) // or the order of the map would pick the survivor
			}
			changed.SetMapIndex(t.key.at(key), t.elem.at(elem))
			return nil
		})
		t.at(p).Set(changed)
	default:
		data, n := t.items(p)
		for i := range n {
			t.elem.Rewrite(t.elem.index(data, i), want, change)
		}
	}
}

// items returns the elements of an array or a slice.
func (t *Type) items(p unsafe.Pointer) (data unsafe.Pointer, n int) {
	if t.kind == reflect.Array {
		return p, t.Len()
	}
	return (*header)(p).data, (*header)(p).len
}
