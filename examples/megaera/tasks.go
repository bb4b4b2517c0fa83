package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/megaera/arena"
)

// Boss is the agent.
type Boss = arena.Boss

// Context is what her callbacks are given.
type Context = brain.Context[*Boss]

// Strike is one attack: a wind-up, a hit and a recovery.
type Strike struct {
	Move                  string
	WindUp, Hit, Recovery time.Duration
	Range, Arc            float64
	Travels               bool
	Damage, Stamina       float64

	timer  brain.Timer
	landed bool
}

// Start pays for the attack. One that she cannot afford does half the damage.
func (s *Strike) Start(c *Context) {
	b := c.Agent
	if b.Stamina < s.Stamina {
		s.Damage /= 2
	}
	b.Stamina = max(0, b.Stamina-s.Stamina)
	b.Doing, b.Swings = s.Move, b.Swings+1
}

// Update goes through the stages. She stops turning halfway through the wind-up.
func (s *Strike) Update(c *Context) brain.Status {
	b, t := c.Agent, c.Elapsed(s.timer)
	if t < s.WindUp/2 {
		b.Face()
	}
	stage, length := arena.WindUp, s.WindUp
	if t >= length {
		stage, length, t = arena.Hit, s.Hit, t-length
	}
	if stage == arena.Hit && t >= length {
		stage, length, t = arena.Recovery, s.Recovery, t-length
	}
	if t >= length {
		return brain.Success
	}
	b.Doing, s.landed = s.Move, s.landed || b.Attack.Landed
	b.Attack = arena.Attack{
		Name: s.Move, Stage: stage, Progress: float64(t) / float64(length), Left: length - t,
		Range: s.Range, Arc: s.Arc, Travels: s.Travels, Damage: s.Damage, Landed: s.landed,
	}
	return brain.Running
}

// Suspend closes the hitbox for the length of a stun. The next Update opens it again.
func (s *Strike) Suspend(c *Context) {
	s.landed = s.landed || c.Agent.Attack.Landed
	c.Agent.Attack = arena.Attack{}
}

// End closes the hitbox, however the attack ends.
func (s *Strike) End(c *Context, _ brain.Status) { c.Agent.Attack = arena.Attack{} }

// Approach walks toward the player until they are in range and in sight.
type Approach struct{ Range float64 }

// Update takes a step.
func (a *Approach) Update(c *Context) brain.Status {
	b := c.Agent
	if b.Distance <= a.Range && !b.Covered {
		return brain.Success
	}
	b.Doing = "closes in"
	b.MoveTo(b.Target, 3.2, c.Delta())
	return brain.Running
}

// Dash runs behind a pillar.
type Dash struct {
	Speed float64
	to    arena.Vec
}

// Start chooses the pillar.
func (d *Dash) Start(c *Context) { d.to = c.Agent.Cover() }

// Update runs for it.
func (d *Dash) Update(c *Context) brain.Status {
	if c.Agent.Doing = "dashes to cover"; c.Agent.MoveTo(d.to, d.Speed, c.Delta()) {
		return brain.Success
	}
	return brain.Running
}

// Pose stands still for a time.
type Pose struct {
	Doing    string
	For      time.Duration
	Stamina  float64 // regained each second
	Shielded bool

	timer brain.Timer
}

// Update holds the pose.
func (p *Pose) Update(c *Context) brain.Status {
	b := c.Agent
	b.Doing, b.Shielded = p.Doing, p.Shielded
	if b.Breathe(p.Stamina, c.Delta()); c.Elapsed(p.timer) >= p.For {
		return brain.Success
	}
	return brain.Running
}

// End drops the shield.
func (p *Pose) End(c *Context, _ brain.Status) { c.Agent.Shielded = false }

func enrage(c *Context)   { c.Agent.Enraged, c.Agent.Doing = true, "enrages" }
func collapse(c *Context) { c.Agent.Doing = "falls" }
