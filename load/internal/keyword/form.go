package keyword

import (
	"maps"
	"slices"
)

// Shape is what the value of a key looks like.
type Shape string

// The shapes that many keys have. The tables spell out the rest.
const (
	Behaviour  Shape = "behaviour" // or a list, which is a sequence
	Children   Shape = "children"
	Condition  Shape = "condition"
	Test       Shape = "test" // a condition or a behaviour
	Input      Shape = "input"
	Effect     Shape = "effect"
	Effects    Shape = "effects"
	Duration   Shape = "duration"
	Time       Shape = "time" // a duration that may vary, or a range to draw one from
	Count      Shape = "count"
	Turns      Shape = "turns"   // a count that may vary, a range to draw one from, or Endless
	Endless    Shape = "endless" // the text "-1", which is how XML asks for no limit
	Number     Shape = "number"
	TwoNumbers Shape = "two numbers"
	Flag       Shape = "flag"
	Name       Shape = "name"
	Names      Shape = "names"
	Variable   Shape = "variable"
	List       Shape = "list" // a variable that holds one
	StateName  Shape = "state name"
	StateNames Shape = "state names"
	Filters    Shape = "filters" // expressions that test a target
	Clauses    Shape = "clauses" // tests or changes of a planner's facts
	// These name something of the game's.
	JobName     Shape = "job name"
	PoolName    Shape = "pool name"
	LibraryName Shape = "library name"

	Anything Shape = "anything"
)

// ItemOf gives the shape of the items of each shape that is a list, or one item alone.
var ItemOf = map[Shape]Shape{
	Children: Behaviour, "conditions": Condition, Effects: Effect, Names: Name, StateNames: StateName, Filters: "filter", Clauses: "clause",
	"choices": "choice", "cases": "case", "transitions": "transition", "considerations": "consideration",
}

// EntryOf gives the shape of the entries of each mapping of named things whose order matters.
var EntryOf = map[Shape]Shape{"states": "state", "options": "option", "facts": "fact", "actions": "action", "goals": "goal"}

// WordsOf gives the choices of each shape that is one of a few words.
var WordsOf = map[Shape][]string{
	"result": {"success", "failure"}, "ending": {"success", "failure", "finish"},
	"depth": {"shallow", "deep"}, "combiner": {"product", "sum", "minimum", "maximum"},
}

// Field is a key of a mapping.
type Field struct {
	Key      string
	Shape    Shape
	Required bool
}

func need(key string, s Shape) Field { return Field{key, s, true} }
func may(key string, s Shape) Field  { return Field{key, s, false} }

// Form lists the keys of a mapping. Any mapping with a form can also have "about".
type Form []Field

// Keys returns the keys, in order.
func (f Form) Keys() []string {
	keys := make([]string, len(f))
	for i := range f {
		keys[i] = f[i].Key
	}
	return keys
}

// Forms are the mappings that no keyword leads. Each is also a shape.
var Forms = merge(map[Shape]Form{
	"file": {
		may("wits", "version"), may("$schema", Name), may("include", Names), may("constants", "constants"),
		may("variables", "variables"), may("conditions", "named conditions"), may("subtrees", "subtrees"), may("brain", Behaviour),
		may("patch", "patches"),
	},
	"declaration": {may("type", "type"), may("default type", "type"), may("value", Anything), may("shared", Flag)},
	"definition":  {may("parameters", "constants"), may("variables", "variables"), do},
	"choice":      {need("weight", Number), do},
	"case":        {need("when", Condition), do},
	"last case":   {need("else", Behaviour)},

	"machine": {need("states", "states"), may("initial", "initial"), may("enter", Effects), may("exit", Effects), may("transitions", "transitions"), may("keep events", Names)},
	"state": {
		may("do", Behaviour), may("enter", Effects), may("exit", Effects), may("transitions", "transitions"),
		may("states", "states"), may("regions", "states"), may("initial", "initial"), may("final", "result"), may("history", "depth"),
		may("keep events", Names),
	},
	"start": {need("go to", StateNames), may("do", Effects)},
	"transition": {
		may("when", Condition), may("on", Names), may("after", "delay"), may("eventless", Flag), may("if", Condition),
		may("go to", StateNames), may("do", Effects), may("interrupt", Behaviour), may("restart", Flag), may("force", Flag), may("internal", Flag),
		may("unpaused", Flag),
	},
}, reasonerForms, plannerForms)

func merge(forms ...map[Shape]Form) map[Shape]Form {
	all := map[Shape]Form{}
	for _, some := range forms {
		maps.Copy(all, some)
	}
	// A patch has the keys of whatever it turns out to name.
	patch := Form{may("remove", Flag), may("add", "patch"), may("add first", "patch")}
	for _, s := range Patchable {
		for _, f := range all[s] {
			if i := slices.Index(patch.Keys(), f.Key); i < 0 {
				patch = append(patch, may(f.Key, f.Shape))
			} else if patch[i].Shape != f.Shape {
				patch[i].Shape = Anything
			}
		}
	}
	all["patch"] = patch
	return all
}

// Patchable are the mappings that a patch can name.
var Patchable = []Shape{"state", "machine", "transition", "option", "reasoner", "action", "goal", "fact", "planner"}

// Version is that of the file format.
const Version = 1
