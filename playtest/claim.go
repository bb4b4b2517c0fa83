package playtest

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/load"
)

// The limits on the claims of one file: on their parts in all, and on one inside another.
const maxParts, maxNesting = 10_000, 50

// moment is a brain after a frame or an event, in a run or in a search.
type moment interface {
	Running(name string) bool
	Suspended(name string) bool
	Started(name string) bool
	Event() string
	Delta() time.Duration
}

// view is all that a claim can look at.
type view struct {
	moment
	memory *memory
	holds  func(condition int) bool
	// reaches searches on from the present state for a moment at which a claim holds.
	reaches func(*claim) bool
	// early says that an answer is awaited, and that the brain has had no frame since it was last
	// sent something. What that leads to may not have started, so its absence shows nothing.
	early bool
}

// answers reports whether a claim that is awaited has come true. There may be frames left in which it can.
func (v *view) answers(c *claim, framesLeft bool) bool {
	v.early = framesLeft && v.Delta() == 0
	holds := c.holds(v)
	v.early = false
	return holds
}

// memory is what claims keep from one moment to the next.
type memory struct {
	// Seen says of the claim under each "after" whether it has held.
	Seen []bool `wits:"reuse"`
	// Left is one more than the time that each rule has to come true in, or zero.
	Left []time.Duration `wits:"reuse"`
}

// claim holds or not at each moment.
type claim struct {
	written load.Value
	holds   func(*view) bool
	// nodes are those that it names.
	nodes []int32
}

type claimKeys struct {
	Running    []load.Value
	NotRunning []load.Value `json:"not running"`
	Suspended  []load.Value
	Started    []load.Value
	InState    []load.Value `json:"in state"`
	Check      load.Value
	Any        []load.Value
	Not, After load.Value
	Reachable  load.Value
}

// claims are those of one file, as they are read.
type claims struct {
	*binder
	conditions []load.Value // for the brain's own compiler
	afters     []*claim
	rules      []*rule
	mentions   []*mention
	parts      int
}

// site is where a claim is.
type site struct {
	depth  int
	inStep bool
	// beforeEvent says that it is looked at as an event is sent, and optional that the whole can hold without it.
	beforeEvent, optional bool
}

// read reads a name, a condition, a list of claims that all hold, or a mapping whose keys all do.
func (cs *claims) read(written load.Value, at site) *claim {
	c := &claim{written: written}
	var parts []func(*view) bool
	at.depth++
	list, isList := items(written)
	switch cs.parts++; {
	case cs.parts > maxParts || at.depth > maxNesting:
		if cs.parts <= maxParts+1 {
			cs.ok(written.Errorf("the claims have more than %d parts, or are nested more than %d deep; split them among files", maxParts, maxNesting))
		}
	case isList && len(list) > 0:
		for _, item := range list {
			parts = append(parts, c.include(cs.read(item, at)))
		}
	case isScalar(written) && cs.isCondition(text(written)):
		parts = append(parts, cs.condition(written))
	case isScalar(written):
		name := cs.name(c, written, at, false)
		parts = append(parts, func(v *view) bool { return v.Running(name) || v.Started(name) })
	default:
		parts = cs.mapping(c, at, isList)
	}
	c.holds = func(v *view) bool {
		for _, holds := range parts {
			if !holds(v) {
				return false
			}
		}
		return true
	}
	return c
}

func (c *claim) include(part *claim) func(*view) bool {
	c.nodes = append(c.nodes, part.nodes[:min(len(part.nodes), maxExplained)]...)
	return part.holds
}

func (cs *claims) mapping(c *claim, at site, isEmptyList bool) (parts []func(*view) bool) {
	var keys claimKeys
	if !isEmptyList && (!cs.checkKeys(c.written) || !cs.ok(c.written.Decode(&keys))) {
		return nil
	}
	optional := at
	optional.optional = true
	each := func(names []load.Value, at site, lasting bool, holds func(v *view, name string) bool) {
		for _, written := range names {
			name := cs.name(c, written, at, lasting)
			parts = append(parts, func(v *view) bool { return holds(v, name) })
		}
	}
	each(keys.Running, at, true, (*view).Running)
	each(keys.NotRunning, optional, true, func(v *view, name string) bool { return !v.early && !v.Running(name) })
	each(keys.Suspended, at, true, (*view).Suspended)
	each(keys.InState, at, true, func(v *view, name string) bool { return v.Running(name) || v.Suspended(name) })
	each(keys.Started, at, false, (*view).Started)
	if at.beforeEvent && len(keys.Started) > 0 {
		cs.ok(keys.Started[0].Errorf(`beside "on", "when" is looked at as the event is sent, when nothing has just started; use "running"`))
	}
	for _, name := range slices.Concat(keys.Running, keys.NotRunning, keys.Suspended, keys.InState) {
		if nodes := cs.found[text(name)]; nodes != nil && !slices.ContainsFunc(nodes, cs.takesTime) {
			cs.ok(name.Errorf(`%q takes no time, so it is never found running; use "started"`, text(name)))
		}
	}
	if given(keys.Check) {
		parts = append(parts, cs.condition(keys.Check))
	}
	if len(keys.Any) > 0 {
		var options []func(*view) bool
		for _, item := range keys.Any {
			options = append(options, c.include(cs.read(item, optional)))
		}
		parts = append(parts, func(v *view) bool {
			return slices.ContainsFunc(options, func(holds func(*view) bool) bool { return holds(v) })
		})
	}
	if given(keys.Not) {
		holds := c.include(cs.read(keys.Not, optional))
		parts = append(parts, func(v *view) bool { return !v.early && !holds(v) })
	}
	if given(keys.After) {
		earlier := cs.read(keys.After, site{depth: at.depth, optional: at.optional})
		i := len(cs.afters)
		cs.afters, parts = append(cs.afters, earlier), append(parts, func(v *view) bool { return v.memory.Seen[i] })
	}
	if given(keys.Reachable) {
		goal := cs.read(keys.Reachable, site{depth: at.depth})
		c.include(goal)
		if parts = append(parts, func(v *view) bool { return v.reaches(goal) }); !at.inStep {
			cs.ok(keys.Reachable.Errorf(`"reachable" is for the "expect" of a step that has no "within" or "for"; list it under "always reachable" for it to hold everywhere`))
		}
	}
	if parts == nil {
		cs.ok(c.written.Errorf(`the claim is empty; give one, such as "running: NAME" or "hp < 0.5"`))
	}
	return parts
}

// checkKeys refuses the parts of a mapping that would claim nothing, and those that belong outside it.
func (cs *claims) checkKeys(mapping load.Value) (ok bool) {
	var pairs [][2]load.Value
	_ = mapping.Decode(&pairs) // decoding its keys reports what this does
	ok = true
	for _, pair := range pairs {
		list, isList := items(pair[1])
		switch key := text(pair[0]); {
		case strings.EqualFold(key, "within"), strings.EqualFold(key, "for"):
			ok = cs.ok(pair[0].Errorf(`%q is no part of a claim; put it beside "expect", as in {at: 1s, %s: 2s, expect: NAME}`, key, key))
		case isList && len(list) == 0, isNull(pair[1]):
			ok = cs.ok(pair[0].Errorf("the claim is empty under %q; give it something, or remove it", key))
		}
	}
	return ok
}

func (cs *claims) takesTime(id int32) bool {
	n := &cs.outline.Nodes[id]
	return n.Role != brain.RoleCondition && !slices.Contains(n.Params, brain.Param{Name: "takes", Value: "0s"})
}

// name reads that of some nodes, and adds them to the claim's. Lasting says that the claim needs them to outlast a frame.
func (cs *claims) name(c *claim, written load.Value, at site, lasting bool) string {
	cs.parts++
	cs.mentions = append(cs.mentions, &mention{written: written, name: text(written), lasting: lasting, needed: !at.optional})
	c.nodes = append(c.nodes, cs.find(written)...)
	return text(written)
}

func (cs *claims) condition(written load.Value) func(*view) bool {
	i := len(cs.conditions)
	cs.conditions = append(cs.conditions, written)
	return func(v *view) bool { return v.holds(i) }
}

var operator = regexp.MustCompile(`[<>=!()&|]|(^|\s)(and|or|not|in)\s`)

// isNode reports whether a name is that of a node which is no condition.
func (cs *claims) isNode(name string) bool {
	nodes, _ := guide.Find(cs.outline, name)
	return slices.ContainsFunc(nodes, func(id int32) bool { return cs.outline.Nodes[id].Role != brain.RoleCondition })
}

// isCondition reports whether a claim that is only text is a condition, and not the name of a node.
func (cs *claims) isCondition(word string) bool {
	if cs.isNode(word) {
		return false
	}
	return operator.MatchString(word) || cs.variables.of[cs.variableFor(word)] != nil || cs.game.has(word) ||
		slices.ContainsFunc(cs.outline.Nodes, func(n brain.NodeInfo) bool { return slices.Contains(n.Conditions, word) })
}

// remember is called at each moment, after the claims.
func (cs *claims) remember(v *view) {
	// One that is inside another comes first in the list, and the outer must not see this moment of it.
	for i, c := range slices.Backward(cs.afters) {
		v.memory.Seen[i] = v.memory.Seen[i] || c.holds(v)
	}
	for _, m := range cs.mentions {
		m.look(v)
	}
}

func (cs *claims) newMemory() *memory {
	return &memory{make([]bool, len(cs.afters)), make([]time.Duration, len(cs.rules))}
}

// flow returns a value as YAML on one line.
func flow(v load.Value) string {
	var parts []string
	if list, isList := items(v); isList {
		for _, item := range list {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if isScalar(v) {
		var as, unquoted any
		_, _ = v.Decode(&as), load.NewValue("", text(v)).Decode(&unquoted)
		return scalar(text(v), as != unquoted)
	}
	var pairs [][2]load.Value
	_ = v.Decode(&pairs)
	for _, pair := range pairs {
		parts = append(parts, scalar(text(pair[0]), false)+": "+flow(pair[1]))
	}
	if parts == nil {
		return "null"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
