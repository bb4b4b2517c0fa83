package load

import (
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// scope holds the constants, parameters and variables of a document or of one
// use of a subtree. What it lacks is looked for in that of the caller.
type scope struct {
	outer *scope
	// around is the scope of the enclosing node. See loader.running.
	around  *scope
	subtree *definition
	names   map[string]*binding
}

// binding is a constant or a variable. With neither, it stands for what an
// unknown caller would give.
type binding struct {
	variable *variable
	constant *syntax.Node
	scope    *scope // where the constant was written
	busy     bool
	used     bool // of a constant
	own      bool // the file declares it, and it is no parameter
}

func (s *scope) find(name string) *binding {
	for ; s != nil; s = s.outer {
		if b := s.names[name]; b != nil {
			return b
		}
	}
	return nil
}

// list returns the names in sight whose bindings keep accepts, in order.
func (s *scope) list(keep func(*binding) bool) (names []string) {
	for ; s != nil; s = s.outer {
		for name, b := range s.names {
			if keep(b) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// reference returns what follows the $ of a scalar, which is a name or an expression.
func reference(n *syntax.Node) (string, bool) {
	if n == nil || n.Kind != syntax.Scalar || strings.HasPrefix(n.Text, "$$") {
		return "", false
	}
	return strings.CutPrefix(n.Text, "$")
}

// unescape returns the text of a scalar that is not a reference.
func unescape(n *syntax.Node) string { return strings.TrimPrefix(n.Text, "$") }

// follow replaces a reference to a constant by its value, and moves to the
// scope that this was written in until leave is called. It returns nil for a
// value that cannot be known.
func (l *loader) follow(n *syntax.Node) (value *syntax.Node, leave func()) {
	if n != nil {
		l.spend(n.Pos, costOfText(n))
	}
	name, ok := reference(n)
	if !ok {
		return n, func() {}
	}
	b := l.scope.find(name)
	if b == nil || b.variable != nil {
		return n, func() {}
	}
	return l.open(name, b, n.Pos)
}

func (l *loader) open(name string, b *binding, at syntax.Pos) (value *syntax.Node, leave func()) {
	if b.busy {
		l.errorf(at, "the constant %q is defined by way of itself; give it a value", name)
	}
	if b.busy || b.constant == nil {
		return nil, func() {}
	}
	l.spend(at, 1)
	l.doubtCapture(at, name, b)
	b.used = true
	outer, ascend := l.scope, l.descend(at)
	l.scope, b.busy = b.scope, true
	value, leaveInner := l.follow(b.constant)
	return value, func() {
		leaveInner()
		l.scope, b.busy = outer, false
		ascend()
	}
}

// spell returns a value as people should see it, with constants replaced.
func (l *loader) spell(n *syntax.Node) string {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return ""
	}
	defer l.descend(n.Pos)()
	l.spend(n.Pos, 1+len(n.Text)/16)
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, l.spell(item))
	}
	for _, p := range n.Pairs {
		parts = append(parts, p.Key.Text+": "+l.spell(p.Value))
	}
	switch n.Kind {
	case syntax.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case syntax.Map:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if _, bound := reference(n); bound {
		return n.Text
	}
	return unescape(n)
}
