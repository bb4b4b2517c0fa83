package brain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// ErrChanged is the cause when Load refuses a save that a patch may have left
// behind: its nodes, variables or fields are not the definition's, or a value no
// longer fits, such as a count past a lowered limit. Try Migrate.
var ErrChanged = value.ErrChanged

// misfit makes ErrChanged a cause of a refusal that Migrate would get round.
func misfit(err error) error {
	if errors.Is(err, ErrChanged) {
		return err
	}
	return fmt.Errorf("%w; either the save is not sound, or %w", err, ErrChanged)
}

// Load replaces the brain's state with a save's. Like [Brain.Restore], it starts
// and ends nothing, and mends a brain whose callback has panicked.
//
// The definition must have the nodes and variables that it had at the save,
// though their settings may differ. A save that does not fit, or that describes
// a state which the brain could not have been in, is an error that leaves the
// brain as it was.
func (m *Brain[A]) Load(save Save, codecs ...Codec) error { return m.c.core.Load(save, codecs...) }

func (c *core) Load(save Save, codecs ...Codec) error {
	_, err := c.load("Load", exact, save, codecs)
	return err
}

// Migrate is [Brain.Load] for a save from before a patch. What still matches
// keeps its state, the rest starts fresh, and the report lists both.
//
// Nodes match as for [Brain.Reload], but a run that is not kept gets no End,
// since its code may be gone. A struct may have gained or lost fields; the new
// ones have the values that a new run would give them.
func (m *Brain[A]) Migrate(save Save, codecs ...Codec) (Report, error) {
	return m.c.core.Migrate(save, codecs...)
}

func (c *core) Migrate(save Save, codecs ...Codec) (Report, error) {
	return c.load("Migrate", patched, save, codecs)
}

func (c *core) load(method string, mode fit, save Save, codecs []Codec) (Report, error) {
	if err := c.readyToReplace(method); err != nil {
		return Report{}, err
	}
	g, into := c.graftOnto(c.def, mode)
	err := func() error {
		defer c.occupy()()
		return g.load(save, codecs)
	}()
	if err != nil {
		return Report{}, failed(method, err)
	}
	g.plan.restore(&c.s, &into.s)
	c.setOutdated(false)
	c.sync()
	return g.report(), nil
}

// graftOnto returns a graft that builds a state of a definition in a spare
// context, which has the boards of c.
func (c *core) graftOnto(def *definition, mode fit) (*graft, *core) {
	spare := def.blank()
	spare.def = def
	if boards := c.boards(); boards[0] != nil || boards[1] != nil {
		spare.extend().boards = slices.Concat(boards[:]...)
	}
	return &graft{
		plan: def.plan(), s: &spare.s, fit: mode,
		checks: func(id int32) bool { return def.nodes[id].check != nil },
		check:  spare.check,
	}, spare
}

// check calls a node's Check.
func (c *core) check(id int32) error {
	c.s.Node = id
	err := c.def.nodes[id].check(c)
	c.s.Node = 0
	if fault := c.takeFaults(); err == nil {
		return fault
	}
	return err
}

func (g *graft) load(save Save, given []Codec) error {
	codecs, err := g.plan.codecs(given, g.child)
	if err != nil {
		return err
	}
	im, err := readImage(save, g.plan.format())
	if err != nil {
		return err
	}
	if g.fit == exact && im.fingerprint != g.plan.fingerprint {
		return g.plan.changeFrom(im)
	}
	g.decoder = value.Decoder{Codecs: codecs, Budget: value.Budget(save.doc), Lenient: g.fit == patched}
	return g.plant(im)
}

// changeFrom returns ErrChanged, at the first node or variable of a save that shows it.
func (p *plan) changeFrom(im *image) error {
	for i, n := range im.nodes {
		if _, ok := p.byID[n.id]; n.id != 0 && !ok {
			return &Error{Path: im.path(int32(i)), Err: fmt.Errorf("no node matches this one of the save: %w", ErrChanged)}
		}
	}
	for _, v := range im.variables {
		if p.byName[slotName{run.Blackboard, v.name}] == nil {
			return fmt.Errorf("%s is gone: %w", v.name, ErrChanged)
		}
	}
	return ErrChanged
}
