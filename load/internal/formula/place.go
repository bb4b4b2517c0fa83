package formula

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/wits/wits/internal/value"
)

// place is where a value is: at an offset from an address, from the start of a
// held value, or, with neither, from the agent. An address is nil when a
// pointer on the way was, and whatever is read from there is zero.
type place struct {
	base   func(Frame) unsafe.Pointer
	held   held
	offset uintptr
}

// held is a value that has no address, such as a method's result. Parts of
// it can be read without putting it on the heap.
type held interface {
	bits(f Frame, offset, size uintptr) uint64
	pointer(f Frame, offset uintptr) unsafe.Pointer
	text(f Frame, offset uintptr) string
	store(f Frame, to unsafe.Pointer)
	box(f Frame) unsafe.Pointer
	size() uintptr
}

type holder[T any] func(Frame) T

func (h holder[T]) bits(f Frame, offset, size uintptr) uint64 {
	v := h(f)
	return loadBits(unsafe.Add(unsafe.Pointer(&v), offset), size)
}

func (h holder[T]) pointer(f Frame, offset uintptr) unsafe.Pointer {
	v := h(f)
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(&v), offset))
}

func (h holder[T]) text(f Frame, offset uintptr) string {
	v := h(f)
	return *(*string)(unsafe.Add(unsafe.Pointer(&v), offset))
}

func (h holder[T]) store(f Frame, to unsafe.Pointer) { *(*T)(to) = h(f) }

func (h holder[T]) box(f Frame) unsafe.Pointer {
	v := h(f)
	return unsafe.Pointer(&v)
}

func (h holder[T]) size() uintptr { return reflect.TypeFor[T]().Size() }

// holdAs returns the value that get gives, with its members. It has type t,
// which is laid out as a T is.
func holdAs[T any](t reflect.Type, get func(Frame) T) Value {
	v := stored(t, place{held: holder[T](get)})
	switch get := any(get).(type) {
	case func(Frame) bool:
		v.Bool = get
	case func(Frame) float64:
		v.Float = get
	case func(Frame) string:
		v.Text = get
	}
	return v
}

// At returns the value of type t that address points to.
func At(t reflect.Type, address func(Frame) unsafe.Pointer) Value {
	return stored(t, place{base: address})
}

func loadBits(p unsafe.Pointer, size uintptr) uint64 {
	switch {
	case p == nil:
		return 0
	case size == 1:
		return uint64(*(*uint8)(p))
	case size == 2:
		return uint64(*(*uint16)(p))
	case size == 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

func (p place) onAgent() bool { return p.base == nil && p.held == nil }

func (p place) plus(offset uintptr) place {
	p.offset += offset
	return p
}

// address allocates if the value is held.
func (p place) address() func(Frame) unsafe.Pointer {
	base, offset := p.base, p.offset
	if p.onAgent() {
		return func(f Frame) unsafe.Pointer { return unsafe.Add(f.Agent, offset) }
	}
	if p.held != nil {
		base = p.held.box
	}
	return func(f Frame) unsafe.Pointer {
		if at := base(f); at != nil {
			return unsafe.Add(at, offset)
		}
		return nil
	}
}

func (p place) bits(size uintptr) func(Frame) uint64 {
	if p.held != nil {
		return func(f Frame) uint64 { return p.held.bits(f, p.offset, size) }
	}
	address := p.address()
	return func(f Frame) uint64 { return loadBits(address(f), size) }
}

func (p place) pointer() func(Frame) unsafe.Pointer {
	if p.held != nil {
		return func(f Frame) unsafe.Pointer { return p.held.pointer(f, p.offset) }
	}
	address := p.address()
	return func(f Frame) unsafe.Pointer {
		if at := address(f); at != nil {
			return *(*unsafe.Pointer)(at)
		}
		return nil
	}
}

// length reads that of a string or a slice.
func (p place) length() func(Frame) int64 {
	const word = unsafe.Sizeof(uintptr(0))
	bits := p.plus(word).bits(word)
	return func(f Frame) int64 { return int64(bits(f)) }
}

// stored returns the value of type t at a place.
func stored(t reflect.Type, at place) Value {
	v := Value{Kind: KindOf(t), Type: t, at: at}
	bits, offset := at.bits(t.Size()), at.offset
	switch k := t.Kind(); {
	case k == reflect.Bool && at.onAgent():
		v.Bool = func(f Frame) bool { return *(*bool)(unsafe.Add(f.Agent, offset)) }
	case k == reflect.Bool:
		v.Bool = func(f Frame) bool { return bits(f) != 0 }
	case k == reflect.Int && at.onAgent():
		v.Int = func(f Frame) int64 { return int64(*(*int)(unsafe.Add(f.Agent, offset))) }
	case k >= reflect.Int && k <= reflect.Int64:
		spare := 64 - 8*t.Size()
		v.Int = func(f Frame) int64 { return int64(bits(f)<<spare) >> spare }
	case v.Kind == Int:
		v.Int = func(f Frame) int64 { return int64(bits(f)) }
	case k == reflect.Float64 && at.onAgent():
		v.Float = func(f Frame) float64 { return *(*float64)(unsafe.Add(f.Agent, offset)) }
	case k == reflect.Float64:
		v.Float = func(f Frame) float64 { return math.Float64frombits(bits(f)) }
	case k == reflect.Float32:
		v.Float = func(f Frame) float64 { return float64(math.Float32frombits(uint32(bits(f)))) }
	case k == reflect.String && at.held != nil:
		v.Text = func(f Frame) string { return at.held.text(f, offset) }
	case k == reflect.String:
		address := at.address()
		v.Text = func(f Frame) string {
			if p := address(f); p != nil {
				return *(*string)(p)
			}
			return ""
		}
	}
	return v
}

// Store returns a function that puts the value in a variable of type t, or nil
// if it does not belong there. A whole number that is too large wraps.
func (v Value) Store(t reflect.Type) func(f Frame, to unsafe.Pointer) {
	kind := KindOf(t)
	switch {
	case kind == Bool && v.Kind == Bool:
		return storeAs(v.Bool)
	case kind == Text && v.Kind == Text:
		return storeAs(v.Text)
	case t.Kind() == reflect.Float64 && v.numeric():
		return storeAs(v.Number())
	case t.Kind() == reflect.Float32 && v.numeric():
		number := v.Number()
		return storeAs(func(f Frame) float32 { return float32(number(f)) })
	case (kind == Int || kind == Duration) && v.Kind == kind:
		return [...]func(Frame, unsafe.Pointer){
			1: storeInt[int8](v.Int), 2: storeInt[int16](v.Int), 4: storeInt[int32](v.Int), 8: storeAs(v.Int),
		}[t.Size()]
	case kind != Other || v.Type != t:
		return nil
	}
	typ := value.Of(t)
	if h := v.at.held; h != nil && h.size() == t.Size() && !typ.Deep {
		return h.store
	}
	if t.Kind() == reflect.Pointer {
		return storeAs(v.at.pointer())
	}
	address := v.at.address()
	return func(f Frame, to unsafe.Pointer) {
		if from := address(f); from == nil || typ.Copy(to, from) != nil {
			reflect.NewAt(t, to).Elem().SetZero()
		}
	}
}

func storeAs[T any](get func(Frame) T) func(Frame, unsafe.Pointer) {
	return func(f Frame, to unsafe.Pointer) { *(*T)(to) = get(f) }
}

func storeInt[T int8 | int16 | int32](get func(Frame) int64) func(Frame, unsafe.Pointer) {
	return func(f Frame, to unsafe.Pointer) { *(*T)(to) = T(get(f)) }
}
