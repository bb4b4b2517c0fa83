package main

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/utility"
)

// object is the index of the object that the resident has chosen to use.
var object = brain.NewKey[int]("object")

// newMind describes every resident. They differ only in their weights.
func newMind() brain.Behaviour[*Resident] {
	potter := brain.Action("potter", func(*brain.Context[*Resident]) brain.Status { return brain.Running })
	return utility.Reasoner(
		meet(Hunger), meet(Sleep), meet(Company), meet(Hygiene),
		utility.NewOption("potter", potter).Weight(0.2).MinRun(0),
	).NearBest(0.8).MinRun(8 * time.Hour).Interval(5 * time.Minute).RetryAfter(10 * time.Minute)
}

// meet is the option of meeting a motive with the best object that offers to.
func meet(m Motive) *utility.Option[*Resident] {
	objects := utility.NewTargets(object, func(r *Resident) []int { return r.house.offering[m] }).
		Where("is free", (*Resident).CanUse)

	level := func(r *Resident) float64 { return r.Level[m] }
	need := utility.Consider("level", level).Range(100, 0).Curve(utility.Polynomial(3))
	offer := utility.ConsiderTarget("offer", func(r *Resident, o int) float64 { return r.house.Objects[o].Offers[m] }).
		Range(0, 100).Curve(utility.Polynomial(0.5).Between(0.4, 1))
	nearness := utility.ConsiderTarget("distance", (*Resident).DistanceTo).
		Range(0, 30).Curve(utility.Linear(-0.4, 1))

	visit := bt.Sequence(brain.Action("walk", walk), brain.Task("use", &use{Until: m}))
	return objects.Option(m.String(), visit, need, offer, nearness).
		WeightFrom(func(r *Resident) float64 { return r.Cares[m] }).
		RankFrom(func(r *Resident) int {
			if level(r) < 20 {
				return 1 // worth getting out of bed for
			}
			return 0
		})
}

func walk(c *brain.Context[*Resident]) brain.Status {
	if c.Agent.WalkTo(object.Get(c), c.Delta()) {
		return brain.Success
	}
	return brain.Running
}

// use occupies the chosen object until a motive is met.
type use struct{ Until Motive }

func (u *use) Start(c *brain.Context[*Resident]) { c.Agent.Occupy(object.Get(c)) }

func (u *use) Update(c *brain.Context[*Resident]) brain.Status {
	switch {
	case c.Agent.Using == nil:
		return brain.Failure // somebody got there first, so the next best gets its turn
	case c.Agent.Level[u.Until] >= 95:
		return brain.Success
	}
	return brain.Running
}

// End frees the object however the use ended.
func (u *use) End(c *brain.Context[*Resident], _ brain.Status) { c.Agent.Leave() }
