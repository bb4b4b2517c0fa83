package load

import (
	"slices"
	"strconv"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
)

// Trial picks one planner out of a document, and says what to ask it. The zero
// Trial is the brain's first planner, as it is written.
type Trial struct {
	// Subtree names a subtree to look in, in place of the brain.
	Subtree string
	// Planner counts the planners that come before it in the outline.
	Planner int
	// Facts gives facts a value, as a file would write it, in place of their
	// sensors and first values.
	Facts map[string]string
	// Goal names the only goal, which is wanted whatever its conditions and its
	// score. With Wants, it is a new goal of those clauses, such as "ammo >= 1".
	Goal  string
	Wants []string
	// Budget, if it is positive, replaces that of each goal.
	Budget int
}

// Try compiles one planner alone, for tools that ask what it would plan. It keeps
// the parameters and variables of the subtrees around it, and finishes each
// search within a frame.
func (r *Registry[A]) Try(doc *Document, t Trial) (*brain.Definition[A], error) {
	return r.compile(func(compile compiler) error { return buildTrial(r.untyped(), doc, t, compile) })
}

func buildTrial(r *registry, doc *Document, t Trial, compile compiler) error {
	// Planners are not read in the order of the outline, so a first build finds that.
	survey := &trial{Trial: t, serial: -1}
	if _, err := build(r, doc, survey.root, compile); err != nil {
		return err
	}
	if t.Planner < 0 || t.Planner >= len(survey.order) {
		return doc.root.Errorf("no planner is number %d; count from zero, among the %d that the brain has", t.Planner, len(survey.order))
	}
	_, err := build(r, doc, (&trial{Trial: t, serial: survey.order[t.Planner]}).root, compile)
	return err
}

// trial is a Trial during a build. Its hooks do nothing if it is nil.
type trial struct {
	Trial
	serial, seen int   // of the planners as they are read
	order        []int // their serials, as they are compiled
	alone        erased.Behaviour
}

func (t *trial) root(l *loader) erased.Behaviour {
	l.trial, t.seen, t.alone = t, 0, nil
	whole := l.part(t.Subtree)
	if t.alone == nil {
		return whole
	}
	return t.alone
}

// planner reads a planner, and keeps it if it is the one on trial.
func (t *trial) planner(l *loader, f fields) erased.Behaviour {
	if t == nil {
		return l.planning(f, nil)
	}
	serial, here := t.seen, l.site
	if t.seen++; serial != t.serial {
		p := l.planning(f, nil)
		return erased.BuildFunc(func(b *erased.Builder) erased.Node {
			t.order = append(t.order, serial)
			return b.Inline(p)
		})
	}
	var names []string
	for _, p := range l.named(f["facts"], "facts") {
		names = append(names, p.Key.Text)
	}
	given := map[string]*syntax.Node{}
	for _, name := range sortedKeys(t.Facts) {
		if i, err := (Value{syntax.NewScalar(here.at, syntax.Compose(name))}).Among("fact", names); err != nil {
			l.found.add(err)
		} else {
			given[names[i]] = syntax.NewScalar(here.at, syntax.Compose(t.Facts[name]))
		}
	}
	p := l.planning(fields{"facts": f["facts"], "actions": f["actions"], "goals": t.goals(l, f["goals"])}, given)
	t.alone = &placed{behaviour: p, source: here.at.String(), notes: *here.notes}
	return p
}

func (t *trial) goals(l *loader, written *syntax.Node) *syntax.Node {
	at, goal := l.site.at, syntax.Compose(t.Goal)
	goals := syntax.NewMap(at)
	if len(t.Wants) > 0 {
		clauses := syntax.NewList(at)
		for _, clause := range t.Wants {
			clauses.Items = append(clauses.Items, syntax.NewScalar(at, syntax.Compose(clause)))
		}
		written = syntax.NewMap(at).Put(goal, syntax.NewMap(at).Put("wants", clauses))
	}
	var names []string
	for _, p := range l.named(written, "goals") {
		if names = append(names, p.Key.Text); goal != "" && goal != p.Key.Text {
			continue
		}
		changed := *p.Value
		changed.Pairs = slices.DeleteFunc(slices.Clone(changed.Pairs), func(q syntax.Pair) bool {
			key := syntax.Fold(q.Key.Text)
			return goal != "" && (key == "if" || key == "score") || t.Budget > 0 && key == "budget"
		})
		if t.Budget > 0 {
			changed.Put("budget", syntax.NewScalar(at, strconv.Itoa(t.Budget)))
		}
		goals.Pairs = append(goals.Pairs, syntax.Pair{Key: p.Key, Value: &changed})
	}
	if goals.Pairs == nil {
		_, err := Value{syntax.NewScalar(at, goal)}.Among("goal", names)
		l.found.add(err)
		return written
	}
	return goals
}

// assumed reads a fact for its kind alone, and makes it one that is kept from a value.
func (l *loader) assumed(d *domain, name string, n, value *syntax.Node) fact {
	made := l.fact(&domain{Domain: goap.NewDomain[erased.Agent](), counted: d.counted}, name, n)
	defer l.enter(value.Pos, name)()
	switch {
	case made.choice != nil:
		made.choice = d.Enum(name, made.values...)
		d.Assume(made.choice.Set(made.values[max(slices.Index(made.values, l.choice(made, value)), 0)]))
	case made.counter != nil:
		made.counter = d.Int(name)
		d.Assume(made.counter.Set(l.count(value)))
	default:
		if made.truth = d.Bool(name); l.flag(value) {
			d.Assume(made.truth.Set())
		}
	}
	return made
}

// scope is called as a scope opens, and returns what keeps its variables around
// the planner on trial if that was inside.
func (t *trial) scope() func(name string, variables []brain.Variable) {
	outside := t == nil || t.alone != nil
	return func(name string, variables []brain.Variable) {
		if !outside && t.alone != nil {
			t.alone = bt.Subtree(name, t.alone, variables...)
		}
	}
}
