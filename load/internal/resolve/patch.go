package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// patches are the changes that files make to the states, options and so on of those they include.
type patches struct {
	list []*patch
	// targets are all that could have been named, for a patch that names nothing.
	targets []target
}

type patch struct {
	*source.Definition
	// found is the first thing that it named. Other uses of a subtree can give the same one again.
	found *target
}

// target is something that a patch can name.
type target struct {
	at syntax.Pos
	// above are the labels on the way down to it, and named those of them that are names.
	above, named []string
	// labels are what it can be called. A transition goes by its events and by its targets.
	labels []string
}

func readPatches(env *eval.Env) *patches {
	all := new(patches)
	for _, def := range env.Doc.Patches {
		if def.Value.Kind != syntax.Map || len(def.Value.Pairs) == 0 {
			env.Errorf(def.Name.Pos, `the patch of %s is %s; give the keys that change, or "remove: true"`, def.Name.Describe(), strings.Replace(def.Value.Describe(), "a mapping", "empty", 1))
			continue
		}
		all.list = append(all.list, &patch{Definition: def})
	}
	return all
}

// targetAt describes a mapping of a shape, which the resolver has come to.
func (r resolver) targetAt(shape keyword.Shape, name string, n *syntax.Node) target {
	t := target{at: n.Pos}
	t.above, t.named = r.Site.Steps()
	switch shape {
	case "fact":
		t.labels = []string{name}
	case "transition":
		for _, by := range [][2]string{{"on", "on "}, {"go to", "to "}} {
			for _, item := range syntax.OneOrMany(n.Get(by[0])) {
				t.labels = append(t.labels, by[1]+item.Text)
			}
		}
	default:
		// Aliases share their values, and not their keys.
		if t.labels, t.above, t.at = []string{r.Site.Label}, t.above[:len(t.above)-1], r.Site.At; r.Site.Named {
			t.named = t.named[:len(t.named)-1]
		}
	}
	return t
}

func (t *target) path(label string) string {
	return strings.Join(append(slices.Clip(t.named), label), "/")
}

// is reports whether a path names the target. It may leave out any step but the last, unless it begins with a slash.
func (t *target) is(path string) bool {
	return slices.ContainsFunc(t.labels, func(label string) bool {
		rest, ok := strings.CutSuffix(path, label)
		for _, step := range t.above {
			rest = strings.TrimPrefix(rest, step+"/")
		}
		return ok && rest == "" || path == "/"+t.path(label)
	})
}

// patchesOf returns those that name a mapping, in the order in which they apply.
func (r resolver) patchesOf(shape keyword.Shape, name string, n *syntax.Node) (found []*patch) {
	if r.patches.list == nil || n == nil || !slices.Contains(keyword.Patchable, shape) {
		return nil
	}
	t := r.targetAt(shape, name, n)
	r.Spend(n.Pos, (1+len(t.above))*(8+len(r.patches.list))/8)
	if t.labels != nil {
		r.patches.targets = append(r.patches.targets, t)
	}
	for _, p := range r.patches.list {
		if p.Name.File == t.at.File || !t.is(p.Name.Text) {
			continue
		}
		if p.found = cmp.Or(p.found, &t); p.found.at != t.at {
			r.refusePatch(p, "%s could be the one at %v or the one at %v; say which, as in %q", p.Name.Describe(), p.found.at, t.at, "/"+t.path(t.labels[len(t.labels)-1]))
			continue
		}
		if i := slices.IndexFunc(found, func(other *patch) bool { return other.Name.File == p.Name.File }); i >= 0 {
			r.refusePatch(p, "%s is patched already, as %s; make them one", p.Name.Describe(), found[i].Name.Describe())
		}
		found = append(found, p)
	}
	return found
}

func (r resolver) refusePatch(p *patch, format string, args ...any) {
	r.Log.Mistakes.Errorf(p.Name.Pos, format, args...)
}

// removed reports whether a patch takes away a named thing or a transition.
func (r resolver) removed(shape keyword.Shape, name string, n *syntax.Node) bool {
	if !slices.ContainsFunc(r.patches.list, func(p *patch) bool { return p.Value.Get("remove") != nil }) {
		return false
	}
	if shape == "fact" {
		n, _ = r.Follow(n)
	}
	return slices.ContainsFunc(r.patchesOf(shape, name, n), func(p *patch) bool {
		removes := eval.Fixed(r.Env, p.Value.Get("remove"), false)
		if removes && len(p.Value.Pairs) > 1 && p.Value.Get("about") == nil {
			r.refusePatch(p, "%s is removed, so its other keys would do nothing; remove them", p.Name.Describe())
		}
		return removes
	})
}

// patch changes the fields of a mapping as any patches say, and returns it. Messages call it what.
func (r resolver) patch(node *tree.Node, what string) *tree.Node {
	for _, p := range r.patchesOf(node.Shape, node.Name, node.Syntax) {
		form := keyword.Forms[node.Shape]
		open := keyword.Form{{Key: "remove", Shape: keyword.Flag}, {Key: "add", Shape: "patch"}, {Key: "add first", Shape: "patch"}}
		changes := r.patchFields(p, p.Value, what, slices.Concat(form, open))
		if eval.Fixed(r.Env, changes["remove"], false) {
			r.Errorf(changes["remove"].Pos, "%s cannot be removed; patch the state or the option that runs it", what)
		}
		node.Fields = maps.Clone(node.Fields)
		for _, f := range form {
			if value, given := changes[f.Key]; given {
				if node.Fields[f.Key] = value; value == nil && f.Required {
					r.Errorf(p.Name.Pos, "%s needs the key %q; give it a value, or leave it out of the patch", what, f.Key)
				}
			}
		}
		r.extend(node, p, what, changes["add"], false)
		r.extend(node, p, what, changes["add first"], true)
		if q := r.planners.question; q != nil && node.Shape == "goal" {
			maps.DeleteFunc(node.Fields, func(key string, value *syntax.Node) bool { return changes[key] == value && q.ignores(key) })
			if q.Budget > 0 {
				node.Fields["budget"] = r.scalar(strconv.Itoa(q.Budget))
			}
		}
	}
	return node
}

// patchFields reads a mapping that may have any of a form's keys. One with no value is there, and nil.
func (r resolver) patchFields(p *patch, n *syntax.Node, what string, form keyword.Form) keyword.Fields {
	given, optional := *n, slices.Clone(form)
	for i := range optional {
		optional[i].Required, optional[i].Shape = false, keyword.Anything
	}
	given.Pairs = slices.DeleteFunc(slices.Clone(n.Pairs), func(pair syntax.Pair) bool {
		inner := map[string]string{"options": "reasoner", "facts": "planner", "actions": "planner", "goals": "planner"}[syntax.Fold(pair.Key.Text)]
		misplaced := inner != "" && syntax.IndexFolded(form.Keys(), pair.Key.Text) < 0
		if misplaced {
			r.Errorf(pair.Key.Pos, "%s has no key %s; patch the %s inside it, as in %q", what, pair.Key.Describe(), inner, p.Name.Text+"/"+inner)
		}
		return misplaced
	})
	f := keyword.ReadFields(r.Env, &given, what, optional)
	for _, pair := range given.Pairs {
		if i := syntax.IndexFolded(form.Keys(), pair.Key.Text); i >= 0 && pair.Value.Kind == syntax.Null {
			f[form[i].Key] = nil
		}
	}
	return f
}

// extend adds to the lists of a mapping, after what they have or else before it.
func (r resolver) extend(node *tree.Node, p *patch, what string, n *syntax.Node, first bool) {
	if n == nil {
		return
	}
	lists := slices.DeleteFunc(slices.Clone(keyword.Forms[node.Shape]), func(f keyword.Field) bool {
		return keyword.ItemOf[f.Shape] == "" && keyword.EntryOf[f.Shape] == "" && f.Shape != keyword.Condition && f.Shape != keyword.Behaviour
	})
	more := r.patchFields(p, n, "what is added to "+what, lists)
	for _, f := range lists {
		if more[f.Key] == nil {
			continue
		}
		items := func(n *syntax.Node) []*syntax.Node {
			if followed, _ := r.Follow(n); followed != nil && followed.Kind == syntax.List {
				n = followed
			}
			return syntax.OneOrMany(n)
		}
		before, after := items(node.Fields[f.Key]), items(more[f.Key])
		if first {
			before, after = after, before
		}
		node.Fields[f.Key] = syntax.NewList(cmp.Or(node.Fields[f.Key], more[f.Key]).Pos, slices.Concat(before, after)...)
	}
}

// reportMissedPatches reports each patch that named nothing. That of an included file gets only
// a warning, since a later file may have replaced what it was for.
func (r resolver) reportMissedPatches(root *tree.Node) {
	for _, p := range r.patches.list {
		if p.found != nil || r.planners.question != nil || r.Log.Mistakes.Full() {
			continue
		}
		last, remedy := p.Name.Text[strings.LastIndex(p.Name.Text, "/")+1:], "name a state, a transition, an option, an action, a goal or a fact"
		var labels []string
		for _, t := range r.patches.targets {
			labels = append(labels, t.labels...)
		}
		if label, ok := r.Log.Nearest(last, labels); ok || slices.Contains(labels, last) {
			if slices.Contains(labels, last) {
				label = last
			}
			t := r.patches.targets[slices.IndexFunc(r.patches.targets, func(t target) bool { return slices.Contains(t.labels, label) })]
			if remedy = "did you mean " + syntax.Quote(t.path(label)) + "?"; t.at.File == p.Name.File {
				remedy = syntax.Quote(t.path(label)) + " is in this file, so change it where it is written"
			}
		}
		if p.Own {
			r.refusePatch(p, "nothing that is included is called %s; %s", p.Name.Describe(), remedy)
		} else if root.Env != nil {
			root.Env.Warnf(p.Name.Pos, "the patch does nothing, since nothing is called %s; %s", p.Name.Describe(), remedy)
		}
	}
}
