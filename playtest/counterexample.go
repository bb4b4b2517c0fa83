package playtest

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/load"
)

func (t *Test) finding(v explore.Violation) Finding {
	steps, end := t.stepsOf(v.Steps)
	f, keys := Finding{Steps: steps}, &t.file.keys
	length := max(end, t.scenario.DT)
	if n := len(v.Steps); n > 0 && v.Steps[n-1].Move.Name != "" {
		length = end + t.scenario.DT // a run looks at a "set" only after the next frame
	}
	var claimed string
	switch {
	case v.Kind == explore.Fault:
		f.Source, f.Text = sourceOf(keys.Brain), fmt.Sprintf("there can be a fault at %v: %s", end, v.Name)
	case v.Kind == explore.Unreachable:
		f.Source, f.Text = sourceOf(keys.AlwaysReachable[v.Claim]), fmt.Sprintf("%s is to be always reachable, and from %v it can be out of reach for good", v.Name, end)
		steps = append(slices.Clip(steps), fmt.Sprintf("{at: %v, expect: {reachable: %s}}", end, v.Name))
		claimed = "always reachable: [" + v.Name + "]\n"
	case v.Claim < len(keys.Never):
		f.Source, f.Text = sourceOf(keys.Never[v.Claim]), fmt.Sprintf("%s is never to hold, and it can at %v", v.Name, end)
		claimed = "never:\n  - " + v.Name + "\n"
	default:
		f.Source, f.Text = sourceOf(t.never[v.Claim].written), fmt.Sprintf("the rule %s can be broken at %v", v.Name, end)
		claimed = "whenever:\n  - " + v.Name + "\n"
	}
	f.Counterexample = func(brain string) []byte {
		out := fmt.Appendf(nil, "# %s\nbrain: %s\n", unprintable.ReplaceAllString(f.Text, " "), scalar(brain, false))
		out = fmt.Appendf(out, "%slength: %v\n%s", t.settings(), length, claimed)
		if steps != nil {
			out = fmt.Appendf(out, "steps:\n  - %s\n", strings.Join(steps, "\n  - "))
		}
		return out
	}
	return f
}

// settings returns the lines of the file that say how the brain is run and explored.
func (t *Test) settings() string {
	var out strings.Builder
	keys := &t.file.keys
	line := func(key, value string, isGiven bool) {
		if isGiven {
			fmt.Fprintf(&out, "%s: %s\n", key, value)
		}
	}
	pairs := func(key string, all [][2]load.Value) {
		var parts []string
		for _, pair := range all {
			parts = append(parts, setting(text(pair[0]), pair[1]))
		}
		line(key, "{"+strings.Join(parts, ", ")+"}", parts != nil)
	}
	line("subtree", flow(keys.Subtree), given(keys.Subtree))
	line("seed", flow(keys.Seed), given(keys.Seed))
	line("dt", t.scenario.DT.String(), true)
	pairs("actions", keys.Actions)
	pairs("inputs", keys.Inputs)
	line("events", flowList(keys.Events), len(keys.Events) > 0)
	line("always succeed", flowList(keys.AlwaysSucceed), len(keys.AlwaysSucceed) > 0)
	line("most waiting", flow(keys.MostWaiting), given(keys.MostWaiting))
	return out.String()
}

// stepsOf returns the steps of a search as those of a test, and the time of their last frame.
// What is set or chosen for a frame goes in a step after the frame before.
func (t *Test) stepsOf(path []explore.Step) (lines []string, now time.Duration) {
	var set []string
	for _, in := range t.space.inputs {
		if in.changes[0].ofGame != nil {
			set = append(set, setting(text(in.written[0]), in.values[0]))
		}
	}
	if set != nil {
		lines = append(lines, "{at: 0s, set: {"+strings.Join(set, ", ")+"}}")
	}
	for _, s := range path {
		var parts, set, cleared []string
		add := func(key, open string, list []string, shut string) {
			if list != nil {
				parts = append(parts, key+": "+open+strings.Join(list, ", ")+shut)
			}
		}
		for _, x := range s.Set {
			if x.Value == nil {
				cleared = append(cleared, scalar(x.Name, false))
			} else {
				set = append(set, setting(x.Name, t.written(x)))
			}
		}
		if name, isCleared := strings.CutSuffix(s.Move.Name, ": null"); isCleared {
			cleared = append(cleared, name)
		} else if name != "" {
			set = append(set, name)
		}
		add("set", "{", set, "}")
		add("clear", "[", cleared, "]")
		add("choose", "{", t.choices(s.Draws), "}")
		if i := slices.Index(t.space.events, s.Event); i >= 0 && isScalar(t.space.sent[i]) {
			parts = append(parts, "send: "+flow(t.space.sent[i]))
		} else if i >= 0 {
			mapping := flow(t.space.sent[i])
			parts = append(parts, mapping[1:len(mapping)-1])
		}
		if parts != nil {
			lines = append(lines, fmt.Sprintf("{at: %v, %s}", now, strings.Join(parts, ", ")))
		}
		if s.Event.Name == "" && s.Move.Name == "" {
			now += t.scenario.DT
		}
	}
	return lines, now
}

// written returns an input's value as the file has it.
func (t *Test) written(x explore.Setting) load.Value {
	in := t.space.inputs[slices.IndexFunc(t.space.inputs, func(in input) bool { return in.name() == x.Name })]
	return in.values[max(0, slices.IndexFunc(in.changes, func(c change) bool { return reflect.DeepEqual(c.value(), x.Value) }))]
}

// choices returns the entries of a "choose", one for each node.
func (t *Test) choices(draws []explore.Draw) (entries []string) {
	var nodes []int
	outcomes := map[int][]string{}
	for _, d := range draws {
		if outcomes[d.Node] == nil {
			nodes = append(nodes, d.Node)
		}
		word := fmt.Sprint(d.Outcome)
		switch o := d.Outcome.(type) {
		case brain.Child:
			word = stepName(t.outline, int(o))
		case brain.Rand:
			word = fmt.Sprint("seed ", uint64(o))
		}
		outcomes[d.Node] = append(outcomes[d.Node], scalar(word, false))
	}
	for _, id := range nodes {
		value := strings.Join(outcomes[id], ", ")
		if len(outcomes[id]) > 1 {
			value = "[" + value + "]"
		}
		entries = append(entries, scalar(t.shortestName(id), false)+": "+value)
	}
	return entries
}

// shortestName returns the shortest end of a node's path that means no other.
func (t *Test) shortestName(id int) string {
	name := ""
	for above := id; above >= 0; above = t.outline.Nodes[above].Parent {
		if n := &t.outline.Nodes[above]; n.Name != "" || above == id {
			name = strings.TrimSuffix(n.Label()+"/"+name, "/")
		}
		if nodes, _ := guide.Find(t.outline, name); len(nodes) == 1 && int(nodes[0]) == id {
			return name
		}
	}
	return "/" + t.outline.Path(id)
}

func setting(name string, to load.Value) string { return scalar(name, false) + ": " + flow(to) }

func flowList(list []load.Value) string {
	var parts []string
	for _, item := range list {
		parts = append(parts, flow(item))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

var (
	plain       = regexp.MustCompile(`^(-?[\pL\pN_./])([\pL\pN_./ <>=!+*()-]*[\pL\pN_.)])?$`)
	unprintable = regexp.MustCompile(`[^\pL\pN\pP\pS\pM ]`)
)

// scalar returns text as YAML that is safe within brackets.
func scalar(text string, quoted bool) string {
	if quoted || !plain.MatchString(text) || strings.EqualFold(text, "null") {
		return strconv.Quote(text)
	}
	return text
}
