package brains

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/raid/keep"
)

type context = brain.Context[*keep.Unit]

// follow walks along whatever path a variable has, until it is aborted.
type follow struct {
	Path  brain.Key[[]keep.Vec]
	Speed float64
}

func (f *follow) Update(c *context) brain.Status {
	u := c.Agent
	if u.Path = u.Beyond(u.Path[:0], f.Path.Get(c)); len(u.Path) > 0 {
		u.Walk(u.Path[0], f.Speed)
	}
	return brain.Running
}

func (f *follow) Suspend(c *context) { c.Agent.Path = c.Agent.Path[:0] }

func (f *follow) End(c *context, _ brain.Status) { f.Suspend(c) }

// play plays an animation until it is aborted. A suspension pauses it.
type play struct {
	Clip  keep.Clip `load:",required"`
	Aim   keep.Vec
	Speed float64

	paused keep.Anim
}

func (p *play) Start(c *context) { c.Agent.Play(p.Clip, p.Aim, p.Speed) }

func (p *play) Update(*context) brain.Status { return brain.Running }

func (p *play) Suspend(c *context) { p.paused, c.Agent.Anim = c.Agent.Anim, keep.Anim{} }

func (p *play) Resume(c *context) { p.paused, c.Agent.Anim = keep.Anim{}, p.paused }

func (p *play) End(c *context, _ brain.Status) {
	if p.paused == (keep.Anim{}) { // otherwise what is playing is the reaction's
		c.Agent.Anim = keep.Anim{}
	}
}

type goal struct {
	To     keep.Vec
	Within float64
}

func near(c *context, g goal) bool {
	return c.Agent.At.Distance(g.To) <= g.Within && keep.InSight(c.Agent.At, g.To)
}

func hit(c *context, b keep.Blow) { c.Agent.Blow = b }

type area struct {
	Reach  float64
	Damage int
}

// blast strikes all who are near where the animation was aimed.
func blast(c *context, a area) {
	c.Agent.Blow = keep.Blow{Area: true, Reach: a.Reach, Damage: a.Damage}
}

type line struct{ Text string }

func say(c *context, l line) { c.Agent.Says = l.Text }

func does(deed keep.Deed) func(*context) { return func(c *context) { c.Agent.Deeds |= deed } }
