package brain

import (
	"errors"

	"github.com/wits/wits/internal/run"
)

// boardState is a board seen as a brain that has variables and no nodes.
type boardState struct {
	plan *plan
	s    run.State
}

// layOut gives the board's variables their cells.
func (b *Board) layOut() {
	prog, draft := new(run.Program), run.Draft{Node: run.Blackboard}
	var variables []*variable
	for _, v := range b.variables {
		slot := draft.Reserve(v.cell, run.Lasting, "$"+v.name)
		if v.first != nil {
			slot.Reset = copier(v.cell, v.first)
			prog.Initial = append(prog.Initial, slot)
		}
		variables = append(variables, &variable{key: v.key, slot: slot})
	}
	prog.Slots = draft.Slots
	prog.LayOut(0)
	b.state = boardState{newPlan(prog, new(Outline), variables), run.State{Mem: prog.Alloc(1), Prog: prog}}
	prog.Init(b.state.s.Mem)
	for _, slot := range prog.Slots {
		b.cells = append(b.cells, b.state.s.At(slot.Offset))
	}
}

func (b *Board) plan() *plan {
	if b.state.plan == nil {
		b.layOut() // the zero Board
	}
	return b.state.plan
}

// Snapshot copies the board's variables into a snapshot, as [Brain.Snapshot]
// does a brain's.
func (b *Board) Snapshot(into *Snapshot) error {
	return failed("Snapshot", into.take(b.plan(), &b.state.s))
}

// Restore puts the board's variables back as they were at a snapshot of it, or
// of a board that was declared alike.
func (b *Board) Restore(from *Snapshot) error {
	if err := from.usable(); err != nil {
		return failed("Restore", err)
	}
	if !from.plan.alike(b.plan()) {
		return failed("Restore", errors.New("the snapshot is not of a board with these variables; only a save can cross from one to another"))
	}
	b.plan().restore(&b.state.s, &from.s)
	return nil
}

// Checksum returns a hash of the board's variables, as [Brain.Checksum] does of
// a brain's state.
func (b *Board) Checksum() (uint64, error) {
	sum, err := b.plan().checksum(&b.state.s)
	return sum, failed("Checksum", err)
}

// Save returns the board's variables, as [Brain.Save] does a brain's state.
func (b *Board) Save(codecs ...Codec) (Save, error) {
	save, err := b.plan().save(&b.state.s, codecs, false)
	return save, failed("Save", err)
}

// Load replaces the board's variables with those of a save that has the same
// ones. An error leaves the board as it was.
func (b *Board) Load(save Save, codecs ...Codec) error {
	_, err := b.load(exact, save, codecs)
	return failed("Load", err)
}

// Migrate is [Board.Load] for a save from before a patch. Variables that the
// save has no fit value for get their first values, and the report says which.
func (b *Board) Migrate(save Save, codecs ...Codec) (Report, error) {
	report, err := b.load(patched, save, codecs)
	return report, failed("Migrate", err)
}

func (b *Board) load(mode fit, save Save, codecs []Codec) (Report, error) {
	g := graft{plan: b.plan(), s: new(run.State), fit: mode}
	if err := g.load(save, codecs); err != nil {
		return Report{}, err
	}
	g.plan.restore(&b.state.s, g.s)
	return g.report(), nil
}
