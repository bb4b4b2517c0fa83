package bt

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// shape says how a plain composite goes from child to child.
type shape struct {
	kind string
	// onward is the result on which it goes on to the next child.
	onward brain.Status
	// onSuccess and onFailure, if set, replace the result that it ends on.
	onSuccess, onFailure brain.Status
	// skipOn, if set, is the result of its first child on which it is skipped. On the other it runs the second.
	skipOn brain.Status

	reactive bool // it starts from the first child each frame
	guard    bool
	forks    bool // the first child's result picks the second or the third
}

// plain is a composite whose whole state is which of its children is running.
type plain struct {
	shape
	id       int32
	children []brain.Child
	// displaces is set on a guard that lies directly under a reactive selector.
	displaces bool
	tests     []bool // for each child, whether it only looks
	skips     *skips

	// inner has, for each child, the composite that this one's table covers too, or nil.
	inner []*plain
	// hint is where a table keeps its place. Its Slot is nil unless this one has a table.
	hint run.SlotOf[uint32]
}

func buildPlain(b *erased.Builder, sh shape, children []erased.Behaviour) erased.Node {
	firstSlot := len(run.DraftOf(b).Slots)
	p := &plain{shape: sh, id: run.DraftOf(b).Node, children: addAll(b, children)}
	run.DraftOf(b).Self().Reactive = p.reactive
	for i, child := range p.children {
		p.tests = append(p.tests, infoOf(b, child).Test)
		if inner, ok := infoOf(b, child).Shortcut.(*plain); ok && inner.guard && p.reactive && p.onward == brain.Failure {
			inner.displaces = true
			warnOfRestarts(b, inner, p.children[i+1:])
		}
	}
	if p.onward != 0 {
		warnShadowed(b, p.children, p.onward)
	}
	claims := p.claims(b)
	if p.findSkips(b); p.skips != nil {
		claims = p.skips.claims(claims)
		claims.Shortcut = p
	}
	return claim(b, claims, erased.Node{
		Kind:    p.kind,
		Update:  p.lower(b, firstSlot),
		Check:   func(c *erased.Context) error { return checkOneRuns(c, p.children) },
		Refuses: func(c *erased.Context) bool { return p.refusesFrom(c, 0) },
		IdleFor: p.idleFor(),
	})
}

// passesOver reports whether the composite goes on past a child that is skipped, and is not skipped with it.
func (sh shape) passesOver() bool { return sh.onward != 0 && !sh.guard }

func (p *plain) findSkips(b *erased.Builder) {
	if p.passesOver() {
		p.skips = skipsOfAll(b, p.children)
	} else if p.skips = skipsOf(b, p.children); p.skips == nil && p.skipOn != 0 {
		p.skips = &skips{own: newSkipFlag(b), children: make([]skipFlag, len(p.children))}
	}
}

// idleFor returns the composite's IdleFor.
func (p *plain) idleFor() func(*erased.Context) time.Duration {
	if !p.reactive {
		return erased.WhileChildRuns
	}
	return func(c *erased.Context) time.Duration {
		if c.Current() <= p.children[0] {
			return erased.WhileChildRuns(c)
		}
		if p.guard || p.skipOn != 0 {
			return run.Of(c).Restless("it tests its condition in every frame", "")
		}
		return run.Of(c).Restless("it goes through its earlier children in every frame", "")
	}
}

// refusesFrom reports whether a run that came to child i would fail before it
// started any action, whatever its conditions gave. It tests none of them.
func (p *plain) refusesFrom(c *erased.Context, i int) bool {
	failsAfter := func(status brain.Status) bool {
		next, result := p.route(i, status)
		return result == brain.Failure || result == 0 && p.refusesFrom(c, next)
	}
	if p.tests[i] {
		return failsAfter(brain.Success) && failsAfter(brain.Failure)
	}
	return c.Refuses(p.children[i]) && failsAfter(brain.Failure)
}

// route says what follows a result from child i: another child, which is always
// a later one, or else the composite's own result.
func (p *plain) route(i int, status brain.Status) (next int, result brain.Status) {
	switch {
	case status == skipped, i == 0 && status == p.skipOn:
		return 0, skipped
	case p.skipOn != 0 && i == 0:
		return 1, 0
	case p.forks && i == 0 && status == brain.Success:
		return 1, 0
	case p.forks && i == 0:
		return 2, 0
	case status == p.onward && i+1 < len(p.children):
		return i + 1, 0
	case status == brain.Success && p.onSuccess != 0:
		return 0, p.onSuccess
	case status == brain.Failure && p.onFailure != 0:
		return 0, p.onFailure
	}
	return 0, status
}

// claims follows every route that the children's results leave open.
func (p *plain) claims(b *erased.Builder) run.Claims {
	claims := run.Claims{Shortcut: p, Test: true, Instant: true, NeverSucceeds: true, NeverFails: true, Finishes: true}
	if p.onward != 0 && len(p.children) > 0 {
		first := p.children[:1]
		if p.onward == brain.Failure {
			first = p.children // each may fail in turn
		}
		claims.BeginsWithTest = !slices.ContainsFunc(first, func(child brain.Child) bool { return !infoOf(b, child).BeginsWithTest })
	}
	reached := make([]bool, len(p.children))
	for i, child := range p.children {
		info := infoOf(b, child)
		claims.Test, claims.Instant = claims.Test && info.Test, claims.Instant && info.Instant
		if i > 0 && !reached[i] {
			continue
		}
		claims.Finishes = claims.Finishes && info.Finishes
		for _, status := range [...]brain.Status{brain.Success, brain.Failure} {
			if never(info.Claims, status) {
				continue
			}
			if next, result := p.route(i, status); result != 0 {
				allow(&claims, result)
			} else {
				// A child that takes time and starts again each frame can cut off the rest for ever.
				reached[next], claims.Finishes = true, claims.Finishes && (!p.reactive || trivial(info))
			}
		}
	}
	return claims
}

// walkSkipping is the Update of a composite that may be skipped, or has a child that may.
func (p *plain) walkSkipping(c *erased.Context) brain.Status {
	if p.reactive {
		p.skips.setActed(c, false)
	}
	status := p.walk(c)
	if status == p.onward && p.passesOver() {
		return p.skips.through(c, status)
	}
	return p.skips.give(c, status)
}

// run runs child i. It returns [skipped] only if the composite is then skipped too.
func (p *plain) run(c *erased.Context, i int) brain.Status {
	status := p.skips.run(c, i, p.children[i])
	if status == skipped && p.passesOver() {
		return p.onward
	}
	return status
}

// walk is the Update that goes through the core for each child.
func (p *plain) walk(c *erased.Context) brain.Status {
	i, running := slices.BinarySearch(p.children, c.Current())
	switch {
	case !running:
		i = 0
	case !p.reactive || c.Held():
	case c.Hold(p.children[i]):
		return p.walkWindow(c, i)
	default:
		i = 0
	}
	return p.walkOn(c, i, p.run(c, i))
}

// walkOn does the rest of a frame in which child i has just given status.
func (p *plain) walkOn(c *erased.Context, i int, status brain.Status) brain.Status {
	for status != brain.Running {
		var result brain.Status
		if i, result = p.route(i, status); result != 0 {
			return result
		}
		if p.displaces {
			p.displace(c)
		}
		status = p.run(c, i)
	}
	if p.reactive {
		abortAfter(c, int32(p.children[i]))
	}
	return brain.Running
}

// walkWindow does a reactive composite's frame while child i has an open window.
// If it would then go on, the earlier children have the turn that they missed.
func (p *plain) walkWindow(c *erased.Context, i int) brain.Status {
	status := p.run(c, i)
	if _, result := p.route(i, status); status != p.onward || result == brain.Success {
		return status
	}
	for earlier := range i {
		if status := p.run(c, earlier); status != p.onward {
			return status
		}
	}
	return p.walkOn(c, i, status)
}

// displace aborts the later branch of the selector above a guard, unless the
// guard's child would refuse.
func (p *plain) displace(c *erased.Context) {
	s := run.Of(c)
	selector := s.Prog.Nodes[p.id].Parent
	if s.Next(s.Prog.Nodes[p.id].End, s.Prog.Nodes[selector].End) < 0 || c.Refuses(p.children[1]) {
		return
	}
	s.Node = selector
	abortAfter(c, p.id)
	s.Node = p.id
}

// abortAfter aborts the running child of the current node that comes after child.
func abortAfter(c *erased.Context, child int32) {
	s := run.Of(c)
	if later := s.Next(s.Prog.Nodes[child].End, s.Prog.Nodes[s.Node].End); later >= 0 {
		c.Abort(brain.Child(later))
	}
}
