package world

import (
	"errors"
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/part"
	"github.com/wits/wits/internal/run"
)

// Part is one thing in a world, with its name. [New] reports any mistake in it.
type Part struct {
	name string
	kind kind
	of   part.Part
	ptr  any // what the game passed, unless it is a keeper
	err  error
}

// kind is the sort of a part, as saves name it.
type kind string

const (
	stateKind  kind = "state"
	customKind kind = "custom part"
	boardKind  kind = "board"
	brainKind  kind = "brain"
	crowdKind  kind = "crowd"
)

func (p Part) wrap(err error) error { return fmt.Errorf("the %s %q: %w", p.kind, p.name, err) }

func missing(name string, of kind) Part {
	return Part{name: name, kind: of, err: errors.New("it is nil or zero; make it before the world")}
}

// Crowd returns a crowd as a part. Its agents and its boards are parts of their own.
func Crowd[A any](name string, c *crowd.Crowd[A]) Part {
	if c == nil || c.Definition() == nil {
		return missing(name, crowdKind)
	}
	return Part{name: name, kind: crowdKind, ptr: c, of: part.OfCrowd(c)}
}

// Board returns a board as a part, with the pools of claims that are on it.
func Board(name string, b *brain.Board) Part {
	if b == nil {
		return missing(name, boardKind)
	}
	return Part{name: name, kind: boardKind, ptr: b, of: boardPart{b}}
}

type boardPart struct{ *brain.Board }

func (b boardPart) NewCopy() part.Copy { return &boardCopy{board: b.Board} }

func (b boardPart) Save(codecs []brain.Codec) ([]byte, error) {
	return marshal(b.Board.Save(codecs...))
}

func (b boardPart) Load(data []byte, migrating bool, codecs []brain.Codec) (part.Loading, error) {
	before := b.NewCopy()
	if err := before.Take(); err != nil {
		return part.Loading{}, err
	}
	reports, err := load(b.Board, data, migrating, codecs)
	return part.Loading{Undo: before.Restore, Reports: reports}, err
}

type boardCopy struct {
	board    *brain.Board
	snapshot brain.Snapshot
}

func (c *boardCopy) Take() error  { return c.board.Snapshot(&c.snapshot) }
func (c *boardCopy) Check() error { return nil }
func (c *boardCopy) Restore()     { _ = c.board.Restore(&c.snapshot) } // a board's variables never change

// Brain returns a brain as a part. Its agent and its boards are parts of their own.
func Brain[A any](name string, m *brain.Brain[A]) Part {
	if m == nil || m.Definition() == nil {
		return missing(name, brainKind)
	}
	if run.OfBrain(m).Lane != nil {
		return Part{name: name, kind: brainKind, err: errors.New("it is a member of a crowd; pass the crowd to world.Crowd")}
	}
	return Part{name: name, kind: brainKind, ptr: m, of: brainPart{m, run.OfBrain(m), func() (mind, *run.State) {
		spare := m.Definition().New(0)
		return spare, run.OfBrain(spare)
	}}}
}

// loader is a brain or a board.
type loader interface {
	Load(brain.Save, ...brain.Codec) error
	Migrate(brain.Save, ...brain.Codec) (brain.Report, error)
}

// mind is a brain of any type of agent.
type mind interface {
	loader
	Snapshot(*brain.Snapshot) error
	Restore(*brain.Snapshot) error
	Checksum() (uint64, error)
	Save(...brain.Codec) (brain.Save, error)
	Share(...*brain.Board) error
	Observe(...brain.Observer)
	Observers() []brain.Observer
}

type brainPart struct {
	mind
	state *run.State
	spare func() (mind, *run.State) // returns a new brain of its present definition
}

func (b brainPart) Ready() error {
	if b.state.Flags&run.Busy != 0 {
		return brain.ErrBusy
	}
	return nil
}

func (b brainPart) Boards() []*brain.Board {
	if x := b.state.Extra; x != nil && x.Boards != nil {
		return *x.Boards.(*[]*brain.Board)
	}
	return nil
}

func (b brainPart) NewCopy() part.Copy { return &brainCopy{of: b} }

func (b brainPart) Save(codecs []brain.Codec) ([]byte, error) { return marshal(b.mind.Save(codecs...)) }

// Load fills a spare brain, so that neither observers nor pools hear of a load that fails.
func (b brainPart) Load(data []byte, migrating bool, codecs []brain.Codec) (part.Loading, error) {
	loaded := &brainCopy{of: b}
	spare, state := b.spare()
	_ = spare.Share(b.Boards()...) // a node's Check may read them; the game heard of any fault when it shared them
	run.TiesOf(state, true).Spare = true
	reports, err := load(spare, data, migrating, codecs)
	if err == nil {
		err = spare.Snapshot(&loaded.snapshot)
	}
	commit := func() {
		// To an observer this is a load, and not a step back along the same history.
		observers := b.Observers()
		b.Observe()
		loaded.Restore()
		b.Observe(observers...)
	}
	return part.Loading{Commit: commit, Reports: reports}, err
}

type brainCopy struct {
	of       brainPart
	prog     *run.Program
	snapshot brain.Snapshot
}

func (c *brainCopy) Take() error {
	c.prog = c.of.state.Prog
	return c.of.Snapshot(&c.snapshot)
}

func (c *brainCopy) Check() error {
	if err := c.of.Ready(); err != nil {
		return err
	}
	if c.of.state.Prog != c.prog {
		return errors.New("the brain has been reloaded since the snapshot; only a save can cross from one definition to another")
	}
	return nil
}

func (c *brainCopy) Restore() { _ = c.of.Restore(&c.snapshot) } // Check has passed

func marshal(save brain.Save, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return save.MarshalBinary()
}

// load gives a report only if something starts fresh.
func load(into loader, data []byte, migrating bool, codecs []brain.Codec) ([]part.Report, error) {
	var save brain.Save
	if err := save.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	if !migrating {
		return nil, into.Load(save, codecs...)
	}
	report, err := into.Migrate(save, codecs...)
	if len(report.Fresh) == 0 {
		return nil, err
	}
	return []part.Report{{Report: report}}, err
}
