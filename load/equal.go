package load

import (
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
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
		key, wanted := l.keyOf(v), l.keyOf(other)
		return t.equals(name, key, erased.KeyIn(wanted).Get, key, wanted)
	}
	key, wanted := l.keyOf(v), l.valueOfType(to, t).Addr().UnsafePointer()
	return t.equals(name, key, func(*run.State) unsafe.Pointer { return wanted }, key)
}

// equals compares a variable with what wanted gives, which is nil for no value.
func (t *varType) equals(name string, variable brain.Variable, wanted func(*run.State) unsafe.Pointer, reads ...brain.Variable) erased.Condition {
	key, same := erased.KeyIn(variable), t.same
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(reads...)
		return func(c *erased.Context) bool {
			got, want := key.Get(run.Of(c)), wanted(run.Of(c))
			return got != nil && want != nil && same(got, want)
		}
	})
}
