package formula

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unsafe"

	"github.com/wits/wits/load/internal/syntax"
)

// Member is an exported field of a type, or a method with one result.
type Member struct {
	// Name is as files spell it: "max_hp" for MaxHP, unless a tag gives another.
	Name string
	// Type is that of the field, or of the method's result.
	Type reflect.Type
	// Arguments are the types that a method takes.
	Arguments []reflect.Type
	// Field is the zero StructField for a method.
	Field  reflect.StructField
	method reflect.Method
}

// IsMethod reports whether the member is a method.
func (m Member) IsMethod() bool { return m.Field.Type == nil }

var members sync.Map // of []Member, by reflect.Type

// Members lists the fields and then the methods of t, or of what it points to.
// A field tagged `load:"-"` is left out.
func Members(t reflect.Type) []Member {
	for t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	if known, ok := members.Load(t); ok {
		return known.([]Member)
	}
	var list []Member
	if t.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("load"), ",")
			if name == "" {
				name = snake(f.Name)
			}
			if f.IsExported() && !hidden(t, f.Index) {
				list = append(list, Member{Name: name, Type: f.Type, Field: f})
			}
		}
	}
	receiver, first := reflect.PointerTo(t), 1
	if t.Kind() == reflect.Interface {
		receiver, first = t, 0
	}
	for i := range receiver.NumMethod() {
		m := receiver.Method(i)
		if !m.IsExported() || m.Type.NumOut() != 1 || m.Type.IsVariadic() || m.Type.Out(0) == reflect.TypeFor[error]() {
			continue
		}
		member := Member{Name: snake(m.Name), Type: m.Type.Out(0), method: m}
		for j := first; j < m.Type.NumIn(); j++ {
			member.Arguments = append(member.Arguments, m.Type.In(j))
		}
		list = append(list, member)
	}
	members.Store(t, list)
	return list
}

func hidden(t reflect.Type, index []int) bool {
	for i := range index {
		if t.FieldByIndex(index[:i+1]).Tag.Get("load") == "-" {
			return true
		}
	}
	return false
}

// Find returns the member that a name means, in any letter case and with or
// without underscores. One that is spelt as in Go wins.
func Find(list []Member, name string) (Member, bool) {
	i := slices.IndexFunc(list, func(m Member) bool {
		return m.Name == name || m.method.Name == name || m.Field.Name == name && m.Name == snake(name)
	})
	if folded := syntax.Fold(name); i < 0 {
		i = slices.IndexFunc(list, func(m Member) bool { return syntax.Fold(m.Name) == folded })
	}
	if i < 0 {
		return Member{}, false
	}
	return list[i], true
}

// Names returns the names of the members.
func Names(list []Member) []string {
	names := make([]string, len(list))
	for i, m := range list {
		names[i] = m.Name
	}
	return names
}

func snake(name string) string {
	var out []rune
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}

// follow goes through any pointers to what they point to.
func (v Value) follow() Value {
	for v.Type != nil && v.Type.Kind() == reflect.Pointer && v.Type.Name() == "" {
		v = At(v.Type.Elem(), v.at.pointer())
	}
	return v
}

func (v Value) field(index []int) Value {
	for _, i := range index {
		v = v.follow()
		f := v.Type.Field(i)
		v = stored(f.Type, v.at.plus(f.Offset))
	}
	return v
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

func (v Value) is(kinds ...reflect.Kind) bool {
	return v.Type != nil && slices.Contains(kinds, v.Type.Kind())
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
	stores := make([]func(Frame, unsafe.Pointer), len(args))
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
		return holdAs(m.Type, func(f Frame) (result R) {
			if p := receiver(f); p != nil {
				return method(p)
			}
			return result
		}), true
	}
	arg := args[0]
	switch kind := m.Arguments[0].Kind(); {
	case len(args) > 1:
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

func taking[R, P any](m Member, receiver func(Frame) unsafe.Pointer, arg func(Frame) P) Value {
	method := cast[func(unsafe.Pointer, P) R](m)
	return holdAs(m.Type, func(f Frame) (result R) {
		if p := receiver(f); p != nil {
			return method(p, arg(f))
		}
		return result
	})
}

// cast returns a method as a function of type F, whose arguments and result
// are laid out as the method's own are.
func cast[F any](m Member) F {
	f := reflect.New(m.method.Type)
	f.Elem().Set(m.method.Func)
	return *(*F)(f.UnsafePointer())
}
