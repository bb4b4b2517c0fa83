package load

import (
	"slices"

	"github.com/wits/wits/load/internal/syntax"
)

// synonyms are the folded names that other libraries give the hosts that have keywords.
var synonyms = map[string]string{
	"fallback": "selector", "priority": "selector", "priorityselector": "selector", "select": "selector", "any": "selector",
	"mempriority": "selector", "memselector": "selector", "fallbackstar": "selector", "all": "sequence", "memsequence": "sequence",
	"reactivefallback": "reactive selector", "dynamicselector": "reactive selector", "dynamicsequence": "reactive sequence",
	"sequencestar": "memory sequence", "sequencewithmemory": "memory sequence", "randomfallback": "random selector",
	"probabilityselector": "weighted selector", "simpleparallel": "parallel", "parallelall": "parallel",
	"ifthenelse": "if", "whiledoelse": "while", "inverter": "invert", "not": "invert",
	"succeeder": "succeed", "forcesuccess": "succeed", "alwayssucceed": "succeed", "failer": "fail", "forcefailure": "fail", "alwaysfail": "fail",
	"runonce": "once", "repeatforever": "forever", "repeater": "repeat", "loop": "repeat", "retryuntilsuccessful": "retry",
	"repeatuntilsuccess": "until success", "untilfail": "until failure", "repeatuntilfail": "until failure", "repeatuntilfailure": "until failure",
	"keeprunninguntilfailure": "keep running", "limiter": "limit", "timelimit": "timeout", "maxtime": "timeout", "statemachine": "machine",
}

// doubted has a stub warn if its name looks like that of a built-in node or a
// subtree, since nothing else would notice. Keyed says that it has a value as a keyword would.
func (l *loader) doubted(e *entry, head *syntax.Node, keyed bool) *entry {
	l.spend(l.site.at, len(l.doc.sections[subtrees].list)/8)
	e.described.doubt = lookalike(head, e.role == roleComposite, keyed)
	typed := []rune(syntax.Fold(e.name))
	for _, def := range l.doc.sections[subtrees].list {
		if oneSlip(typed, def.folded, false) || slices.Equal(typed, def.folded) && e.name != def.name.Text {
			e.described.doubt = def.name.Text
		}
	}
	return e
}

// lookalike returns the built-in node that an unknown name may be meant for, as
// the file's format spells it, or nothing.
func lookalike(name *syntax.Node, hasChildren, keyed bool) (meant string) {
	folded := syntax.Fold(name.Text)
	typed := []rune(folded)
	for own := range name.BuiltIn {
		if oneSlip(typed, []rune(syntax.Fold(own)), hasChildren) {
			meant = max(meant, own)
		}
	}
	keyword := ""
	for other, word := range behaviourWords {
		// The long form is how a file gives the game's node the name of a keyword.
		if oneSlip(typed, []rune(other), hasChildren) || folded == other && hasChildren && name.BuiltIn != nil {
			keyword = max(keyword, word.name())
		}
	}
	for other, word := range synonyms {
		// With no list of children, only a wrapper's value can be a child.
		hosts := hasChildren || behaviourWords[syntax.Fold(word)].form[0].shape == aBehaviour
		if (keyed || name.BuiltIn != nil && hasChildren) && hosts && (folded == other || keyword == "" && oneSlip(typed, []rune(other), false)) {
			keyword = word
		}
	}
	if name.BuiltIn == nil {
		return keyword
	}
	for _, own := range sortedKeys(name.BuiltIn) {
		if meant == "" && keyword != "" && name.BuiltIn[own] == keyword {
			meant = own
		}
	}
	return meant
}

// oneSlip reports whether a name differs from a known one by a letter or a swap.
// Leaves often have short names, or come in families that differ only at the end,
// so those count only for a node with children.
func oneSlip(a, b []rune, hasChildren bool) bool {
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
