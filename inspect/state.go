package inspect

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// state is what the pages up to some point add up to.
type state struct {
	frame     int64
	time      time.Duration
	outline   *brain.Outline
	nodes     []nodeState
	variables []mark
	edges     map[edgeKey]int // indexes into refusals; shared between copies
	refusals  []mark          // the latest Declined of each edge
}

// edgeKey is as much of an edge as a record about it says.
type edgeKey struct {
	from, to brain.Child
	label    string
}

func keyOf(e brain.Edge) edgeKey { return edgeKey{e.From, e.To, e.Label} }

// refusal returns the last time that an edge was declined.
func (s *state) refusal(e brain.Edge) mark { return s.refusals[s.edges[keyOf(e)]] }

func (s *state) refuse(at mark) {
	e := at.entry()
	for _, from := range [...]int32{e.other, 0} {
		if i, ok := s.edges[edgeKey{brain.Child(from), brain.Child(e.node), e.label}]; ok {
			s.refusals[i] = at
			return
		}
	}
}

// nodeState has the latest record of each kind about a node.
type nodeState struct {
	running, suspended bool
	// resumable says that the run in started may be the one that a sync finds.
	resumable bool

	started, ended, tested, held, chosen, declined, scored, measured, noted, faulted mark
}

// latest returns where a kind of record is kept, or nil if it is not.
func (n *nodeState) latest(kind brain.Kind) *mark {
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

// clone returns a copy, which for nil is the state before any page.
func (s *state) clone() *state {
	if s == nil {
		return new(state)
	}
	c := *s
	c.nodes, c.variables, c.refusals = slices.Clone(s.nodes), slices.Clone(s.variables), slices.Clone(s.refusals)
	return &c
}

func (s *state) apply(p *page) {
	if p.entries[0].kind == brain.Synced || p.outline != s.outline {
		s.sync(p)
	}
	s.frame, s.time = p.frame, p.time
	for i := range p.entries {
		e, at := &p.entries[i], mark{p, i}
		n := &s.nodes[e.node]
		if latest := n.latest(e.kind); latest != nil {
			*latest = at
		}
		switch e.kind {
		case brain.Present:
			if n.running, n.ended = true, (mark{}); !n.resumable {
				n.started = at
			}
		case brain.Started, brain.Ended:
			n.running, n.suspended = e.kind == brain.Started, false
		case brain.Suspended, brain.Resumed:
			n.suspended = e.kind == brain.Suspended
		case brain.Declined:
			s.refuse(at)
		case brain.Written:
			s.variables[e.other] = at
		}
	}
}

// sync prepares for a page that gives the brain's whole state. If that is at the
// frame and time already reached, as after a rollback or a reload, the runs that
// go on keep their causes.
func (s *state) sync(p *page) {
	old, before := s.nodes, s.outline
	continues := before != nil && p.frame == s.frame && p.time == s.time
	s.outline, s.variables = p.outline, make([]mark, len(p.outline.Variables))
	if before != p.outline {
		s.edges = map[edgeKey]int{}
		eachEdge(p.outline, func(_, _ int, e brain.Edge) {
			if _, ok := s.edges[keyOf(e)]; !ok {
				s.edges[keyOf(e)] = len(s.edges)
			}
		})
	}
	if !continues || before != p.outline {
		s.nodes, s.refusals = make([]nodeState, len(p.outline.Nodes)), make([]mark, len(s.edges))
	}
	if continues && before != p.outline {
		for id, was := range counterparts(p.outline, before) {
			if was >= 0 && old[was].running {
				s.nodes[id] = nodeState{running: true, started: old[was].started}
				if chosen := old[was].chosen; chosen.known() && chosen.isEdge() {
					s.nodes[id].chosen = chosen // an interruption starts some time after its transition
				}
			}
		}
	}
	if p.entries[0].kind != brain.Synced {
		return // among saved causes, the page of a reload itself may be left out
	}
	for id := range s.nodes {
		n := &s.nodes[id]
		// An event after the snapshot was taken may have ended a run that is now back.
		undone := n.ended.known() && n.ended.page.frame == p.frame
		n.resumable = n.started.known() && (n.running || undone)
		n.running, n.suspended = false, false
	}
}
