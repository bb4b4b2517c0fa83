package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// warnShadowed warns of the children that an earlier one keeps from ever
// running, in a composite that goes on to the next after the result onward.
func warnShadowed(b *erased.Builder, children []brain.Child, onward brain.Status) {
	verb := "succeeds"
	if onward == brain.Failure {
		verb = "fails"
	}
	for i := 1; i < len(children); i++ {
		if never(outcomes(b, children[i-1]), onward) {
			b.Warnf("child %d of %d never %s, so those after it never run; move it to the end, or remove them", i, len(children), verb)
			return
		}
	}
}

// warnOfRestarts warns of a guard that aborts the later branches of its selector
// for a child that may then fail on a condition of its own.
func warnOfRestarts(b *erased.Builder, guard *plain, later []brain.Child) {
	takesTime := func(child brain.Child) bool { return !infoOf(b, child).Instant }
	if infoOf(b, guard.children[1]).BeginsWithTest && slices.ContainsFunc(later, takesTime) {
		draft := run.DraftOf(b)
		draft.Warnings = append(draft.Warnings, run.Warning{Node: guard.id, Text: "its child begins with a condition, and on each frame " +
			"that this fails a later branch is aborted and starts again; make it part of the guard's own condition"})
	}
}

// warnOfPauses warns of the node being built, which starts its work again and
// again, if a reactive node above it would stop that whenever a window beside the
// work is open. Beside says that the node has such windows of its own.
func warnOfPauses(b *erased.Builder, beside bool) {
	draft := run.DraftOf(b)
	self := draft.Node
	draft.Finish = append(draft.Finish, func(prog *run.Program) {
		for id := self; id > 0 && !prog.Windows.Has(id) && !prog.Unbarred.Has(id); id = prog.Nodes[id].Parent {
			host := prog.Nodes[id].Parent
			if beside && draft.Infos[host].Reactive {
				draft.Warnings = append(draft.Warnings, run.Warning{Node: self, Text: "it starts no work while a commit window beside it is open, " +
					"because a guard or another reactive node above holds the whole branch; move it above the outermost of those"})
				return
			}
			beside = beside || windowAlongside(draft.Infos, prog, id)
		}
	})
}

// windowAlongside reports whether a sibling that has a window can run at the same time as a node.
func windowAlongside(infos []*run.Info, prog *run.Program, id int32) bool {
	host := prog.Nodes[id].Parent
	if !infos[host].Windowed || infos[id].Reaction {
		return false
	}
	for other := host + 1; other < prog.Nodes[host].End; other = prog.Nodes[other].End {
		if o := infos[other]; other != id && o.Windowed && !o.Reaction && (o.Concurrent || infos[id].Concurrent) {
			return true
		}
	}
	return false
}
