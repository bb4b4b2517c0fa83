package goap

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erase"
	"github.com/wits/wits/internal/run"
)

// A planner is a PlannerBehaviour in one place of a definition. Its children are the
// actions, then any fallback, then the goals, so that an action ends before its
// goal and is the one that Context.Current finds.
type planner struct {
	*model
	settings

	actionIDs, goalIDs []brain.Child
	fallback           brain.Child
	actionNodes        []actionNode
	goalNodes          []goalNode

	state   erase.Slot[state]
	kept    []keptFact
	scratch erase.Slot[*scratch]
	pool    pool
}

type actionNode struct {
	usable  []erase.Test
	avoided erase.Slot[time.Duration] // until when
}

type goalNode struct {
	wanted []erase.Test
	stuck  erase.Slot[setback]
	// signature differs if a patch changes anything that a search depends on.
	signature uint64
}

// Build compiles the planner, with a child for each action, the fallback and each goal.
func (p *PlannerBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	erased := erase.BuilderOf(b)
	m, mistakes := compile(p.domain, p.goals)
	n, site := &planner{model: m, settings: p.settings}, newSite(erased, &p.settings, mistakes)
	node := brain.Node[A]{
		Kind:   "planner",
		Update: func(c *brain.Context[A]) brain.Status { return n.update(c, run.Of(c)) },
		End:    func(c *brain.Context[A], _ brain.Status) { n.release(n.scratchOf(run.Of(c))) },
		Check:  func(c *brain.Context[A]) error { return n.check(run.Of(c)) },
	}
	if m == nil {
		return node
	}

	n.reserve(erased.Draft)
	for i, a := range p.domain.actions {
		n.actionIDs[i] = b.Add(erase.BuildFunc[A](func(*brain.Builder[A]) brain.Node[A] {
			step := brain.Node[A]{Kind: "step", Name: a.def.name, Source: run.SourceOf(a.origin)}
			step.Params = n.buildAction(site, i, erase.Tests(b, a.usable))
			if a.behaviour == nil {
				b.Errorf("the action has no behaviour; give it one with Runs")
				step.Update = node.Update // never called, but spares a second mistake
			} else {
				_, step.Update = erase.Host(b, a.behaviour)
			}
			return step
		}))
	}
	if p.hasFallback {
		n.fallback = b.Add(erase.BuildFunc[A](func(*brain.Builder[A]) brain.Node[A] {
			_, update := erase.Host(b, p.fallback)
			return brain.Node[A]{Kind: "fallback", Name: "fallback", Update: update}
		}))
	}
	verdict := func(c *brain.Context[A]) brain.Status { return n.scratchOf(run.Of(c)).verdict }
	for i, g := range p.goals {
		n.goalIDs[i] = b.Add(erase.BuildFunc[A](func(*brain.Builder[A]) brain.Node[A] {
			params := n.buildGoal(site, i, erase.Tests(b, g.wanted))
			return brain.Node[A]{Kind: "goal", Name: g.def.name, Source: run.SourceOf(g.origin), Params: params, Update: verdict}
		}))
	}
	if site.sound {
		n.sign()
		node.Params = n.params()
	}
	run.Claim(erased.Draft, node.Update, run.Claims{NeverSucceeds: !n.once, NeverFails: !n.once, Finishes: n.once})
	return node
}

// A site is where a planner is being built.
type site struct {
	erase.Builder
	own   map[place][]error // the mistakes that wait for the node of their action or goal
	sound bool              // the model has none, so it can be described and linted
}

// newSite reports the mistakes that are the planner's own.
func newSite(b erase.Builder, s *settings, mistakes []mistake) *site {
	if s.slice < 1 {
		b.Errorf("Slice is %d; give at least 1 expansion a frame", s.slice)
	}
	if !(s.margin >= 0) || math.IsInf(s.margin, 1) {
		b.Errorf("Margin is %v; give a finite one of zero or more", s.margin)
	}
	own := map[place][]error{}
	for _, mistake := range mistakes {
		if mistake.what == "action" || mistake.what == "goal" {
			own[mistake.place] = append(own[mistake.place], mistake.err)
		} else {
			b.Errorf("%w", mistake.placed())
		}
	}
	return &site{b, own, len(mistakes) == 0}
}

func (s *site) reportMistakes(at place) {
	for _, err := range s.own[at] {
		s.Errorf("%w", err)
	}
}

// reserve makes room for every child at once, since a definition that is past
// one of its limits builds no more of them.
func (p *planner) reserve(d *run.Draft) {
	p.state = erase.Reserve[state](d, run.PerRun, "plan")
	p.kept = p.keep(d)
	p.scratch = erase.Reserve[*scratch](d, run.Scratch, "scratch")
	p.actionIDs, p.actionNodes = make([]brain.Child, len(p.actions)), make([]actionNode, len(p.actions))
	p.goalIDs, p.goalNodes = make([]brain.Child, len(p.goals)), make([]goalNode, len(p.goals))
}

// buildAction makes an action the node being built, and returns its settings.
func (p *planner) buildAction(s *site, i int, usable []erase.Test) []brain.Param {
	a := &p.actions[i]
	s.reportMistakes(place{"action", a.name, i})
	p.actionNodes[i] = actionNode{usable, erase.Reserve[time.Duration](s.Draft, run.Lasting, "avoided until")}
	if !s.sound {
		return nil
	}
	p.lintAction(s.Builder, i)
	return p.actionParams(i)
}

// buildGoal is as buildAction.
func (p *planner) buildGoal(s *site, i int, wanted []erase.Test) []brain.Param {
	g := &p.goals[i]
	s.reportMistakes(place{"goal", g.name, i})
	p.goalNodes[i] = goalNode{wanted: wanted, stuck: erase.Reserve[setback](s.Draft, run.Lasting, "no plan")}
	if !s.sound {
		return nil
	}
	p.lintGoal(s.Builder, g)
	return p.goalParams(g)
}

// sign gives each goal its signature. Saves hold them, so what is hashed must
// not depend on the platform.
func (p *planner) sign() {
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
