package load

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/syntax"
)

// equal reads the condition that a variable has a value. Unlike ==, it takes
// the value as the variable's type, and tells zero from not set.
func (l *loader) equal(v *variable, to *syntax.Node) erased.Condition {
	if v == nil || to == nil {
		return neverHolds()
	}
	other := l.boundTo(to)
	if other == nil {
		l.learn(v, to, itself)
	} else if !l.relate(to.Pos, v, other, itself, itself) {
		return neverHolds()
	}
	t, name := l.typeOf(v), v.name+" == "+l.spell(to)
	switch {
	case !t.goType.Comparable():
		l.errorf(to.Pos, "the variable %q is of type %s, which cannot be compared; have the game register a condition for it", v.name, t.name)
		return neverHolds()
	case other != nil:
		return t.equals(name, l.keyOf(v), l.keyOf(other), reflect.Value{})
	}
	return t.equals(name, l.keyOf(v), nil, l.valueOfType(to, t))
}

// equals compares key with other, or with v if other is nil.
func (operationsOn[T]) equals(name string, key, other brain.Variable, v reflect.Value) erased.Condition {
	var wanted func(*erased.Context) (T, bool)
	keys := []brain.Variable{key}
	if other != nil {
		keys, wanted = append(keys, other), func(c *erased.Context) (T, bool) { return keyOf[T](other).Lookup(c) }
	} else {
		value := valueOf[T](v)
		wanted = func(*erased.Context) (T, bool) { return value, true }
	}
	k := keyOf[T](key)
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(keys...)
		return func(c *erased.Context) bool {
			got, set := k.Lookup(c)
			want, known := wanted(c)
			return set && known && any(got) == any(want)
		}
	})
}
