package keep

// land deals a blow of the keep's to the raiders.
func (w *World) land(by *Unit, b Blow) {
	switch {
	case by.ID.IsAdd():
		b.Damage += w.Blades / 3
	case by.ID == Boss && w.Enraged:
		b.Damage *= 3
	}
	centre := by.At
	if b.Area {
		centre = by.Anim.Aim
		w.flash(by.Anim.Clip.String(), by.At, centre, 0)
	}
	if by.ID == Boss && !b.Area && b.Target != w.Victim {
		w.Victim = b.Target
		w.say("%v turns on %v", by.ID, b.Target)
	}
	if by.Anim.Clip == Inferno {
		w.say("nobody stops the inferno")
	}
	for id := Tank; id <= Archer; id++ {
		if u := &w.Units[id]; (b.Target == id || b.Area) && u.At.Distance(centre) <= b.Reach {
			w.hurt(u, by, "blow", b.Damage)
		}
	}
}

// hurt deals some damage, give or take a fifth.
func (w *World) hurt(u, by *Unit, how string, damage int) {
	if !u.Alive() {
		return
	}
	damage = damage * (80 + w.Roll(41)) / 100
	if u.ID == Tank {
		damage /= 2
	}
	w.flash(how, by.At, u.At, damage)
	if u.ID == Boss {
		if w.Woke == 0 {
			w.Woke = w.Frame
			w.say("%v wakes %v", by.ID, u.ID)
		}
		w.Raiders[by.ID].Threat += damage * classes[by.ID].threat / 100
	}
	if u.HP = max(0, u.HP-damage); u.Alive() {
		u.tell("hurt")
		return
	}
	u.tell("killed")
	if u.ID.IsRaider() {
		w.Raiders[u.ID].Threat = 0
	}
	if !u.ID.IsAdd() {
		w.say("%v falls to %v", u.ID, by.ID)
	} else if w.count(ID.IsAdd) == 0 {
		w.say("the last imp falls to %v", by.ID)
	}
}

func (w *World) heal(u, by *Unit, amount int) {
	if amount = min(amount, u.MaxHP-u.HP); !u.Alive() || amount == 0 {
		return
	}
	u.HP += amount
	w.flash("heal", by.At, u.At, amount)
	if w.Woke > 0 {
		w.Raiders[by.ID].Threat += amount
	}
}

func (w *World) count(kind func(ID) bool) (n int) {
	for id := range units {
		if kind(id) && w.Units[id].Alive() {
			n++
		}
	}
	return n
}

// AddsLeft returns how many adds are alive.
func (u *Unit) AddsLeft() int { return u.world.count(ID.IsAdd) }

var raiders = []ID{Tank, Healer, Rogue, Mage, Archer}

// Raiders returns the five, dead or alive.
func (u *Unit) Raiders() []ID { return raiders }

// Threat returns how much the boss hates a raider. The dead have none.
func (u *Unit) Threat(id ID) float64 { return float64(u.world.Raiders[id].Threat) }

// Farthest returns the living raider who is farthest away.
func (u *Unit) Farthest() (found ID) {
	most := -1.0
	for _, id := range raiders {
		if r := &u.world.Units[id]; r.Alive() && u.At.Distance(r.At) > most {
			found, most = id, u.At.Distance(r.At)
		}
	}
	return found
}
