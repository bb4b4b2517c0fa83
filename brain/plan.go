package brain

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// plan is what snapshots, saves and reloads work out once about a definition,
// or about a board, which is a program with variables and no nodes.
type plan struct {
	prog    *run.Program
	outline *Outline
	nodes   []planNode
	byID    map[identity]int32
	// fingerprint covers the identities of the nodes and the names of the variables.
	fingerprint uint64

	slots     []*planSlot // all that are state
	variables []*planSlot // those of no node
	boxed     []*planSlot // those that hold pointers
	settings  []*planSlot // the runs' own that have any
	byName    map[slotName]*planSlot
	flatSize  uintptr // of the marks and the other slots, which come first in memory
}

type slotName struct {
	owner int32
	name  string
}

// identity tells a node from all others, in any version of a definition. It is
// short enough for any JSON reader to hold, and zero for no node.
type identity uint64

const maxIdentity = 1<<53 - 1

type planNode struct {
	id    identity
	shape uint32 // a hash of its list of children
	step  string // its part of a path
	// steers says that it has children and per-run state that may describe them.
	steers bool
	owned  []*planSlot

	twin                    twin // zero for the root
	childGroups, slotGroups groupsOfTwins
	// described says that its identity is not enough to match it by, so that a save
	// has its twins too. Movable says that it or an ancestor is described.
	described, movable bool
}

type planSlot struct {
	*run.Slot
	fresh     unsafe.Pointer // its first value
	freshHash uint64
	// variable is the type of the value, and valueAt its offset, if the slot is a cell.
	variable    *value.Type
	valueAt     uintptr
	hasChildren bool

	group    uint32 // the key of its twins, if it has a Purpose
	likeness likeness
}

type lazyPlan struct {
	once sync.Once
	plan *plan
}

func (d *definition) plan() *plan {
	d.saving.once.Do(func() { d.saving.plan = newPlan(&d.prog, &d.outline, d.variables) })
	return d.saving.plan
}

var childType = value.For[Child]()

func newPlan(prog *run.Program, outline *Outline, variables []*variable) *plan {
	p := &plan{prog: prog, outline: outline, flatSize: prog.Size, byName: map[slotName]*planSlot{}}
	if prog.Layout != nil {
		p.flatSize = prog.Layout.Field(0).Type.Size()
	}
	p.identify()
	cells := map[*run.Slot]*variable{}
	for _, v := range variables {
		cells[v.slot] = v
	}
	for _, slot := range prog.Slots {
		if slot.Life != run.Scratch {
			p.add(slot, cells[slot])
		}
	}
	p.groupTwins()

	var h value.Hash
	for i := range p.nodes {
		h.Uint(uint64(p.nodes[i].id))
	}
	var names []string
	for _, slot := range p.variables {
		names = append(names, slot.Name)
	}
	slices.Sort(names)
	for _, name := range names {
		h.Text(name)
	}
	p.fingerprint = h.Sum() & maxIdentity
	return p
}

func (p *plan) add(slot *run.Slot, v *variable) {
	s := &planSlot{Slot: slot, fresh: slot.Type.New(), hasChildren: slot.Type.Holds(childType)}
	slot.Reset(s.fresh)
	s.freshHash = s.hash(s.fresh)
	if v != nil {
		s.variable, s.valueAt = v.of, v.offset
	}
	p.slots, p.byName[slotName{slot.Owner, slot.Name}] = append(p.slots, s), s
	if !slot.Type.Flat && slot.Type.Size() > 0 {
		p.boxed = append(p.boxed, s)
	}
	if s.private() && slot.Type.HasSettings() {
		p.settings = append(p.settings, s)
	}
	if slot.Owner == run.Blackboard {
		p.variables = append(p.variables, s)
		return
	}
	p.nodes[slot.Owner].owned = append(p.nodes[slot.Owner].owned, s)
	if s.private() && slot.Type.Size() > 0 && len(p.outline.Nodes[slot.Host].Children) > 0 {
		p.nodes[slot.Host].steers = true
	}
}

// identify gives each node a hash of its parent's identity and its own step. For
// a named node that is its name and which of that name it is. For another it is
// its position, and the whole list that it is in.
func (p *plan) identify() {
	infos := p.outline.Nodes
	p.nodes, p.byID = make([]planNode, len(infos)), make(map[identity]int32, len(infos))
	if len(infos) > 0 {
		p.identifyChildren(0, []int{0})
		p.nodes[0].step = infos[0].Label()
	}
	for i := range infos {
		p.nodes[i].shape = p.identifyChildren(p.nodes[i].id, infos[i].Children)
	}
}

func (p *plan) identifyChildren(parent identity, children []int) (shape uint32) {
	return eachIdentity(p.outline, parent, children, func(child int, next func() identity) {
		n := &p.nodes[child]
		for taken := true; taken || n.id == 0; _, taken = p.byID[n.id] {
			n.id = next()
		}
		p.byID[n.id] = int32(child)
		n.step = p.outline.Nodes[child].step()
	})
}

// eachIdentity visits the children of a node, each with a function that gives its
// identity, and then others in case that is taken. It returns a hash of the list.
func eachIdentity(outline *Outline, parent identity, children []int, visit func(child int, next func() identity)) (shape uint32) {
	var list, h value.Hash
	for _, child := range children {
		list.Text(outline.Nodes[child].Kind)
		list.Text(outline.Nodes[child].Name)
	}
	next := func() identity {
		id := identity(h.Sum() & maxIdentity)
		h.Uint(0)
		return id
	}
	seen := map[string]uint64{}
	for position, child := range children {
		info := &outline.Nodes[child]
		h = value.Hash{}
		h.Uint(uint64(parent))
		h.Text(info.Kind)
		if h.Text(info.Name); info.Name == "" {
			h.Uint(list.Sum())
			h.Uint(uint64(position))
		} else {
			h.Uint(seen[info.Name])
			seen[info.Name]++
		}
		visit(child, next)
	}
	return uint32(list.Sum())
}

// alike reports whether the states of two plans are laid out the same.
func (p *plan) alike(q *plan) bool {
	return p == q || p.fingerprint == q.fingerprint && p.prog.Size == q.prog.Size && p.flatSize == q.flatSize &&
		slices.EqualFunc(p.slots, q.slots, func(a, b *planSlot) bool {
			return a.Name == b.Name && a.Type == b.Type && a.Offset == b.Offset && a.Host == b.Host
		})
}

// end returns one past the last node.
func (p *plan) end() int32 { return int32(len(p.nodes)) }

// errorIn places an error in a slot.
func (p *plan) errorIn(s *planSlot, err *value.Error) *Error {
	return p.outline.errorAt(int(s.Owner), fmt.Errorf("%s%s: %w", s.Name, err.Field, err.Err))
}

// live reports whether what the slot holds means anything at present.
func (s *planSlot) live(in *run.State) bool { return s.Life == run.Lasting || in.Started(s.Host) }

// private reports whether the slot is a run's own working state.
func (s *planSlot) private() bool { return s.Life == run.PerRun && s.variable == nil }

func (s *planSlot) hash(p unsafe.Pointer) uint64 {
	var h value.Hash
	h.Value(s.Type, p)
	return h.Sum()
}

// phase is what the marks say of a node.
type phase struct {
	running   bool
	waiting   bool // it counts as running, but a hold has kept it from starting
	suspended bool // by its own host
}

func phaseOf(s *run.State, id int32) phase {
	if !s.Running(id) {
		return phase{}
	}
	return phase{true, !s.Started(id), s.Marks(s.Prog.SuspendedAt).Has(id)}
}

func (p phase) started() bool { return p.running && !p.waiting }

func (p phase) String() string {
	switch {
	case !p.running:
		return "not running"
	case p.waiting && p.suspended:
		return "waiting and suspended"
	case p.waiting:
		return "waiting"
	case p.suspended:
		return "suspended"
	}
	return "running"
}
