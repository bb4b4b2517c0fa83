package syntax

import (
	"slices"
	"strings"

	"github.com/wits/wits/internal/near"
)

// Reference returns what follows the $ of a scalar, which is a name or an expression.
func Reference(n *Node) (string, bool) {
	if n == nil || n.Kind != Scalar || strings.HasPrefix(n.Text, "$$") {
		return "", false
	}
	return strings.CutPrefix(n.Text, "$")
}

// Unescape returns the text of a scalar that is not a reference.
func Unescape(n *Node) string { return strings.TrimPrefix(n.Text, "$") }

// OneOrMany returns the items of a list, any other value alone, or nothing for nil or null.
func OneOrMany(n *Node) []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// IndexFolded returns the place of a name among others, preferring the same spelling to
// one that only folds the same, or -1.
func IndexFolded(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = Fold(name)
	return slices.IndexFunc(names, func(other string) bool { return Fold(other) == name })
}

// SplitAtSemicolons returns a scalar such as 3;4 as a list, and anything else as
// it is. With single, a quoted scalar is a list even if it has no semicolon.
func SplitAtSemicolons(n *Node, single bool) *Node {
	if n.Kind != Scalar || !strings.Contains(n.Text, ";") && (!single || !n.Quoted) {
		return n
	}
	list := NewList(n.Pos)
	if text := strings.TrimSuffix(strings.TrimSpace(Unescape(n)), ";"); text != "" {
		for _, item := range strings.Split(text, ";") {
			list.Items = append(list.Items, NewText(n.Pos, strings.TrimSpace(item)))
		}
	}
	return list
}

// OneOf returns the remedy for a name that is not among a few.
func OneOf(names []string) string {
	const most = 16
	if len(names) == 0 {
		return "remove it"
	}
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = Quote(names[i])
	}
	if len(names) > most {
		shown = append(shown, "and so on")
	}
	return "use one of " + strings.Join(shown, ", ")
}

// Cycle spells names that lead back to the first.
func Cycle(names []string) string {
	var text strings.Builder
	for _, name := range names {
		text.WriteString(Quote(name) + " -> ")
	}
	return text.String() + Quote(names[0])
}

// Among returns a scalar's index among the names of some sort of thing, or an error that suggests one.
func (n *Node) Among(what string, names []string) (int, error) {
	if i := slices.Index(names, n.Text); i >= 0 && n.Kind == Scalar {
		return i, nil
	}
	if n.Kind != Scalar {
		return -1, n.Errorf("the %s is %s; give a name", what, n.Describe())
	}
	return -1, n.Errorf("no %s %s; %s", what, n.Describe(), near.Remedy(n.Text, names, OneOf(names)))
}
