package brain

import (
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"

	"github.com/wits/wits/brain/internal/state"
)

// ErrChanged is the cause when Load refuses a save that a patch may have left
// behind: its nodes, variables or fields are not the definition's, or a value no
// longer fits, such as a count past a lowered limit. Try Migrate.
var ErrChanged = value.ErrChanged

// Load replaces the brain's state with a save's. Like [Brain.Restore], it starts
// and ends nothing, and mends a brain whose callback has panicked.
//
// The definition must have the nodes and variables that it had at the save,
// though their settings may differ. A save that does not fit, or that describes
// a state which the brain could not have been in, is an error that leaves the
// brain as it was.
func (m *Brain[A]) Load(save Save, codecs ...Codec) error { return m.c.core.Load(save, codecs...) }

func (c *core) Load(save Save, codecs ...Codec) error {
	_, err := c.load("Load", state.Exact, save, codecs)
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
	return c.load("Migrate", state.Patched, save, codecs)
}

func (c *core) load(method string, mode state.Mode, save Save, codecs []Codec) (Report, error) {
	if err := c.readyToReplace(method); err != nil {
		return Report{}, err
	}
	spare := c.spare(c.def)
	report, err := func() (Report, error) {
		defer c.occupy()()
		return load(c.def.schema(), &spare.s, save, codecs, mode)
	}()
	if err != nil {
		return Report{}, failed(method, err)
	}
	c.def.schema().Restore(&c.s, &spare.s)
	c.def.prog.Recycle(spare.s.Mem)
	c.setOutdated(false)
	run.Rejoin(&c.s)
	c.sync()
	return report, nil
}

// spare returns the core of a new Context, which has the boards of c. A state is built
// there first, so that an error leaves c as it was.
func (c *core) spare(def *definition) *core {
	spare := def.blank()
	spare.def = def
	if boards := c.boards(); boards[0] != nil || boards[1] != nil {
		spare.extend().boards = slices.Concat(boards[:]...)
	}
	return spare
}

func load(schema *state.Schema, into *run.State, save Save, given []Codec, mode state.Mode) (Report, error) {
	codecs, err := codecsOf(given)
	if err != nil {
		return Report{}, err
	}
	if save.doc == nil {
		return Report{}, errEmptySave
	}
	loaded, err := schema.Load(into, save.doc, codecs, mode)
	if err != nil {
		return Report{}, err
	}
	defer loaded.Release()
	return reportOf(loaded.Report()), nil
}
