package keep

// Raider is what a raider has besides its unit. Times are in frames.
type Raider struct {
	Threat          int
	Attack, Special int // until each is ready
	Hidden          int // until guards can see it again

	// Its bot's.
	Reflex int // how long it takes to notice a warning
	Lag    int // how much longer it will take for the next
	Via    Vec // the corner that it is heading for
	Errand int // how far the rogue has got with its scouting
}

// Order is what a raider is to do in a frame.
type Order struct {
	Raider          ID
	Move            Vec // a direction
	Target          ID  // or Nobody, for the nearest
	Attack, Special bool
}

type class struct {
	attack, special      string
	reach                float64
	amount, threat       int // threat is a percentage of the amount
	period, specialEvery int
}

var classes = [...]class{
	Tank:   {"blow", "bash", 1.7, 14, 220, 60, 18 * Rate},
	Healer: {"heal", "prayer", 8, 26, 100, 72, 25 * Rate},
	Rogue:  {"blow", "kick or vanish", 1.7, 20, 100, 36, 9 * Rate},
	Mage:   {"bolt", "frost", 7, 52, 100, 84, 14 * Rate},
	Archer: {"arrow", "volley", 8, 29, 100, 54, 16 * Rate},
}

// SpecialOf returns the name of a raider's special move.
func SpecialOf(id ID) string { return classes[id].special }

const raiderSpeed = 3.6

func (w *World) obey(o Order) {
	u, r, c := &w.Units[o.Raider], &w.Raiders[o.Raider], classes[o.Raider]
	r.Attack, r.Special, r.Hidden = max(0, r.Attack-1), max(0, r.Special-1), max(0, r.Hidden-1)
	u.Velocity = Vec{}.Toward(o.Move).Times(raiderSpeed)
	u.move()
	if o.Special && r.Special == 0 && w.special(u) {
		r.Special = c.specialEvery
	}
	if o.Attack && r.Attack == 0 && w.attack(u, o.Target) {
		r.Attack, r.Hidden = c.period, 0
	}
}

func isFoe(u *Unit) bool { return !u.ID.IsRaider() }

// attack reports whether there was anything to hit, or to heal.
func (w *World) attack(u *Unit, target ID) bool {
	c := classes[u.ID]
	if u.ID == Healer {
		patient := w.weakest(u.At, c.reach)
		if patient != Nobody {
			w.heal(&w.Units[patient], u, c.amount)
		}
		return patient != Nobody
	}
	if id := w.nearest(u.At, c.reach, func(f *Unit) bool { return isFoe(f) && (target == Nobody || f.ID == target) }); id != Nobody {
		u.Facing = u.At.Toward(w.Units[id].At)
		w.hurt(&w.Units[id], u, c.attack, c.amount)
		return true
	}
	for i, p := range Places {
		if target == Nobody && p.Kind == "anvil" && !w.Smashed[i] && u.At.Distance(p.At) < 1.2 {
			w.Smashed[i] = true
			w.flash("spark", p.At, p.At, 0)
			w.say("%v smashes an anvil", u.ID)
			return true
		}
	}
	return false
}

// weakest returns the most wounded raider in range and in sight.
func (w *World) weakest(from Vec, reach float64) (found ID) {
	least := 0.95
	for _, id := range raiders {
		if u := &w.Units[id]; u.Alive() && u.Health() < least && from.Distance(u.At) < reach && InSight(from, u.At) {
			found, least = id, u.Health()
		}
	}
	return found
}

// special reports whether the move could be made.
func (w *World) special(u *Unit) bool {
	boss := &w.Units[Boss]
	byBoss := u.At.Distance(boss.At) < 2.2
	switch u.ID {
	case Tank:
		if !byBoss || boss.Anim.Clip == Inferno {
			return false
		}
		for _, id := range raiders {
			w.Raiders[Tank].Threat = max(w.Raiders[Tank].Threat, w.Raiders[id].Threat*9/8)
		}
		w.hurt(boss, u, "blow", 20)
		boss.tell("stunned")
	case Healer:
		for _, id := range raiders {
			if u.At.Distance(w.Units[id].At) < classes[Healer].reach {
				w.heal(&w.Units[id], u, 50)
			}
		}
	case Rogue:
		if !byBoss {
			w.Raiders[Rogue].Hidden = 6 * Rate
			w.say("%v vanishes", u.ID)
		} else if boss.Anim.Clip == Inferno {
			boss.tell("kicked")
			w.flash("kick", u.At, boss.At, 0)
			w.say("%v kicks the inferno", u.ID)
		}
	case Mage:
		w.flash("frost", u.At, u.At, 0)
		for id := FirstAdd; id < FirstGuard; id++ {
			if add := &w.Units[id]; add.Alive() && u.At.Distance(add.At) < FrostReach {
				add.tell("stunned")
			}
		}
	case Archer:
		for id := Boss; id < FirstVillager; id++ {
			if foe := &w.Units[id]; u.At.Distance(foe.At) < classes[Archer].reach && InSight(u.At, foe.At) {
				w.hurt(foe, u, "arrow", 20)
			}
		}
	}
	return true
}

// FrostReach is how far from the mage adds are frozen.
const FrostReach = 3.5
