package playtest

import (
	"errors"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// ErrLeftToExploring is within each note of a run that is no flaw in the test, but about what [Test.Explore] is for.
var ErrLeftToExploring = errors.New("only exploring")

// mention is a name in a claim, and what has been seen of its nodes.
type mention struct {
	written load.Value
	name    string
	// lasting says that the claim is about its running, and needed that the claim cannot hold unless it has started.
	lasting, needed bool
	// premise says that it is one of several that a claim under "never" needs.
	premise bool

	started, lasted bool
}

func (m *mention) look(v *view) {
	if !m.lasted {
		m.lasted = v.Running(m.name) || v.Suspended(m.name)
		m.started = m.started || m.lasted || v.Started(m.name)
	}
}

// markPremises is given the mentions of one claim under "never". That a name which is alone never starts is what it claims.
func markPremises(mentions []*mention) {
	for _, m := range mentions {
		m.premise = m.needed && slices.ContainsFunc(mentions, func(other *mention) bool { return other.name != m.name })
	}
}

// forget readies the claims for some runs, or for a search.
func (cs *claims) forget() {
	for _, r := range cs.rules {
		r.began, r.closed = false, false
	}
	for _, m := range cs.mentions {
		m.started, m.lasted = false, false
	}
}

// idleRules returns those that nothing has begun.
func (cs *claims) idleRules() (idle []load.Value) {
	for _, r := range cs.rules {
		if !r.began {
			idle = append(idle, r.written)
		}
	}
	return idle
}

// doubts returns a note for each name that has kept its claim from being put to the test.
// Complete says that all that can happen has.
func (cs *claims) doubts(complete bool) (notes []*brain.Error) {
	for _, m := range cs.mentions {
		switch {
		case m.lasting && m.started && !m.lasted:
			notes = append(notes, m.written.Errorf(`%q ended as soon as it started, so it was never found running; use "started"`, m.name))
		case complete && m.premise && !m.started:
			notes = append(notes, m.written.Errorf("nothing starts %q, so this claim cannot fail; list the events and the inputs that lead to it", m.name))
		}
	}
	return notes
}

// unexplored returns a note for each event and each name that the steps use, and that a search does not.
func (t *Test) unexplored() (notes []*brain.Error) {
	sent, set := map[string]bool{"": true}, map[string]bool{}
	for _, e := range t.space.events {
		sent[e.Name] = true
	}
	for _, in := range t.space.inputs {
		set[in.name()] = true
	}
	for _, s := range t.scenario.steps {
		for _, c := range s.changes {
			if !set[c.name] {
				set[c.name] = true
				notes = append(notes, c.written.Errorf(`this step sets %q, and exploring does not; list its values under "inputs"`, c.name))
			}
		}
		if !sent[s.event.Name] {
			sent[s.event.Name] = true
			notes = append(notes, s.keys.Send.Errorf(`this step sends %q, and exploring does not; list it under "events"`, s.event.Name))
		}
	}
	return notes
}
