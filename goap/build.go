package goap

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A planner is a PlannerBehaviour in one place of a definition. Its children are the
// actions, then any fallback, then the goals, so that an action ends before its
// goal and is the one that Context.Current finds.
type planner struct {
	*model.Model
	settings

	actionIDs, goalIDs []brain.Child
	fallback           brain.Child
	actionNodes        []actionNode
	goalNodes          []goalNode

	state   run.SlotOf[state]
	more    run.SlotOf[moreState]
	demand  budget.Slot
	kept    []model.KeptFact
	scratch brain.Slot[erased.Agent, *scratch]
	pool    model.Pool

	// Only a domain that has targets has these.
	slots   *model.Slots
	targets run.SlotOf[stepTargets]
}

type actionNode struct {
	usable  []erased.Test
	avoided run.SlotOf[time.Duration] // until when
	inARow  run.SlotOf[int64]         // how often it has failed, if it backs off
	failed  run.SlotOf[failures]      // in place of those, if it has targets
}

type goalNode struct {
	wanted []erased.Test
	noPlan run.SlotOf[failedSearch]
	// signature differs if a patch changes anything that a search depends on.
	signature uint64
	failure   run.SlotOf[failure]     // if it backs off
	spare     run.SlotOf[stepTargets] // if the domain has targets
}

// Build compiles the planner, with a child for each action, the fallback and each goal.
func (p *PlannerBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	m, mistakes := compile(p.domain, p.goals)
	return erased.TypedNode[A](p.def.build(erased.BuilderOf(b), m, mistakes))
}

func (p *planning) build(b *erased.Builder, m *model.Model, mistakes []model.Mistake) erased.Node {
	n, buildSite := &planner{Model: m, settings: p.settings}, newBuildSite(b, &p.settings, mistakes)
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
	for i, a := range m.Actions {
		n.actionIDs[i] = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			step := erased.Node{Kind: "step", Role: brain.RoleStep, Name: a.Name, Source: run.SourceOf(*a.Origin)}
			step.Params = n.buildAction(buildSite, i, erased.Tests(b, a.Usable))
			if a.Behaviour == nil {
				b.Errorf("the action has no behaviour; give it one with Runs")
				step.Update = node.Update // never called, but spares a second mistake
			} else {
				_, step.Update = erased.Host(b, a.Behaviour)
			}
			return step
		}))
		run.DraftOf(b).OnRevive(int32(n.actionIDs[i]), func(s *run.State) { n.revive(s, i) })
	}
	if p.hasFallback {
		n.fallback = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			_, update := erased.Host(b, p.fallback)
			return erased.Node{Kind: "fallback", Role: brain.RoleStep, Name: "fallback", Update: update}
		}))
	}
	goalResult := func(c *erased.Context) brain.Status { return n.scratchOf(c).goalResult }
	for i, g := range m.Goals {
		n.goalIDs[i] = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			params := n.buildGoal(buildSite, i, erased.Tests(b, g.Wanted))
			return erased.Node{Kind: "goal", Role: brain.RoleGoal, Name: g.Name, Source: run.SourceOf(*g.Origin), Params: params, Update: goalResult}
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
	own   map[model.Place][]error // the mistakes that wait for the node of their action or goal
	sound bool                    // the model has none, so it can be described and linted
}

// newBuildSite reports the mistakes that are the planner's own.
func newBuildSite(b *erased.Builder, s *settings, mistakes []model.Mistake) *buildSite {
	if s.slice < 1 {
		b.Errorf("Slice is %d; give at least 1 expansion a frame", s.slice)
	}
	if !(s.margin >= 0) || math.IsInf(s.margin, 1) {
		b.Errorf("Margin is %v; give a finite one of zero or more", s.margin)
	}
	own := map[model.Place][]error{}
	for _, mistake := range mistakes {
		if mistake.What == "action" || mistake.What == "goal" {
			own[mistake.Place] = append(own[mistake.Place], mistake.Err)
		} else {
			b.Errorf("%w", mistake.Placed())
		}
	}
	return &buildSite{b, own, len(mistakes) == 0}
}

func (s *buildSite) reportMistakes(at model.Place) {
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
	if p.kept = p.Keep(d); p.Lists != nil {
		p.slots, p.targets = p.Reserve(d), run.ReserveFor[stepTargets](d, run.PerRun, "plan's targets")
	}
	p.state.Digest, p.more.Digest = p.digest, p.digestMore
	p.scratch = brain.Scratch[*scratch](b, "scratch")
	p.actionIDs, p.actionNodes = make([]brain.Child, len(p.Actions)), make([]actionNode, len(p.Actions))
	p.goalIDs, p.goalNodes = make([]brain.Child, len(p.Goals)), make([]goalNode, len(p.Goals))
}

// buildAction makes an action the node being built, and returns its settings.
func (p *planner) buildAction(s *buildSite, i int, usable []erased.Test) []brain.Param {
	a := &p.Actions[i]
	s.reportMistakes(model.Place{What: "action", Name: a.Name, Index: i})
	n, d := &p.actionNodes[i], run.DraftOf(s.Builder)
	n.usable, n.avoided = usable, run.ReserveFor[time.Duration](d, run.Lasting, "avoided until")
	if a.Over != nil {
		n.failed = run.Add[failures](d, "failed targets")
		// A patch that changes the key or the list loses this slot, which aborts the run.
		run.ReserveFor[bool](d, run.PerRun, "target in "+a.Target.Key.String()+" among "+a.Over.Name)
		if a.Target.Key.Key != nil {
			s.Writes(a.Target.Key.Declared)
		}
	} else if a.BackOff.Given {
		n.inARow = run.Add[int64](d, "failures in a row")
	}
	p.digestAction(i)
	if !s.sound {
		return nil
	}
	p.LintAction(s.Builder, i)
	return p.ActionParams(i)
}

// buildGoal is as buildAction.
func (p *planner) buildGoal(s *buildSite, i int, wanted []erased.Test) []brain.Param {
	g := &p.Goals[i]
	s.reportMistakes(model.Place{What: "goal", Name: g.Name, Index: i})
	p.goalNodes[i] = goalNode{wanted: wanted, noPlan: run.ReserveFor[failedSearch](run.DraftOf(s.Builder), run.Lasting, "no plan")}
	if g.BackOff.Given {
		p.goalNodes[i].failure = run.Add[failure](run.DraftOf(s.Builder), "back off")
		p.goalNodes[i].failure.Digest = func(s *run.State, d *run.Digest) { p.goalNodes[i].failure.In(s).digest(s, d, g.BackOff.Delay) }
	}
	if p.Lists != nil {
		p.goalNodes[i].spare = run.Add[stepTargets](run.DraftOf(s.Builder), "spare plan's targets")
	}
	if !s.sound {
		return nil
	}
	p.LintGoal(s.Builder, g)
	return p.GoalParams(g)
}

// sign gives each goal its signature. Saves hold them, so what is hashed must
// not depend on the platform.
func (p *planner) sign() {
	h := fnv.New64a()
	for _, f := range p.Schema {
		fmt.Fprintf(h, "%q%d%q", f.Name, f.Kind, f.Values)
	}
	for i, r := range p.Rules {
		fmt.Fprintf(h, "%q%q%q%v", p.Actions[i].Name, model.Join(r.Pre, p.CondText), model.Join(r.Effects, p.EffectText), r.Cost)
	}
	fmt.Fprint(h, p.TargetsText())
	domain := h.Sum64()
	for i := range p.Goals {
		g := &p.Goals[i]
		h.Reset()
		fmt.Fprintf(h, "%d%q%d %v", domain, model.Join(g.Conds, p.CondText), g.Limits.Budget, g.Limits.Weight)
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
