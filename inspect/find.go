package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/near"
)

// Find returns the node with a path, or else the only one whose path ends with
// it, as in "rod" or "phase 2/sequence/rod". Failing that, steps may be left out
// of the middle, as in "phase 2/rod". Of a node and one inside it that both fit,
// such as an option and its action, the outer is meant.
func Find(o *brain.Outline, path string) (node int, err error) {
	var exact, loose []int
	for id := range o.Nodes {
		if !strings.Contains(path, o.Nodes[id].Label()) {
			continue
		}
		switch whole := o.Path(id); {
		case whole == path:
			return id, nil
		case strings.HasSuffix(whole, "/"+path):
			exact = appendOutermost(o, exact, id)
		case matchesWithGaps(path, whole):
			loose = appendOutermost(o, loose, id)
		}
	}
	if exact == nil {
		exact = loose
	}
	switch len(exact) {
	case 0:
		return 0, fmt.Errorf("inspect: there is no node %s; %s", quote(path), suggestPath(o, path))
	case 1:
		return exact[0], nil
	}
	return 0, fmt.Errorf("inspect: %d nodes are called %s; give more of the path, as in %s or %s",
		len(exact), quote(path), quote(o.Path(exact[0])), quote(o.Path(exact[1])))
}

// suggestPath says what to do about a path that fits no node. If its last step is a
// misspelling of a node's label, that is the path with the step put right.
func suggestPath(o *brain.Outline, path string) string {
	labels := make([]string, len(o.Nodes))
	for id := range o.Nodes {
		labels[id] = o.Nodes[id].Label()
	}
	last := strings.LastIndex(path, "/") + 1
	if label, ok := near.Nearest(path[last:], labels); ok && !slices.Contains(labels, path[last:]) {
		return "did you mean " + quote(path[:last]+label) + "?"
	}
	return "give a name or the end of a path, as the text diagram shows them"
}

// appendOutermost adds a node to some that are in order, unless it is inside one of them.
func appendOutermost(o *brain.Outline, nodes []int, id int) []int {
	for above := id; len(nodes) > 0 && above >= nodes[0]; above = o.Nodes[above].Parent {
		if _, found := slices.BinarySearch(nodes, above); found {
			return nodes
		}
	}
	return append(nodes, id)
}

// matchesWithGaps reports whether short is whole with some steps, but not the last, left out.
func matchesWithGaps(short, whole string) bool {
	wanted, steps := strings.Split(short, "/"), strings.Split(whole, "/")
	if wanted[len(wanted)-1] != steps[len(steps)-1] {
		return false
	}
	for _, step := range wanted {
		i := slices.Index(steps, step)
		if i < 0 {
			return false
		}
		steps = steps[i+1:]
	}
	return true
}
