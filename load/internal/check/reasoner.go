package check

import (
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
)

// option checks an option, and tells each part how it can read the targets.
func option(n *tree.Node) {
	var scored, chosen *eval.Target
	if n.Variable != nil {
		if scored = targets(n); scored != nil {
			chosen = &eval.Target{Variable: n.Variable, Readers: `"where" or "consider"`}
		}
		n.Failed = scored == nil
	}
	for _, part := range n.Parts {
		switch part.Key {
		case "consider", "where":
			if n.Env.Target = scored; n.Failed {
				continue // they would only repeat the mistake
			}
		case "do":
			n.Env.Target = nil
		default:
			n.Env.Target = chosen
		}
		node(part)
	}
	n.Env.Target = nil
	if pool := n.Part("claim"); pool.Entry != nil && !pool.Entry.Open && !n.Failed && typeOf(pool) != n.Variable.Type() {
		n.Env.Errorf(pool.Syntax.Pos, "%q is not a pool of items of type %s, as the targets are; name one that is", pool.Callee, n.Variable.Type().Name)
		n.Failed = true
	}
}

// targets ties an option's variable to its list. It returns nil after a mistake.
func targets(n *tree.Node) *eval.Target {
	env, v, e, at := n.Env, n.Variable, n.Entry, n.Fields["in"].Pos
	var item *registry.Type
	switch {
	case e == nil:
		item = v.Use()
	case e.Described != nil:
		item = env.Game.Types[e.Described.Type]
	default:
		n.Targets, item = e.Targets, env.Game.TypesOf[e.Target]
	}
	if e != nil && !env.Require(n.Fields["for each"].Pos, v, item) {
		return nil
	}
	if n.Targets == nil { // a variable stands in for the list
		list := env.Stub(n.Callee)
		if list == v {
			env.Errorf(at, "%q is both the list and its item; give \"for each\" a variable of its own", n.Callee)
			return nil
		}
		if list.Guess = item.List; item.List != nil && list.Use() == item.List {
			n.Targets = registry.ListedBy(env.Read(list))
		}
		if n.Targets == nil {
			env.Errorf(at, "cannot stand in for targets of type %s; register them with load.Targets", item.Name)
			return nil
		}
	}
	v.UseKey()
	target := item.Target()
	target.Opaque = item.Opaque || v.Known == nil
	return &eval.Target{Variable: v, Value: &target}
}
