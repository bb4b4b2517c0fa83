package hybrid

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"
)

// sketch is a behaviour or a state as plain data, which can be edited.
type sketch struct {
	kind                  string
	name                  string
	seed                  uint64 // of its settings
	named, probed, commit bool
	// children are behaviours, except that those of a machine, a group and regions are states.
	children []*sketch
	// work and stun are a state's behaviour and its interruption.
	work, stun *sketch
	// given makes the decorator of the kind "given", which a test adds for itself.
	given func(time.Duration, behaviour) behaviour
	// hosting makes a node of the kind "guest".
	hosting hosting
}

var (
	leaves     = []string{"task", "task", "task", "task", "action", "do", "condition", "wait", "listen", "variable"}
	decorators = []string{"loop", "loop", "result", "timer", "cooldown", "memory", "guard", "skip", "skip", "scope"}
	pairs      = []string{"interrupt", "interrupt", "service", "branch"}
	composites = []string{"plain", "plain", "reactive", "parallel", "random", "switch", "reasoner", "reasoner", "planner", "planner"}
	machines   = []string{"machine", "machine", "machine", "machine", "machine"}
	hosts      = slices.Concat(composites, machines, decorators, pairs)
)

func (s *sketch) hostsStates() bool {
	return s.kind == "machine" || s.kind == "group" || s.kind == "regions"
}

func (s *sketch) isState() bool {
	return s.kind == "state" || s.kind == "final" || s.kind == "group" || s.kind == "regions"
}

// GoString is how a failure shows the sketch.
func (s *sketch) GoString() string {
	if s == nil {
		return "-"
	}
	var parts []string
	for _, child := range s.parts() {
		parts = append(parts, child.GoString())
	}
	return fmt.Sprintf("%s:%s(%s)", s.name, s.kind, strings.Join(parts, " "))
}

func (s *sketch) parts() []*sketch {
	return slices.DeleteFunc(append([]*sketch{s.work, s.stun}, s.children...), func(s *sketch) bool { return s == nil })
}

func (s *sketch) all() []*sketch {
	all := []*sketch{s}
	for _, part := range s.parts() {
		all = append(all, part.all()...)
	}
	return all
}

// sketcher draws sketches whose names are all different.
type sketcher struct {
	t     *rapid.T
	count int
}

func pick[T any](t *rapid.T, from []T) T { return from[below(t, len(from))] }

// below is uniform, where rapid's own ranges favour their ends.
func below(t *rapid.T, n int) int {
	x := rapid.Uint64().Draw(t, "choice")
	return int(x * 0x9e3779b97f4a7c15 >> 33 % uint64(n))
}

func (k *sketcher) oneIn(n int) bool { return below(k.t, n) == n-1 }

func (k *sketcher) blank(kind string) *sketch {
	k.count++
	s := &sketch{kind: kind, name: fmt.Sprint("n", k.count), seed: uint64(below(k.t, 1<<20))}
	s.probed, s.commit = k.oneIn(3), k.oneIn(5)
	s.named = s.probed || k.oneIn(3)
	return s
}

func (k *sketcher) root() *sketch { return k.host(pick(k.t, hosts), 1+below(k.t, 3)) }

func (k *sketcher) behaviour(depth int) *sketch {
	if depth <= 0 || !k.oneIn(2) {
		return k.blank(pick(k.t, leaves))
	}
	return k.host(pick(k.t, hosts), depth-1)
}

func (k *sketcher) host(kind string, depth int) *sketch {
	s, n := k.blank(kind), 1+below(k.t, 4)
	switch {
	case slices.Contains(decorators, kind):
		n = 1
	case slices.Contains(pairs, kind):
		n = 2
	}
	for range n {
		s.children = append(s.children, k.child(s, depth))
	}
	return s
}

func (k *sketcher) child(of *sketch, depth int) *sketch {
	if !of.hostsStates() {
		return k.behaviour(depth)
	}
	var s *sketch
	switch kind := pick(k.t, []string{"state", "state", "state", "group", "regions", "final"}); {
	case kind == "final" && of.kind != "regions" && len(of.children) > 0:
		return k.blank(kind)
	case (kind == "group" || kind == "regions") && depth > 0:
		s = k.host(kind, depth-1)
	default:
		s = k.blank("state")
	}
	if !k.oneIn(4) {
		s.work = k.behaviour(depth)
	}
	if k.oneIn(4) {
		s.stun = k.behaviour(depth - 1)
	}
	return s
}

// edit changes one thing, as a patch might.
func (k *sketcher) edit(root *sketch) {
	s := pick(k.t, root.all())
	n, at := len(s.children), below(k.t, max(1, len(s.children)))
	list := s.hostsStates() || slices.Contains(composites, s.kind)
	switch edit := below(k.t, 8); {
	case edit == 0 && list:
		s.children = slices.Insert(s.children, at, k.child(s, 1))
	case edit == 1 && list && n > 1:
		s.children = slices.Delete(s.children, at, at+1)
	case edit == 2 && n > 1:
		s.children[0], s.children[at] = s.children[at], s.children[0]
	case edit == 3 && n > 0:
		s.children[at] = k.child(s, 1)
	case edit == 4 && s.isState() && s.kind != "final":
		s.work, s.stun = pick(k.t, []*sketch{nil, s.work, k.behaviour(1)}), pick(k.t, []*sketch{nil, s.stun, k.behaviour(0)})
	case edit == 5 && slices.Contains(decorators, s.kind):
		s.kind = pick(k.t, decorators)
	case edit == 6:
		s.commit = !s.commit
	default:
		s.seed++
	}
}
