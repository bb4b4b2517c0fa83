package check

import (
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
)

// shared holds the checks of the keywords that name something which agents share. Each
// reports whether the node can be built.
var shared = map[string]func(n *tree.Node) bool{"job": job, "claim": claim, "guest": guest}

func job(n *tree.Node) bool {
	env, f, kind := n.Env, n.Fields, n.Part("job")
	if (f["frames"] == nil) != (f["deadline"] == nil) {
		env.Errorf(n.Syntax.Pos, `a job that arrives on a fixed frame needs both "frames" and "deadline", the real time to wait for its work; give both`)
		return false
	}
	if kind.Entry == nil {
		return false
	}
	args := env.Arguments(kind.Entry, kind.Syntax.Pos, f["with"])
	n.Arguments = &args
	return variableOf(n, "into", typeOf(kind))
}

func claim(n *tree.Node) bool {
	env, f, pool := n.Env, n.Fields, n.Part("claim")
	if pool.Entry == nil {
		return false
	}
	item, key := typeOf(pool), f.First("into", "item")
	switch {
	case f["into"] != nil && f["item"] != nil:
		env.Errorf(f["item"].Pos, `a claim cannot have both "into", for any free item, and "item", for a chosen one; remove one`)
	case key == "" && item != nil:
		env.Errorf(pool.Syntax.Pos, `%q is a pool of items; add "into", with a variable for the one that is claimed`, pool.Callee)
	case key != "" && item == nil && !pool.Entry.Open:
		env.Errorf(f[key].Pos, "%q is a pool of tokens, which are all alike; remove %q", pool.Callee, key)
	case key == "" && f["consumes"] != nil:
		env.Errorf(f["consumes"].Pos, `only an item can be consumed; remove "consumes", or use a pool of items`)
	case f["meanwhile"] != nil && f["waits"] != nil && !eval.Fixed(env, f["waits"], true):
		env.Errorf(f["waits"].Pos, `"meanwhile" runs while the claim waits, and "waits" is false; remove one`)
	default:
		if pool.Entry.Described != nil {
			n.From = env.TypedStub(pool.Callee+" taken", "bool")
			env.Read(n.From)
		}
		return variableOf(n, "as", env.Game.Types["text"]) && variableOf(n, key, item)
	}
	return false
}

func guest(n *tree.Node) bool {
	return n.Fields["guest"] != nil && variableOf(n, "guest", n.Env.Game.Types["text"]) && n.Part("in").Entry != nil
}

// typeOf returns the type of a job's result or of a pool's items, or nil if that is not known.
func typeOf(named *tree.Node) *registry.Type {
	if e := named.Entry; e.Described != nil {
		return named.Env.Game.Types[e.Described.Type]
	}
	return named.Env.Game.TypesOf[named.Entry.Target]
}

// variableOf requires the variable under a key, if that is given, to be of a type, if that is known.
func variableOf(n *tree.Node, key string, t *registry.Type) bool {
	if n.Fields[key] == nil {
		return true
	}
	v := n.Part(key).Variable
	if v == nil || t != nil && !n.Env.Require(n.Fields[key].Pos, v, t) {
		return false
	}
	v.UseKey()
	return true
}
