package resolve

import (
	"slices"
	"strconv"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// fact resolves a fact. Written short, it is a first value or else a sensor.
func (r resolver) fact(name string, written *syntax.Node) *tree.Node {
	n, r := r.follow(written)
	node := r.node(tree.Mapping, "fact", n)
	switch node.Name = name; {
	case n == nil:
		node.Kind = tree.Mistake
		return node
	case n.Kind != syntax.Scalar:
		node.Fields = r.Fields(n, "a fact", "fact")
	case r.Scope.Find(n.Text) != nil && r.Scope.Find(n.Text).Variable == nil:
		return r.fact(name, syntax.NewScalar(n.Pos, "$"+n.Text)) // a constant senses nothing
	case formula.KindOfLiteral(n) <= formula.Float || formula.QuotedNumber(n):
		node.Fields = keyword.Fields{"value": n}
	default:
		node.Fields = keyword.Fields{"sense": n}
	}
	r.patch(node, "a fact")
	r.oneKey(node.Fields, "a fact", "sense", "value")
	if value := node.Fields["value"]; value != nil && node.Fields["holds"] != nil {
		r.Errorf(value.Pos, "a fact cannot have both \"holds\" and \"value\", since it starts as none; for a fixed target, write sense: \"'name'\"")
	}
	r.factTargets(node)
	return node
}

// factTargets gives a fact the list that it is kept for, and one that it holds as a part.
func (r resolver) factTargets(fact *tree.Node) {
	f := fact.Fields
	sound := r.each(fact, "a fact")
	if f["holds"] != nil {
		holds := r.node(tree.Value, keyword.Name, f["holds"])
		sound = r.list(holds, f["holds"]) && sound
		fact.Add("holds", holds)
	}
	if f["values"] != nil && f.First("holds", "in") != "" {
		sound = false
		r.Errorf(f["values"].Pos, "a fact of targets cannot have \"values\"; make it true or false, a whole number, or one that \"holds\" a target")
	}
	if !sound {
		fact.Kind = tree.Mistake
	}
}

// each gives a fact or an action its variable and its list, if it has targets. It reports false after a mistake.
func (r resolver) each(n *tree.Node, what string) bool {
	f := n.Fields
	switch key := f.First("for each", "in", "where"); {
	case key == "":
		return true
	case f["for each"] == nil || f["in"] == nil:
		r.Errorf(f[key].Pos, "%s with targets needs both \"for each\", a variable, and \"in\", a list of the game's; give both", what)
		return false
	}
	if v := r.Variable(f["for each"]); r.list(n, f["in"]) {
		n.Variable = v
	}
	return n.Variable != nil
}

// list gives a node the list of targets that name means, and reports whether there is one.
func (r resolver) list(n *tree.Node, name *syntax.Node) bool {
	if name.Kind != syntax.Scalar {
		r.Errorf(name.Pos, "the targets are %s here; give the name of a list that the game has registered with load.Targets", name.Describe())
		return false
	}
	n.Callee = r.text(name)
	if n.Entry = r.Game.Entries[n.Callee]; n.Entry.Is(catalogue.Targets) || n.Entry == nil && r.Game.Stubs && n.Callee != "" {
		return true
	}
	r.Errorf(name.Pos, "no list of targets %q; %s", n.Callee, r.Log.Suggest(n.Callee, r.Game.Names(catalogue.Targets), "have the game register it with load.Targets"))
	return false
}

// plannerParts resolves a planner's parts, and the targets of its actions.
func (r resolver) plannerParts(planner *tree.Node) *tree.Node {
	for _, action := range r.parts(planner, keyword.Forms["planner"]).All("actions") {
		inner := r.in(action.Env)
		inner.oneKey(action.Fields, "an action", "retry after", "back off")
		if action.Flawed = !inner.each(action, "an action"); !action.Flawed {
			inner.parts(action, keyword.Forms["action"], "where", "back off")
		}
	}
	return planner
}

// Question has the fields of a load.Trial that change a planner.
type Question struct {
	// Planner is its place among [tree.Tree.Planners].
	Planner int
	Facts   map[string]string
	Goal    string
	Wants   []string
	Budget  int
}

// ignores reports whether the question sets aside a key of a goal.
func (q *Question) ignores(key string) bool {
	return q.Goal != "" && (key == "if" || key == "score") || q.Budget > 0 && key == "budget"
}

// planners are those that have been met, and what one of them is asked, if anything.
type planners struct {
	list     []*tree.Node
	question *Question
}

func (r resolver) planner(n *syntax.Node) *tree.Node {
	n, r = r.follow(n)
	node, q := r.mapping(n, "a planner", "planner"), r.planners.question
	if r.planners.list = append(r.planners.list, node); q == nil || q.Planner != len(r.planners.list)-1 {
		return r.plannerParts(node)
	}
	// It answers the question and does nothing else.
	node.Fields = keyword.Fields{"facts": node.Fields["facts"], "actions": node.Fields["actions"], "goals": r.goalsAsked(q, node.Fields["goals"])}
	facts := r.plannerParts(node).All("facts")
	names := make([]string, len(facts))
	for i, fact := range facts {
		names[i] = fact.Name
	}
	for _, name := range registry.SortedKeys(q.Facts) {
		fact, of := name, ""
		if !slices.Contains(names, syntax.Compose(name)) {
			fact, of = tree.SplitFact(name)
		}
		i, err := r.scalar(fact).Among("fact", names)
		if err != nil {
			r.Log.Mistakes.Add(err)
			continue
		}
		assumed := r.in(r.Enter(r.Site.At, names[i])).node(tree.Value, keyword.Anything, r.scalar(q.Facts[name]))
		assumed.Name = of
		facts[i].Add("assumed", assumed)
	}
	return node
}

func (r resolver) scalar(text string) *syntax.Node {
	return syntax.NewScalar(r.Site.At, syntax.Compose(text))
}

// goalsAsked returns a planner's goals as a question would have them written.
func (r resolver) goalsAsked(q *Question, written *syntax.Node) *syntax.Node {
	at, goal := r.Site.At, syntax.Compose(q.Goal)
	if len(q.Wants) > 0 {
		clauses := syntax.NewList(at)
		for _, clause := range q.Wants {
			clauses.Items = append(clauses.Items, r.scalar(clause))
		}
		written = syntax.NewMap(at).Put(goal, syntax.NewMap(at).Put("wants", clauses))
	}
	goals := syntax.NewMap(at)
	var names []string
	for _, p := range r.Named(written, "goals") {
		if names = append(names, p.Key.Text); goal != "" && goal != p.Key.Text {
			continue
		}
		changed := *p.Value
		changed.Pairs = slices.DeleteFunc(slices.Clone(changed.Pairs), func(field syntax.Pair) bool {
			return q.ignores(syntax.Fold(field.Key.Text))
		})
		if q.Budget > 0 {
			changed.Put("budget", r.scalar(strconv.Itoa(q.Budget)))
		}
		goals.Pairs = append(goals.Pairs, syntax.Pair{Key: p.Key, Value: &changed})
	}
	if goals.Pairs == nil {
		_, err := r.scalar(goal).Among("goal", names)
		r.Log.Mistakes.Add(err)
		return written
	}
	return goals
}
