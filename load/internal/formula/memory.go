package formula

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/value"
)

// This file has all of the package's use of unsafe.
//
// Invariant: an address that goes with a reflect.Type is nil, or points to a live
// value of that type. Offsets and sizes come from that type and are added only to
// an address that is not nil, so none leaves its object. A value is read only as a
// type with the same layout as it, or as its start.

// Frame is what an expression is evaluated against.
type Frame struct {
	// Agent points to a value of [Scope.Agent]. The rest are for the values that the scope supplies.
	Agent, Target unsafe.Pointer
	Context       *erased.Context
	Tests         *[]func(*erased.Context) bool
}

// A locator gives the address of a value.
type locator = func(Frame) unsafe.Pointer

// Store puts a value where it is told, which must be a variable of the type that it was made for.
type Store func(f Frame, to unsafe.Pointer)

// Set stores a constant.
func (s Store) Set(to reflect.Value) { s(Frame{}, to.Addr().UnsafePointer()) }

// Constant returns a value that is always v, which must be addressable.
func Constant(v reflect.Value) Value { return At(v.Type(), always(v.Addr().UnsafePointer())).fold() }

// place is where a value is: at an offset from an address, from the start of a
// temporary, or, with neither, from the agent. An address is nil when a
// pointer on the way was, and whatever is read from there is zero.
type place struct {
	base      func(Frame) unsafe.Pointer
	temporary temporary
	offset    uintptr
}

// temporary is a value that has no address, such as a method's result. Parts of
// it can be read without putting it on the heap.
type temporary interface {
	bits(f Frame, offset, size uintptr) uint64
	pointer(f Frame, offset uintptr) unsafe.Pointer
	text(f Frame, offset uintptr) string
	length(f Frame, offset uintptr) int64
	store(f Frame, to unsafe.Pointer)
	box(f Frame) unsafe.Pointer
	size() uintptr
}

type computed[T any] func(Frame) T

func (h computed[T]) bits(f Frame, offset, size uintptr) uint64 {
	v := h(f)
	return loadBits(unsafe.Add(unsafe.Pointer(&v), offset), size)
}

func (h computed[T]) pointer(f Frame, offset uintptr) unsafe.Pointer {
	v := h(f)
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(&v), offset))
}

func (h computed[T]) text(f Frame, offset uintptr) string {
	v := h(f)
	return *(*string)(unsafe.Add(unsafe.Pointer(&v), offset))
}

func (h computed[T]) length(f Frame, offset uintptr) int64 {
	v := h(f)
	return int64(len(*(*[]struct{})(unsafe.Add(unsafe.Pointer(&v), offset))))
}

func (h computed[T]) store(f Frame, to unsafe.Pointer) { *(*T)(to) = h(f) }

func (h computed[T]) box(f Frame) unsafe.Pointer {
	v := h(f)
	return unsafe.Pointer(&v)
}

func (h computed[T]) size() uintptr { return reflect.TypeFor[T]().Size() }

// resultOf returns the value that get gives, with its members. It has type t,
// which is laid out as a T is.
func resultOf[T any](t reflect.Type, get func(Frame) T) Value {
	v := stored(t, place{temporary: computed[T](get)})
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

func (p place) onAgent() bool { return p.base == nil && p.temporary == nil }

func (p place) plus(offset uintptr) place {
	p.offset += offset
	return p
}

// address allocates if the value is a temporary.
func (p place) address() func(Frame) unsafe.Pointer {
	base, offset := p.base, p.offset
	if p.onAgent() {
		return func(f Frame) unsafe.Pointer {
			if f.Agent == nil {
				return nil
			}
			return unsafe.Add(f.Agent, offset)
		}
	}
	if p.temporary != nil {
		base = p.temporary.box
	}
	return func(f Frame) unsafe.Pointer {
		if at := base(f); at != nil {
			return unsafe.Add(at, offset)
		}
		return nil
	}
}

func (p place) bits(size uintptr) func(Frame) uint64 {
	if p.temporary != nil {
		return func(f Frame) uint64 { return p.temporary.bits(f, p.offset, size) }
	}
	address := p.address()
	return func(f Frame) uint64 { return loadBits(address(f), size) }
}

func (p place) pointer() func(Frame) unsafe.Pointer {
	if p.temporary != nil {
		return func(f Frame) unsafe.Pointer { return p.temporary.pointer(f, p.offset) }
	}
	address := p.address()
	return func(f Frame) unsafe.Pointer {
		if at := address(f); at != nil {
			return *(*unsafe.Pointer)(at)
		}
		return nil
	}
}

// length reads the length of the slice at a place.
func (p place) length() func(Frame) int64 {
	if p.temporary != nil {
		return func(f Frame) int64 { return p.temporary.length(f, p.offset) }
	}
	address := p.address()
	return func(f Frame) int64 {
		if at := address(f); at != nil {
			return int64(len(*(*[]struct{})(at)))
		}
		return 0
	}
}

// stored returns the value of type t at a place.
func stored(t reflect.Type, at place) Value {
	v := Value{Kind: KindOf(t), Type: t, at: at}
	bits, offset := at.bits(t.Size()), at.offset
	switch k := t.Kind(); {
	case k == reflect.Bool && at.onAgent():
		v.Bool = func(f Frame) bool { return ofAgent[bool](f, offset) }
	case k == reflect.Bool:
		v.Bool = func(f Frame) bool { return bits(f) != 0 }
	case k == reflect.Int && at.onAgent():
		v.Int = func(f Frame) int64 { return int64(ofAgent[int](f, offset)) }
	case k >= reflect.Int && k <= reflect.Int64:
		spare := 64 - 8*t.Size()
		v.Int = func(f Frame) int64 { return int64(bits(f)<<spare) >> spare }
	case v.Kind == Int:
		v.Int = func(f Frame) int64 { return int64(bits(f)) }
	case k == reflect.Float64 && at.onAgent():
		v.Float = func(f Frame) float64 { return ofAgent[float64](f, offset) }
	case k == reflect.Float64:
		v.Float = func(f Frame) float64 { return math.Float64frombits(bits(f)) }
	case k == reflect.Float32:
		v.Float = func(f Frame) float64 { return float64(math.Float32frombits(uint32(bits(f)))) }
	case k == reflect.String && at.temporary != nil:
		v.Text = func(f Frame) string { return at.temporary.text(f, offset) }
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
func (v Value) Store(t reflect.Type) Store {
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
		return [...]Store{
			1: storeInt[int8](v.Int), 2: storeInt[int16](v.Int), 4: storeInt[int32](v.Int), 8: storeAs(v.Int),
		}[t.Size()]
	case kind != Other || v.Type != t:
		return nil
	}
	typ := value.Of(t)
	if h := v.at.temporary; h != nil && h.size() == t.Size() && !typ.Deep {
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

func storeAs[T any](get func(Frame) T) Store {
	return func(f Frame, to unsafe.Pointer) { *(*T)(to) = get(f) }
}

func storeInt[T int8 | int16 | int32](get func(Frame) int64) Store {
	return func(f Frame, to unsafe.Pointer) { *(*T)(to) = T(get(f)) }
}

// element returns an item of a slice or an array, which is zero if there is none.
func (v Value) element(index func(Frame) int64) Value {
	data, length := v.items()
	size := v.Type.Elem().Size()
	return At(v.Type.Elem(), func(f Frame) unsafe.Pointer {
		i, n, first := index(f), length(f), data(f)
		if i < 0 {
			i += n
		}
		if i < 0 || i >= n || first == nil {
			return nil
		}
		return unsafe.Add(first, uintptr(i)*size)
	})
}

func (v Value) items() (data func(Frame) unsafe.Pointer, length func(Frame) int64) {
	if v.Type.Kind() == reflect.Array {
		return v.at.address(), always(int64(v.Type.Len()))
	}
	return v.at.pointer(), v.at.length()
}

// call returns the result of a method, which is zero if the receiver is nil.
// The arguments are known to fit.
func (v Value) call(m Member, args []Value) Value {
	v = v.follow()
	if !v.is(reflect.Interface) {
		if result, ok := callDirectly(m, v.at.address(), args); ok {
			return result
		}
	}
	stores := make([]Store, len(args))
	for i, arg := range args {
		stores[i] = arg.Store(m.Arguments[i])
	}
	t, address := v.Type, v.at.address()
	return At(m.Type, func(f Frame) unsafe.Pointer {
		p := address(f)
		if p == nil {
			return nil
		}
		receiver := reflect.NewAt(t, p)
		if t.Kind() == reflect.Interface {
			if receiver = receiver.Elem(); receiver.IsNil() {
				return nil
			}
		}
		in := make([]reflect.Value, len(stores))
		for i, store := range stores {
			in[i] = reflect.New(m.Arguments[i]).Elem()
			store(f, in[i].Addr().UnsafePointer())
		}
		result := reflect.New(m.Type)
		result.Elem().Set(receiver.Method(m.method.Index).Call(in)[0])
		return result.UnsafePointer()
	})
}

// callDirectly avoids reflection, which allocates, for the usual signatures.
func callDirectly(m Member, receiver func(Frame) unsafe.Pointer, args []Value) (Value, bool) {
	switch m.Type.Kind() {
	case reflect.Bool:
		return returning[bool](m, receiver, args)
	case reflect.Int:
		return returning[int](m, receiver, args)
	case reflect.Int8, reflect.Uint8:
		return returning[uint8](m, receiver, args)
	case reflect.Int32, reflect.Uint32:
		return returning[uint32](m, receiver, args)
	case reflect.Int64, reflect.Uint64:
		return returning[uint64](m, receiver, args)
	case reflect.Float32:
		return returning[float32](m, receiver, args)
	case reflect.Float64:
		return returning[float64](m, receiver, args)
	case reflect.String:
		return returning[string](m, receiver, args)
	case reflect.Pointer:
		return returning[unsafe.Pointer](m, receiver, args)
	case reflect.Slice:
		return returning[[]byte](m, receiver, args)
	}
	return Value{}, false
}

func returning[R any](m Member, receiver func(Frame) unsafe.Pointer, args []Value) (Value, bool) {
	if len(args) == 0 {
		method := cast[func(unsafe.Pointer) R](m)
		return resultOf(m.Type, func(f Frame) (result R) {
			if p := receiver(f); p != nil {
				return method(p)
			}
			return result
		}), true
	}
	arg := args[0]
	switch kind := m.Arguments[0].Kind(); {
	case len(args) > 1:
		return distance(m, receiver, args)
	case kind == reflect.Float64:
		return taking[R](m, receiver, arg.Number()), true
	case kind == reflect.Int:
		return taking[R](m, receiver, func(f Frame) int { return int(arg.Int(f)) }), true
	case kind == reflect.Int64:
		return taking[R](m, receiver, arg.Int), true
	case kind == reflect.String:
		return taking[R](m, receiver, arg.Text), true
	case kind == reflect.Pointer:
		return taking[R](m, receiver, arg.at.pointer()), true
	}
	return Value{}, false
}

func between[P any](m Member, receiver func(Frame) unsafe.Pointer, from, to func(Frame) P) Value {
	method := cast[func(unsafe.Pointer, P, P) float64](m)
	return resultOf(m.Type, func(f Frame) float64 {
		if p := receiver(f); p != nil {
			return method(p, from(f), to(f))
		}
		return 0
	})
}

func taking[R, P any](m Member, receiver func(Frame) unsafe.Pointer, arg func(Frame) P) Value {
	method := cast[func(unsafe.Pointer, P) R](m)
	return resultOf(m.Type, func(f Frame) (result R) {
		if p := receiver(f); p != nil {
			return method(p, arg(f))
		}
		return result
	})
}

// cast returns a method as a function of type F, whose arguments and result
// are laid out as the method's own are. Package reflect has no call that does not
// allocate, and a type assertion would need the game's types to be known here.
func cast[F any](m Member) F {
	f := reflect.New(m.method.Type)
	f.Elem().Set(m.method.Func)
	return *(*F)(f.UnsafePointer())
}

func search[T comparable](list Value, item, sought func(Frame) T) Value {
	data, length := list.items()
	size := list.Type.Elem().Size()
	return OfBool(func(f Frame) bool {
		if first, x := data(f), sought(f); first != nil {
			for i := range uintptr(length(f)) {
				if item(Frame{Agent: unsafe.Add(first, i*size)}) == x {
					return true
				}
			}
		}
		return false
	})
}

func samePointer(l, r Value, same bool) func(Frame) bool {
	a, b := l.at.pointer(), always[unsafe.Pointer](nil)
	if r.Kind != Unknown {
		b = r.at.pointer()
	}
	return func(f Frame) bool { return (a(f) == b(f)) == same }
}

// ofAgent reads a field of the agent, which is zero if there is no agent.
func ofAgent[T any](f Frame, offset uintptr) (v T) {
	if f.Agent != nil {
		v = *(*T)(unsafe.Add(f.Agent, offset))
	}
	return v
}
