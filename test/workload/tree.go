package workload

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

type (
	orders     = brain.Context[*Soldier]
	reloadTask struct{}
	aimTask    struct{}
	walkTask   struct{}
)

func (*reloadTask) Update(c *orders) brain.Status   { return c.Agent.doReload() }
func (*reloadTask) End(c *orders, how brain.Status) { c.Agent.halt(&c.Agent.reload, how) }
func (*aimTask) Update(c *orders) brain.Status      { return c.Agent.doAim() }
func (*aimTask) End(c *orders, how brain.Status)    { c.Agent.halt(&c.Agent.aim, how) }
func (*walkTask) Update(c *orders) brain.Status     { return c.Agent.doWalk() }
func (*walkTask) End(c *orders, how brain.Status)   { c.Agent.halt(&c.Agent.walk, how) }

// Tree returns the soldier's reactive tree.
func Tree() brain.Behaviour[*Soldier] {
	visible := brain.If("visible", func(s *Soldier) bool { return s.visible })
	return bt.ReactiveSelector(
		bt.ReactiveSequence(brain.If("hurt", func(s *Soldier) bool { return s.hp < 25 }), bt.ReactiveSelector(
			bt.ReactiveSequence(visible, brain.Action("flee", func(c *orders) brain.Status { return c.Agent.flee() })),
			brain.Do("heal", func(c *orders) { c.Agent.heal() }))),
		bt.ReactiveSequence(bt.Invert(brain.If("has ammo", func(s *Soldier) bool { return s.ammo > 0 })),
			brain.Task("reload", &reloadTask{})),
		bt.ReactiveSequence(brain.If("under fire", func(s *Soldier) bool { return s.underFire }),
			brain.Not(brain.If("in cover", func(s *Soldier) bool { return s.inCover })),
			brain.Do("take cover", func(c *orders) { c.Agent.takeCover() })),
		bt.ReactiveSequence(visible, brain.If("near", func(s *Soldier) bool { return s.dist <= 8 }), bt.Sequence(
			brain.Do("face", func(c *orders) { c.Agent.face() }),
			brain.Task("aim", &aimTask{}),
			brain.Do("fire", func(c *orders) { c.Agent.fire() }))),
		bt.ReactiveSequence(visible, brain.Action("chase", func(c *orders) brain.Status { return c.Agent.chase() })),
		bt.Sequence(brain.Do("pick", func(c *orders) { c.Agent.pick() }), brain.Task("walk", &walkTask{})),
	)
}

// ByHand is the same tree, written out. A counter is not zero while its task runs.
func (s *Soldier) ByHand() (status brain.Status) {
	var running *int32
	switch {
	case s.hp < 25 && s.visible:
		status = s.flee()
	case s.hp < 25:
		s.heal()
		status = brain.Success
	case s.ammo <= 0:
		running, status = &s.reload, s.doReload()
	case s.underFire && !s.inCover:
		s.takeCover()
		status = brain.Success
	case s.visible && s.dist <= 8:
		if s.aim == 0 {
			s.face()
		}
		if running, status = &s.aim, s.doAim(); status == brain.Success {
			s.fire()
		}
	case s.visible:
		status = s.chase()
	default:
		if s.walk == 0 {
			s.pick()
		}
		running, status = &s.walk, s.doWalk()
	}
	switch {
	case s.reload != 0 && running != &s.reload:
		s.halt(&s.reload, brain.Aborted)
	case s.aim != 0 && running != &s.aim:
		s.halt(&s.aim, brain.Aborted)
	case s.walk != 0 && running != &s.walk:
		s.halt(&s.walk, brain.Aborted)
	}
	return status
}
