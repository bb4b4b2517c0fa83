package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

func infoOf(b *erased.Builder, child brain.Child) *run.Info {
	return run.DraftOf(b).InfoOf(int32(child))
}

// endless is what is known of a node that runs until it is aborted.
var endless = run.Claims{NeverSucceeds: true, NeverFails: true}

// outcomes returns what is known of how a child ends. That much holds for a
// decorator that passes its child's result on.
func outcomes(b *erased.Builder, child brain.Child) run.Claims {
	info := infoOf(b, child)
	return run.Claims{NeverSucceeds: info.NeverSucceeds, NeverFails: info.NeverFails, Finishes: info.Finishes}
}

// refusing returns what is known of a decorator that may fail in its child's place.
func refusing(b *erased.Builder, child brain.Child) run.Claims {
	claims := outcomes(b, child)
	claims.NeverFails = false
	return claims
}

// passing returns what is known of a decorator that starts its child at once, and
// fails when that does.
func passing(b *erased.Builder, child brain.Child, claims run.Claims) run.Claims {
	claims.BeginsWithTest = infoOf(b, child).BeginsWithTest
	return claims
}

// refusesWith returns the Refuses of such a decorator.
func refusesWith(child brain.Child) func(*erased.Context) bool {
	return func(c *erased.Context) bool { return c.Refuses(child) }
}

// allRefuse reports whether every one of the children would refuse.
func allRefuse(c *erased.Context, children []brain.Child) bool {
	return !slices.ContainsFunc(children, func(child brain.Child) bool { return !c.Refuses(child) })
}

// never reports whether a node is known never to give a result.
func never(claims run.Claims, result brain.Status) bool {
	if result == brain.Success {
		return claims.NeverSucceeds
	}
	return claims.NeverFails
}

// allow takes back the claim that a node never gives a result.
func allow(claims *run.Claims, result brain.Status) {
	if result == brain.Success {
		claims.NeverSucceeds = false
	} else {
		claims.NeverFails = false
	}
}

// trivial reports whether a node is one effect, or only looks.
func trivial(info *run.Info) bool {
	_, effect := info.Shortcut.(run.Effect)
	return effect || info.Test
}

// claim records what is known of a node, and returns the node.
func claim(b *erased.Builder, claims run.Claims, n erased.Node) erased.Node {
	run.Claim(run.DraftOf(b), n.Update, claims)
	return n
}

// anyOrder returns what is known of a composite that goes on to another child
// after the result onward, whatever order it takes them in.
func anyOrder(b *erased.Builder, children []brain.Child, onward brain.Status) run.Claims {
	claims := run.Claims{NeverSucceeds: true, NeverFails: true, Finishes: true}
	through := true
	for _, child := range children {
		known := outcomes(b, child)
		claims.Finishes = claims.Finishes && known.Finishes
		through = through && !never(known, onward)
		if !never(known, opposite(onward)) {
			allow(&claims, opposite(onward))
		}
	}
	if through {
		allow(&claims, onward)
	}
	return claims
}
