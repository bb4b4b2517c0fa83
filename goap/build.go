package goap

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/erased"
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

	state   run.SlotOf[state]
	more    run.SlotOf[moreState]
	demand  budget.Slot
	kept    []keptFact
	scratch brain.Slot[erased.Agent, *scratch]
	pool    pool

	findLater sync.Once
	later     []budget.Slot // of the planners after this one in the definition
}

type actionNode struct {
	usable  []erased.Test
	avoided run.SlotOf[time.Duration] // until when
}

type goalNode struct {
	wanted []erased.Test
	noPlan run.SlotOf[failedSearch]
	// signature differs if a patch changes anything that a search depends on.
	signature uint64
}

// Build compiles the planner, with a child for each action, the fallback and each goal.
func (p *PlannerBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	m, mistakes := compile(p.domain, p.goals)
	return erased.TypedNode[A](p.def.build(erased.BuilderOf(b), m, mistakes))
}

func (p *planning) build(b *erased.Builder, m *model, mistakes []mistake) erased.Node {
	n, buildSite := &planner{model: m, settings: p.settings}, newBuildSite(b, &p.settings, mistakes)
	node := erased.Node{
		Kind:   "planner",
		Start:  func(c *erased.Context) { n.start(run.Of(c)) },
		Update: func(c *erased.Context) brain.Status { return n.update(c) },
		End:    func(c *erased.Context, how brain.Status) { n.end(c, how) },
		Check:  func(c *erased.Context) error { return n.check(run.Of(c)) },
	}
	if m == nil {
		return node
	}

	n.reserve(b)
	for i, a := range m.actions {
		n.actionIDs[i] = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			step := erased.Node{Kind: "step", Role: brain.RoleStep, Name: a.name, Source: run.SourceOf(*a.origin)}
			step.Params = n.buildAction(buildSite, i, erased.Tests(b, a.usable))
			if a.behaviour == nil {
				b.Errorf("the action has no behaviour; give it one with Runs")
				step.Update = node.Update // never called, but spares a second mistake
			} else {
				_, step.Update = erased.Host(b, a.behaviour)
			}
			return step
		}))
	}
	if p.hasFallback {
		n.fallback = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			_, update := erased.Host(b, p.fallback)
			return erased.Node{Kind: "fallback", Role: brain.RoleStep, Name: "fallback", Update: update}
		}))
	}
	goalResult := func(c *erased.Context) brain.Status { return n.scratchOf(c).goalResult }
	for i, g := range m.goals {
		n.goalIDs[i] = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			params := n.buildGoal(buildSite, i, erased.Tests(b, g.wanted))
			return erased.Node{Kind: "goal", Role: brain.RoleGoal, Name: g.name, Source: run.SourceOf(*g.origin), Params: params, Update: goalResult}
		}))
	}
	if buildSite.sound {
		n.sign()
		if node.Params = n.params(); n.finishes {
			node.Refuses = n.refusal()
		}
	}
	run.Claim(run.DraftOf(b), node.Update, run.Claims{NeverSucceeds: !n.finishes, NeverFails: !n.finishes, Finishes: n.finishes})
	return node
}

// A buildSite is where a planner is being built.
type buildSite struct {
	*erased.Builder
	own   map[place][]error // the mistakes that wait for the node of their action or goal
	sound bool              // the model has none, so it can be described and linted
}

// newBuildSite reports the mistakes that are the planner's own.
func newBuildSite(b *erased.Builder, s *settings, mistakes []mistake) *buildSite {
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
	return &buildSite{b, own, len(mistakes) == 0}
}

func (s *buildSite) reportMistakes(at place) {
	for _, err := range s.own[at] {
		s.Errorf("%w", err)
	}
}

// reserve makes room for every child at once, since a definition that is past
// one of its limits builds no more of them.
func (p *planner) reserve(b *erased.Builder) {
	d := run.DraftOf(b)
	p.state = run.ReserveFor[state](d, run.PerRun, "plan")
	p.more, p.demand = run.Add[moreState](d, "more"), budget.Reserve(d, p.releaseMemory)
	p.kept = p.keep(d)
	p.scratch = brain.Scratch[*scratch](b, "scratch")
	p.actionIDs, p.actionNodes = make([]brain.Child, len(p.actions)), make([]actionNode, len(p.actions))
	p.goalIDs, p.goalNodes = make([]brain.Child, len(p.goals)), make([]goalNode, len(p.goals))
}

// buildAction makes an action the node being built, and returns its settings.
func (p *planner) buildAction(s *buildSite, i int, usable []erased.Test) []brain.Param {
	a := &p.actions[i]
	s.reportMistakes(place{"action", a.name, i})
	p.actionNodes[i] = actionNode{usable, run.ReserveFor[time.Duration](run.DraftOf(s.Builder), run.Lasting, "avoided until")}
	if !s.sound {
		return nil
	}
	p.lintAction(s.Builder, i)
	return p.actionParams(i)
}

// buildGoal is as buildAction.
func (p *planner) buildGoal(s *buildSite, i int, wanted []erased.Test) []brain.Param {
	g := &p.goals[i]
	s.reportMistakes(place{"goal", g.name, i})
	p.goalNodes[i] = goalNode{wanted: wanted, noPlan: run.ReserveFor[failedSearch](run.DraftOf(s.Builder), run.Lasting, "no plan")}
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
