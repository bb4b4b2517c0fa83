package inspect

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/match"
)

// state is what is known of a brain after some batches: which nodes are running, and
// where the latest record about each node, variable and edge is.
type state struct {
	frame     int64
	time      time.Duration
	outline   *brain.Outline
	nodes     []nodeState
	variables []recordRef     // the latest Written of each
	edges     map[edgeKey]int // indexes into declined; shared between copies
	declined  []recordRef     // the latest Declined of each edge
	overrides []recordRef     // the Overridden of each that is in force
}

// edgeKey is as much of an edge as a record about it says.
type edgeKey struct {
	from, to brain.Child
	label    string
}

func edgeKeyOf(e brain.Edge) edgeKey { return edgeKey{e.From, e.To, e.Label} }

// lastDeclined returns the last time that an edge was declined.
func (s *state) lastDeclined(e brain.Edge) recordRef { return s.declined[s.edges[edgeKeyOf(e)]] }

func (s *state) noteDeclined(at recordRef) {
	e := at.entry()
	for _, from := range [...]int32{e.other, 0} {
		if i, ok := s.edges[edgeKey{brain.Child(from), brain.Child(e.node), e.label}]; ok {
			s.declined[i] = at
			return
		}
	}
}

// nodeState has the latest record of each kind about a node.
type nodeState struct {
	running, suspended bool
	// resumable says that a Present after a Synced continues the run that began at
	// started, and so must not replace that record.
	resumable bool

	started, ended, tested, held, chosen, declined, scored, measured, noted, faulted recordRef
}

// latest returns where a kind of record is kept, or nil if it is not.
func (n *nodeState) latest(kind brain.Kind) *recordRef {
	switch kind {
	case brain.Started:
		return &n.started
	case brain.Ended:
		return &n.ended
	case brain.Tested:
		return &n.tested
	case brain.Held:
		return &n.held
	case brain.Chosen:
		return &n.chosen
	case brain.Declined:
		return &n.declined
	case brain.Scored:
		return &n.scored
	case brain.Measured:
		return &n.measured
	case brain.Noted:
		return &n.noted
	case brain.Faulted:
		return &n.faulted
	}
	return nil
}

// reloaded returns what still holds of a node under a new definition: why its run began,
// and how it was last weighed. Those records are explained by their own outline alone.
func (n *nodeState) reloaded(role brain.Role) nodeState {
	kept := nodeState{scored: n.scored, measured: n.measured, noted: n.noted}
	if n.running {
		kept.running, kept.started = true, n.started
	}
	weighed := role == brain.RoleOption || role == brain.RoleStep || role == brain.RoleGoal
	// An interruption starts some time after its transition.
	if n.running && n.chosen.known() && (weighed || n.chosen.isEdge()) {
		kept.chosen = n.chosen
	}
	if weighed && n.declined.after(n.started) && n.declined.after(n.chosen) {
		kept.declined = n.declined
	}
	return kept
}

// clone returns a copy, which for nil is the state before any batch.
func (s *state) clone() *state {
	if s == nil {
		return new(state)
	}
	c := *s
	c.nodes, c.variables, c.declined = slices.Clone(s.nodes), slices.Clone(s.variables), slices.Clone(s.declined)
	c.overrides = slices.Clone(s.overrides)
	return &c
}

func (s *state) apply(b *batch) {
	if b.outline != s.outline && b.entries[0].kind != brain.Synced && extends(b.outline, s.outline) {
		s.extend(b.outline)
	}
	if b.entries[0].kind == brain.Synced || b.outline != s.outline {
		s.sync(b)
	}
	s.frame, s.time = b.frame, b.time
	for i := range b.entries {
		e, at := &b.entries[i], recordRef{b, i}
		n := &s.nodes[e.node]
		if latest := n.latest(e.kind); latest != nil {
			*latest = at
		}
		switch e.kind {
		case brain.Present:
			if n.running, n.ended = true, (recordRef{}); !n.resumable {
				n.started = at
			}
		case brain.Started, brain.Ended:
			n.running, n.suspended = e.kind == brain.Started, false
		case brain.Suspended, brain.Resumed:
			n.suspended = e.kind == brain.Suspended
		case brain.Declined:
			s.noteDeclined(at)
		case brain.Written:
			s.variables[e.other] = at
		case brain.Overridden:
			if s.overrides = append(s.overrides, at); e.status == 0 {
				s.overrides = nil
			}
		}
	}
}

// indexEdges numbers the edges in the order of their hosts, so an outline that grows keeps its numbers.
func (s *state) indexEdges() {
	s.edges = map[edgeKey]int{}
	eachEdge(s.outline, func(_, _ int, e brain.Edge) {
		if _, ok := s.edges[edgeKeyOf(e)]; !ok {
			s.edges[edgeKeyOf(e)] = len(s.edges)
		}
	})
}

// extend makes room for the guests that an outline has gained.
func (s *state) extend(o *brain.Outline) {
	s.outline = o
	s.indexEdges()
	s.nodes = append(s.nodes, make([]nodeState, len(o.Nodes)-len(s.nodes))...)
	s.variables = append(s.variables, make([]recordRef, len(o.Variables)-len(s.variables))...)
	s.declined = append(s.declined, make([]recordRef, len(s.edges)-len(s.declined))...)
}

// sync prepares for a batch that begins with a Synced or has a new outline. If it is at
// the frame and time already reached, as after a rollback or a reload, the runs that
// go on keep the records that explain their starts. Otherwise all is forgotten.
func (s *state) sync(b *batch) {
	old, before := s.nodes, s.outline
	continues := before != nil && b.frame == s.frame && b.time == s.time
	s.outline, s.variables, s.overrides = b.outline, make([]recordRef, len(b.outline.Variables)), nil
	if before != b.outline {
		s.indexEdges()
	}
	if !continues || before != b.outline {
		s.nodes, s.declined = make([]nodeState, len(b.outline.Nodes)), make([]recordRef, len(s.edges))
	}
	if continues && before != b.outline {
		for id, was := range match.Nodes(b.outline, before) {
			if was >= 0 {
				s.nodes[id] = old[was].reloaded(before.Nodes[was].Role)
			}
		}
	}
	if b.entries[0].kind != brain.Synced {
		return // Recording.Write may have left out the Synced of a dropped frame
	}
	for id := range s.nodes {
		n := &s.nodes[id]
		// An event after the snapshot was taken may have ended a run that is now back.
		undone := n.ended.known() && n.ended.batch.frame == b.frame
		n.resumable = n.started.known() && (n.running || undone)
		n.running, n.suspended = false, false
	}
}
