package playtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"sort"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load"
)

// The limits on a test.
const (
	maxSeeds  = 100_000
	maxFrames = 10_000_000 // of all its seeds together
	maxValues = 1000       // of one input, and the number of events
)

// Test is a test file that is tied to its brain and to a game.
type Test struct {
	file     *File
	outline  *brain.Outline
	scenario *Scenario
	seeds    int
	claims   *claims

	never     []*claim // with the rules last
	reachable []*claim
	expects   map[load.Value]*claim // by step
	space     space

	// start makes a new brain and its agent.
	start func(seed uint64) *actor
}

// actor is the subject of a test.
type actor struct {
	*subject
	holds  func(condition int) bool
	search func(context.Context, explore.Search[any]) (*explore.Result, error)
}

// Load reads a test and its brain, and reports every mistake in them. A name that the
// brain lacks is one, as is an event that nothing in it listens for.
func Load[A any](g Game[A], r load.Reader, name string) (*Test, error) {
	if g.Registry == nil {
		return nil, errors.New("playtest: the game has no Registry; give a function that returns a new one")
	}
	f, doc, err := readTest(r, name)
	if err != nil {
		return nil, err
	}
	if g.Tune != nil {
		if doc, err = g.Tune(doc); err != nil {
			return nil, err
		}
	}
	registry, t := g.Registry(), &Test{file: f}
	if registry != nil {
		TimeStubs(f, registry)
	}
	err = t.bind(g.reach(), func(conditions []load.Value) (*brain.Outline, *run.Program, error) {
		def, holds, err := registry.CompileWith(doc, f.subtree, conditions)
		if err != nil {
			return nil, nil, err
		}
		t.start = func(seed uint64) *actor { return g.actor(def.New(seed), seed, holds) }
		return def.Outline(), run.OfBrain(def.New(0)).Prog, nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (g *Game[A]) actor(mind *brain.Brain[A], seed uint64, holds func(*brain.Brain[A], A, int) bool) *actor {
	agent := g.agentFor(mind, seed)
	a := &actor{subject: subjectOf(mind, &agent), holds: func(i int) bool { return holds(mind, agent, i) }}
	var tick func(time.Duration)
	if g.Tick != nil {
		tick = func(dt time.Duration) { g.Tick(agent, dt) }
		a.update = func(dt time.Duration) (brain.Status, error) { tick(dt); return mind.Update(agent, dt) }
	}
	a.search = func(ctx context.Context, s explore.Search[any]) (*explore.Result, error) {
		if t := reflect.TypeFor[A](); t.Kind() != reflect.Pointer && t.Size() > 0 {
			return nil, fmt.Errorf("the agent is a %v, which a search cannot change; make it a pointer", t)
		}
		return explore.Search[A]{
			Brain: mind, Agent: agent, Tick: tick, State: s.State, Delta: s.Delta, Inputs: s.Inputs, Events: s.Events, Moves: s.Moves,
			Reliable: s.Reliable, MostWaiting: s.MostWaiting, Never: s.Never, AlwaysReachable: s.AlwaysReachable, Note: s.Note,
			BeforeEvent: s.BeforeEvent, Budget: s.Budget, Progress: s.Progress,
		}.Run(ctx)
	}
	return a
}

func readTest(r load.Reader, name string) (*File, *load.Document, error) {
	f, err := Read(r, name)
	switch {
	case err != nil:
		return nil, nil, err
	case f.brain == "" && f.mistakes != nil:
		return nil, nil, f.mistakes
	case f.brain == "":
		return nil, nil, f.whole.Errorf(`the test has no brain; name its file, as in "brain: boss.yaml"`)
	}
	if _, err := fs.Stat(r.FS, f.brain); err != nil {
		return nil, nil, f.keys.Brain.Errorf("there is no file %q; give the brain's path from the folder of this file", text(f.keys.Brain))
	}
	doc, _ := r.Read(f.brain) // compiling repeats the mistakes
	return f, doc, nil
}

// compiler compiles the brain with some conditions.
type compiler func(conditions []load.Value) (*brain.Outline, *run.Program, error)

// bind compiles the brain twice, since it takes the names of its nodes to tell which claims are conditions.
func (t *Test) bind(game *reach, compile compiler) error {
	plain, prog, err := compile(nil)
	if err != nil {
		return errors.Join(t.file.mistakes, err)
	}
	cs := &claims{binder: newBinder(plain, game)}
	t.claims, t.outline = cs, plain
	hears := func(event load.Value) {
		if cs.full() {
			return
		}
		if err := unheard(prog, event); err != nil {
			cs.ok(err)
		}
	}
	t.readClaims(hears)
	if cs.conditions != nil && !cs.full() {
		t.outline = cmp.Or(cs.compileConditions(compile), plain)
	}

	b := newBinder(t.outline, game)
	b.list = cs.list
	t.scenario = b.scenario(t.file, Flags{})
	t.seeds = b.count(t.file.keys.Seeds, maxSeeds, 1)
	cs.binder = b
	t.space = b.space(&t.file.keys, hears)
	for _, s := range t.scenario.steps {
		hears(s.keys.Send)
	}
	t.checkLength(b)
	return b.err()
}

func (t *Test) readClaims(hears func(event load.Value)) {
	cs, keys := t.claims, &t.file.keys
	for _, written := range keys.Never {
		before := len(cs.mentions)
		t.never = append(t.never, cs.read(written, site{}))
		markPremises(cs.mentions[before:])
	}
	dt := new(mistakes).duration(keys.DT, 1, defaultDT) // the scenario reports the mistakes
	for _, written := range keys.Whenever {
		t.never = append(t.never, cs.rule(written, dt, hears))
	}
	for _, written := range keys.AlwaysReachable {
		t.reachable = append(t.reachable, cs.read(written, site{}))
	}
	t.expects = map[load.Value]*claim{}
	for _, written := range keys.Steps {
		var step stepKeys
		if _ = written.Decode(&step); given(step.Expect) { // the scenario reports the mistakes
			t.expects[written] = cs.read(step.Expect, site{inStep: !given(step.Within) && !given(step.For)})
		}
	}
}

// compileConditions returns the outline of the brain with the claims' conditions, or nil after a mistake.
func (cs *claims) compileConditions(compile compiler) *brain.Outline {
	with, unplaced, err := cs.compileFirst(len(cs.conditions), compile)
	if cs.ok(err) && unplaced != nil {
		// Halving finds the first condition to blame in a few compilations, however many there are.
		i := sort.Search(len(cs.conditions)-1, func(i int) bool {
			_, found, _ := cs.compileFirst(i+1, compile)
			unplaced = cmp.Or(found, unplaced)
			return found != nil
		})
		cs.ok(cs.conditions[i].Errorf("%w", unplaced))
	}
	return with
}

// compileFirst compiles the brain with so many of the conditions. Unplaced is a mistake that does not say which it is in:
// one that is laid at the root, or the reading of what the brain does not have, for which stubs would make a variable.
func (cs *claims) compileFirst(n int, compile compiler) (with *brain.Outline, unplaced, err error) {
	if with, _, err = compile(cs.conditions[:n]); err != nil {
		if all := split(err); all[0].Source == cs.outline.Nodes[0].Source {
			return nil, all[0].Err, nil
		}
		return nil, nil, err
	}
	for _, v := range with.Variables {
		switch own := cs.variables.of[v.Name]; {
		case own == nil && cs.isNode(v.Name):
			return nil, fmt.Errorf("%q is a node, which an expression cannot read; list it beside the expression, as in [%[1]s, hp < 0.5]", v.Name), nil
		case own == nil:
			return nil, fmt.Errorf("the brain has no %q; %s", v.Name, near.Remedy(v.Name, cs.variables.names, "use a variable, a constant or a condition that it has")), nil
		case v.Scope < 0 && cs.outline.Variables[own[0]].Scope >= 0:
			return nil, fmt.Errorf("%q belongs to a subtree, and a claim sees only the whole brain's variables; declare it at the top of the brain's file", v.Name), nil
		}
	}
	return with, nil, nil
}

func (t *Test) frames() int64 { return int64((t.scenario.Length-1)/t.scenario.DT) + 1 }

// checkLength refuses a run that would take too long, or end before a claim had been looked at.
func (t *Test) checkLength(b *binder) {
	s := t.scenario
	for _, r := range t.claims.rules {
		if int64(r.within/s.DT) > maxFrames/int64(t.seeds) {
			b.ok(r.written.Errorf("to see this rule out could take more than %d frames; shorten it, raise dt or lower the seeds", maxFrames))
		}
	}
	if t.frames() > maxFrames/int64(t.seeds) || s.Length > run.Forever-s.DT {
		b.ok(t.file.whole.Errorf("%v in frames of %v for each of %d seeds is more than %d frames; shorten the test, raise dt or lower the seeds", s.Length, s.DT, t.seeds, maxFrames))
		return
	}
	end := s.DT * time.Duration(t.frames())
	for _, step := range s.steps {
		if step.at > end || step.lasts > end-step.at {
			b.ok(step.source.Errorf("the run ends at %v, before this step is over; raise the length to reach it", s.Length))
		}
	}
}

// Outline describes the brain.
func (t *Test) Outline() *brain.Outline { return t.outline }

// File returns what was read.
func (t *Test) File() *File { return t.file }
