package run

import "slices"

// MaxEvents is the most events that can be queued, the most held or kept, and the most delayed.
const MaxEvents = 1024

// Everywhere is the scope of an event that every listener may hear.
const Everywhere = -1

// Offer is an event and who may hear it.
type Offer struct {
	Name  string
	Value any
	// Scope is Everywhere, or a node. Then the event goes to the listener at or
	// above that node, on behalf of that node alone.
	Scope int32
	// Private keeps a scoped event from going on to what is above its scope.
	Private bool
}

// Letter is an event that waits.
type Letter struct {
	Offer
	// In is the guest whose nodes it refers to, or nil. It is hashed and copied by hand.
	In *Guest `wits:"shared"`
}

// Held is an event that waits for a window to close, or that is [Kept].
type Held struct {
	Letter
	By int32 // the node that would have acted on it
	On int32 // the node whose windows it waits for
	// Order is its place in the list, while that is put together from those of several guests.
	Order int32 `wits:"shared"`
}

// Mail is the events that a brain has yet to deliver.
type Mail struct {
	Queue    []Letter
	Head     int // of Queue: those before it are delivered
	Held     []Held
	Delayed  []Delayed // by when they are due
	tally    Tally
	draining bool // the queue is being delivered in mid-frame
}

// Tally counts the work of one call that can feed itself. Each count has one limit
// for the whole call, so that the limits on runs in a row cannot multiply.
type Tally struct {
	Events      int // delivered from the queue
	Offers      int // of kept events
	Transitions int // eventless ones
}

// MostInACall is the limit on each count of a [Tally].
func (p *Program) MostInACall() int { return 30_000 + len(p.Nodes) }

// Tally returns the counts of the call in progress.
func (s *State) Tally() *Tally {
	m := s.Post()
	if s.Flags&Counting == 0 {
		s.Flags, m.tally = s.Flags|Counting, Tally{}
	}
	return &m.tally
}

// Post returns the brain's Mail, making it if need be.
func (s *State) Post() *Mail {
	if s.Mail == nil {
		s.Mail = new(Mail)
	}
	return s.Mail
}

// Enqueue adds an event to the queue, and reports whether there was room.
func (s *State) Enqueue(e Offer) bool {
	m := s.Post()
	if len(m.Queue)-m.Head >= MaxEvents {
		return false
	}
	if len(m.Queue) == cap(m.Queue) && m.Head > len(m.Queue)/2 {
		m.Queue, m.Head = slices.Delete(m.Queue, 0, m.Head), 0
	}
	var in *Guest
	if e.Scope != Everywhere {
		in = s.Guest()
	}
	m.Queue = append(m.Queue, Letter{e, in})
	s.Flags |= Queued
	return true
}

// Defer keeps the event being delivered until on has no open window, and
// reports whether there was room. With private, it becomes [Offer.Private].
func (s *State) Defer(scope, by, on int32, private bool) bool {
	m := s.Post()
	if len(m.Held) >= MaxEvents {
		return false
	}
	e := *s.Offer()
	e.Scope, e.Private = scope, e.Private || private
	m.Held = append(m.Held, Held{Letter: Letter{e, s.Guest()}, By: by, On: on})
	s.Flags |= Deferred
	return true
}

// dequeue returns the next event to deliver: a held one whose time has come,
// or else the oldest in the queue.
func dequeue(s *State) (Letter, bool) {
	m := s.Mail
	if s.Flags&Deferred != 0 {
		for i, h := range m.Held {
			asLast := i > 0 && h.On == m.Held[i-1].On && h.By == m.Held[i-1].By && h.In == m.Held[i-1].In
			if asLast || h.On == Kept {
				continue
			}
			was := s.Enter(h.In)
			waits := s.WindowIn(h.On) >= 0 || deaf(s, h.By)
			if s.Switch(was); !waits {
				s.removeHeld(i)
				return h.Letter, true
			}
		}
	}
	if s.Flags&Queued == 0 {
		return Letter{}, false
	}
	e := m.Queue[m.Head]
	if m.Head++; m.Head == len(m.Queue) {
		s.DropQueue()
	}
	return e, true
}

func (s *State) removeHeld(i int) {
	if s.Mail.Held = slices.Delete(s.Mail.Held, i, i+1); len(s.Mail.Held) == 0 {
		s.Flags &^= Deferred
	}
}

// ReplaceHeld drops the events that wait in a guest or inside it, and gives others their places, by their Order.
func (s *State) ReplaceHeld(in *Guest, others []Held) {
	m := s.Post()
	for i := range m.Held {
		m.Held[i].Order = int32(i)
	}
	m.Held = append(slices.DeleteFunc(m.Held, func(h Held) bool { return h.In.Within(in) }), others...)
	if m.SortHeld(); len(m.Held) == 0 {
		s.Flags &^= Deferred
	}
	holdForEvents(s)
}

// SortHeld puts the held events in their Order.
func (m *Mail) SortHeld() {
	slices.SortStableFunc(m.Held, func(a, b Held) int { return int(a.Order - b.Order) })
}

// deaf reports whether a node would only lose an event that it was offered now.
func deaf(s *State, id int32) bool {
	if !s.Running(id) {
		return false
	}
	interrupted := s.Prog.Interrupted[id]
	return s.Suspended(id) || interrupted != nil && interrupted(s)
}

// DropQueue empties the queue.
func (s *State) DropQueue() {
	if m := s.Mail; m != nil {
		clear(m.Queue)
		m.Queue, m.Head = m.Queue[:0], 0
	}
	s.Flags &^= Queued
}

// DropHeld forgets the held events.
func (s *State) DropHeld() {
	if m := s.Mail; m != nil {
		clear(m.Held)
		m.Held = m.Held[:0]
	}
	s.Flags &^= Deferred
}

// TakenIn reports whether a listener at or beneath a node has taken the event
// being delivered.
func (s *State) TakenIn(id int32) bool {
	at := s.Prog.TakenAt
	return at != 0 && s.Marks(at).Next(id, s.Prog.Nodes[id].End) >= 0
}
