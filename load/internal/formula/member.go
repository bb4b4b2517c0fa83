package formula

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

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

func (v Value) is(kinds ...reflect.Kind) bool {
	return v.Type != nil && slices.Contains(kinds, v.Type.Kind())
}
