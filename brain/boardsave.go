package brain

import (
	"errors"
	"fmt"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/brain/internal/state"
)

// boardState is a board seen as a brain that has variables and no nodes.
type boardState struct {
	schema  *state.Schema
	s       run.State
	annexes []run.Annex // for each variable, or nil
}

// layOut gives the board's variables their cells.
func (b *Board) layOut() {
	prog, draft := new(run.Program), run.Draft{Node: run.Blackboard}
	for _, v := range b.variables {
		if slot := v.reserve(&draft, run.Lasting); !v.first.IsNil() {
			prog.Initial = append(prog.Initial, slot)
		}
	}
	prog.Slots = draft.Slots
	prog.LayOut(timerType)
	b.state.schema = schemaOf(prog, new(Outline))
	b.state.s = b.state.schema.Blank()
	prog.Init(b.state.s.Mem)
	for _, slot := range prog.Slots {
		b.cells = append(b.cells, b.state.s.Ref(slot))
	}
	b.annex()
}

func (b *Board) schema() *state.Schema {
	if b.state.schema == nil {
		b.layOut() // the zero Board
	}
	return b.state.schema
}

// Snapshot copies the board's variables into a snapshot, as [Brain.Snapshot]
// does a brain's.
func (b *Board) Snapshot(into *Snapshot) error {
	return failed("Snapshot", into.take(b.schema(), &b.state.s))
}

// Restore puts the board's variables back as they were at a snapshot of it, or
// of a board that was declared alike.
func (b *Board) Restore(from *Snapshot) error {
	if err := from.usable(); err != nil {
		return failed("Restore", err)
	}
	if !from.schema.Alike(b.schema()) {
		return failed("Restore", errors.New("the snapshot is not of a board with these variables; only a save can cross from one to another"))
	}
	b.replace(&from.s)
	return nil
}

// Checksum returns a hash of the board's variables, as [Brain.Checksum] does of
// a brain's state.
func (b *Board) Checksum() (uint64, error) {
	sum, err := b.schema().Checksum(&b.state.s)
	return sum, failed("Checksum", err)
}

// Save returns the board's variables, as [Brain.Save] does a brain's state.
func (b *Board) Save(codecs ...Codec) (Save, error) {
	return save(b.schema(), &b.state.s, codecs)
}

// Load replaces the board's variables with those of a save that has the same
// ones. An error leaves the board as it was.
func (b *Board) Load(save Save, codecs ...Codec) error {
	_, err := b.load(state.Exact, save, codecs)
	return failed("Load", err)
}

// Migrate is [Board.Load] for a save from before a patch. Variables that the
// save has no fit value for get their first values, and the report says which.
func (b *Board) Migrate(save Save, codecs ...Codec) (Report, error) {
	report, err := b.load(state.Patched, save, codecs)
	return report, failed("Migrate", err)
}

func (b *Board) load(mode state.Mode, save Save, codecs []Codec) (Report, error) {
	var loaded run.State
	report, err := load(b.schema(), &loaded, save, codecs, mode)
	if err != nil {
		return report, err
	}
	if err := b.checkAnnexed(&loaded); err != nil {
		return Report{}, fmt.Errorf("the save is not sound: %w", err)
	}
	b.replace(&loaded)
	return report, nil
}
