package check

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

var (
	comparison = regexp.MustCompile(`^\s*(.+?)\s*(==|!=|<=|>=|\+=|-=|<|>|=)\s*(.+?)\s*$`)
	negation   = regexp.MustCompile(`^(?i:not\s+|!\s*)(.+)$`)
)

func planner(n *tree.Node) {
	// A sensor whose type is not known counts if a clause treats its fact as a number.
	counted, changed, facts := map[string]bool{}, map[string]bool{}, map[string]*tree.Node{}
	readable := &eval.Facts{Has: func(name string) bool { return facts[name] != nil }, Sensors: map[string]string{}}
	for _, owner := range n.Parts {
		for _, part := range owner.Parts {
			if part.Shape != "clause" {
				continue
			}
			if m := comparison.FindStringSubmatch(part.Syntax.Text); m != nil {
				name, _ := tree.SplitFact(m[1])
				if strings.ContainsAny(m[3], "$0123456789") {
					counted[m[1]], counted[name] = true, true
				}
				changed[name] = changed[name] || part.Key == "gives"
			}
		}
	}
	for _, part := range n.Parts {
		switch part.Key {
		case "facts":
			facts[part.Name] = part
			fact(part, counted[part.Name])
			if sense := part.Fields["sense"]; sense != nil && part.FactKind == formula.Other && changed[part.Name] {
				readable.Sensors[syntax.Fold(sense.Text)] = part.Name
			}
		case "actions", "goals":
			actionOrGoal(part, facts, readable)
		default:
			node(part)
		}
	}
}

// fact gives a fact its kind, which is Unknown after a mistake, and its sensor or its first value.
func fact(n *tree.Node, counted bool) {
	if n.Typed = (tree.Typed{}); n.Kind == tree.Mistake {
		return
	}
	env, f, kind := n.Env, n.Fields, formula.Bool
	if n.Variable != nil {
		defer func() { env.Target = nil }()
		if env.Target = targets(n); env.Target == nil {
			return
		}
	}
	if f["holds"] != nil {
		holder(n)
		assumptions(n)
		return
	}
	if t := env.GuessType(f["value"]); f["values"] != nil {
		kind, n.Choices = formula.Text, env.Texts(f["values"])
	} else if t == nil && counted || t != nil && t != env.Game.Types["bool"] {
		kind = formula.Int
	}
	if f["sense"] != nil {
		sensor(n, kind)
	} else if n.FactKind = kind; f["value"] != nil && (kind != formula.Text || n.Choices != nil) {
		n.Literal = operand(env, n, f["value"], 0)
	}
	assumptions(n)
}

func sensor(n *tree.Node, want formula.Kind) {
	sense := n.Fields["sense"]
	in, ok := n.Env.Expression(sense, want)
	if ok && in.Kind == formula.Int && want == formula.Text {
		in.Value, ok = byName(n, in.Value)
	}
	switch n.Input = in; {
	case !ok:
	case in.Kind == formula.Text && want == formula.Text, in.Kind == formula.Bool && want != formula.Text:
		n.FactKind = in.Kind
	case (in.Kind == formula.Int || in.Kind == formula.Float && in.Opaque) && want != formula.Text:
		n.FactKind = formula.Int
	default:
		n.Env.Errorf(sense.Pos, "%s is %s; a fact is true or false, a whole number, as int() gives, or text or an enumeration that has UnmarshalText, with its \"values\" listed; for a target, name its list under \"holds\"", sense.Describe(), in.Describe())
	}
}

// byName reads an enumeration as the name of its value among a fact's. It leaves
// any other whole number as it is.
func byName(fact *tree.Node, enum formula.Value) (formula.Value, bool) {
	names, number := map[int64]string{}, enum.Int
	for _, name := range fact.Choices {
		named, err := enum.Named(name)
		if errors.Is(err, formula.ErrNoNames) {
			return enum, true
		} else if err != nil {
			fact.Env.Errorf(fact.Fields["values"].Pos, "%w", err)
			return enum, false
		}
		names[named.Int(formula.Frame{})] = name
	}
	return formula.OfText(func(f formula.Frame) string {
		n := number(f)
		if name, ok := names[n]; ok {
			return name
		}
		return strconv.FormatInt(n, 10) // which the planner reports
	}), true
}

// operand reads a value of a fact. A number that is wrong reads as otherwise.
func operand(env *eval.Env, fact *tree.Node, n *syntax.Node, otherwise int) reflect.Value {
	switch fact.FactKind {
	case formula.Int:
		return reflect.ValueOf(eval.Fixed(env, n, otherwise))
	case formula.Text:
		text := eval.Fixed(env, n, "")
		if !slices.Contains(fact.Choices, text) {
			env.Errorf(n.Pos, "the fact has no value %q; %s", text, env.Log.Suggest(text, fact.Choices, syntax.OneOf(fact.Choices)))
		}
		return reflect.ValueOf(text)
	}
	return reflect.ValueOf(eval.Fixed(env, n, false))
}

// usage is the operators that a kind of fact takes, and how a message shows them.
type usage struct {
	operators []string
	example   string
}

// "x" and "not x" have the operator "", and the operands true and false.
var usages = map[string]map[formula.Kind]usage{
	"test": {
		formula.Bool:  {[]string{"", "==", "!="}, `"x" or "not x"`},
		formula.Int:   {[]string{"==", "!=", "<", "<=", ">", ">="}, `"x >= 1", with any of == != < <= > >=`},
		formula.Text:  {[]string{"==", "!="}, `"x == value" or "x != value"`},
		formula.Other: {[]string{"==", "!="}, `"x == target" or "x != none"`},
	},
	"change": {
		formula.Bool:  {[]string{"", "="}, `"x" or "not x"`},
		formula.Int:   {[]string{"=", "+=", "-="}, `"x = 1", "x += 1" or "x -= 1"`},
		formula.Text:  {[]string{"="}, `"x = value"`},
		formula.Other: {[]string{"="}, `"x = target" or "x = none"`},
	},
}

// exampleFor returns an example in the names of a fact, and of the targets of a clause's action.
func exampleFor(clause, fact *tree.Node, u usage) string {
	target := "target"
	if v := clause.Parent.Variable; v != nil {
		target = v.Name
	}
	return strings.NewReplacer("x", syntax.Printable(fact.Name), "target", syntax.Printable(target)).Replace(u.example)
}

// clause checks a test or a change of one fact. It leaves no Fact after a mistake.
func clause(n *tree.Node, facts map[string]*tree.Node) {
	env, written := n.Env, n.Syntax
	name, value, verb := eval.Fixed(env, written, ""), "true", "test"
	if name == "" {
		if written.Kind == syntax.Scalar && written.Text == "" {
			env.Errorf(written.Pos, "the name of a fact is empty; give one")
		}
		return
	}
	if env.Spend(written.Pos, len(name)/4); facts[name] == nil {
		if m := comparison.FindStringSubmatch(name); m != nil {
			name, n.Operator, value = m[1], m[2], strings.Trim(m[3], `"'`)
		} else if m := negation.FindStringSubmatch(name); m != nil {
			name, value = m[1], "false"
		}
	}
	if n.Key == "gives" {
		verb = "change"
	}
	name, of := splitFact(name, facts)
	switch fact := facts[name]; {
	case fact == nil:
		env.Errorf(written.Pos, "no fact %q; %s", name, env.Log.Suggest(name, registry.SortedKeys(facts), "add it under \"facts\""))
	case fact.FactKind == formula.Unknown:
		env.Log.Mistaken[n.Source()] = true // by the fact's own mistake
	case !slices.Contains(usages[verb][fact.FactKind].operators, n.Operator):
		env.Errorf(written.Pos, "%s is no way to %s this fact; write it as %s", written.Describe(), verb, exampleFor(n, fact, usages[verb][fact.FactKind]))
	case !subject(n, fact, of):
	case fact.FactKind == formula.Other:
		if term(n, fact, value, facts) {
			n.Fact = fact
		}
	default:
		if fact.FactKind == formula.Int && env.Scope.Find(value) != nil {
			value = "$" + value
		}
		n.Fact, n.Literal = fact, operand(env, fact, syntax.NewScalar(written.Pos, value), 1)
	}
}
