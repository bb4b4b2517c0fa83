package keep

import "context"

// bot returns a raider's order. The rogue scouts while the rest wait; then they
// fight the guards, and then the boss.
func (w *World) bot(id ID) Order {
	u, r := &w.Units[id], &w.Raiders[id]
	if w.Raiders[Rogue].Errand < len(errands) && w.Frame < 30*Rate && w.count(ID.IsGuard) == Guards {
		if id == Rogue {
			return w.scout(u, r)
		}
		if u.Health() == 1 {
			return Order{Raider: id}
		}
	}
	target := &w.Units[w.choose(u)]
	o := Order{Raider: id, Target: target.ID, Attack: true}
	// They let the tank get the boss's attention first.
	if target.ID == Boss && id != Tank && id != Healer && w.Units[Tank].Alive() && w.Raiders[Tank].Threat < 50 {
		o.Attack = false
	}
	goal, reach := target.At, min(5.5, classes[id].reach-0.4)
	if id == Healer {
		if patient := w.weakest(u.At, 12); patient != Nobody {
			goal = w.Units[patient].At
		}
	}
	if u.At.Distance(goal) > reach || !InSight(u.At, goal) {
		o.Move = w.head(u, r, goal)
	} else {
		o.Move = w.elbowRoom(u)
	}

	boss := &w.Units[Boss]
	if boss.Anim.Time == boss.Anim.Speed && boss.Anim.Clip != Still {
		r.Lag = w.Roll(r.Reflex * 2)
	}
	noticed := boss.Anim.Time > 100*(r.Reflex/2+r.Lag)
	if area := boss.Anim.Warning(); area > 0 && noticed {
		if d := u.At.Distance(boss.Anim.Aim); d < area+0.3 {
			o.Move = boss.Anim.Aim.Plus(Vec{Y: 0.01}).Toward(u.At)
		} else if d < area+0.6 {
			o.Move = Vec{}
		}
	}
	switch id {
	case Tank:
		o.Special = w.Woke > 0 && w.Frame > w.Woke+5*Rate
	case Healer:
		patient := w.weakest(u.At, classes[id].reach)
		o.Special = patient != Nobody && w.Units[patient].Health() < 0.5
	case Rogue:
		o.Special = noticed && boss.Anim.Clip == Inferno && u.At.Distance(boss.At) < 2
	case Mage:
		o.Special = w.nearest(u.At, FrostReach, func(f *Unit) bool { return f.Anim.Clip == Claw }) != Nobody
	case Archer:
		o.Special = o.Attack && u.At.Distance(target.At) < 6
	}
	return o
}

// errands are where the rogue goes: to an anvil, into the yard, and back to the rest.
var errands = [...]Vec{{10.8, 16.6}, {16.5, 11}, {7.5, 17.5}}

func (w *World) scout(u *Unit, r *Raider) Order {
	o := Order{Raider: Rogue, Move: w.head(u, r, errands[r.Errand])}
	arrived := u.At.Distance(errands[r.Errand]) < 0.3
	switch r.Errand {
	case 0:
		if o.Attack = arrived && w.Frame > 7*Rate; arrived && !o.Attack {
			o.Move, arrived = Vec{}, false
		}
	case 1:
		arrived = w.nearest(u.At, 3, func(f *Unit) bool { return f.Seen == Rogue }) != Nobody
		o.Special = arrived
	case 2:
		arrived = arrived && r.Hidden == 0
	}
	if u.At.Distance(errands[r.Errand]) < 0.1 {
		o.Move = Vec{}
	}
	if arrived {
		r.Errand, r.Via = r.Errand+1, Vec{}
	}
	return o
}

// choose returns whom a bot should attack: the nearest guard, or the weakest add if it
// can shoot, or else the boss.
func (w *World) choose(u *Unit) ID {
	best, least := Boss, 0.0
	for id := FirstAdd; id < FirstVillager; id++ {
		f := &w.Units[id]
		score := u.At.Distance(f.At)
		if id.IsAdd() {
			score = float64(f.HP)
		}
		if f.Alive() && (id.IsGuard() || u.ID == Mage || u.ID == Archer) && (best == Boss || score < least) {
			best, least = id, score
		}
	}
	return best
}

// head returns the direction in which to go for a goal, round any obstacles.
func (w *World) head(u *Unit, r *Raider, goal Vec) Vec {
	if r.Via == (Vec{}) || u.At.Distance(r.Via) < 0.1 || (w.Frame+int(u.ID))%20 == 0 {
		r.Via = goal
		if !walkable(u.At, goal) {
			if path, err := FindPath(context.Background(), Trip{u.At, goal}); err == nil {
				r.Via = path[0]
			}
		}
	}
	return u.At.Toward(r.Via)
}

// elbowRoom returns the direction away from a raider who is too close, or zero.
func (w *World) elbowRoom(u *Unit) Vec {
	room := min(2, classes[u.ID].reach/2)
	for id := Tank; id < u.ID; id++ {
		if other := &w.Units[id]; other.Alive() && other.At.Distance(u.At) < room {
			return other.At.Plus(Vec{Y: 0.05}).Toward(u.At)
		}
	}
	return Vec{}
}
