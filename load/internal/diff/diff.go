// Package diff compares two brains in their canonical forms.
package diff

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/canon"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/tree"
)

// Change is a load.Change.
type Change struct{ Kind, Path, Subject, Key, Old, New, OldSource, NewSource string }

// Compare returns the differences between two items, from the top down, and the facts that planners
// would forget by them, which only a planner's own check of its state could otherwise tell.
func Compare(old, now *canon.Item) (changes []Change, forgotten []brain.Fate) {
	d := &differ{seed: maphash.MakeSeed(), sums: map[*canon.Item]uint64{}, became: map[*tree.Node]*tree.Node{}}
	d.item(old, now, "")
	for _, c := range d.found {
		// A transition has not changed because its target has a new name.
		if c.old == nil || !slices.EqualFunc(c.old, c.now, func(a, b *tree.Node) bool { return d.became[a] == b }) {
			changes = append(changes, c.Change)
		}
	}
	return changes, d.forgotten
}

type differ struct {
	seed   maphash.Seed
	sums   map[*canon.Item]uint64
	became map[*tree.Node]*tree.Node
	found  []found

	forgotten []brain.Fate
}

// found is a change, with any states that its values name.
type found struct {
	Change
	old, now []*tree.Node
}

func (d *differ) add(c Change) { d.found = append(d.found, found{Change: c}) }

// forget notes an item if it is a fact that its planner keeps.
func (d *differ) forget(it *canon.Item, path, why string) {
	if it.Kind == "fact" && it.Get("sense").Key == "" {
		d.forgotten = append(d.forgotten, brain.Fate{Path: strings.TrimPrefix(path+"/planner", "/"), Note: "fact " + it.Name + ": " + why})
	}
}

// item compares two that are taken to be the same one. Path is that of their parent.
func (d *differ) item(old, now *canon.Item, path string) {
	d.became[old.Node] = now.Node
	change := func(kind, key, was, is string) Change {
		return Change{kind, path, subject(now), key, was, is, old.Source, now.Source}
	}
	if old.Kind != now.Kind && (old.Items == nil || now.Items == nil) || d.inside(old, now) != nil || d.inside(now, old) != nil {
		c := change("replaced", "", summary(old), summary(now))
		c.Subject = subject(old)
		d.add(c)
		return
	}
	if old.Kind != now.Kind {
		d.add(change("changed", "kind", kind(old), kind(now)))
	}
	if old.Name != now.Name {
		d.add(change("changed", "name", old.Name, now.Name))
		d.forget(old, path, "it has another name")
	} else if old.Get("type").Value != now.Get("type").Value || now.Get("sense").Key != "" {
		d.forget(old, path, "it is of another sort")
	}
	for _, s := range now.Settings {
		if was := old.Get(s.Key); was.Value != s.Value {
			d.found = append(d.found, found{change("changed", key(s), was.Value, s.Value), was.States, s.States})
		}
	}
	for _, s := range old.Settings {
		if now.Get(s.Key).Key == "" {
			d.add(change("changed", key(s), s.Value, ""))
		}
	}
	var lists []string
	for _, it := range slices.Concat(now.Items, old.Items) {
		if !slices.Contains(lists, it.Key) {
			lists = append(lists, it.Key)
		}
	}
	for _, list := range lists {
		was, is := under(old, list), under(now, list)
		if before, after := d.list(was, is, within(path, now)); before != "" && !slices.Contains(unordered, list) {
			d.add(change("reordered", strings.Replace(list, "do", "children", 1), before, after))
		}
	}
}

// unordered are the lists whose order means nothing.
var unordered = []string{"variables", "constants", "conditions", "subtrees"}

func key(s canon.Setting) string { return strings.Replace(s.Key, "initial go to", "initial", 1) }

func under(parent *canon.Item, key string) []*canon.Item {
	return slices.DeleteFunc(slices.Clone(parent.Items), func(it *canon.Item) bool { return it.Key != key })
}

// list compares two lists. If the items that they share have changed places, it returns the two orders.
func (d *differ) list(old, now []*canon.Item, path string) (before, after string) {
	from := d.pair(old, now)
	kept := make([]bool, len(old))
	var order []int
	var was, is []string
	for j, i := range from {
		if i >= 0 {
			kept[i], order, is = true, append(order, i), append(is, label(now[j]))
		}
	}
	for i, it := range old {
		if kept[i] {
			was = append(was, label(it))
		} else {
			d.add(Change{Kind: "removed", Path: path, Subject: subject(it), Old: summary(it), OldSource: it.Source})
			d.forget(it, path, "it is no longer in the definition")
		}
	}
	for j, it := range now {
		if from[j] >= 0 {
			d.item(old[from[j]], it, path)
			continue
		}
		c := Change{Kind: "added", Path: path, Subject: subject(it), New: summary(it), NewSource: it.Source}
		if j+1 < len(now) && !slices.Contains(unordered, it.Key) {
			c.Key = "before " + label(now[j+1])
		}
		d.add(c)
	}
	if slices.IsSorted(order) {
		return "", ""
	}
	return strings.Join(was, ", "), strings.Join(is, ", ")
}

func isBehaviour(it *canon.Item) bool {
	return it.Node != nil && it.Node.Shape == keyword.Behaviour
}

// within returns the path of what is inside an item, which is made of names alone.
func within(path string, it *canon.Item) string {
	if it.Name == "" || path == "" {
		return path + it.Name
	}
	return path + "/" + it.Name
}

func kind(it *canon.Item) string {
	if name, ok := it.Callee(); ok {
		return name
	}
	return it.Kind
}

// label is what tells an item from its siblings.
func label(it *canon.Item) string {
	switch {
	case it.Name != "":
		return it.Name
	case it.Kind == "transition":
		for _, s := range it.Settings {
			if slices.Contains([]string{"when", "on", "after"}, s.Key) {
				return s.Key + " " + s.Value
			}
		}
		return "eventless"
	case it.Kind == "consideration":
		return cmp.Or(it.Get("name").Value, it.Get("input").Value)
	}
	return strings.TrimSpace(kind(it) + " " + it.Get(it.Kind).Value)
}

// subject is how a change refers to an item.
func subject(it *canon.Item) string {
	name, called := it.Callee()
	switch {
	case called && it.Name == "":
		return "action " + strconv.Quote(name)
	case called:
		return "action " + strconv.Quote(it.Name)
	case it.Name != "":
		return it.Kind + " " + strconv.Quote(it.Name)
	case it.Kind == "transition" && it.Get("on").Key == "" && it.Get("go to").Key != "":
		return "transition to " + strconv.Quote(it.Get("go to").Value)
	case it.Kind == "transition":
		return "transition " + label(it)
	case it.Kind == "consideration":
		return "consideration " + strconv.Quote(label(it))
	}
	return it.Kind
}

// maxSummary is about where a summary stops going into an item's parts.
const maxSummary = 300

// summary puts an item and what is in it on one line.
func summary(it *canon.Item) string {
	var text strings.Builder
	summarise(&text, it)
	return text.String()
}

func summarise(text *strings.Builder, it *canon.Item) {
	if text.WriteString(kind(it)); it.Name != "" {
		text.WriteString(" " + strconv.Quote(it.Name))
	}
	var settings []string
	for _, s := range it.Settings {
		if s.Key == it.Kind {
			text.WriteString(" " + s.Value)
		} else {
			settings = append(settings, key(s)+" = "+s.Value)
		}
	}
	if settings != nil {
		text.WriteString(" (" + strings.Join(settings, "; ") + ")")
	}
	for i, part := range it.Items {
		if i == 0 {
			text.WriteString(" [")
		} else {
			text.WriteString(", ")
		}
		if text.Len() > maxSummary {
			text.WriteString("…")
			break
		}
		summarise(text, part)
	}
	if it.Items != nil {
		text.WriteString("]")
	}
}
