package btcpp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// builtIn is a node that comes with BehaviorTree.CPP.
type builtIn struct {
	id          string
	least, most int      // children
	ports       []string // one that ends in ? can be left out
	since4      bool
	// translate is nil for a node that is refused. The message is then its ID followed by refusal.
	translate func(use) *syntax.Node
	refusal   string
}

// builtIns are by their IDs in lower case. They are set by init, because translating leads back to them.
var builtIns = map[string]*builtIn{}

// keywords holds the IDs that an unknown one may be a slip for, each with its keyword if it has one.
var keywords = map[string]string{"ParallelAll": "", "TryCatch": "", "AlwaysSuccess": "", "AlwaysFailure": "", "Script": "", "ScriptCondition": "", "Precondition": "", "SetBlackboard": "", "UnsetBlackboard": ""}

func init() {
	for _, word := range keyword.Behaviours {
		if word.Tag != "" {
			keywords[word.Tag] = word.Name()
		}
	}
	all := []builtIn{
		{id: "Sequence", least: 1, most: many, translate: composite("sequence")},
		{id: "Fallback", least: 1, most: many, translate: composite("selector")},
		{id: "ReactiveSequence", least: 1, most: many, ports: []string{guardMark + "?"}, translate: use.reactiveSequence},
		{id: "ReactiveFallback", least: 1, most: many, translate: composite("reactive selector")},
		{id: "AsyncSequence", least: 1, most: many, since4: true, translate: composite("async sequence")},
		{id: "AsyncFallback", least: 1, most: many, since4: true, translate: composite("async selector")},
		{id: "SequenceWithMemory", least: 1, most: many, since4: true, translate: composite("memory sequence")},
		{id: "SequenceStar", least: 1, most: many, translate: composite("memory sequence")},
		{id: "Parallel", least: 1, most: many, translate: use.parallel,
			ports: []string{"success_count?", "failure_count?", "success_threshold?", "failure_threshold?", "threshold?"}},
		{id: "ParallelAll", least: 1, most: many, ports: []string{"max_failures?"}, since4: true, translate: use.parallelAll},
		{id: "IfThenElse", least: 2, most: 3, translate: branching("if", "then")},
		{id: "WhileDoElse", least: 2, most: 3, translate: branching("while", "do")},
		{id: "TryCatch", least: 2, most: many, ports: []string{"catch_on_halt?"}, since4: true, translate: use.tryCatch},

		{id: "Inverter", least: 1, most: 1, translate: wrapper("invert")},
		{id: "ForceSuccess", least: 1, most: 1, translate: wrapper("succeed")},
		{id: "ForceFailure", least: 1, most: 1, translate: wrapper("fail")},
		{id: "KeepRunningUntilFailure", least: 1, most: 1, translate: wrapper("keep running")},
		{id: "Repeat", least: 1, most: 1, ports: []string{"num_cycles"}, translate: use.repeat},
		{id: "RetryUntilSuccessful", least: 1, most: 1, ports: []string{"num_attempts"}, translate: use.retry},
		{id: "RetryUntilSuccesful", least: 1, most: 1, ports: []string{"num_attempts"}, translate: use.retry}, //nolint:misspell // as format 3 spelt it
		{id: "Timeout", least: 1, most: 1, ports: []string{"msec"}, translate: use.timeout},
		{id: "Delay", least: 1, most: 1, ports: []string{"delay_msec"}, translate: use.delay},
		{id: "RunOnce", least: 1, most: 1, ports: []string{"then_skip?"}, since4: true, translate: use.runOnce},

		{id: "AlwaysSuccess", translate: func(u use) *syntax.Node { return always(u.Pos, true) }},
		{id: "AlwaysFailure", translate: func(u use) *syntax.Node { return always(u.Pos, false) }},
		{id: "Sleep", ports: []string{"msec"}, since4: true, translate: func(u use) *syntax.Node { return u.word("wait", u.milliseconds("msec")) }},
		{id: "SetBlackboard", ports: []string{"output_key", "value"}, translate: use.setBlackboard},
		{id: "UnsetBlackboard", ports: []string{"key"}, since4: true, translate: func(u use) *syntax.Node { return u.word("clear", u.variable("key")) }},

		{id: "Script", ports: []string{"code"}, since4: true, translate: use.script},
		{id: "ScriptCondition", ports: []string{"code"}, since4: true, translate: use.scriptCondition},
		{id: "Precondition", least: 1, most: 1, ports: []string{"if", "else?"}, since4: true, translate: use.precondition},

		{id: "ManualSelector", refusal: "asks at a terminal, and is not supported; use a Switch2 on a key that the game sets to the answer"},
	}
	const counter = "is not supported, since writes to a key are not counted; have each writer set a second key to true, and write "
	for id, instead := range map[string]string{
		"WasEntryUpdated":   `<ScriptCondition code="updated" _onSuccess="updated := false"/>`,
		"SkipUnlessUpdated": `<Precondition if="updated" else="SKIPPED"> round a Sequence that first sets it to false`,
		"WaitValueUpdate":   `<Precondition if="updated" else="RUNNING"> round a Sequence that first sets it to false`,
	} {
		all = append(all, builtIn{id: id, since4: true, refusal: counter + instead})
	}
	for id, of := range map[string]kind{"LoopInt": whole, "LoopBool": truth, "LoopDouble": fraction, "LoopString": textual} {
		all = append(all, builtIn{id: id, least: 1, most: 1, ports: []string{"queue", "value?", "if_empty?"}, since4: true, translate: loop(of)})
	}
	for _, of := range []string{"Int", "Double", "String", "Bool"} {
		all = append(all, builtIn{id: "BlackboardCheck" + of, least: 1, most: 1, ports: []string{"value_A", "value_B", "return_on_mismatch?"}, translate: use.blackboardCheck})
	}
	for cases, ports := 1, []string{"variable"}; cases <= maxCases; cases++ {
		if ports = append(slices.Clip(ports), "case_"+strconv.Itoa(cases)); cases > 1 {
			all = append(all, builtIn{id: "Switch" + strconv.Itoa(cases), least: cases + 1, most: cases + 1, ports: ports, translate: use.cases})
		}
	}
	for i := range all {
		builtIns[strings.ToLower(all[i].id)] = &all[i]
	}
}

// maxCases is the number in the name of the largest Switch.
const maxCases = 6

// use is a built-in node whose children and ports have been checked.
type use struct {
	node
	in     *tree
	parent *node
	parts  []*syntax.Node // its children, translated
	given  map[string]*attribute
}

func (t *tree) builtIn(n node, parent *node) *syntax.Node {
	b := n.builtIn
	u := use{node: n, in: t, parent: parent, parts: t.translateChildren(n), given: map[string]*attribute{}}
	if b.translate == nil {
		t.errorf(n.Pos, "%s %s", b.id, b.refusal)
		return u.word("sequence", u.list(append(u.parts, always(n.Pos, true))...))
	}
	sound, stray := t.arity(n, b.least, b.most), false
	names := make([]string, len(b.ports))
	for i, name := range b.ports {
		names[i] = strings.TrimSuffix(name, "?")
	}
	for _, a := range t.ports(n, names...) {
		switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, a.name) }); {
		case i < 0:
			stray = true
			t.errorf(a.Pos, "%s has no port %s; %s", b.id, syntax.Quote(a.name), t.project.suggest(a.name, names, "remove it"))
		case u.given[names[i]] != nil:
			t.errorf(a.Pos, "the port %s is given twice; remove one", syntax.Quote(a.name))
		default:
			u.given[names[i]] = a
		}
	}
	for i, name := range names {
		if name == b.ports[i] && u.given[name] == nil {
			if sound = false; !stray {
				t.errorf(n.Pos, "%s needs the port %q; give it", b.id, name)
			}
		}
	}
	if !sound {
		return u.word("sequence", u.list(append(u.parts, always(n.Pos, true))...))
	}
	return b.translate(u)
}

func (u use) word(key string, value *syntax.Node) *syntax.Node {
	return word(u.Pos, key, value)
}
func (u use) list(items ...*syntax.Node) *syntax.Node { return syntax.NewList(u.Pos, items...) }
func (u use) number(n int) *syntax.Node               { return syntax.NewScalar(u.Pos, strconv.Itoa(n)) }

// whole reads a port, which may be left out or empty, as a number in a range.
func (u use) whole(name string, otherwise, least, most int) int {
	a := u.given[name]
	if a.trimmed() == "" && slices.Contains(u.builtIn.ports, name+"?") {
		return otherwise
	}
	n, err := strconv.Atoi(a.trimmed())
	if _, braced := keyIn(a); braced {
		u.in.errorf(a.valueAt, "%s is fixed when the file loads, so it cannot be a key; give a number, with a Switch2 on the key over a node for each number", name)
	} else if err != nil || n < least || n > most {
		u.in.errorf(a.valueAt, "%s is %s; give a whole number from %d to %d, in digits alone", name, syntax.Quote(a.value), least, most)
	} else {
		return n
	}
	return otherwise
}

func (u use) setBlackboard() *syntax.Node {
	to, a := u.key("output_key"), u.given["value"]
	to.assigned, to.entry().written = true, true
	set := u.word("set", u.variable("output_key"))
	if u.in.format == 4 && !bracedKey(a) {
		return set.Put("to", to.meets(syntax.NewText(a.valueAt, a.value)))
	}
	return set.Put("to", u.operand("value", to))
}

func (u use) key(port string) *key { return u.in.key(keyOrName(u.given[port]), u.given[port].valueAt) }

// variable reads a port that names a key, with or without braces.
func (u use) variable(name string) *syntax.Node {
	return u.key(name).reference(u.given[name].valueAt)
}

// operand reads a port that is a key or a literal, of the same kind as another key.
func (u use) operand(name string, like *key) *syntax.Node {
	if _, braced := keyIn(u.given[name]); braced {
		like.join(u.key(name))
		return u.variable(name)
	}
	return like.meets(syntax.NewText(u.given[name].valueAt, u.given[name].value))
}
