package load

import (
	"fmt"

	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/syntax"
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

// agentHas reports whether expressions could read a field or a method of the agent by a name.
func (r *registry) agentHas(name string) bool {
	if r.imported != nil {
		return indexFolded(fieldNames(r.imported.Agent), name) >= 0
	}
	m, ok := formula.Find(formula.Members(r.agent.of), name)
	return ok && (!m.IsMethod() || r.exposes(r.agent.of, m.Name))
}
