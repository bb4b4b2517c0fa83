package world

import (
	"errors"
	"fmt"

	"github.com/wits/wits/internal/part"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// World is a fixed list of parts. Make one with [New]. It holds no state of its own.
// Its methods are for one goroutine at a time, between frames.
type World struct {
	parts  []Part
	listed map[any]string // the name of each, by what the game passed
}

var errZeroWorld = errors.New("the world is nil or zero; make one with world.New")

// New returns a world of these parts. Their names identify them in saves and errors.
//
// It is a mistake to leave out a board that has a pool of claims, if one of the brains or
// crowds shares it. One that is shared later makes Snapshot and Save fail.
func New(parts ...Part) (*World, error) {
	var errs []error
	if len(parts) == 0 || len(parts) > maxParts {
		return nil, fmt.Errorf("world: New: there are %d parts; pass 1 to %d, and put many brains in a crowd", len(parts), maxParts)
	}
	named, listed := map[string]bool{}, map[any]string{}
	for i, p := range parts {
		switch {
		case p.name == "":
			errs = append(errs, fmt.Errorf("world: New: part %d has no name; give one to State, Board, Brain, Crowd or Custom", i+1))
		case p.err != nil:
			errs = append(errs, failed("New", p.wrap(p.err)))
		case named[p.name]:
			errs = append(errs, fmt.Errorf("world: New: two parts are called %q; rename one", p.name))
		case listed[p.ptr] != "":
			errs = append(errs, fmt.Errorf("world: New: %q and %q are the same %s; list it once", listed[p.ptr], p.name, p.kind))
		}
		if named[p.name] = true; p.ptr != nil {
			listed[p.ptr] = p.name
		}
	}
	for _, p := range parts {
		if err := p.checkPools(listed); err != nil {
			errs = append(errs, failed("New", err))
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return &World{append([]Part(nil), parts...), listed}, nil
}

// checkPools refuses a pool of claims on a board that the part shares and the world lacks.
func (p Part) checkPools(listed map[any]string) error {
	mind, ok := p.of.(part.Mind)
	if !ok {
		return nil
	}
	for _, board := range mind.Boards() {
		for _, pool := range run.AnnexesOf(board) {
			if pool != nil && listed[board] == "" {
				return p.wrap(fmt.Errorf(
					"it shares a board that is not a part, so claims on the pool %q would not be rolled back or saved; pass that to world.Board", pool.Name()))
			}
		}
	}
	return nil
}

func (w *World) isZero() bool { return w == nil || w.parts == nil }

func failed(method string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("world: %s: %w", method, err)
}

// Snapshot is a copy in memory of every part of one world. The zero Snapshot is empty
// and ready to use; once filled, it must not be copied. Taking another into it reuses
// its memory.
type Snapshot struct {
	world  *World
	copies []part.Copy
	filled bool
}

// MarshalJSON returns an error. A snapshot stays in memory; use [World.Save] instead.
func (Snapshot) MarshalJSON() ([]byte, error) {
	return nil, errors.New("world: a Snapshot stays in memory; for a file or the network, use Save")
}

// MarshalJSON returns an error. Marshal what [World.Save] returns instead.
func (*World) MarshalJSON() ([]byte, error) {
	return nil, errors.New(`world: a World has no JSON form; marshal what its Save returns, and tag the field json:"-"`)
}

var errNoSnapshot = errors.New("the snapshot is nil; pass the address of a Snapshot")

// Snapshot copies every part into a snapshot. An error leaves the snapshot empty.
func (w *World) Snapshot(into *Snapshot) error {
	if into == nil {
		return failed("Snapshot", errNoSnapshot)
	}
	if into.filled = false; w.isZero() {
		return failed("Snapshot", errZeroWorld)
	}
	if into.world != w {
		into.world, into.copies = w, make([]part.Copy, len(w.parts))
		for i, p := range w.parts {
			into.copies[i] = p.of.NewCopy()
		}
	}
	for i, c := range into.copies {
		if err := w.parts[i].checkPools(w.listed); err != nil {
			return failed("Snapshot", err)
		}
		if err := c.Take(); err != nil {
			return failed("Snapshot", w.parts[i].wrap(err))
		}
	}
	into.filled = true
	return nil
}

// Restore puts every part back as it was at a snapshot of this world. As with
// [brain.Brain.Restore], no run starts or ends, and a brain that has panicked is mended.
// An error, such as that a part has been reloaded since, changes nothing.
func (w *World) Restore(from *Snapshot) error {
	switch {
	case from == nil:
		return failed("Restore", errNoSnapshot)
	case !from.filled:
		return failed("Restore", errors.New("the snapshot is empty; fill it with Snapshot first"))
	case from.world != w:
		return failed("Restore", errors.New("the snapshot is of another world; only a save can cross from one to another"))
	}
	for i, c := range from.copies {
		if err := c.Check(); err != nil {
			return failed("Restore", w.parts[i].wrap(err))
		}
	}
	for _, c := range from.copies {
		c.Restore()
	}
	return nil
}

// Checksum returns a hash of all that a snapshot would hold. It is the same on every
// platform, for any number of workers, and in whatever order the parts were listed.
func (w *World) Checksum() (uint64, error) {
	if w.isZero() {
		return 0, failed("Checksum", errZeroWorld)
	}
	var total uint64
	for _, p := range w.parts {
		sum, err := p.of.Checksum()
		if err != nil {
			return 0, failed("Checksum", p.wrap(err))
		}
		var h value.Hash
		h.Text(p.name)
		h.Uint(sum)
		total += h.Sum()
	}
	return total, nil
}
