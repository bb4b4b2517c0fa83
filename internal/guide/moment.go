// Package guide has what the explorer shares with the tests that replay what it finds:
// a view of a brain between two calls, the naming of nodes, and draws that are decided beforehand.
package guide

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
)

// Moment is a brain after a frame or an event. It is the part of a [run.Guide] that notes starts.
type Moment struct {
	State *run.State
	// Event is the one that was sent, and Delta the time of the frame. Either or both are zero.
	Event string
	Delta time.Duration
	// Begun has the nodes that started. Those of guests are left out.
	Begun run.Mask
	// Err is about the names that were asked for and that the brain lacks.
	Err error

	outline *brain.Outline
	named   map[string][]int32
	// first has the first few of those again, since claims ask at every step and a map is slower.
	first []meaning
}

type meaning struct {
	name  string
	nodes []int32
}

// NewMoment returns one in which nothing has happened.
func NewMoment(s *run.State, o *brain.Outline) Moment {
	return Moment{State: s, outline: o, named: map[string][]int32{}}
}

func (m *Moment) nodes(name string) []int32 {
	for i := range m.first {
		if run.SameString(m.first[i].name, name) {
			return m.first[i].nodes
		}
	}
	nodes, known := m.named[name]
	if !known {
		var err error
		nodes, err = Find(m.outline, name)
		m.named[name], m.Err = nodes, errors.Join(m.Err, err)
	}
	if len(m.first) < 16 {
		m.first = append(m.first, meaning{name, nodes})
	}
	return nodes
}

// Begin forgets the last moment, before the call that makes the next.
func (m *Moment) Begin(event string, dt time.Duration) {
	m.Event, m.Delta = event, dt
	clear(m.Begun)
}

// Started implements [run.Guide].
func (m *Moment) Started(s *run.State, id int32) {
	if s.Prog.Entry == nil {
		m.Begun.Add(id)
	}
}

// Running reports whether any node of a name is running and not suspended.
func (m *Moment) Running(name string) bool {
	for _, id := range m.nodes(name) {
		if m.State.Started(id) && !m.State.Suspended(id) {
			return true
		}
	}
	return false
}

// Suspended reports whether any node of a name is suspended.
func (m *Moment) Suspended(name string) bool {
	return slices.ContainsFunc(m.nodes(name), func(id int32) bool { return m.State.Started(id) && m.State.Suspended(id) })
}

// Began reports whether any node of a name started, though it may have ended since.
func (m *Moment) Began(name string) bool { return slices.ContainsFunc(m.nodes(name), m.Begun.Has) }

// Overridable is a brain.
type Overridable interface {
	Overrides() brain.Overrides
	Override(brain.Overrides) error
}

// Attach gives a brain a guide, between frames, and returns what gives it back the one that it had.
func Attach(mind Overridable, s *run.State, p run.Guide) (detach func()) {
	set := func(p run.Guide) {
		s.Extend().Guide = p
		_ = mind.Override(mind.Overrides()) // this has the brain call it; one that is not ready says so at its next call
	}
	before := s.Extend().Guide
	set(p)
	return func() { set(before) }
}

// Node returns the current node, or the one of the brain's own that runs the guest which it is in.
func Node(s *run.State) int32 {
	if g := s.Guest(); g != nil {
		return g.Outermost().Site.Node
	}
	return s.Node
}

// Find returns the node that has a whole path, or else all that a name means: those that have
// it or run an action that has, or for "phase 2/rod" those called "rod" anywhere inside one
// called "phase 2". A leading slash makes even a single name a whole path.
func Find(o *brain.Outline, name string) ([]int32, error) {
	var found []int32
	for id := range o.Nodes {
		if label := o.Nodes[id].Label(); name != label && strings.Contains(name, label) && o.Path(id) == strings.TrimPrefix(name, "/") {
			return []int32{int32(id)}, nil
		}
		if means(o, name, id) {
			found = append(found, int32(id))
		}
	}
	if found != nil {
		return found, nil
	}
	var names []string
	for id := range o.Nodes {
		names = append(names, o.Nodes[id].Label(), Callee(&o.Nodes[id]))
	}
	steps := strings.Split(name, "/")
	for i, step := range steps {
		if slices.Contains(names, step) {
			continue
		}
		if meant, ok := near.Nearest(step, names); ok {
			steps[i] = meant
			return nil, fmt.Errorf("nothing in the brain is called %q; did you mean %q?", name, strings.Join(steps, "/"))
		}
	}
	return nil, fmt.Errorf("nothing in the brain is called %q; give a state, an option, a goal, an action or a subtree, as its diagram shows them", name)
}

func means(o *brain.Outline, name string, id int) bool {
	rest, ok := cutStep(name, o.Nodes[id].Label())
	if !ok {
		rest, ok = cutStep(name, Callee(&o.Nodes[id]))
	}
	for id = o.Nodes[id].Parent; ok && rest != "" && id >= 0; id = o.Nodes[id].Parent {
		if shorter, matches := cutStep(rest, o.Nodes[id].Label()); matches {
			rest = shorter
		}
	}
	return ok && rest == ""
}

// Callee returns the name under which the game registered what a node runs, or else its label.
func Callee(n *brain.NodeInfo) string {
	if origin, ok := erased.OriginOf(n).(interface{ Callee() string }); ok && origin.Callee() != "" {
		return origin.Callee()
	}
	return n.Label()
}

// cutStep takes a label off the end of a path. The label may have slashes of its own.
func cutStep(path, label string) (rest string, ok bool) {
	if path == label {
		return "", true
	}
	rest, ok = strings.CutSuffix(path, "/"+label)
	return rest, ok && rest != ""
}
