package playtest

import (
	"slices"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load"
)

type ruleKeys struct {
	On, When, While load.Value
	Within, Expect  load.Value
}

// rule is one of "whenever". As a claim, it holds when the rule is broken.
type rule struct {
	claim
	on                  string // the prefix of its events, if it has any
	hasOn               bool
	when, while, expect *claim
	within              time.Duration
	index               int // in [memory.Left]

	// triggered says that the event which is being sent begins it.
	triggered bool
	// began says that it has had cause to apply, and closed that it is not to begin again.
	began, closed bool
}

// rule reads one, and adds it to the rules.
func (cs *claims) rule(written load.Value, dt time.Duration, hears func(event load.Value)) *claim {
	var keys ruleKeys
	if cs.ok(written.Decode(&keys)) {
		if !given(keys.On) && !given(keys.When) && !given(keys.While) {
			cs.ok(written.Errorf(`the rule has nothing to begin it; give an event under "on", or a claim under "when" or "while"`))
		} else if !given(keys.Expect) {
			cs.ok(written.Errorf(`the rule claims nothing; say what must follow under "expect"`))
		}
	}
	r := &rule{claim: claim{written: written}, hasOn: given(keys.On), index: len(cs.rules)}
	part := func(v load.Value, at site) *claim {
		if !given(v) {
			return &claim{holds: func(*view) bool { return true }}
		}
		c := cs.read(v, at)
		r.include(c)
		return c
	}
	r.expect, r.when, r.while = part(keys.Expect, site{}), part(keys.When, site{beforeEvent: r.hasOn}), part(keys.While, site{})
	r.within = min(cs.duration(keys.Within, 0, 0), run.Forever-1) / dt * dt
	r.on, _ = run.Prefix(cs.event(keys.On, load.Value{}).Name)
	hears(keys.On)
	r.holds, cs.rules = r.isBroken, append(cs.rules, r)
	return &r.claim
}

// beforeEvent is called as each is sent, since the event may undo what "when" asks for.
func (cs *claims) beforeEvent(v *view) {
	for _, r := range cs.rules {
		r.triggered = r.hasOn && run.Matches(r.on, v.Event()) && r.when.holds(v)
	}
}

func (r *rule) isBroken(v *view) bool {
	left := &v.memory.Left[r.index]
	switch {
	case *left > 0: // an answer in time for the first cause is in time for any later one
		*left = max(1, *left-v.Delta())
	case r.closed:
		return false
	case r.hasOn && r.triggered && v.Event() != "", !r.hasOn && r.when.holds(v):
		*left = r.within + 1
	default:
		return false
	}
	applies, due := r.while.holds(v), *left == 1
	r.began = r.began || applies
	met := !applies || v.answers(r.expect, !due)
	if met || due {
		*left = 0
	}
	return due && !met
}

// closeRules says whether the rules are to stop beginning.
func (cs *claims) closeRules(closed bool) {
	for _, r := range cs.rules {
		r.closed = closed
	}
}

// waits reports whether any rule has begun, and has yet to be met or broken.
func (m *memory) waits() bool {
	return slices.ContainsFunc(m.Left, func(left time.Duration) bool { return left > 0 })
}
