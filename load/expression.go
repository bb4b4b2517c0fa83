package load

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// usage is what an expression needs beyond the agent.
type usage struct {
	target bool
	reads  []*variable
	// tests are the conditions that it calls, which only a condition can compile.
	tests   []erased.Condition
	canTest bool
}

// declare leaves the variables for the node being built to declare.
func (u *usage) declare(l *loader) {
	for _, v := range u.reads {
		l.read(v)
	}
}

// errReported ends an expression whose mistake has been reported, or that an
// unknown caller may supply.
var errReported = errors.New("reported")

// formula compiles text, which is the end of the scalar n.
func (l *loader) formula(n *syntax.Node, text string, want formula.Kind, uses *usage) (formula.Value, bool) {
	defer l.descend(n.Pos)()
	l.spend(n.Pos, costOfExpression+min(len(text), formula.MaxLength)/2)
	local := func(name string, want formula.Kind) (formula.Value, error) { return l.local(n.Pos, name, want, uses) }
	missing := func(path string, want formula.Kind) (formula.Value, error) { return l.missing(path, want, uses) }
	place := func(m *formula.Error) syntax.Pos {
		at := n.Pos
		if at.Column += m.Offset + utf8.RuneCountInString(n.Text) - utf8.RuneCountInString(text); n.Quoted {
			at.Column++
		}
		return at
	}

	// A whole name may be one that an expression could not spell.
	v, err := formula.Value{}, formula.ErrUndefined
	if l.scope.find(text) != nil || l.defines(text) {
		v, err = local(text, want)
	} else if l.stubs && isPhrase(text) {
		v, err = missing(text, want)
	}
	mistakes := []*formula.Error{{Err: err}}
	switch {
	case err == nil:
		return v, true
	case !errors.Is(err, formula.ErrUndefined):
	case isPhrase(text):
		mistakes[0].Err = fmt.Errorf("no condition, input, variable or constant %q; %s", text,
			l.suggest(text, l.expressionNames(), "declare it, or have the game register it"))
	default:
		v, mistakes = formula.Compile(text, &formula.Scope{
			Local: local, Missing: missing, Agent: l.agent.body(), Exposed: l.exposes,
			Doubt: func(m *formula.Error) { l.warnf(place(m), "%v", m) },
			Names: func() []string {
				names := l.expressionNames()
				for i, name := range names {
					if text != name && !formula.IsName(text) {
						names[i] = strings.ReplaceAll(name, " ", "_")
					}
				}
				return names
			},
		}, want)
	}
	for _, m := range mistakes {
		if !errors.Is(m, errReported) {
			l.errorf(place(m), "%w", m.Err)
		}
	}
	return v, len(mistakes) == 0
}

// isPhrase reports whether text is several words and no operator.
func isPhrase(text string) bool {
	words := strings.Fields(text)
	operators := []string{"and", "or", "not", "in", "contains", "matches", "startswith", "endswith", "let", "if"}
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
		return !formula.IsName("_"+word) || slices.Contains(operators, strings.ToLower(word))
	}) && formula.IsName(words[0])
}

func (l *loader) expressionNames() []string {
	if l.found.full() {
		return nil
	}
	names := slices.Concat(l.scope.list(func(*binding) bool { return true }), sortedKeys(l.doc.sections[conditions].index),
		l.names(roleCondition, roleInput, roleTargetInput, roleTargetCondition), []string{"now", "event"})
	if l.imported != nil {
		for _, f := range l.imported.Agent {
			names = append(names, f.Name)
		}
	}
	l.spent += len(names)
	return names
}

// local resolves the names of the file and of the registry. An underscore can stand for a space.
func (l *loader) local(at syntax.Pos, name string, want formula.Kind, uses *usage) (formula.Value, error) {
	for _, name := range [...]string{name, strings.ReplaceAll(name, "_", " ")} {
		if b := l.scope.find(name); b != nil {
			l.doubtHiding(at, name, b)
			return l.bound(at, name, b, want, uses)
		}
		if def := l.doc.sections[conditions].index[name]; def != nil && !slices.Contains(l.testing, name) {
			return l.namedInFormula(def, uses)
		}
		if e := l.entries[name]; e != nil && (e.role == roleCondition || e.role == roleInput || e.role == roleTargetInput || e.role == roleTargetCondition) {
			return l.registered(at, e, uses)
		}
	}
	return formula.Value{}, formula.ErrUndefined
}

func (l *loader) bound(at syntax.Pos, name string, b *binding, want formula.Kind, uses *usage) (formula.Value, error) {
	if v := b.variable; v != nil {
		if l.target != nil && l.target.variable == v {
			if l.target.scoring == nil {
				return formula.Value{}, fmt.Errorf("%q would be the last target chosen, since this is read once for them all; use it in \"where\" or \"consider\"", name)
			}
			uses.target = true
			value := l.target.value
			if value.Guessed = v.firm == nil && v.guess == nil; value.Guessed {
				v.guess = l.typeOfKind(want)
			}
			return value, nil
		}
		if l.inSight(at, v) == nil {
			return formula.Value{}, errReported
		}
		return l.readVariable(v, want, uses), nil
	}
	n, leave := l.open(name, b, at)
	defer leave()
	if n == nil {
		return formula.Value{}, errReported
	}
	if text, ok := reference(n); ok {
		return reported(l.formula(n, text, want, uses))
	}
	if quotedNumber(n) && want != formula.Text {
		n = syntax.NewScalar(n.Pos, n.Text)
		v, err := l.constant(name, n)
		v.Guessed = want == formula.Unknown
		return v, err
	}
	return l.constant(name, n)
}

func (l *loader) constant(name string, n *syntax.Node) (formula.Value, error) {
	t := l.guessType(n)
	if t == nil {
		return formula.Value{}, fmt.Errorf("the constant %q is %s, which an expression cannot use; make it a number, a duration, text or a list of those", name, n.Describe())
	}
	value := reflect.New(t.goType).Elem()
	ok := l.literal(n, value)
	return reported(formula.Constant(value), ok)
}

func reported(v formula.Value, ok bool) (formula.Value, error) {
	if !ok {
		return v, errReported
	}
	return v, nil
}

func (l *loader) readVariable(v *variable, want formula.Kind, uses *usage) formula.Value {
	if v.guess == nil {
		v.guess = l.typeOfKind(want)
	}
	t := l.typeOf(v)
	value := valueIn(l.keyOf(v))
	value.Guessed = v.firm == nil && v.guess == nil
	value.Opaque = t.opaque || v.firm == nil && (v.stub || l.stubs && t.item == nil)
	uses.reads = append(uses.reads, v)
	return value
}

func (l *loader) namedInFormula(def *definition, uses *usage) (formula.Value, error) {
	if uses.canTest {
		return uses.test(l.namedCondition(def)), nil
	}
	if def.value.Kind != syntax.Scalar {
		return formula.Value{}, fmt.Errorf("the condition %s can be part of another condition only; write it as one expression to use it here", def.name.Describe())
	}
	l.used[def], l.testing = true, append(l.testing, def.name.Text)
	defer func() { l.testing = l.testing[:len(l.testing)-1] }()
	return reported(l.formula(def.value, def.value.Text, formula.Bool, uses))
}

func (u *usage) test(cond erased.Condition) formula.Value {
	i := len(u.tests)
	u.tests = append(u.tests, cond)
	return formula.OfBool(func(f formula.Frame) bool {
		return (*(*[]func(*erased.Context) bool)(f.Tests))[i](contextOf(f))
	})
}

func (l *loader) registered(at syntax.Pos, e *entry, uses *usage) (formula.Value, error) {
	perTarget := e.role == roleTargetInput || e.role == roleTargetCondition
	switch {
	case perTarget && (l.target == nil || l.target.scoring == nil || e.described == nil && e.target != l.target.value.Type):
		return formula.Value{}, fmt.Errorf("%q is read for each target; use it in the \"consider\" or \"where\" of an option that is \"for each\" target of its type", e.name)
	case e.role == roleCondition && !uses.canTest && e.value.Kind == formula.Unknown && (e.described == nil || !e.described.Plain):
		return formula.Value{}, fmt.Errorf("the condition %q can be part of another condition only; have the game register it with If to use it here", e.name)
	case e.described != nil && (e.role == roleCondition || e.role == roleTargetCondition):
		return l.readVariable(l.typedStub(e.name, "bool"), formula.Bool, uses), nil
	case e.described != nil:
		return l.readVariable(l.typedStub(e.name, "number"), formula.Float, uses), nil
	case e.value.Kind != formula.Unknown:
		uses.target = uses.target || perTarget
		return e.value, nil
	}
	return uses.test(e.condition(l.arguments(e, at, nil))), nil
}

// missing resolves what neither the file nor the agent has: the clock, the event, and stubs.
func (l *loader) missing(path string, want formula.Kind, uses *usage) (formula.Value, error) {
	var v formula.Value
	switch strings.ToLower(path) {
	case "now":
		v = formula.OfDuration(func(f formula.Frame) int64 { return int64(contextOf(f).Now()) })
	case "event.name":
		v = formula.OfText(func(f formula.Frame) string { return contextOf(f).Event().Name })
	case "event.value":
		v = eventValue(want)
	default:
		stub, err := l.stubField(path)
		if err != nil {
			return v, err
		}
		return l.readVariable(stub, want, uses), nil
	}
	return v, nil
}

// eventValue reads the value of the event as the kind that is wanted. It is zero if it is of another.
func eventValue(want formula.Kind) formula.Value {
	get := func(f formula.Frame) reflect.Value { return reflect.ValueOf(contextOf(f).Event().Value) }
	number := func(f formula.Frame) float64 {
		switch v := get(f); {
		case v.CanInt():
			return float64(v.Int())
		case v.CanUint():
			return float64(v.Uint())
		case v.CanFloat():
			return v.Float()
		}
		return 0
	}
	switch want {
	case formula.Bool:
		return formula.OfBool(func(f formula.Frame) bool { v := get(f); return v.Kind() == reflect.Bool && v.Bool() })
	case formula.Text:
		return formula.OfText(func(f formula.Frame) string {
			if v := get(f); v.Kind() == reflect.String {
				return v.String()
			}
			return ""
		})
	case formula.Int, formula.Duration:
		return formula.Value{Kind: want, Int: func(f formula.Frame) int64 {
			if v := get(f); v.CanInt() {
				return v.Int()
			}
			return formula.Whole(number(f))
		}}
	}
	v := formula.OfFloat(number)
	v.Guessed = want == formula.Unknown
	return v
}

// input is a number that may depend on the agent.
type input struct {
	formula.Value
	usage
	get func(formula.Frame) float64
	// read is get for a caller that has the Context.
	read func(*erased.Context) float64
}

// input reads a number or an expression. After a mistake it is the constant 1.
func (l *loader) input(n *syntax.Node) input {
	in, ok := l.sensor(n, formula.Float)
	if ok && in.get == nil {
		l.errorf(n.Pos, "%s is %s, and a number is needed here; give one", n.Describe(), in.Describe())
	}
	if !ok || in.get == nil {
		in = input{Value: formula.Value{Const: true}, get: func(formula.Frame) float64 { return 1 }}
	}
	if in.read == nil {
		in.read = ofContext(l.agent, in.get)
	}
	return in
}

// sensor reads an expression of any kind, for the node being built to call.
func (l *loader) sensor(n *syntax.Node, want formula.Kind) (in input, ok bool) {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return in, false
	}
	if n.Kind != syntax.Scalar {
		l.errorf(n.Pos, "an expression is needed here, not %s; write one", n.Describe())
		return in, false
	}
	if kindOfLiteral(n) == formula.Float || kindOfLiteral(n) == formula.Int {
		x := reflect.New(reflect.TypeFor[float64]()).Elem()
		ok = l.literal(n, x)
		in.Value = formula.Constant(x)
	} else {
		in.Value, ok = l.formula(n, unescape(n), want, &in.usage)
	}
	in.declare(l)
	in.get = in.Number()
	if e := l.entries[n.Text]; e != nil && e.input != nil && l.scope.find(n.Text) == nil && in.Kind == formula.Float {
		in.read = e.input
	}
	return in, ok
}
