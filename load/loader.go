package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/syntax"
)

// The limits on a brain, after includes, subtrees, constants and aliases have
// been expanded. Work is counted in values, and a node is worth several.
const (
	maxNodes         = 50_000
	maxDepth         = 200
	costOfNode       = 10
	costOfExpression = 40 // and one for each two bytes
	maxWork          = 2 * maxNodes * costOfNode
	maxCompared      = 1 << 28 // pairs of letters, in the search for near names
)

// loader is one pass over a document.
type loader struct {
	*registry
	*knowledge
	doc *Document

	// scope gives names their meanings. It differs from running, where the
	// nodes being built will look keys up, inside an argument of a subtree.
	scope, running *scope
	site           *site
	machines       []stateIndex // the enclosing ones, outermost first
	target         *targeting   // set inside the scoring of targets
	trial          *trial       // set by Registry.Try

	declared int // variables so far
	used     map[*definition]bool
	testing  []string // the named conditions on the way down
	loose    bool     // it is checking what nothing uses, so callers are unknown

	found        mistakes
	warned       map[run.Doubt]bool
	spoilt       map[string]bool // the sources of the nodes that had mistakes
	nodes, spent int
	compared     int64
	depth        int
	gaveUp       bool
}

func newLoader(r *registry, doc *Document, known *knowledge) *loader {
	l := &loader{
		registry: r, knowledge: known, doc: doc,
		site: &site{at: doc.root.Pos, notes: new(notes)}, used: map[*definition]bool{}, spoilt: map[string]bool{}, warned: map[run.Doubt]bool{},
		found: mistakes{list: slices.Clone(doc.mistakes.list), more: doc.mistakes.more},
	}
	for _, err := range r.mistakes {
		l.found.add(err)
	}
	return l
}

// surrender is the panic that ends a pass which is past a limit.
type surrender struct{}

func (l *loader) pass(root func(*loader) erased.Behaviour) (b built) {
	defer func() {
		if l.gaveUp {
			_ = recover()
		}
	}()
	l.forgetUses()
	declarations := l.declareGlobals()
	b.root = l.amongEvents(root(l))
	b.variables = append(declarations(), l.stubDeclarations()...)
	return b
}

func (l *loader) giveUp(at syntax.Pos, format string, args ...any) {
	l.found.list = l.found.list[:min(len(l.found.list), maxMistakes-1)]
	l.errorf(at, format, args...)
	l.gaveUp = true
	panic(surrender{})
}

func (l *loader) spend(at syntax.Pos, work int) {
	if l.spent += work; l.spent > maxWork {
		l.giveUp(at, "the brain is too large, counting each use of a subtree, a constant or an alias; the limit is about %d nodes with their values, so split it", maxNodes)
	}
}

// descend counts a level of nesting, and returns what ends it.
func (l *loader) descend(at syntax.Pos) func() {
	if l.depth++; l.depth > maxDepth {
		l.giveUp(at, "the brain nests more than %d deep, counting subtrees and constants; flatten it", maxDepth)
	}
	return func() { l.depth-- }
}

// site is a node of the brain that is being built.
type site struct {
	parent *site
	at     syntax.Pos
	label  string
	named  bool
	// wraps says that it and its child are one node.
	wraps bool
	// notes are those of the nearest behaviour. Outside any, nothing reads them.
	notes *notes
}

// notes are what a node's hooks, inputs and parameters cannot tell the builder themselves.
type notes struct {
	reads, writes []brain.Variable
	sends         []run.Mention
	doubts        []run.Doubt
}

// enter begins a node, and returns what ends it. Its keys count as its parent's.
func (l *loader) enter(at syntax.Pos, label string) (leave func()) {
	if l.nodes++; l.nodes > maxNodes {
		l.giveUp(at, "the brain has more than %d nodes, counting each use of a subtree or an alias; split it", maxNodes)
	}
	parent, ascend := l.site, l.descend(at)
	l.site = &site{parent: parent, at: at, label: label, named: true, notes: parent.notes}
	return func() {
		l.site = parent
		ascend()
	}
}

// path is as [brain.Outline.Path] would give, cut short in the middle if it is long.
func (s *site) path() string {
	var steps []string
	var node *site
	for ; s.parent != nil; s = s.parent {
		if node == nil || s.named {
			node = s
		}
		if s.parent.wraps {
			continue
		}
		if s.parent.parent != nil || node.named || steps == nil || steps[len(steps)-1] == node.label {
			steps = append(steps, node.label)
		}
		node = nil
	}
	slices.Reverse(steps)
	if ends := 8; len(steps) > 2*ends {
		steps = slices.Concat(steps[:ends], []string{"…"}, steps[len(steps)-ends:])
	}
	return strings.Join(steps, "/")
}

func (l *loader) errorf(at syntax.Pos, format string, args ...any) {
	l.spoilt[l.site.at.String()] = true
	if l.found.more && l.found.full() {
		return
	}
	l.spent += costOfNode
	l.found.add(&brain.Error{Source: at.String(), Path: l.site.path(), Err: fmt.Errorf(format, args...)})
}

// suggest returns a near miss if there is one, and otherwise the remedy.
func (l *loader) suggest(name string, candidates []string, remedy string) string {
	if l.spent += len(candidates); l.found.full() {
		return remedy
	}
	if meant, ok := l.nearest(name, candidates); ok {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return remedy
}

// nearest is [near.Nearest] until the comparisons of a load reach their limit.
func (l *loader) nearest(name string, candidates []string) (string, bool) {
	size := int64(min(len(name), 100))
	if l.compared += size * size * int64(len(candidates)); l.compared > maxCompared {
		return "", false
	}
	return near.Nearest(name, candidates)
}

// costOfText is the work of looking at a node's own text and keys, which is
// nothing unless they are very long.
func costOfText(n *syntax.Node) int {
	size := len(n.Text)
	for _, p := range n.Pairs {
		size += 1 + len(p.Key.Text)
	}
	return size / 256
}

// placed gives a behaviour its source and its name, and declares the keys of its site.
type placed struct {
	behaviour    erased.Behaviour
	source, name string
	notes
	// wraps leaves the source to the behaviour inside.
	wraps bool
	// implicit hides from its parent what results it never gives. See [syntax.Node].
	implicit bool
}

func (p *placed) Build(b *erased.Builder) erased.Node {
	b.Reads(p.reads...)
	b.Writes(p.writes...)
	draft := run.DraftOf(b)
	for _, doubt := range p.doubts {
		doubt.Node = draft.Node
		draft.Doubts = append(draft.Doubts, doubt)
	}
	for _, sent := range p.sends {
		sent.Node = draft.Node
		draft.Events.Sent = append(draft.Events.Sent, sent)
	}
	n := b.Inline(p.behaviour)
	if p.implicit {
		draft.Self().NeverFails, draft.Self().NeverSucceeds = false, false
	}
	if n.Source == "" || !p.wraps {
		n.Source = p.source
	}
	if p.name != "" {
		n.Name = p.name
	}
	return n
}

// placeholder stands where there was a mistake, so that building can go on.
func placeholder() erased.Behaviour {
	return brain.Action("mistake", func(*erased.Context) brain.Status { return brain.Failure })
}

func neverHolds() erased.Condition {
	return brain.If("mistake", func(erased.Agent) bool { return false })
}
