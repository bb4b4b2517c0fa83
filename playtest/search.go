package playtest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load"
)

// space is what a search may do to a brain.
type space struct {
	inputs      []input
	events      []brain.Event
	sent        []load.Value // each of events as it was written
	reliable    []string
	mostWaiting int
}

// input is a name and each value that it can have.
type input struct {
	written [2]load.Value
	values  []load.Value
	changes []change
}

// name is as the brain spells it.
func (in input) name() string { return in.changes[0].name }

type eventKeys struct{ Send, Value load.Value }

func (b *binder) space(keys *fileKeys, hears func(event load.Value)) (sp space) {
	for _, pair := range keys.Inputs {
		sp.inputs = append(sp.inputs, b.input(pair))
	}
	for i, written := range keys.Events {
		e := eventKeys{Send: written}
		if i == maxValues {
			b.ok(written.Errorf("there are more than %d events; list fewer", maxValues))
			break
		}
		if !isScalar(written) {
			if e = (eventKeys{}); b.ok(written.Decode(&e)) && !given(e.Send) {
				b.ok(written.Errorf(`the event has no name; give one under "send"`))
			}
		}
		hears(e.Send)
		sp.events, sp.sent = append(sp.events, b.event(e.Send, e.Value)), append(sp.sent, written)
	}
	for _, name := range keys.AlwaysSucceed {
		b.find(name)
		sp.reliable = append(sp.reliable, text(name))
	}
	sp.mostWaiting = b.count(keys.MostWaiting, run.MaxEvents, 3)
	return sp
}

func (b *binder) input(pair [2]load.Value) input {
	in := input{written: pair}
	if _ = pair[1].Decode(&in.values); len(in.values) == 0 || len(in.values) > maxValues {
		b.ok(pair[0].Errorf("the input has %d values; list from 1 to %d, as in [1, 0.4]", len(in.values), maxValues))
		return input{}
	}
	for _, v := range in.values {
		if _, isList := items(v); !isList && isNull(v) {
			v = load.Value{}
		}
		before := len(b.list)
		if in.changes = append(in.changes, b.change(pair[0], v)); len(b.list) > before {
			return input{}
		}
	}
	for i := range in.changes[0].values {
		if b.outline.Variables[i].Scope >= 0 {
			b.ok(pair[0].Errorf("%q belongs to a subtree, and an input must be there at every frame; declare it at the top of the brain's file", text(pair[0])))
			break
		}
	}
	return in
}

// value returns what a change gives to its one variable.
func (c change) value() any {
	for _, v := range c.values {
		return v
	}
	return nil
}

// searchFrom returns a search with no claims, and the view that its claims are to look through.
func (t *Test) searchFrom(a *actor, kept *memory) (explore.Search[any], func(*explore.Moment) *view, error) {
	v := &view{memory: kept, holds: a.holds}
	at := func(m *explore.Moment) *view {
		v.moment = m
		return v
	}
	s := explore.Search[any]{Delta: t.scenario.DT, Events: t.space.events, Reliable: t.space.reliable, MostWaiting: t.space.mostWaiting}
	if len(kept.Seen)+len(kept.Left) > 0 {
		s.State = []any{kept}
	}
	for _, in := range t.space.inputs {
		variable := explore.Input{Name: in.name()}
		for i, c := range in.changes {
			switch {
			case c.inOverrides:
				return s, nil, c.written.Errorf("%q is a condition of the game's, which a search cannot set; give the fields that it reads as inputs, or use stubs", c.name)
			case c.ofGame != nil:
				s.Moves = append(s.Moves, explore.Move{Name: setting(c.name, in.values[i]), Do: func() error { return c.ofGame(a.subject) }})
			default:
				variable.Values = append(variable.Values, c.value())
			}
		}
		if variable.Values != nil {
			s.Inputs = append(s.Inputs, variable)
		}
	}
	return s, at, nil
}

// reaches is [view.reaches].
func (r *trial) reaches(goal *claim) (found bool) {
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	s, at, err := r.searchFrom(r.actor, r.view.memory)
	if err == nil {
		s.Note = func(m *explore.Moment) {
			if goal.holds(at(m)) {
				found = true
				stop()
			}
			r.claims.remember(at(m))
		}
		var result *explore.Result
		if result, err = r.actor.search(ctx, s); err == nil && !found {
			r.doubt = strings.Join(result.Gaps, "; ")
		}
	}
	if err != nil {
		r.doubt = err.Error()
	}
	return found
}

// Exploration is what a search of a test found.
type Exploration struct {
	explore.Result
	// Proved says that there are claims, that the search was complete and found no violation, and that it began every rule.
	Proved bool
	// Claims is how many there are, and Idle how many of them are rules that it did not begin. Each of those has a note.
	Claims, Idle int
	// Findings describe the Violations, in the same order.
	Findings []Finding
	// Assumed is all that a proof rests on, a sentence each.
	Assumed []string
	// Notes are about what the search did not put to the test.
	Notes []*brain.Error
}

// Finding is a violation in the terms of its file.
type Finding struct {
	// Source is the place of the claim, or for a fault that of the brain's name.
	Source string
	Text   string
	// Steps lead to it, each as a step of a test on one line.
	Steps []string
	// Counterexample returns a test that fails by it, given the path of the brain from the folder that it is for.
	Counterexample func(brain string) []byte
}

// Explore tries all that the test's inputs and events allow, with every result of each stub and
// every draw of chance. It ignores the steps. Budget and progress are as for [explore.Search].
func (t *Test) Explore(ctx context.Context, budget int, progress func(explore.Progress)) (*Exploration, error) {
	a := t.start(t.scenario.Seed)
	s, at, err := t.searchFrom(a, t.claims.newMemory())
	if err != nil {
		return nil, err
	}
	asClaims := func(list []*claim) (all []explore.Claim) {
		for _, c := range list {
			all = append(all, explore.Claim{Name: flow(c.written), Holds: func(m *explore.Moment) bool { return c.holds(at(m)) }})
		}
		return all
	}
	s.Never, s.AlwaysReachable, s.Budget, s.Progress = asClaims(t.never), asClaims(t.reachable), budget, progress
	s.Note = func(m *explore.Moment) { t.claims.remember(at(m)) }
	s.BeforeEvent = func(m *explore.Moment) { t.claims.beforeEvent(at(m)) }
	first := t.firstMoves()
	for _, c := range first {
		if err := c.ofGame(a.subject); err != nil {
			return nil, c.written.Errorf("%w", err)
		}
	}
	t.claims.forget()
	result, err := a.search(ctx, s)
	if err != nil {
		return nil, t.file.whole.Errorf("%w", err)
	}
	x := &Exploration{Result: *result, Assumed: t.assumed(result.Crowded), Claims: len(t.never) + len(t.reachable)}
	for _, rule := range t.claims.idleRules() {
		x.Idle, x.Notes = x.Idle+1, append(x.Notes, rule.Errorf("nothing began this rule, so it shows nothing; list the events and the inputs that do"))
	}
	if x.Claims == 0 {
		x.Notes = append(x.Notes, t.file.whole.Errorf(`there is no claim to prove, since exploring ignores the steps; add "never", "whenever" or "always reachable"`))
	}
	x.Notes = slices.Concat(x.Notes, t.claims.doubts(x.Complete), t.unexplored())
	x.Proved = x.Complete && x.Violations == nil && x.Claims > 0 && x.Idle == 0
	for _, v := range result.Violations {
		x.Findings = append(x.Findings, t.finding(v))
	}
	return x, nil
}

// firstMoves give the inputs that are the game's their first values.
func (t *Test) firstMoves() (first []change) {
	for _, in := range t.space.inputs {
		if in.changes[0].ofGame != nil {
			first = append(first, in.changes[0])
		}
	}
	return first
}

func (t *Test) assumed(crowded bool) []string {
	all := []string{fmt.Sprintf("each frame takes %v", t.scenario.DT)}
	add := func(list []string, format, otherwise string) {
		if len(list) > 0 {
			all = append(all, fmt.Sprintf(format, strings.Join(list, ", ")))
		} else if otherwise != "" {
			all = append(all, otherwise)
		}
	}
	var inputs, events, times, fixed []string
	for _, in := range t.space.inputs {
		inputs = append(inputs, text(in.written[0])+" in "+flowList(in.values))
	}
	for _, e := range t.space.sent {
		events = append(events, flow(e))
	}
	for _, pair := range t.file.keys.Actions {
		times = append(times, text(pair[0])+" "+text(pair[1]))
	}
	written := map[int]bool{}
	for _, n := range t.outline.Nodes {
		for _, i := range n.Writes {
			written[i] = true
		}
	}
	for i, v := range t.outline.Variables {
		if v.Scope < 0 && !written[i] && !slices.ContainsFunc(t.space.inputs, func(in input) bool { return in.name() == v.Name }) {
			fixed = append(fixed, v.Name)
		}
	}
	add(inputs, "the inputs change at any frame: %s", "there are no inputs")
	add(fixed, "these stay as they start: %s", "")
	add(events, "the events come between any frames, in any order: %s", "no event is sent")
	if crowded {
		all = append(all, fmt.Sprintf("no more than %d events wait in the brain at once", t.space.mostWaiting))
	}
	if slices.ContainsFunc(t.outline.Nodes, func(n brain.NodeInfo) bool { return n.Kind == "action" }) && !t.claims.game.real {
		add(times, "stubs end on their second frame, or take: %s", "stubs end on their second frame")
		add(t.space.reliable, "stubs succeed or fail, but these succeed: %s", "stubs succeed or fail")
	}
	return all
}
