package load

import (
	"fmt"
	"reflect"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// warnf leaves a warning with the node being built. One in a subtree is given
// once, however often that is used.
func (l *loader) warnf(at syntax.Pos, format string, args ...any) {
	doubt := run.Doubt{Source: at.String(), Text: fmt.Sprintf(format, args...)}
	if l.site.parent != nil && !l.warned[doubt] && len(l.warned) < maxMistakes {
		l.warned[doubt], l.site.notes.doubts = true, append(l.site.notes.doubts, doubt)
	}
}

// doubtHiding warns when an expression finds the file's own variable or constant
// by a name that the agent has too.
func (l *loader) doubtHiding(at syntax.Pos, name string, b *binding) {
	if b.own && l.agentHas(name) {
		l.warnf(at, "%q is the file's own, which hides the agent's of that name; rename it", name)
	}
}

// doubtCapture warns when a subtree, reaching for one of the file's constants,
// finds a parameter of that name which belongs to a subtree that uses it.
func (l *loader) doubtCapture(at syntax.Pos, name string, b *binding) {
	if passed, _ := reference(b.constant); b.own || passed == name || l.doc.sections[constants].index[name] == nil {
		return
	}
	s, crossed := l.scope, false
	for ; s != nil && s.names[name] != b; s = s.outer {
		crossed = crossed || s.subtree != nil
	}
	if crossed && s != nil && s.subtree != nil {
		l.warnf(at, "%q here is the parameter of %s, which hides the constant; rename one, or pass it on as a parameter", name, s.subtree.name.Describe())
	}
}

// doubtBareName warns of text that is the name of a variable of text, and so may lack its $.
func (l *loader) doubtBareName(n *syntax.Node, want reflect.Type) {
	n, leave := l.follow(n)
	defer leave()
	if n == nil || n.Kind != syntax.Scalar || n.Quoted || want.Kind() != reflect.String {
		return
	}
	if b := l.scope.find(n.Text); b != nil && b.variable != nil && l.typeNow(b.variable.inference) == l.types["text"] {
		l.warnf(n.Pos, "%s is taken as text; for the variable, write $%s, and for the text, put it in quotation marks", n.Describe(), syntax.Printable(n.Text))
	}
}

// missedOverrides returns a warning for each definition of the first file that
// nothing has used, and whose name is nearly that of an included one.
func (l *loader) missedOverrides() (doubts []run.Doubt) {
	const mostSearches = 50
	for _, section := range []int{constants, conditions, subtrees} {
		var unused []*definition
		var included []string
		for _, def := range l.doc.sections[section].list {
			if !def.own {
				included = append(included, def.name.Text)
			} else if !l.used[def] && (section != constants || !l.scope.find(def.name.Text).used) {
				unused = append(unused, def)
			}
		}
		for _, def := range unused[:min(len(unused), mostSearches)] {
			if meant, ok := l.nearest(def.name.Text, included); ok {
				doubts = append(doubts, run.Doubt{
					Source: def.name.Source(),
					Text:   fmt.Sprintf("nothing uses %s, and it replaces nothing that is included; did you mean %q?", def.name.Describe(), meant),
				})
			}
		}
	}
	return doubts
}

// agentHas reports whether expressions could read a field or a method of the agent by a name.
func (r *registry) agentHas(name string) bool {
	if r.imported != nil {
		return indexFolded(fieldNames(r.imported.Agent), name) >= 0
	}
	m, ok := formula.Find(formula.Members(r.agent.of), name)
	return ok && (!m.IsMethod() || r.exposes(r.agent.of, m.Name))
}
