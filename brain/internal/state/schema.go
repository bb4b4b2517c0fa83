package state

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// MaxNodes is the most that a definition, and so a save, can have.
const MaxNodes = 250_000

// Definition is what this package needs to know of a brain's definition, or of a
// board, which has variables and no nodes.
type Definition struct {
	Program *run.Program
	Nodes   []Node
	// Child is the type in which slots refer to nodes. It is an int32.
	Child *value.Type

	// Path returns that of a node, or "" for a negative one.
	Path func(node int32) string
	// ErrorAt and ErrorIn place an error at a node, and at a path that may be no node's.
	ErrorAt func(node int32, err error) error
	ErrorIn func(path string, err error) error
	// SchemaOf returns the schema of a guest's program.
	SchemaOf func(*run.Program) *Schema
	// HoldsKeys reports whether a value of a type may have keys of the blackboard in it. Only a
	// run that has such a slot is put to a [Veto].
	HoldsKeys func(reflect.Type) bool
}

// Node describes one node.
type Node struct {
	Kind, Name string
	Step       string // its part of a path
	Children   []int
	// Conditions and Settings tell it from others of its kind and name.
	Conditions, Settings []string
}

// Schema is what snapshots, saves and reloads work out once about a definition.
type Schema struct {
	def   Definition
	prog  *run.Program
	nodes []nodeInfo
	byID  map[identity]int32
	// fingerprint covers the identities of the nodes and the names of the variables.
	fingerprint uint64

	slots     []*slotInfo // all that are state
	variables []*slotInfo // those of no node
	boxed     []*slotInfo // those that hold pointers
	settings  []*slotInfo // the runs' own that have any
	// unimplied are those that can put a node in an image which is not running.
	unimplied []*slotInfo
	byKey     map[slotKey]*slotInfo
}

type slotKey struct {
	owner int32
	key   string
}

type nodeInfo struct {
	id    identity
	shape uint32 // a hash of its list of children
	step  document.Name
	path  atomic.Pointer[string] // once [image.path] has worked it out
	// unnamed says that its step is its kind, and holdsKeys that its run may hold keys.
	unnamed, holdsKeys bool
	// tracksChildren says that it has children and per-run state that may describe them.
	tracksChildren bool
	owned          []*slotInfo

	twin                    twin // zero for the root
	childGroups, slotGroups groupsOfTwins
	// described says that its identity is not enough to match it by, so that a save
	// has its twins too. Movable says that it or an ancestor is described.
	described, movable bool
}

type slotInfo struct {
	*run.Slot
	index int32 // in [Schema.slots]
	// key is its name in a save, where the blackboard's variables have no $.
	key   []byte
	saved document.Name // the key again

	fresh       value.Ref // its first value
	freshHash   uint64
	hasChildren bool

	group    uint32 // the key of its twins, if it has a Purpose
	likeness likeness
}

// NewSchema returns that of a definition.
func NewSchema(def Definition) *Schema {
	sc := &Schema{def: def, prog: def.Program, byKey: map[slotKey]*slotInfo{}}
	sc.identify()
	for _, slot := range sc.prog.Slots {
		if slot.Life != run.Scratch {
			sc.add(slot)
		}
	}
	sc.groupTwins()

	var h value.Hash
	for i := range sc.nodes {
		n, info := &sc.nodes[i], &def.Nodes[i]
		n.step, n.unnamed = document.NameOf(info.Step), info.Name == ""
		n.holdsKeys = slices.ContainsFunc(sc.prog.Nodes[i].Refs, func(s *run.Slot) bool { return def.HoldsKeys(s.Type.Type) })
		h.Uint(uint64(n.id))
	}
	var names []string
	for _, slot := range sc.variables {
		names = append(names, slot.Name)
	}
	slices.Sort(names)
	for _, name := range names {
		h.Text(name)
	}
	sc.fingerprint = h.Sum() & maxIdentity
	return sc
}

func (sc *Schema) add(slot *run.Slot) {
	key := slot.Name
	if slot.Owner == run.Blackboard {
		key = key[len("$"):]
	}
	s := &slotInfo{
		Slot: slot, index: int32(len(sc.slots)), key: []byte(key), saved: document.NameOf(key),
		fresh: slot.First(), hasChildren: slot.Type.Holds(sc.def.Child),
	}
	s.freshHash = hashValue(s.fresh)
	sc.slots, sc.byKey[slotKey{slot.Owner, key}] = append(sc.slots, s), s
	if s.hasChildren || slot.Owner != run.Blackboard && (slot.Life == run.Lasting || slot.Owner != slot.Host) {
		sc.unimplied = append(sc.unimplied, s)
	}
	if !slot.Type.Flat && slot.Type.Size() > 0 {
		sc.boxed = append(sc.boxed, s)
	}
	if s.private() && slot.Type.HasSettings() {
		sc.settings = append(sc.settings, s)
	}
	if slot.Owner == run.Blackboard {
		sc.variables = append(sc.variables, s)
		return
	}
	sc.nodes[slot.Owner].owned = append(sc.nodes[slot.Owner].owned, s)
	if s.private() && slot.Type.Size() > 0 && len(sc.def.Nodes[slot.Host].Children) > 0 {
		sc.nodes[slot.Host].tracksChildren = true
	}
}

// fewSlots is how many are quicker to look through than to look up.
const fewSlots = 8

// slotOf returns the slot that a node or the blackboard has for a key, or nil.
func (sc *Schema) slotOf(owner int32, key []byte) *slotInfo {
	owned := sc.variables
	if owner != run.Blackboard {
		owned = sc.nodes[owner].owned
	}
	if len(owned) > fewSlots {
		return sc.byKey[slotKey{owner, string(key)}]
	}
	for _, slot := range owned {
		if string(slot.key) == string(key) {
			return slot
		}
	}
	return nil
}

// Alike reports whether the states of two schemas are laid out the same.
func (sc *Schema) Alike(other *Schema) bool {
	return sc == other || sc.fingerprint == other.fingerprint && sc.prog.SameLayout(other.prog)
}

// String tells the schema from others, for people.
func (sc *Schema) String() string {
	return fmt.Sprintf("%d (%d nodes, %d bytes)", sc.fingerprint, len(sc.nodes), sc.prog.Size)
}

// HasSettings reports whether any run in progress has a setting among its fields.
func (sc *Schema) HasSettings(s *run.State) bool {
	has := false
	run.EachRunning(s, func(s *run.State) {
		has = has || slices.ContainsFunc(sc.def.SchemaOf(s.Prog).settings, func(slot *slotInfo) bool { return slot.live(s) })
	})
	return has
}

// end returns one past the last node.
func (sc *Schema) end() int32 { return int32(len(sc.nodes)) }

// errorIn places an error in a slot.
func (sc *Schema) errorIn(s *slotInfo, err *value.Error) error {
	return sc.def.ErrorAt(s.Owner, fmt.Errorf("%s%s: %w", s.Name, err.Field, err.Err))
}

// live reports whether what the slot holds means anything at present.
func (s *slotInfo) live(in *run.State) bool { return s.Life == run.Lasting || in.Started(s.Host) }

// private reports whether the slot is a run's own working state.
func (s *slotInfo) private() bool { return s.Life == run.PerRun && !s.Variable }

func hashValue(v value.Ref) uint64 {
	var h value.Hash
	v.AddTo(&h)
	return h.Sum()
}

// isSet returns the first field of a variable's cell, and valueIn the second.
func isSet(cell value.Ref) *bool { return value.Pointer[bool](cell.Field(0)) }

func valueIn(cell value.Ref) value.Ref { return cell.Field(1) }

// eachChild visits the references to nodes in a slot's value, and keeps what visit returns.
func (sc *Schema) eachChild(v value.Ref, visit func(int32) int32) {
	v.Rewrite(sc.def.Child, func(child value.Ref) { child.SetInt(int64(visit(int32(child.Int())))) })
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
