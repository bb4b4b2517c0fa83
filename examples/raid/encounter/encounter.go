// Package encounter joins the keep to its brains. It is all that a game has to write:
// make the pools, the crowds and the world, and each frame pass on what has happened.
package encounter

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/examples/raid/brains"
	"github.com/wits/wits/examples/raid/keep"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/job"
	"github.com/wits/wits/load"
	"github.com/wits/wits/world"
)

// Options are the settings of an encounter. The zero Options work.
type Options struct {
	Seed    uint64
	Workers int   // for paths and for crowds
	Brains  fs.FS // in place of brains.Files
}

// Encounter is one raid. Its World snapshots, restores, checksums, saves and loads all of it.
type Encounter struct {
	*world.World
	Keep  *keep.World
	Board *brain.Board // the alarm, and the pools of claims
	Paths *job.Pool

	Boss                    *brain.Brain[*keep.Unit]
	Adds, Guards, Villagers Band
}

// Band is a crowd whose members are the units from First on.
type Band struct {
	*crowd.Crowd[*keep.Unit]
	First keep.ID
}

// ID returns a member's unit.
func (b Band) ID(h crowd.Handle) keep.ID { return b.First + keep.ID(h.Index()) }

// Bands returns the three crowds.
func (e *Encounter) Bands() [3]Band { return [...]Band{e.Adds, e.Guards, e.Villagers} }

// New loads the brains, and returns a raid that is about to begin. Close it afterwards.
func New(o Options) (*Encounter, error) {
	defs, err := loadBrains(cmp.Or(o.Brains, fs.FS(brains.Files)))
	if err != nil {
		return nil, err
	}
	e := &Encounter{Keep: keep.New(o.Seed), Boss: defs["boss"].New(o.Seed)}
	e.Board, err = brain.NewBoard(brains.Alarm, brains.Attackers.Is(2), brains.Spots.Is(), brains.Places.Is(keep.Places[:]...))
	if err != nil {
		return nil, err
	}
	e.Paths, err = job.NewPool(job.Options{Workers: o.Workers}, brains.FindPath.Handle(keep.FindPath))
	if err != nil {
		return nil, err
	}

	band := func(name string, first keep.ID, members int) Band {
		b := Band{First: first}
		if err == nil {
			agent := func(h crowd.Handle) *keep.Unit { return &e.Keep.Units[b.ID(h)] }
			b.Crowd, err = crowd.New(defs[name], agent, crowd.Options[*keep.Unit]{Workers: o.Workers})
		}
		if err == nil {
			err = errors.Join(b.Share(e.Board, e.Paths.Board()), e.fill(b, members))
		}
		return b
	}
	err = e.Boss.Share(e.Paths.Board())
	e.Adds = band("add", keep.FirstAdd, 0)
	e.Guards = band("guard", keep.FirstGuard, keep.Guards)
	e.Villagers = band("villager", keep.FirstVillager, keep.Villagers)
	if err != nil {
		return nil, err
	}

	e.World, err = world.New(
		world.State("keep", e.Keep),
		world.Board("board", e.Board),
		world.Brain("boss", e.Boss),
		world.Crowd("adds", e.Adds.Crowd),
		world.Crowd("guards", e.Guards.Crowd),
		world.Crowd("villagers", e.Villagers.Crowd),
	)
	return e, err
}

// loadBrains compiles the four brains, with a library of what each kind of place brings.
func loadBrains(files fs.FS) (map[string]*brain.Definition[*keep.Unit], error) {
	uses := new(guest.Library[*keep.Unit])
	registry := brains.Registry(uses)
	paths, err := fs.Glob(files, "uses/*.yaml")
	errs := []error{err}
	for _, path := range paths {
		doc, _ := load.Reader{FS: files}.Read(path) // Build reports these mistakes with its own
		use, variables, err := registry.Build(doc, "")
		if err == nil {
			err = uses.Add(strings.TrimSuffix(path[len("uses/"):], ".yaml"), use, variables...)
		}
		errs = append(errs, err)
	}
	defs := map[string]*brain.Definition[*keep.Unit]{}
	for _, name := range [...]string{"boss", "add", "guard", "villager"} {
		defs[name], err = registry.Load(files, name+".yaml")
		errs = append(errs, err)
	}
	return defs, errors.Join(errs...)
}

// fill spawns members until a band has so many.
func (e *Encounter) fill(b Band, members int) error {
	for b.Len() < members {
		h, err := b.Spawn(uint64(e.Keep.Roll(1 << 30)))
		if err != nil {
			return err
		}
		if id := b.ID(h); id.IsAdd() {
			e.Keep.Raise(id)
		}
	}
	return nil
}

// Step plays a frame, with a person's order for one raider or with the zero Order.
func (e *Encounter) Step(person keep.Order) (err error) {
	k := e.Keep
	k.Step(person)

	for spot := range keep.Spot(keep.Spots) {
		if k.HasRoom(spot) {
			brains.Spots.Add(e.Board, spot)
		} else {
			brains.Spots.Remove(e.Board, spot)
		}
	}
	for i, smashed := range k.Smashed {
		if smashed {
			brains.Places.Remove(e.Board, keep.Places[i])
		}
	}

	boss := &k.Units[keep.Boss]
	for _, event := range boss.Events {
		err = errors.Join(err, e.Boss.Send(boss, event))
	}
	_, fault := e.Boss.Update(boss, keep.Tick)
	err = errors.Join(err, fault)

	for _, b := range e.Bands() {
		for h := range b.All() {
			u := &k.Units[b.ID(h)]
			for _, event := range u.Events {
				err = errors.Join(err, b.Send(h, event))
			}
			if !u.Alive() {
				err = errors.Join(err, b.Remove(h))
			}
		}
		err = errors.Join(err, b.Update(keep.Tick))
	}
	if k.Summoned {
		err = errors.Join(err, e.fill(e.Adds, keep.Adds))
	}
	return err
}

// Mind returns a unit's brain, or nil while it has none.
func (e *Encounter) Mind(id keep.ID) (mind *brain.Brain[*keep.Unit]) {
	if id == keep.Boss {
		return e.Boss
	}
	for _, b := range e.Bands() {
		for h := range b.All() {
			if b.ID(h) == id {
				mind, _ = b.Brain(h) // the handle is good
			}
		}
	}
	return mind
}

// Close stops every brain, and then the workers.
func (e *Encounter) Close() error {
	defer e.Paths.Close()
	err := e.Boss.Stop(&e.Keep.Units[keep.Boss])
	for _, b := range e.Bands() {
		for h := range b.All() {
			err = errors.Join(err, b.Remove(h))
		}
	}
	return err
}

// Claims returns how many claims hold something or wait. After Close, any has leaked.
func (e *Encounter) Claims() int {
	return brains.Attackers.Held(e.Board) + brains.Attackers.Waiting(e.Board) +
		brains.Spots.Held(e.Board) + brains.Spots.Waiting(e.Board) +
		brains.Places.Held(e.Board) + brains.Places.Waiting(e.Board)
}
