package load

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
)

var (
	besideName  = form{may("do", aBehaviour), may("variables", "variables")}
	besideNodes = form{may("name", aName)}
)

// children reads one behaviour or a list of them.
func (l *loader) children(n *syntax.Node) (list []erased.Behaviour) {
	l.each(n, func(item *syntax.Node) { list = append(list, l.behaviour(item)) })
	return list
}

// behaviour reads a behaviour. A list of several is a sequence.
func (l *loader) behaviour(n *syntax.Node) erased.Behaviour {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return placeholder()
	}
	if n.Kind == syntax.List && len(n.Items) == 1 {
		defer l.descend(n.Pos)()
		return l.behaviour(n.Items[0])
	}
	defer l.enter(n.Pos, "sequence")()
	p := &placed{source: n.Source(), behaviour: placeholder(), implicit: n.Implicit}
	here := l.site
	here.named, here.notes = false, &p.notes
	if n.Kind == syntax.List {
		p.behaviour = bt.Sequence(l.children(n)...)
		return p
	}
	here.label = l.label(n)
	c, ok := l.readCall(n, "behaviour", behaviourWords, besideName, besideNodes)
	if !ok {
		return p
	}
	if n := c.fields["name"]; n != nil {
		if p.name = l.text(n); p.name == "" && n.Kind == syntax.Scalar && n.Text == "" {
			l.errorf(n.Pos, "the name is empty; give one, or remove it")
		}
		here.label, here.named = p.name, true
	}
	switch {
	case c.word == nil:
		p.behaviour = l.use(p, c.head, c.fields, n.Kind == syntax.Map)
	case c.word.name() != "run":
		p.behaviour = l.builtIn(c.word.name(), c.fields)
	case c.fields["run"] != nil:
		if name := l.text(c.fields["run"]); name != "" || !l.spoilt[p.source] && !l.loose {
			head := syntax.NewScalar(c.fields["run"].Pos, name)
			head.BuiltIn = c.fields["run"].BuiltIn
			p.behaviour = l.use(p, head, c.fields, false)
		}
	}
	p.wraps = here.wraps
	return p
}

// label says what to call a node in a path before it has been read.
func (l *loader) label(n *syntax.Node) string {
	if i := l.head(n, behaviourWords); i >= 0 {
		n = n.Pairs[i].Key
		if word := l.keyword(n.Text, behaviourWords); word != nil {
			return word.name()
		}
	}
	if n.Kind != syntax.Scalar {
		return "behaviour"
	}
	return n.Text
}

// use reads a use of a subtree or of a registered name. In the short form, a
// host with no parameters has its children in their place.
func (l *loader) use(p *placed, head *syntax.Node, f fields, short bool) erased.Behaviour {
	name, here := head.Text, l.site
	if !here.named {
		here.label, here.named = name, true
	}
	e, def := l.entries[name], l.doc.sections[subtrees].index[name]
	// Inside a subtree, its own name means what the game has by that name.
	if def != nil && (e == nil && !l.stubs || l.scope.subtree != def || f["with"] == nil && e == nil) {
		l.refuse(f["do"], name, "children")
		return l.subtree(def, head, f)
	}
	l.refuse(f["variables"], name, "variables")
	with, do := f["with"], f["do"]
	if e == nil && !l.isCondition(name) {
		if e = l.unknown(head, with, do, short); e == nil {
			if do == nil && with != nil && with.Kind == syntax.List {
				do = with
			}
			return bt.Sequence(append(l.children(do), placeholder())...)
		}
	}
	if l.isCondition(name) {
		l.refuse(do, name, "children")
		return l.calledCondition(head, with)
	}
	var hosted []erased.Behaviour
	switch e.role {
	case roleAction, roleEffect:
		l.refuse(do, name, "children")
	case roleComposite, roleDecorator:
		if do == nil && short {
			with, do = nil, with
		}
		if do == nil {
			l.errorf(head.Pos, "%q has no children; put them under \"do\"", name)
			return placeholder()
		}
		if e.role == roleComposite {
			hosted = l.children(do)
		} else {
			hosted = append(hosted, l.behaviour(do))
		}
	default:
		l.errorf(head.Pos, "%q is registered as %s, and a behaviour is needed here; use one", name, an(e.role))
		return placeholder()
	}
	if p.name == "" {
		p.name = name
	}
	args := l.arguments(e, head.Pos, with)
	if e.role == roleEffect {
		return l.called(name, with, args, nil, itsOwn(instant("action", e.effect(args), args.shown...)))
	}
	if l.spoilt[p.source] {
		// The game's code is not to be called with arguments that are wrong.
		return bt.Sequence(append(hosted, placeholder())...)
	}
	return l.called(name, with, args, hosted, func(children []erased.Behaviour) erased.Behaviour { return e.behaviour(args, children) })
}

func (l *loader) refuse(n *syntax.Node, name, what string) {
	if n != nil {
		l.errorf(n.Pos, "%q takes no %s; remove them", name, what)
	}
}

// unknown returns a stub for a name that nothing defines, or reports it and returns nil.
func (l *loader) unknown(head, with, do *syntax.Node, short bool) *entry {
	name := head.Text
	_, bound := reference(head)
	beforeColon, _, glued := strings.Cut(name, ":")
	switch word := behaviourWords[syntax.Fold(name)]; {
	case bound:
		names := l.scope.list(func(b *binding) bool { return b.variable == nil })
		l.errorf(head.Pos, "%s is not a constant or a parameter that holds a behaviour; %s", head.Describe(), l.suggest(name[1:], names, "for a condition, write \"check:\" before it"))
	case strings.ContainsAny(name, "<>=!&|") && !l.stubs || strings.Contains(name, " ") && strings.ContainsAny(name, "<>=!&|") && head.Pos == l.site.at:
		l.errorf(head.Pos, "no action %s; if it is a condition, write \"check:\" before it", head.Describe())
	case glued && behaviourWords[syntax.Fold(beforeColon)] != nil:
		l.errorf(head.Pos, "no action %s; put a space after the colon", head.Describe())
	case l.stubs && name != "" && (do != nil || short && with != nil && with.Kind == syntax.List):
		return l.doubted(l.stubEntry(name, roleComposite), head, short)
	case l.stubs && name != "":
		return l.doubted(l.stubEntry(name, roleAction), head, short && with != nil)
	case word != nil && head.Pos == l.site.at:
		l.errorf(head.Pos, "%q is a keyword, and needs a value; put a colon and that after it", word.name())
	default:
		known := slices.Concat(l.names(roleAction, roleEffect, roleCondition, roleComposite, roleDecorator), l.doc.Subtrees(), behaviourWords.names())
		l.errorf(head.Pos, "no action %s; %s", head.Describe(), l.suggest(name, known, "have the game register it, or define it under \"subtrees\""))
	}
	return nil
}

// instant is [erased.Instant] as a behaviour.
func instant(kind string, do func(*erased.Context), params ...brain.Param) erased.Behaviour {
	return erased.BuildFunc(func(b *erased.Builder) erased.Node { return erased.Instant(b, kind, do, params...) })
}
