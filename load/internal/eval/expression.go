package eval

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
)

// Usage is what an expression needs beyond the agent.
type Usage struct {
	// Target says that it reads the target being scored.
	Target bool
	Reads  []*Variable
	// Test gives the value of a named condition that the expression calls. It is nil
	// unless the expression is a condition itself, since only a condition can compile another.
	Test func(env *Env, name *syntax.Node) formula.Value
}

// Input is an expression that a node calls.
type Input struct {
	formula.Value
	Usage
	// Direct, if it is set, gives the same number in one call fewer.
	Direct func(*erased.Context) float64
}

// Expression reads a number, or an expression of any kind, and notes what it reads.
func (env *Env) Expression(n *syntax.Node, want formula.Kind) (in *Input, ok bool) {
	n, env = env.Follow(n)
	switch in = new(Input); {
	case n == nil:
		return in, false
	case n.Kind != syntax.Scalar:
		env.Errorf(n.Pos, "an expression is needed here, not %s; write one", n.Describe())
		return in, false
	case formula.KindOfLiteral(n) == formula.Float || formula.KindOfLiteral(n) == formula.Int:
		x := reflect.New(reflect.TypeFor[float64]()).Elem()
		ok = env.Literal(n, x)
		in.Value = formula.Constant(x)
	default:
		in.Value, ok = env.Formula(n, syntax.Unescape(n), want, &in.Usage)
	}
	env.ReadAll(in.Usage)
	if e := env.Game.Entries[n.Text]; e != nil && env.Scope.Find(n.Text) == nil && in.Kind == formula.Float {
		in.Direct = e.Input
	}
	return in, ok
}

// ReadAll notes the variables that an expression reads.
func (env *Env) ReadAll(uses Usage) {
	for _, v := range uses.Reads {
		env.Read(v)
	}
}

// errReported ends an expression whose mistake has been reported, or that needs
// what an unknown caller would give.
var errReported = errors.New("reported")

// Formula compiles text, which is the scalar n or what follows its $.
func (env *Env) Formula(n *syntax.Node, text string, want formula.Kind, uses *Usage) (formula.Value, bool) {
	env = env.Descend(n.Pos)
	env.Spend(n.Pos, costOfExpression+min(len(text), formula.MaxLength)/2)
	local := func(name string, want formula.Kind) (formula.Value, error) { return env.local(n.Pos, name, want, uses) }
	missing := func(path string, want formula.Kind) (formula.Value, error) {
		return env.missing(n.Pos, path, want, uses)
	}
	place := func(m *formula.Error) syntax.Pos {
		at := n.Pos
		if at.Column += m.Offset + utf8.RuneCountInString(n.Text) - utf8.RuneCountInString(text); n.Quoted {
			at.Column++
		}
		return at
	}

	// A whole name may be one that an expression could not spell.
	v, err := formula.Value{}, formula.ErrUndefined
	if env.Scope.Find(text) != nil || env.Defines(text) || env.Planned[text] != nil {
		v, err = local(text, want)
	} else if env.Game.Stubs && (isPhrase(text) || want == formula.Bool && text != "" && hyphenated.FindString(text) == text) {
		v, err = missing(text, want)
	}
	mistakes := []*formula.Error{{Err: err}}
	switch {
	case err == nil:
		return v, true
	case !errors.Is(err, formula.ErrUndefined):
	case isPhrase(text):
		mistakes[0].Err = fmt.Errorf("no condition, input, variable or constant %q; %s", text,
			env.Log.Suggest(text, env.expressionNames(), "declare it, or have the game register it"))
	default:
		v, mistakes = formula.Compile(text, &formula.Scope{
			Fact: env.fact(n.Pos), Local: local, Missing: missing, Agent: env.Game.Agent.Body(), Exposed: env.Game.Exposes,
			Warn: func(m *formula.Error) { env.Warnf(place(m), "%v", m) },
			Names: func() []string {
				names := env.expressionNames()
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
		switch name := hyphenated.FindString(text); {
		case errors.Is(m, errReported):
		case name != "" && name != text && (env.Defines(name) || env.Game.Stubs && strings.HasPrefix(m.Err.Error(), "cannot apply")):
			env.Errorf(place(m), "%w. %q is read as a subtraction; to mean a condition of that name, test it alone, under \"all\", \"any\" or \"not\"", m.Err, name)
		default:
			env.Errorf(place(m), "%w", m.Err)
		}
	}
	return v, len(mistakes) == 0
}

// hyphenated matches a name such as sees-player, which an expression would take for a subtraction.
var hyphenated = regexp.MustCompile(`\pL[\pL\pN_]*(-\pL[\pL\pN_]*)+`)

// isPhrase reports whether text is several words and no operator.
func isPhrase(text string) bool {
	words := strings.Fields(text)
	operators := []string{"and", "or", "not", "in", "contains", "matches", "startswith", "endswith", "let", "if"}
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
		return !formula.IsName("_"+word) || slices.Contains(operators, strings.ToLower(word))
	}) && formula.IsName(words[0])
}

func (env *Env) expressionNames() []string {
	if env.Log.Mistakes.Full() {
		return nil
	}
	names := slices.Concat(env.Scope.List(func(*Binding) bool { return true }), registry.SortedKeys(env.Doc.Conditions.Index),
		env.Game.Names(catalogue.Condition, catalogue.Input, catalogue.TargetInput, catalogue.TargetCondition), []string{"now", "event"})
	if env.Game.Imported != nil {
		for _, f := range env.Game.Imported.Agent {
			names = append(names, f.Name)
		}
	}
	env.Log.spent += len(names)
	return names
}

// fact returns the [formula.Scope.Fact] of an expression.
func (env *Env) fact(at syntax.Pos) func(name, first, path string) (formula.Value, error) {
	if env.Facts == nil {
		return nil
	}
	return func(name, first, path string) (formula.Value, error) {
		spaced := strings.ReplaceAll(name, "_", " ")
		if fact := cmp.Or(env.Planned[first], env.Planned[spaced+first[len(name):]]); fact != nil {
			fact.Used = true
			return fact.Value, nil
		}
		for _, read := range [...]string{first, path} {
			if holder := env.Facts.Sensors[syntax.Fold(read)]; env.Planned[holder] != nil {
				env.Warnf(at, "%q is read before the plan starts, and is the same for every step; for where the plan has got to, read the fact %q", read, holder)
			}
		}
		if env.Facts.Has(name) || env.Facts.Has(spaced) {
			return formula.Value{}, fmt.Errorf("%q is a fact of the planner; test it in \"needs\" or \"wants\", or read what it senses. Only a cost can read a fact, and only one that holds a target", name)
		}
		return formula.Value{}, formula.ErrUndefined
	}
}

// local resolves the names of the file and of the registry. An underscore can stand for a space.
func (env *Env) local(at syntax.Pos, name string, want formula.Kind, uses *Usage) (formula.Value, error) {
	for _, name := range [...]string{name, strings.ReplaceAll(name, "_", " ")} {
		if fact := env.Planned[name]; fact != nil {
			fact.Used = true
			return fact.Value, nil
		}
		if b := env.Scope.Find(name); b != nil {
			env.warnOfHiding(at, name, b)
			return env.bound(at, name, b, want, uses)
		}
		if def := env.ConditionNamed(name); def != nil {
			return env.named(at, def, uses)
		}
		if e := env.Game.Entries[name]; e.Is(catalogue.Condition, catalogue.Input, catalogue.TargetInput, catalogue.TargetCondition) {
			return env.registered(at, e, uses)
		}
	}
	return formula.Value{}, formula.ErrUndefined
}

func (env *Env) bound(at syntax.Pos, name string, b *Binding, want formula.Kind, uses *Usage) (formula.Value, error) {
	if v := b.Variable; v != nil {
		if env.Target != nil && env.Target.Variable == v {
			if env.Target.Value == nil {
				return formula.Value{}, fmt.Errorf("%q would be the last target chosen, since this is read once for them all; use it in %s", name, env.Target.Readers)
			}
			uses.Target = true
			value := *env.Target.Value
			if value.Guessed = v.Known == nil && v.Guess == nil; value.Guessed {
				v.Guess = env.Game.TypeOfKind(want)
			}
			return value, nil
		}
		if env.unshadowed(at, v) == nil {
			return formula.Value{}, errReported
		}
		return env.readVariable(v, want, uses), nil
	}
	n, env := env.expand(name, b, at)
	if n == nil {
		return formula.Value{}, errReported
	}
	if text, ok := syntax.Reference(n); ok {
		return reported(env.Formula(n, text, want, uses))
	}
	if formula.QuotedNumber(n) && want != formula.Text {
		n = syntax.NewScalar(n.Pos, n.Text)
		v, err := env.constant(name, n)
		v.Guessed = want == formula.Unknown
		return v, err
	}
	return env.constant(name, n)
}

func (env *Env) constant(name string, n *syntax.Node) (formula.Value, error) {
	t := env.GuessType(n)
	if t == nil {
		return formula.Value{}, fmt.Errorf("the constant %q is %s, which an expression cannot use; make it a number, a duration, text or a list of those", name, n.Describe())
	}
	value := reflect.New(t.GoType).Elem()
	ok := env.Literal(n, value)
	return reported(formula.Constant(value), ok)
}

func reported(v formula.Value, ok bool) (formula.Value, error) {
	if !ok {
		return v, errReported
	}
	return v, nil
}

func (env *Env) readVariable(v *Variable, want formula.Kind, uses *Usage) formula.Value {
	if v.Guess == nil {
		v.Guess = env.Game.TypeOfKind(want)
	}
	t := v.Use()
	value := registry.ValueIn(v.UseKey())
	value.Guessed = v.Known == nil && v.Guess == nil
	value.Opaque = t.Opaque || v.Known == nil && (v.IsStub || env.Game.Stubs && t.Item == nil)
	uses.Reads = append(uses.Reads, v)
	return value
}

func (env *Env) registered(at syntax.Pos, e *registry.Entry, uses *Usage) (formula.Value, error) {
	perTarget := e.Role == catalogue.TargetInput || e.Role == catalogue.TargetCondition
	switch {
	case perTarget && (env.Target == nil || env.Target.Value == nil || e.Described == nil && e.Target != env.Target.Value.Type):
		return formula.Value{}, fmt.Errorf("%q is read for each target; use it in the \"consider\" or \"where\" of an option that is \"for each\" target of its type", e.Name)
	case e.Role == catalogue.Condition && uses.Test == nil && e.Value.Kind == formula.Unknown && (e.Described == nil || !e.Described.Plain):
		return formula.Value{}, fmt.Errorf("the condition %q can be part of another condition only; have the game register it with If to use it here", e.Name)
	case e.Described != nil && (e.Role == catalogue.Condition || e.Role == catalogue.TargetCondition):
		return env.readVariable(env.TypedStub(e.Name, "bool"), formula.Bool, uses), nil
	case e.Described != nil:
		return env.readVariable(env.TypedStub(e.Name, "number"), formula.Float, uses), nil
	case e.Value.Kind != formula.Unknown:
		uses.Target = uses.Target || perTarget
		return e.Value, nil
	}
	return uses.Test(env, syntax.NewScalar(at, e.Name)), nil
}

// missing resolves what neither the file nor the agent has: the clock, the event, and stubs.
func (env *Env) missing(at syntax.Pos, path string, want formula.Kind, uses *Usage) (formula.Value, error) {
	var v formula.Value
	if env.Between && (strings.EqualFold(path, "event.name") || strings.EqualFold(path, "event.value")) {
		return v, fmt.Errorf(`%s is there only while an event is delivered, and a claim is looked at before or after that; name the event under a rule's "on"`, path)
	}
	switch strings.ToLower(path) {
	case "now":
		v = formula.OfClock(clock)
	case "event.name":
		v = formula.OfText(func(f formula.Frame) string { return f.Context.Event().Name })
	case "event.value":
		v = eventValue(want)
	default:
		if v, err := timeIn(env, path); !errors.Is(err, formula.ErrUndefined) {
			return v, err
		}
		stub, err := env.stubField(path)
		if name, _, _ := strings.Cut(path, "."); errors.Is(err, formula.ErrUndefined) && env.Game.Entries[name].Is(catalogue.Pool) {
			err = notAVariable(name)
		}
		if err != nil {
			return v, err
		}
		env.warnOfSlip(at, path)
		return env.readVariable(stub, want, uses), nil
	}
	return v, nil
}

// eventValue reads the value of the event as the kind that is wanted. It is zero if it is of another.
func eventValue(want formula.Kind) formula.Value {
	get := func(f formula.Frame) reflect.Value { return reflect.ValueOf(f.Context.Event().Value) }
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

// named reads one of the file's conditions in an expression.
func (env *Env) named(at syntax.Pos, def *source.Definition, uses *Usage) (formula.Value, error) {
	if uses.Test != nil {
		return uses.Test(env, syntax.NewScalar(at, def.Name.Text)), nil
	}
	if def.Value.Kind != syntax.Scalar {
		return formula.Value{}, fmt.Errorf("the condition %s can be part of another condition only; write it as one expression to use it here", def.Name.Describe())
	}
	return reported(env.InCondition(def).Formula(def.Value, def.Value.Text, formula.Bool, uses))
}
