package target

import (
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// MaxTargets is the most that a list can have.
const MaxTargets = 10_000

// A List is a function of the game's that lists targets.
type List interface {
	// Type returns the type of the targets.
	Type() *value.Type
	// Reserve gives the node being built a slot for what its rosters remember.
	Reserve(d *run.Draft, name string) *run.Slot
	// NewRoster returns a roster for one brain, or with a nil slot for no brain.
	NewRoster(slot *run.Slot) Roster
}

// A Roster is the targets that a list last gave, each once. It gives each an id, which
// lasts while the target stays listed and is never used again. So the rest of a planner's
// state refers to targets by plain numbers, and one that is stale refers to nothing.
//
// The targets and their ids are state, in a slot. The Roster is only an index of them.
type Roster interface {
	// Read calls the list. New targets get the ids after last, which it advances.
	Read(s *run.State, last *int64) error
	// IDs returns the targets' ids, in the order of the list. None is zero.
	IDs() []int64
	// Place returns the place of the target that has an id, or -1.
	Place(id int64) int
	// Find returns the place of a target, or -1.
	Find(target value.Ref) int
	// At returns the target in a place, until the next Read.
	At(place int) value.Ref
}

// Func is a List of one type.
type Func[T comparable] func(*run.State) []T

// Type implements List.
func (Func[T]) Type() *value.Type { return value.For[T]() }

// Reserve implements List.
func (Func[T]) Reserve(d *run.Draft, name string) *run.Slot {
	return run.ReserveFor[listing[T]](d, run.Lasting, name).Slot
}

// NewRoster implements List.
func (list Func[T]) NewRoster(slot *run.Slot) Roster {
	return &roster[T]{list: list, slot: slot, places: map[T]int{}, old: map[T]int{}, index: index{byID: map[int64]int{}}}
}

type listing[T comparable] struct {
	Targets []T     `wits:"reuse"`
	IDs     []int64 `wits:"reuse"`
}

// An index is the part of a roster that does not depend on the targets' type.
type index struct {
	ids, oldIDs []int64
	byID        map[int64]int
	refs        []value.Ref
}

func (x *index) IDs() []int64           { return x.ids }
func (x *index) At(place int) value.Ref { return x.refs[place] }

func (x *index) Place(id int64) int {
	if place, ok := x.byID[id]; ok {
		return place
	}
	return -1
}

func (x *index) add(id int64, target value.Ref) {
	x.byID[id] = len(x.ids)
	x.ids, x.refs = append(x.ids, id), append(x.refs, target)
}

func tooMany(n int) error {
	return fmt.Errorf("its %d targets pass the limit of %d; list only the nearest", n, MaxTargets)
}

type roster[T comparable] struct {
	index
	list        Func[T]
	slot        *run.Slot
	own         listing[T] // in place of a slot
	targets     []T
	places, old map[T]int
}

func (r *roster[T]) Find(target value.Ref) int {
	if place, ok := r.places[*value.Pointer[T](target)]; ok {
		return place
	}
	return -1
}

func (r *roster[T]) Read(s *run.State, last *int64) error {
	state := &r.own
	if r.slot != nil {
		state = run.SlotOf[listing[T]]{Slot: r.slot}.In(s)
	}
	if !slices.Equal(state.IDs, r.ids) || !slices.Equal(state.Targets, r.targets) { // after a restore
		r.take(state.Targets, state.IDs, last)
		r.store(state)
	}
	list := r.list(s)
	if len(list) > MaxTargets {
		return tooMany(len(list))
	}
	if !slices.Equal(list, r.targets) {
		r.take(list, nil, last)
		r.store(state)
	}
	return nil
}

// take makes list the roster. Its targets have the given ids, or else those that they had.
func (r *roster[T]) take(list []T, ids []int64, last *int64) {
	r.places, r.old, r.ids, r.oldIDs = r.old, r.places, r.oldIDs[:0], r.ids
	clear(r.targets)
	clear(r.byID)
	r.targets, r.refs = slices.Grow(r.targets[:0], len(list)), r.refs[:0]
	for i, target := range list {
		if _, twice := r.places[target]; twice {
			continue
		}
		id := *last + 1
		if i < len(ids) {
			id = ids[i]
		} else if place, ok := r.old[target]; ok {
			id = r.oldIDs[place]
		}
		*last, r.places[target], r.targets = max(*last, id), len(r.targets), append(r.targets, target)
		r.add(id, value.RefTo(&r.targets[len(r.targets)-1]))
	}
	clear(r.old)
}

func (r *roster[T]) store(state *listing[T]) {
	clear(state.Targets)
	state.Targets, state.IDs = append(state.Targets[:0], r.targets...), append(state.IDs[:0], r.ids...)
}
