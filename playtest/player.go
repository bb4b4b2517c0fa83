package playtest

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/internal/run"
)

// subject is a brain and its agent, without the type of that.
type subject struct {
	mind interface {
		Outline() *brain.Outline
		Active() []int
		Variable(i int) (any, bool)
		SetVariable(i int, to any) error
		guide.Overridable
		Observe(...brain.Observer)
		Observers() []brain.Observer
	}
	state  *run.State
	agent  any // its address
	update func(dt time.Duration) (brain.Status, error)
	send   func(brain.Event) error
}

func subjectOf[A any](mind *brain.Brain[A], agent *A) *subject {
	return &subject{
		mind: mind, state: run.OfBrain(mind), agent: agent,
		update: func(dt time.Duration) (brain.Status, error) { return mind.Update(*agent, dt) },
		send:   func(e brain.Event) error { return mind.SendValue(*agent, e.Name, e.Value) },
	}
}

// Player takes a brain through a scenario.
type Player struct {
	// Scenario may be replaced by that of the same file for a brain that has been reloaded.
	Scenario *Scenario
	// Frame and Now are how far it has got.
	Frame int64
	Now   time.Duration

	*subject
	next   int // the first step that has not been done
	script *guide.Script
	// A test looks at each frame and event, and at each step once that is done.
	looks func(done *step)
	// It also looks before each event.
	sending func()
	// unseen says that a step has changed something since the last frame or event.
	unseen bool
}

// NewPlayer returns one for a new brain.
func NewPlayer[A any](s *Scenario, mind *brain.Brain[A], agent A) *Player {
	return &Player{Scenario: s, subject: subjectOf(mind, &agent)}
}

// Advance runs a frame, and then the steps that its time has reached. It returns the
// root's status and the faults. Call [Player.CatchUp] once before the first.
func (p *Player) Advance() (brain.Status, error) {
	dt := p.Scenario.DT
	p.begin("", dt)
	status, err := p.update(dt)
	p.Frame, p.Now = p.Frame+1, p.Now+dt
	p.look(nil)
	return status, errors.Join(err, p.CatchUp())
}

// CatchUp does the steps that are due, and returns their faults.
func (p *Player) CatchUp() error {
	var faults []error
	for steps := p.Scenario.steps; p.next < len(steps) && steps[p.next].at <= p.Now; p.next++ {
		s := &steps[p.next]
		for _, c := range s.changes {
			faults = append(faults, p.apply(c))
		}
		if len(s.results) > 0 {
			faults = append(faults, p.force(s.results))
		}
		p.unseen = p.unseen || len(s.changes)+len(s.results) > 0
		if s.draws != nil {
			p.attach().Waiting = append(p.attach().Waiting, s.draws...)
		}
		if s.event.Name != "" {
			if p.begin(s.event.Name, 0); p.sending != nil {
				p.sending()
			}
			faults = append(faults, p.send(s.event))
			p.look(nil)
		}
		p.look(s)
	}
	return errors.Join(faults...)
}

// attach gives the brain a guide when one is first needed, since a brain is faster with none.
func (p *Player) attach() *guide.Script {
	if p.script == nil {
		p.script = &guide.Script{Moment: guide.NewMoment(p.state, p.mind.Outline())}
		guide.Attach(p.mind, p.state, p.script)
	}
	return p.script
}

func (p *Player) begin(event string, dt time.Duration) {
	if p.unseen = false; p.script != nil {
		p.script.Begin(event, dt)
	}
}

func (p *Player) look(done *step) {
	if p.looks != nil {
		p.looks(done)
	}
}

func (p *Player) apply(c change) error {
	if c.ofGame != nil {
		if err := c.ofGame(p.subject); err != nil {
			return c.written.Errorf("%w", err)
		}
		return nil
	}
	done := false
	for i, v := range p.mind.Outline().Variables {
		value, meant := c.values[i]
		if meant && (v.Scope < 0 || slices.Contains(p.mind.Active(), v.Scope)) {
			if err := p.mind.SetVariable(i, value); err != nil {
				return c.written.Errorf("%w", err)
			}
			done = true
		}
	}
	if !done {
		return c.written.Errorf("the variable belongs to a subtree that is not running at %v; set it while that runs", p.Now)
	}
	return nil
}

func (p *Player) force(results map[int]brain.Status) error {
	o := p.mind.Overrides()
	if o.Results == nil {
		o.Results = map[int]brain.Status{}
	}
	maps.Copy(o.Results, results)
	maps.DeleteFunc(o.Results, func(_ int, s brain.Status) bool { return s == 0 })
	return p.mind.Override(o)
}
