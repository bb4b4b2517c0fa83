package check

import (
	"reflect"
	"time"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
	"github.com/wits/wits/utility"
)

// literalTypes gives the Go type of each shape that is fixed when the file loads.
var literalTypes = map[keyword.Shape]reflect.Type{
	keyword.Name: reflect.TypeFor[string](), keyword.Flag: reflect.TypeFor[bool](),
	keyword.Count: reflect.TypeFor[int](), keyword.Turns: reflect.TypeFor[int](),
	keyword.Number: reflect.TypeFor[float64](), keyword.TwoNumbers: reflect.TypeFor[[2]float64](),
	keyword.Time: reflect.TypeFor[time.Duration](), keyword.Duration: reflect.TypeFor[time.Duration](), "two durations": reflect.TypeFor[[2]time.Duration](),
	"points": reflect.TypeFor[[]utility.Point](),
}

// value checks a leaf whose shape says all that it needs. The rest are left to their parents.
func value(n *tree.Node) {
	env := n.Env
	switch t, words := literalTypes[n.Shape], keyword.WordsOf[n.Shape]; {
	case n.Shape == keyword.Time, n.Shape == keyword.Turns:
		amount(n, t)
	case t != nil:
		if v := reflect.New(t).Elem(); env.Literal(n.Syntax, v) {
			n.Literal = v
		}
	case words != nil: // its literal is its place among them
		text := eval.Fixed(env, n.Syntax, words[0])
		if i := syntax.IndexFolded(words, text); i >= 0 {
			n.Literal = reflect.ValueOf(i)
		} else {
			env.Errorf(n.Syntax.Pos, "%q is not understood here; %s", text, env.Log.Suggest(text, words, syntax.OneOf(words)))
		}
	case n.Shape == keyword.Input:
		input(n)
	case n.Shape == "filter":
		in, ok := env.Expression(n.Syntax, formula.Bool)
		n.Input, n.Failed, n.Shown = in, !ok || !isCondition(n, in.Value), env.Spell(n.Syntax)
	case n.Shape == "range":
		span(n)
	}
}

// input checks a number or an expression, and leaves no Input after a mistake.
func input(n *tree.Node) {
	env, at := n.Env, n.Syntax.Pos
	in, ok := env.Expression(n.Syntax, formula.Float)
	switch number := in.Number(); {
	case !ok:
	case number == nil:
		env.Errorf(at, "%s is %s, and a number is needed here; give one", n.Syntax.Describe(), in.Describe())
	case n.Key == "weight" && in.Target:
		env.Errorf(at, "a weight cannot depend on the target; make that a consideration of its own")
	case n.Key == "rank" && in.Const && float64(int(formula.Whole(number(formula.Frame{})))) != number(formula.Frame{}):
		env.Errorf(at, "%s is not a whole number; give one", n.Syntax.Describe())
	default:
		n.Input = in
	}
	if n.Key == "input" {
		n.Shown = env.Spell(n.Syntax)
	}
}

// span reads the range of an input as two numbers. That of a duration is written as two durations.
func span(n *tree.Node) {
	in := n.Parent.Part("input").Input
	timed := in != nil && in.Kind == formula.Duration
	n.Env.Each(n.Syntax, func(env *eval.Env, end *syntax.Node) {
		timed = env.GuessType(end) == env.Game.Types["duration"] || timed
	})
	if !timed {
		n.Literal = reflect.ValueOf(eval.Fixed(n.Env, n.Syntax, [2]float64{0, 1}))
		return
	}
	ends := eval.Fixed(n.Env, n.Syntax, [2]time.Duration{0, time.Second})
	n.Literal = reflect.ValueOf([2]float64{float64(ends[0]) / float64(time.Second), float64(ends[1]) / float64(time.Second)})
}
