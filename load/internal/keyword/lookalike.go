package keyword

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/load/internal/syntax"
)

var inOrder = Behaviours.All()

// Lookalike returns the built-in node that an unknown name may be meant for, as
// the file's format spells it, or nothing. Keyed says that the name is a key
// with a value, as a keyword would be.
func Lookalike(name *syntax.Node, hasChildren, keyed bool) (meant string) {
	folded, foreign := syntax.Fold(name.Text), name.BuiltIn != nil
	for own := range name.BuiltIn {
		if OneSlip(folded, syntax.Fold(own), hasChildren) {
			meant = max(meant, own)
		}
	}
	keyword := ""
	for other, word := range Behaviours {
		// A name that was fine before a keyword was added must stay so, unless it is written as the keyword would be.
		if word.Added && (foreign || !keyed || !hasChildren) {
			continue
		}
		// The long form is how a file of our own gives the game's node the name of a keyword.
		if OneSlip(folded, other, hasChildren) || folded == other && hasChildren && foreign {
			keyword = max(keyword, word.Name())
		}
	}
	for _, word := range inOrder {
		// With no list of children, only a decorator's value can be a child.
		hosts := hasChildren && foreign || keyed && (hasChildren || word.Form[0].Shape == Behaviour)
		for other := range strings.FieldsSeq(word.Also) {
			if hosts && (folded == other || keyword == "" && OneSlip(folded, other, false)) {
				keyword = word.Name()
			}
		}
	}
	for own, word := range name.BuiltIn {
		if meant == "" && keyword != "" && word == keyword {
			return own
		}
	}
	if foreign {
		return meant
	}
	return keyword
}

// OneSlip reports whether a name differs from a known one by a letter or a swap.
// Leaves often have short names, or come in families that differ only at the end,
// so those count only for a node with children.
func OneSlip(name, known string, hasChildren bool) bool {
	if max(len(name)-len(known), len(known)-len(name)) > utf8.UTFMax {
		return false
	}
	a, b := []rune(name), []rune(known)
	if len(b) < 4 || len(b) < 6 && !hasChildren || max(len(a)-len(b), len(b)-len(a)) > 1 {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 || len(a)+len(b) == 2 {
		return hasChildren && len(a)+len(b) > 0
	}
	return slices.Equal(a[1:], b) || slices.Equal(a, b[1:]) || slices.Equal(a[1:], b[1:]) ||
		len(a) == len(b) && a[0] == b[1] && a[1] == b[0] && slices.Equal(a[2:], b[2:])
}
