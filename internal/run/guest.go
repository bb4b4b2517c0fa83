package run

import (
	"slices"
	"strings"
)

// A guest is a program that runs inside one node of another, its site. It has memory of
// its own, and numbers its nodes from its own root. The rest of the State is shared: to
// run a guest, the engine switches Mem and Prog to the guest's, and then back. So where
// the engine walks down through running nodes it goes on into a site's guest, and where
// it walks up it goes on from a guest's root to the site.

// Location is a node, and the program and the memory that it is in.
type Location struct {
	Mem  Memory
	Prog *Program
	Node int32
}

// At returns another node of the same program and memory.
func (p Location) At(node int32) Location { return Location{p.Mem, p.Prog, node} }

// Location returns that of the current node.
func (s *State) Location() Location { return Location{s.Mem, s.Prog, s.Node} }

// Switch makes a node the current one, and returns the one that was.
func (s *State) Switch(to Location) (was Location) {
	was = s.Location()
	s.Mem, s.Prog, s.Node = to.Mem, to.Prog, to.Node
	return was
}

// Guest is what one site of one brain holds of one entry of a library. It outlasts a
// run, so that what its nodes remember does.
type Guest struct {
	// Root is its first node, which has its name and does nothing but run the second.
	Root Location
	Name string
	// Host is the guest that the site is in, or nil.
	Host *Guest
	// Visits counts, for a guest that has no Host, those inside it that have run in this update.
	Visits int32
	// Used is false while it is known to be as new.
	Used bool
	// Depth counts the guests around it.
	Depth uint8
	// Site is the node that runs it.
	Site Location
}

// Running reports whether its root is running, or waiting to.
func (g *Guest) Running() bool { return (&State{Mem: g.Root.Mem}).Running(0) }

// Outdated reports whether its entry has been replaced or removed.
func (g *Guest) Outdated() bool { return g.Root.Prog.Entry.Outdated.Load() }

// Within reports whether g, which may be nil, is top or lies inside it.
func (g *Guest) Within(top *Guest) bool {
	for g != nil && g != top {
		g = g.Host
	}
	return g == top
}

// Outermost returns the guest around g that has no Host, which may be g.
func (g *Guest) Outermost() *Guest {
	for g.Host != nil {
		g = g.Host
	}
	return g
}

// Guest returns the one that the current node is in, or nil.
func (s *State) Guest() *Guest {
	if e := s.Prog.Entry; e != nil {
		return *e.self.In(s)
	}
	return nil
}

// Home switches to the brain's own program, if need be, and returns the location that it left.
func (s *State) Home() (was Location) {
	if g := s.Guest(); g != nil {
		return s.Switch(g.Outermost().Site)
	}
	return s.Location()
}

// Enter switches to a guest, or for nil to the brain's own program, and returns the location that it left.
func (s *State) Enter(g *Guest) (was Location) {
	if g == nil {
		return s.Home()
	}
	return s.Switch(g.Root)
}

// View returns a copy of the State that is switched to a guest, for reading a State that is shared.
func (s *State) View(g *Guest) State {
	view := *s
	view.Switch(g.Root)
	return view
}

// GuestAt returns the guest that a node is running, or nil.
func (s *State) GuestAt(id int32) *Guest {
	if !s.Prog.Guests.Has(id) {
		return nil
	}
	return s.Prog.Nodes[id].Site.In(s).Running()
}

// Each calls visit for the current program, and then switched to each guest inside it,
// running or not, by the order of their sites and then by name. A guest that holds
// nothing may or may not be there.
func Each(s *State, visit func(*State)) {
	visit(s)
	for _, site := range s.Prog.Sites {
		for _, g := range site.In(s).All {
			was := s.Switch(g.Root)
			Each(s, visit)
			s.Switch(was)
		}
	}
}

// EachRunning is [Each] without the guests that are not running.
func EachRunning(s *State, visit func(*State)) {
	visit(s)
	for _, site := range s.Prog.Sites {
		inGuest(s, site.Node, func() { EachRunning(s, visit) })
	}
}

// inGuest calls do switched to the guest that a node is running, if there is one.
func inGuest(s *State, id int32, do func()) {
	if g := s.GuestAt(id); g != nil {
		was := s.Switch(g.Root)
		do()
		s.Switch(was)
	}
}

// UpdateRoot gives the root of the current guest its frame.
func UpdateRoot(s *State) Status {
	if s.Flags&Careful != 0 || s.Prog.Watches != nil || s.Prog.Callbacks[0].Fresh {
		return runCarefully(s, 0)
	}
	s.SetRunning(0)
	status := UpdateQuickly(s, 1)
	switch {
	case status == Running:
	case s.Flags&Careful != 0:
		return Finish(s, 0, &s.Prog.Callbacks[0], status)
	default:
		s.ClearRunning(0)
	}
	return status
}

// HoldGuest is [State.HoldIfOpen] for a site's guest.
func (s *State) HoldGuest(g *Guest) bool {
	was := s.Switch(g.Root)
	held := holdIfOpen(s, 0)
	s.Switch(was)
	return held
}

// Site is a node that runs guests.
type Site struct {
	Node    int32
	Library Library
	// Unfold returns what numbers the guests of a brain for its observers and overrides.
	// Package brain knows its type.
	Unfold func(s *State, sync func(), reportVariables func(from int)) any
	SlotOf[Guests]
}

// Guests are those of one site of one brain.
type Guests struct {
	All []*Guest // by name
	// Latest is the only one that can be running, or nil.
	Latest *Guest
	// Removals is the count of the library's when All last had no guest that was removed.
	Removals uint32
}

// SpareGuests is how many guests a site has before it lets go of those that hold nothing.
const SpareGuests = 16

// Hosts makes the node being built a site. Nothing is known of its guests, so it counts
// as having a window beneath it.
func (d *Draft) Hosts(library Library) *Site {
	site := &Site{Node: d.Node, Library: library, SlotOf: ReserveFor[Guests](d, Scratch, "guests")}
	site.Resettable = true
	site.ResetWith(func(guests *Guests) {
		for _, g := range guests.All {
			g.resetMemories()
		}
	})
	d.Self().Site, d.Self().Windowed = site, true
	return site
}

// resetMemories does to a guest what a bt.ResetOnLeaving does to the nodes beneath it.
func (g *Guest) resetMemories() {
	s := State{Mem: g.Root.Mem}
	for _, slot := range g.Root.Prog.Slots {
		if slot.Resettable {
			s.Reset(slot)
		}
	}
}

// Running returns the guest that is running, or nil.
func (guests *Guests) Running() *Guest {
	if g := guests.Latest; g != nil && g.Running() {
		return g
	}
	return nil
}

func (guests *Guests) search(name string) (int, bool) {
	return slices.BinarySearchFunc(guests.All, name, func(g *Guest, name string) int { return strings.Compare(g.Name, name) })
}

// Find returns the guest of a name, or nil.
func (guests *Guests) Find(name string) *Guest {
	if i, ok := guests.search(name); ok {
		return guests.All[i]
	}
	return nil
}

// Put adds a guest, in the place of any of its name.
func (guests *Guests) Put(g *Guest) {
	if i, ok := guests.search(g.Name); ok {
		guests.All[i] = g
	} else {
		guests.All = slices.Insert(guests.All, i, g)
	}
	if guests.Latest == nil || guests.Latest.Name == g.Name || g.Running() {
		guests.Latest = g
	}
}

// Remove forgets a guest, which must not be running, and the events that wait in it.
func (guests *Guests) Remove(s *State, g *Guest) {
	guests.All = slices.DeleteFunc(guests.All, func(other *Guest) bool { return other == g })
	if s.ReplaceHeld(g, nil); guests.Latest == g {
		guests.Latest = nil
	}
}

// New returns a guest for the site of a brain, which has yet to be put there.
func (site *Site) New(s *State, prog *Program) *Guest {
	g := &Guest{Root: Location{Mem: prog.Alloc(1), Prog: prog}, Site: s.Location().At(site.Node), Name: prog.Entry.Name, Host: s.Guest()}
	if g.Host != nil {
		g.Depth = g.Host.Depth + 1
	}
	g.init()
	return g
}

// Add gives the site of a brain a new guest, and first makes room by dropping those that
// hold nothing. No call, checksum or save can tell that they have gone. None may be running.
func (site *Site) Add(s *State, prog *Program) *Guest {
	guests := site.In(s)
	if n := len(guests.All); n >= SpareGuests && n == cap(guests.All) {
		guests.All = slices.DeleteFunc(guests.All, func(g *Guest) bool { return !g.Root.Prog.Entry.Holds(s, g) })
		guests.All, guests.Latest = slices.Grow(guests.All, len(guests.All)), nil
	}
	g := site.New(s, prog)
	guests.Put(g)
	return g
}

func (g *Guest) init() {
	prog := g.Root.Prog
	prog.Init(g.Root.Mem)
	*prog.Entry.self.In(&State{Mem: g.Root.Mem}) = g
}

// Clear makes a guest as new, with no callback. It keeps those inside it, cleared too.
func (g *Guest) Clear() {
	if !g.Used {
		return
	}
	s, prog := State{Mem: g.Root.Mem}, g.Root.Prog
	var few [4]Guests
	inner := few[:0]
	for _, site := range prog.Sites {
		for _, inside := range site.In(&s).All {
			inside.Clear()
		}
		inner = append(inner, *site.In(&s))
	}
	prog.Zero(s.Mem)
	for i, site := range prog.Sites {
		*site.In(&s) = inner[i]
	}
	g.init()
	g.Used = false
}

// moveSites tells the guests in a brain's memory that it has moved there.
func (p *Program) moveSites(to Memory) {
	for _, site := range p.Sites {
		for _, g := range site.In(&State{Mem: to}).All {
			g.Site.Mem = to
		}
	}
}
