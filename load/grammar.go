package load

import "github.com/wits/wits/load/internal/syntax"

// shape is what the value of a key looks like. Each is a definition in the JSON Schema.
type shape string

const (
	aBehaviour shape = "behaviour" // or a list, which is a sequence
	children   shape = "children"
	aCondition shape = "condition"
	aTest      shape = "test" // a condition or a behaviour
	anInput    shape = "input"
	effects    shape = "effects"
	aDuration  shape = "duration"
	aCount     shape = "count"
	aNumber    shape = "number"
	twoNumbers shape = "two numbers"
	aFlag      shape = "flag"
	aName      shape = "name"
	someNames  shape = "names"
	anything   shape = "anything"
)

// field is a key of a mapping.
type field struct {
	key      string
	shape    shape
	required bool
}

func need(key string, s shape) field { return field{key, s, true} }
func may(key string, s shape) field  { return field{key, s, false} }

// form lists the keys of a mapping. Any mapping with a form can also have "about".
type form []field

// keyword is a sort of behaviour, condition or effect. The first key of its form names it.
type keyword struct {
	help string
	form form
}

var do = need("do", aBehaviour)

// behaviourWords are the built-in behaviours. Each can also have a "name".
var behaviourWords = index([]keyword{
	{"Run the children in order, until one fails.", form{need("sequence", children)}},
	{"Run the children in order, until one succeeds.", form{need("selector", children)}},
	{"A sequence that starts from its first child each frame.", form{need("reactive sequence", children)}},
	{"A selector that starts from its first child each frame.", form{need("reactive selector", children)}},
	{"A sequence that remembers its place when a child fails or is aborted.", form{need("memory sequence", children)}},
	{"A sequence in a random order.", form{need("random sequence", children)}},
	{"A selector in a random order.", form{need("random selector", children)}},
	{"A selector that draws its children by weight.", form{need("weighted selector", "choices")}},
	{"Run all the children each frame.", form{need("parallel", children), may("succeed at", aCount), may("fail at", aCount)}},
	{"Run the first case that holds, testing them each frame.", form{need("switch", "cases")}},
	{"Test once, and run one branch.", form{need("if", aTest), need("then", aBehaviour), need("else", aBehaviour)}},
	{"Test each frame, and run one branch.", form{need("while", aTest), do, need("else", aBehaviour)}},
	{"Run the child while a condition holds, and fail when it does not.", form{need("guard", aCondition), do}},
	{"Succeed if a condition holds, and fail if not.", form{need("check", aCondition), may("with", anything)}},

	{"Swap the child's success and failure.", form{need("invert", aBehaviour)}},
	{"Succeed when the child finishes.", form{need("succeed", aBehaviour)}},
	{"Fail when the child finishes.", form{need("fail", aBehaviour)}},
	{"Hold whatever would abort the child until it finishes.", form{need("commit", aBehaviour)}},
	{"Run the child once, and remember its result.", form{need("once", aBehaviour)}},
	{"Run the child again and again.", form{need("forever", aBehaviour)}},
	{"Run the child again until it succeeds.", form{need("until success", aBehaviour)}},
	{"Run the child again until it fails, and then succeed.", form{need("until failure", aBehaviour)}},
	{"Keep running when the child succeeds, and fail when it fails.", form{need("keep running", aBehaviour)}},
	{"Make the cooldowns and limits inside forget when the child ends.", form{need("reset on leaving", aBehaviour)}},
	{"Run the child until it has succeeded so many times.", form{need("repeat", aCount), do}},
	{"Give the child so many attempts.", form{need("retry", aCount), do}},
	{"Let the child start so many times in all.", form{need("limit", aCount), do}},
	{"Run the child with a probability from 0 to 1.", form{need("chance", aNumber), do}},
	{"Abort the child and fail when time is up.", form{need("timeout", aDuration), do}},
	{"Wait, and then run the child.", form{need("delay", aDuration), do}},
	{"Fail for a time after the child succeeds.", form{need("cooldown", aDuration), do}},
	{"Fail for a time after the child fails.", form{need("cooldown on failure", aDuration), do}},
	{"Fail for a time after the child ends in any way.", form{need("cooldown on end", aDuration), do}},
	{"Run some work at intervals beside the child.", form{need("service", aBehaviour), need("every", aDuration), do}},
	{"Suspend the child for a reaction, on an event or a condition.", form{
		need("interrupt", aBehaviour), need("with", aBehaviour), may("on", someNames), may("when", aCondition), may("restart", aFlag), may("force", aFlag),
	}},

	{"Succeed after a time.", form{need("wait", aDuration)}},
	{"Succeed after a time between two.", form{need("random wait", "two durations")}},
	{"Succeed when a condition holds.", form{need("wait until", aCondition)}},
	{"Succeed when an event comes.", form{need("wait for event", aName), may("into", aName)}},
	sendWord, setWord, clearWord, pushWord,
	{"Move the top item of a list to a variable.", form{need("pop", aName), need("into", aName)}},
	{"Run the child for each item of a list, from the last.", form{need("for each", aName), need("in", aName), do}},

	{"Run the child with variables of its own.", form{need("subtree", aName), may("variables", "variables"), do}},
	{"Run a subtree, or what the game has registered, whatever its name.", form{
		need("run", aName), may("with", anything), may("variables", "variables"), may("do", aBehaviour),
	}},
	{"Be in one state at a time.", form{need("machine", "machine")}},
	{"Run the option that scores best.", form{need("reasoner", "reasoner")}},
	{"Plan a way to the best goal, and follow it.", form{need("planner", "planner")}},
})

var (
	sendWord  = keyword{"Send an event to this brain.", form{need("send", aName), may("value", anything)}}
	setWord   = keyword{"Give a variable a value.", form{need("set", aName), need("to", anything)}}
	clearWord = keyword{"Make a variable not set.", form{need("clear", aName)}}
	pushWord  = keyword{"Add an item to the end of a list.", form{need("push", anything), need("onto", aName)}}
)

var effectWords = index([]keyword{
	sendWord, setWord, clearWord, pushWord,
	{"Do what the game has registered, whatever its name.", form{need("run", aName), may("with", anything)}},
})

var conditionWords = index([]keyword{
	{"Holds when all of them do.", form{need("all", "conditions")}},
	{"Holds when any of them does.", form{need("any", "conditions")}},
	{"Holds when it does not.", form{need("not", aCondition)}},
	{"Holds while a state of an enclosing machine is active.", form{need("in state", aName)}},
	{"Holds when a variable is set.", form{need("is set", aName)}},
	{"Holds when a variable is set, and to a value or to that of another.", form{need("equal", aName), need("to", anything), may("loosely", aFlag)}},
	{"Holds when a list has no items.", form{need("is empty", aName)}},
	{"Holds when what the game has registered does, whatever its name.", form{need("check", aCondition), may("with", anything)}},
})

var between = may("between", twoNumbers)

var curveWords = index([]keyword{
	{"slope * x + intercept.", form{need("linear", "linear"), between}},
	{"x to a power.", form{need("polynomial", aNumber), between}},
	{"An S.", form{need("logistic", "logistic"), between}},
	{"An S on its side.", form{need("logit", "logistic"), between}},
	{"1 at the centre, falling away on both sides.", form{need("bell", "bell"), between}},
	{"From 1, halved at the given x.", form{need("reciprocal", aNumber), between}},
	{"0 below the threshold, and 1 from there on.", form{need("step", aNumber), between}},
	{"Straight lines between points.", form{need("piecewise", "points"), between}},
	{"Another curve, upside down.", form{need("inverse", "curve"), between}},
})

// forms are the mappings that no keyword leads. Each is also a shape.
var forms = map[shape]form{
	"file": {
		may("wits", "version"), may("$schema", aName), may("include", someNames), may("constants", "constants"),
		may("variables", "variables"), may("conditions", "named conditions"), may("subtrees", "subtrees"), may("brain", aBehaviour),
	},
	"declaration": {may("type", "type"), may("value", anything), may("shared", aFlag)},
	"definition":  {may("parameters", "constants"), may("variables", "variables"), do},
	"choice":      {need("weight", aNumber), do},
	"case":        {need("when", aCondition), do},
	"last case":   {need("else", aBehaviour)},

	"machine": {need("states", "states"), may("initial", "initial"), may("enter", effects), may("exit", effects), may("transitions", "transitions")},
	"state": {
		may("do", aBehaviour), may("enter", effects), may("exit", effects), may("transitions", "transitions"),
		may("states", "states"), may("regions", "states"), may("initial", "initial"), may("final", "result"), may("history", "depth"),
	},
	"start": {need("go to", someNames), may("do", effects)},
	"transition": {
		may("when", aCondition), may("on", someNames), may("after", "delay"), may("eventless", aFlag), may("if", aCondition),
		may("go to", someNames), may("do", effects), may("interrupt", aBehaviour), may("restart", aFlag), may("force", aFlag), may("internal", aFlag),
	},

	"reasoner": {
		need("options", "options"), may("margin", aNumber), may("min run", aDuration), may("interval", aDuration),
		may("near best", aNumber), may("retry after", aDuration), may("fallback", aBehaviour), may("finishes", aFlag),
	},
	"option": {
		do, may("consider", "considerations"), may("if", "conditions"), may("weight", anInput), may("rank", anInput), may("combine", "combiner"),
		may("cooldown", aDuration), may("min run", aDuration), may("retry after", aDuration),
		may("for each", aName), may("in", aName), may("where", someNames),
	},
	"consideration": {need("input", anInput), may("name", aName), may("range", "range"), may("curve", "curve"), may("weight", anInput)},
	"linear":        {may("slope", aNumber), may("intercept", aNumber)},
	"logistic":      {need("steepness", aNumber), need("midpoint", aNumber)},
	"bell":          {need("centre", aNumber), need("width", aNumber)},

	"planner": {
		need("facts", "facts"), need("actions", "actions"), need("goals", "goals"),
		may("fallback", aBehaviour), may("margin", aNumber), may("slice", aCount), may("finishes", aFlag),
	},
	"fact":   {may("sense", aCondition), may("value", aName), may("values", someNames)},
	"action": {do, may("needs", someNames), may("gives", someNames), may("cost", anInput), may("if", "conditions"), may("retry after", aDuration)},
	"goal": {
		need("wants", someNames), may("priority", aCount), may("score", anInput), may("if", "conditions"), may("budget", aCount), may("within", aNumber),
	},
}

// vocabulary holds keywords by their folded names.
type vocabulary map[string]*keyword

func index(words []keyword) vocabulary {
	v := vocabulary{}
	for i := range words {
		v[syntax.Fold(words[i].name())] = &words[i]
	}
	return v
}

func (k *keyword) name() string { return k.form[0].key }

func (v vocabulary) names() []string {
	var names []string
	for _, folded := range sortedKeys(v) {
		names = append(names, v[folded].name())
	}
	return names
}
