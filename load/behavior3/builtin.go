package behavior3

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/load/internal/syntax"
)

// builtIn is a node that comes with behavior3.
type builtIn struct {
	most     int    // children
	property string // the one that it reads, if any
	title    string // in the editor, if that is not its name
	// translate is given at least one child, unless most is 0.
	translate func(use) *syntax.Node
}

const many = math.MaxInt

var builtIns = map[string]builtIn{
	"Sequence":    {most: many, translate: composite("reactive sequence")},
	"Priority":    {most: many, translate: composite("reactive selector")},
	"MemSequence": {most: many, translate: composite("sequence")},
	"MemPriority": {most: many, translate: composite("selector")},

	"Inverter":           {most: 1, translate: func(u use) *syntax.Node { return word(u.Pos, "invert", u.children.Items[0]) }},
	"Repeater":           {most: 1, property: "maxLoop", title: "Repeat <maxLoop>x", translate: loop("loop at once", "forever")},
	"RepeatUntilSuccess": {most: 1, property: "maxLoop", translate: loop("retry at once", "until success")},
	"RepeatUntilFailure": {most: 1, property: "maxLoop", translate: loop("repeat at once", "until failure", "invert")},
	"Limiter": {most: 1, property: "maxLoop", title: "Limit <maxLoop> Activations", translate: func(u use) *syntax.Node {
		return u.over("limit finished", u.count("give a whole number from 1 to 2147483647"))
	}},
	"MaxTime": {most: 1, property: "maxTime", title: "Max <maxTime>ms", translate: func(u use) *syntax.Node { return u.over("timeout", u.duration(1)) }},

	"Wait": {property: "milliseconds", title: "Wait <milliseconds>ms", translate: func(u use) *syntax.Node {
		if u.value == nil {
			return word(u.Pos, "wait", syntax.NewScalar(u.Pos, "0s"))
		}
		return word(u.Pos, "wait", u.duration(0))
	}},
	"Succeeder": {translate: func(u use) *syntax.Node { return always(u.Pos, true) }},
	"Failer":    {translate: func(u use) *syntax.Node { return always(u.Pos, false) }},
	"Runner":    {translate: func(u use) *syntax.Node { return word(u.Pos, "wait until", syntax.NewScalar(u.Pos, "false")) }},
	"Error": {translate: func(u use) *syntax.Node {
		out := always(u.Pos, false)
		out.Warnf(u.Pos, "there is no status for an error, so this fails, and a Priority above it goes on; use a Failer, or an action of the game's")
		return out
	}},
}

// slips holds the names that one of the game's may be a slip for, each with its keyword if it has one.
var slips = map[string]string{
	"Sequence": "reactive sequence", "Priority": "reactive selector", "MemSequence": "sequence", "MemPriority": "selector",
	"Inverter": "invert", "Repeater": "repeat", "RepeatUntilSuccess": "until success", "RepeatUntilFailure": "until failure",
	"Limiter": "limit", "MaxTime": "timeout", "Succeeder": "", "Failer": "", "Runner": "",
}

// use is a built-in node whose children have been translated.
type use struct {
	*node
	mistakes *syntax.Mistakes
	children *syntax.Node
	property string
	value    *syntax.Node // of the property, or nil
}

func (p *project) builtIn(b builtIn, n *node, children *syntax.Node) (out *syntax.Node) {
	u, name, others := use{n, &p.Mistakes, children, b.property, nil}, n.name.Text, n.properties
	if i := slices.IndexFunc(others, func(pair syntax.Pair) bool { return strings.EqualFold(pair.Key.Text, b.property) }); i >= 0 {
		u.value, others = others[i].Value, slices.Delete(slices.Clone(others), i, i+1)
	}
	switch count := len(children.Items); {
	case count > b.most:
		p.Errorf(n.Pos, "%s takes %s, and has %d; put them under a composite", name, [...]string{"no children", "one child"}[b.most], count)
		return word(n.Pos, "sequence", children)
	case count == 0 && b.most > 0:
		// A decorator with no child gives behavior3's ERROR.
		succeeds := strings.HasSuffix(name, "Sequence")
		out = always(n.Pos, succeeds)
		out.Warnf(n.Pos, "%s has no children, so it always %s; give it one, or remove it", name, map[bool]string{true: "succeeds", false: "fails"}[succeeds])
	default:
		out = b.translate(u)
	}
	ignore(out, others, name)
	return out
}

func word(at syntax.Pos, key string, value *syntax.Node) *syntax.Node {
	out := syntax.NewMap(at)
	out.Pairs = []syntax.Pair{{Key: syntax.NewScalar(at, key), Value: value}}
	return out
}

func always(at syntax.Pos, succeeds bool) *syntax.Node {
	return word(at, "check", syntax.NewScalar(at, strconv.FormatBool(succeeds)))
}

func composite(key string) func(use) *syntax.Node {
	return func(u use) *syntax.Node { return word(u.Pos, key, u.children) }
}

// over returns a decorator that has a value.
func (u use) over(key string, value *syntax.Node) *syntax.Node {
	return word(u.Pos, key, value).Put("do", u.children.Items[0])
}

// loop translates a loop to one keyword if it has a count, and otherwise to others, each round the last.
func loop(counted string, endless ...string) func(use) *syntax.Node {
	return func(u use) *syntax.Node {
		if u.value != nil && !(u.number() < 0) {
			return u.over(counted, u.count("give a whole number from 1 to 2147483647, or -1 for no limit"))
		}
		out := u.children.Items[0]
		for _, key := range endless {
			out = word(u.Pos, key, out)
		}
		return out
	}
}

// number returns the property, which may be in quotation marks, or NaN if it is no number.
func (u use) number() float64 {
	if u.value != nil {
		if x, err := strconv.ParseFloat(strings.TrimSpace(u.value.Text), 64); err == nil {
			return x
		}
	}
	return math.NaN()
}

func (u use) count(remedy string) *syntax.Node {
	x := u.number()
	if x >= 1 && x <= math.MaxInt32 && x == math.Trunc(x) {
		return syntax.NewScalar(u.value.Pos, strconv.Itoa(int(x)))
	}
	return u.refuse(remedy, "1")
}

// maxMilliseconds is about thirty years.
const maxMilliseconds = 1e12

func (u use) duration(least int) *syntax.Node {
	x := u.number()
	if x >= float64(least) && x <= maxMilliseconds {
		whole, part := math.Modf(x)
		d := time.Duration(whole)*time.Millisecond + time.Duration(math.Round(part*float64(time.Millisecond)))
		return syntax.NewScalar(u.value.Pos, d.String())
	}
	return u.refuse("give a number of milliseconds from "+strconv.Itoa(least)+" to 1e12, with no unit", "1s")
}

// refuse reports the property, and returns what stands in for it.
func (u use) refuse(remedy, standIn string) *syntax.Node {
	if u.value == nil {
		u.mistakes.Errorf(u.Pos, "%s needs the property %q; %s", u.name.Text, u.property, remedy)
	} else {
		u.mistakes.Errorf(u.value.Pos, "%s is %s; %s", u.property, u.value.Describe(), remedy)
	}
	return syntax.NewScalar(u.Pos, standIn)
}
