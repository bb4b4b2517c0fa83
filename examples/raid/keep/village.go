package keep

// Place is something that one villager at a time can use.
type Place struct {
	Kind string // also the name of the behaviour that it brings
	At   Vec
}

// Places are those that the village has at first.
var Places = [...]Place{
	{"anvil", Vec{11.5, 17}}, {"anvil", Vec{11.5, 14.8}},
	{"bed", Vec{2.6, 2.9}}, {"bed", Vec{5.4, 2.9}},
	{"well", Vec{9.5, 4.5}},
}

// Need returns how much a villager wants to use a place, from 0 to 1.
func (u *Unit) Need(p Place) float64 {
	switch p.Kind {
	case "bed":
		return min(1, float64(u.Tired)/(50*Rate))
	case "well":
		return min(1, float64(u.Thirsty)/(70*Rate))
	}
	return 0.5
}
