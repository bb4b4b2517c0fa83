package eval

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// Fixed reads a value that is fixed at load, and gives otherwise if it is missing or wrong.
func Fixed[T any](env *Env, n *syntax.Node, otherwise T) T {
	var v T
	if n == nil || !env.Literal(n, reflect.ValueOf(&v).Elem()) {
		return otherwise
	}
	return v
}

// Texts reads one text or a list of them.
func (env *Env) Texts(n *syntax.Node) (texts []string) {
	env.Each(n, func(env *Env, item *syntax.Node) { texts = append(texts, Fixed(env, item, "")) })
	return texts
}

// literalOrBound is [Env.Literal], except that for a variable, or an expression that
// is not constant, it returns what stores the value at run time.
func (env *Env) literalOrBound(n *syntax.Node, to reflect.Value) formula.Store {
	n, env = env.Follow(n)
	text, bound := syntax.Reference(n)
	if !bound {
		env.warnOfBareName(n, to.Type())
		env.Literal(n, to)
		return nil
	}
	put, constant := env.StoreOf(n, text, to.Type())
	if constant {
		put.Set(to)
		return nil
	}
	return put
}

// StoreOf compiles a reference for a destination of type t. It returns nil after a mistake.
func (env *Env) StoreOf(n *syntax.Node, text string, t reflect.Type) (put formula.Store, constant bool) {
	v, put := env.ValueOf(n, text, t)
	return put, put != nil && v.Const
}

// ValueOf is [Env.StoreOf] that also gives the value.
func (env *Env) ValueOf(n *syntax.Node, text string, t reflect.Type) (v formula.Value, put formula.Store) {
	if v := env.BoundTo(n); v != nil && v.Known == nil {
		if formula.KindOf(t) == formula.Other {
			if !env.Require(n.Pos, v, env.typeFor(n.Pos, t)) {
				return formula.Value{}, nil
			}
		} else if v.Guess == nil || env.Game.TypeOfKind(formula.KindOf(t)) != v.Guess && v.Guess == env.Game.Types["text"] {
			// Text is what any value of a format without types looks like.
			v.Guess = env.Game.TypeOfKind(formula.KindOf(t))
		}
	}
	var uses Usage
	v, ok := env.Formula(n, text, formula.KindOf(t), &uses)
	if !ok {
		return formula.Value{}, nil
	}
	env.ReadAll(uses)
	if v.Const && v.Kind == formula.Float && formula.KindOf(t) == formula.Int {
		// A whole number that is scaled, as in 10 * 1.1, may be whole again but for rounding.
		if x := v.Float(formula.Frame{}); math.Abs(x) < 1<<31 && math.Abs(x-math.Round(x)) < 1e-9 {
			whole := int64(math.Round(x))
			v = formula.Constant(reflect.ValueOf(&whole).Elem())
		}
	}
	if n.Converts {
		v = v.Converted(formula.KindOf(t))
	}
	if put = v.Store(t); put == nil {
		remedy := "give one"
		if formula.KindOf(t) == formula.Text && (v.Kind == formula.Int || v.Kind == formula.Float) {
			remedy += ", or spell the number with string()"
		}
		env.Errorf(n.Pos, "%s is %s, and %s is needed here; %s", n.Describe(), v.Describe(), formula.DescribeType(t), remedy)
		return formula.Value{}, nil
	}
	if v.Const && v.Kind == formula.Int && overflows(t, v.Int(formula.Frame{})) {
		env.Errorf(n.Pos, "%s is %d, which is out of range for the type %v; give a number that fits", n.Describe(), v.Int(formula.Frame{}), t.Kind())
		return formula.Value{}, nil
	}
	return v, put
}

func overflows(t reflect.Type, x int64) bool {
	zero := reflect.Zero(t)
	return zero.CanInt() && t.OverflowInt(x) || zero.CanUint() && (x < 0 || t.OverflowUint(uint64(x)))
}

// ValueOfType reads a literal for a variable.
func (env *Env) ValueOfType(n *syntax.Node, t *registry.Type) reflect.Value {
	v := reflect.New(t.GoType).Elem()
	env.warnOfBareName(n, t.GoType)
	if t.Opaque || env.Game.Stubs && t == env.Game.Types["text"] && n.Kind != syntax.Scalar {
		env.stubValue(n, t.Name, v)
	} else {
		env.Literal(n, v)
	}
	return v
}

// Literal reads a value that is fixed at load into to, and reports whether it could.
func (env *Env) Literal(n *syntax.Node, to reflect.Value) bool {
	t := to.Type()
	if of := registry.KeyType(t); of != nil {
		return env.key(n, of, to)
	}
	n, env = env.Follow(n)
	if n == nil {
		return false
	}
	env = env.Descend(n.Pos)
	env.Spend(n.Pos, 1+len(n.Text)/64)
	if text, bound := syntax.Reference(n); bound {
		put, constant := env.StoreOf(n, text, t)
		if constant {
			put.Set(to)
		} else if put != nil {
			env.Errorf(n.Pos, "%s can change as the brain runs, and this value is fixed when the file loads; give a literal or a constant", n.Describe())
		}
		return constant
	}
	var err error
	u, speaks := reflect.New(t).Interface().(encoding.TextUnmarshaler)
	switch kind := t.Kind(); {
	case speaks && n.Kind == syntax.Scalar:
		if err = u.UnmarshalText([]byte(syntax.Unescape(n))); err == nil {
			to.Set(reflect.ValueOf(u).Elem())
			return true
		}
		err = fmt.Errorf("is not of type %v (%w); correct it", t, err)
	case n.Kind == syntax.Null && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface):
		to.SetZero()
		return true
	case formula.KindOf(t) == formula.Other:
		return env.compound(n, to)
	case n.Kind == syntax.Map && len(n.Pairs) == 1 && n.Pairs[0].Value.Kind == syntax.Null:
		env.Errorf(n.Pos, "braces make a mapping; for a variable or a constant, write $%s", syntax.Printable(n.Pairs[0].Key.Text))
		return false
	case n.Kind != syntax.Scalar:
		err = fmt.Errorf("is not %s; give that", formula.DescribeType(t))
	case kind == reflect.Bool && n.Quoted && (n.Text == "0" || n.Text == "1"): // as XML has them
		to.SetBool(n.Text == "1")
	default:
		if err = formula.SetScalar(to, syntax.Unescape(n)); err != nil && (env.Scope.Find(n.Text) != nil || env.Game.AgentHas(n.Text)) {
			err = fmt.Errorf("is not %s; to use the value of that name, write $%s", formula.DescribeType(t), syntax.Printable(n.Text))
		}
	}
	if err != nil {
		env.Errorf(n.Pos, "%s %w", n.Describe(), err)
	}
	return err == nil
}

// key reads the name of a variable into a brain.Key of a type.
func (env *Env) key(n *syntax.Node, of reflect.Type, to reflect.Value) bool {
	v := env.Variable(n)
	if v == nil || !env.Require(n.Pos, v, env.typeFor(n.Pos, of)) {
		return false
	}
	env.Read(v)
	to.Set(reflect.ValueOf(env.Write(v)))
	return true
}

// compound reads what is not a scalar. It replaces, and never changes, what
// to refers to, since that belongs to the template.
func (env *Env) compound(n *syntax.Node, to reflect.Value) (ok bool) {
	t, ok := to.Type(), true
	if kind := t.Kind(); kind == reflect.Slice || kind == reflect.Array || kind == reflect.Struct {
		n = syntax.SplitAtSemicolons(n, kind == reflect.Slice)
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		fresh := reflect.New(t.Elem())
		if !to.IsNil() {
			fresh.Elem().Set(to.Elem())
		}
		to.Set(fresh)
		return env.Literal(n, fresh.Elem())
	case kind == reflect.Interface && t.NumMethod() == 0 && env.GuessType(n) != nil:
		to.Set(env.ValueOfType(n, env.GuessType(n)))
	case kind == reflect.Slice && n.Kind == syntax.List, kind == reflect.Array && n.Kind == syntax.List && len(n.Items) == t.Len():
		if kind == reflect.Slice {
			to.Set(reflect.MakeSlice(t, len(n.Items), len(n.Items)))
		}
		for i, item := range n.Items {
			ok = env.Literal(item, to.Index(i)) && ok
		}
	case kind == reflect.Map && n.Kind == syntax.Map:
		to.Set(reflect.MakeMap(t))
		for _, p := range env.Named(n, "entries") {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			if ok = env.Literal(p.Key, key) && env.Literal(p.Value, value) && ok; key.Comparable() {
				to.SetMapIndex(key, value)
			}
		}
	case kind == reflect.Struct && n.Kind == syntax.Map:
		list := registry.ParametersOf(t)
		env.EachParameter(t.String(), n, formula.Names(list), func(i int) bool { return registry.Required(to, list[i]) }, func(i int, given *syntax.Node) {
			ok = env.Literal(given, to.FieldByIndex(list[i].Field.Index)) && ok
		})
	case kind == reflect.Struct && n.Kind == syntax.List && len(n.Items) == len(registry.ParametersOf(t)):
		for i, m := range registry.ParametersOf(t) {
			ok = env.Literal(n.Items[i], to.FieldByIndex(m.Field.Index)) && ok
		}
	case t == reflect.TypeFor[[2]time.Duration]():
		env.Errorf(n.Pos, "%s is not two durations; give a list of 2, as in [1s, 30s]", n.Describe())
		return false
	default:
		env.Errorf(n.Pos, "%s is not %s; %s", n.Describe(), formula.DescribeType(t), howToWrite(t))
		return false
	}
	return ok
}

func howToWrite(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "give a list, in square brackets"
	case reflect.Array:
		return fmt.Sprintf("give a list of %d, with a decimal point and not a comma in any number", t.Len())
	case reflect.Map:
		return "give a mapping"
	case reflect.Struct:
		return "give a mapping, and " + syntax.OneOf(formula.Names(registry.ParametersOf(t)))
	}
	return "bind it to a variable, as in $name"
}

// warnOfBareName warns of text that is the name of a variable of text, and so may lack its $.
func (env *Env) warnOfBareName(n *syntax.Node, want reflect.Type) {
	n, env = env.Follow(n)
	if n == nil || n.Kind != syntax.Scalar || n.Quoted || want.Kind() != reflect.String {
		return
	}
	if b := env.Scope.Find(n.Text); b != nil && b.Variable != nil && b.Variable.Type() == env.Game.Types["text"] {
		env.Warnf(n.Pos, "%s is taken as text; for the variable, write $%s, and for the text, put it in quotation marks", n.Describe(), syntax.Printable(n.Text))
	}
}
