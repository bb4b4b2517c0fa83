package goap

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// A planner is a PlannerBehaviour in one place of a definition. Its children are the
// actions, then any fallback, then the goals, so that an action ends before its
// goal and is the one that Context.Current finds.
type planner[A any] struct {
	*model[A]
	slice  int
	margin float64
	once   bool

	actionIDs, goalIDs []brain.Child
	fallback           brain.Child
	actionNodes        []actionNode[A]
	goalNodes          []goalNode[A]

	state   brain.Slot[A, state]
	kept    []keptFact
	scratch *run.Slot
	pool    pool
}

type actionNode[A any] struct {
	usable  []test[A]
	avoided brain.Slot[A, time.Duration] // until when
}

type goalNode[A any] struct {
	wanted []test[A]
	stuck  brain.Slot[A, setback]
	// signature differs if a patch changes anything that a search depends on.
	signature uint64
}

type test[A any] struct {
	name  string
	holds func(*brain.Context[A]) bool
}

type buildFunc[A any] func(*brain.Builder[A]) brain.Node[A]

func (f buildFunc[A]) Build(b *brain.Builder[A]) brain.Node[A] { return f(b) }

// Build implements [brain.Behaviour].
func (p *PlannerBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	if p.slice < 1 {
		b.Errorf("Slice is %d; give at least 1 expansion a frame", p.slice)
	}
	if !(p.margin >= 0) || math.IsInf(p.margin, 1) {
		b.Errorf("Margin is %v; give a finite one of zero or more", p.margin)
	}
	m, mistakes := compile(p.domain, p.goals)
	own := map[place][]error{}
	for _, mistake := range mistakes {
		if mistake.what == "action" || mistake.what == "goal" {
			own[mistake.place] = append(own[mistake.place], mistake.err)
		} else {
			b.Errorf("%w", mistake.placed())
		}
	}
	n := &planner[A]{model: m, slice: p.slice, margin: p.margin, once: p.once}
	update := n.update
	node := brain.Node[A]{Kind: "planner", Update: update, End: n.end, Check: n.check}
	if m == nil {
		return node
	}

	draft := run.DraftOf(b)
	n.state = brain.Reserve[state](b, "plan")
	n.kept = m.keep(draft)
	n.scratch = draft.Reserve(value.For[*scratch](), run.Scratch, "scratch")
	add := func(at place, build func(*brain.Builder[A], int, bool) brain.Node[A]) brain.Child {
		return b.Add(buildFunc[A](func(b *brain.Builder[A]) brain.Node[A] {
			for _, err := range own[at] {
				b.Errorf("%w", err)
			}
			return build(b, at.index, len(mistakes) == 0)
		}))
	}
	for i := range m.actions {
		n.actionIDs = append(n.actionIDs, add(place{"action", m.actions[i].name, i}, n.buildAction))
	}
	if p.hasFallback {
		n.fallback = b.Add(buildFunc[A](func(b *brain.Builder[A]) brain.Node[A] {
			return brain.Node[A]{Kind: "fallback", Name: "fallback", Update: host(b, p.fallback)}
		}))
	}
	for i := range m.goals {
		n.goalIDs = append(n.goalIDs, add(place{"goal", m.goals[i].name, i}, n.buildGoal))
	}
	if len(mistakes) == 0 {
		n.sign()
		node.Params = n.params()
	}
	run.Claim(draft, update, run.Claims{NeverSucceeds: !p.once, NeverFails: !p.once, Finishes: p.once})
	return node
}

func host[A any](b *brain.Builder[A], behaviour brain.Behaviour[A]) func(*brain.Context[A]) brain.Status {
	child := b.Add(behaviour)
	return func(c *brain.Context[A]) brain.Status { return c.Run(child) }
}

func tests[A any](b *brain.Builder[A], conds []brain.Condition[A]) (list []test[A]) {
	for _, cond := range conds {
		list = append(list, test[A]{cond.String(), b.Test(cond)})
	}
	return list
}

// buildAction describes and lints the action only if the model is sound.
func (p *planner[A]) buildAction(b *brain.Builder[A], i int, sound bool) brain.Node[A] {
	a := &p.actions[i]
	p.actionNodes = append(p.actionNodes, actionNode[A]{tests(b, a.usable), brain.Remember[time.Duration](b, "avoided until")})
	n := brain.Node[A]{Kind: "step", Name: a.name, Source: run.SourceOf(a.origin)}
	if a.behaviour == nil {
		b.Errorf("the action has no behaviour; give it one with Runs")
		n.Update = func(*brain.Context[A]) brain.Status { return brain.Failure }
	} else {
		n.Update = host(b, a.behaviour)
	}
	if sound {
		p.lintAction(b, i)
		n.Params = params(
			"needs", join(p.rules[i].Pre, p.condText),
			"gives", join(p.rules[i].Effects, p.effectText),
			"cost", either(a.computed.given, "computed", fmt.Sprint(a.cost)),
			"retry after", either(a.avoid != defaultAvoid, a.avoid.String(), ""))
	}
	return n
}

// buildGoal is as buildAction.
func (p *planner[A]) buildGoal(b *brain.Builder[A], i int, sound bool) brain.Node[A] {
	g := &p.goals[i]
	p.goalNodes = append(p.goalNodes, goalNode[A]{wanted: tests(b, g.wanted), stuck: brain.Remember[setback](b, "no plan")})
	n := brain.Node[A]{Kind: "goal", Name: g.name, Source: run.SourceOf(g.origin)}
	n.Update = func(c *brain.Context[A]) brain.Status { return p.scratchOf(c).verdict }
	if sound {
		p.lintGoal(b, g)
		n.Params = params(
			"wants", join(g.conds, p.condText),
			"priority", either(g.priority != 0, strconv.Itoa(g.priority), ""),
			"score", either(g.score.given, "computed", ""),
			"budget", either(g.limits.Budget != defaultBudget, strconv.Itoa(g.limits.Budget), ""),
			"within", either(g.limits.Weight != 1, fmt.Sprint(g.limits.Weight), ""))
	}
	return n
}

func (p *planner[A]) params() []brain.Param {
	var sensed, kept []string
	for i, f := range p.schema {
		if p.sensed[i] {
			sensed = append(sensed, f.name)
		} else {
			kept = append(kept, f.name+" = "+f.format(p.initial[i]))
		}
	}
	same := func(s string) string { return s }
	return params(
		"senses", join(sensed, same),
		"keeps", join(kept, same),
		"slice", either(p.slice != math.MaxInt, strconv.Itoa(p.slice), ""),
		"margin", either(p.margin != 0, fmt.Sprint(p.margin), ""),
		"once", either(p.once, "true", ""))
}

// params takes names and values by turns, and leaves out the empty values.
func params(pairs ...string) (list []brain.Param) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if pairs[1] != "" {
			list = append(list, brain.Param{Name: pairs[0], Value: pairs[1]})
		}
	}
	return list
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// sign gives each goal its signature. Saves hold them, so what is hashed must
// not depend on the platform.
func (p *planner[A]) sign() {
	h := fnv.New64a()
	for _, f := range p.schema {
		fmt.Fprintf(h, "%q%d%q", f.name, f.kind, f.values)
	}
	for i, r := range p.rules {
		fmt.Fprintf(h, "%q%q%q%v", p.actions[i].name, join(r.Pre, p.condText), join(r.Effects, p.effectText), r.Cost)
	}
	domain := h.Sum64()
	for i := range p.goals {
		g := &p.goals[i]
		h.Reset()
		fmt.Fprintf(h, "%d%q%d %v", domain, join(g.conds, p.condText), g.limits.Budget, g.limits.Weight)
		p.goalNodes[i].signature = h.Sum64()
	}
}

// indexOf returns the place of a child among ids, or -1.
func indexOf(ids []brain.Child, child brain.Child) int {
	if i, ok := slices.BinarySearch(ids, child); ok {
		return i
	}
	return -1
}
