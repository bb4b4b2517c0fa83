package guest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/guest"
)

// working returns a brain that is in the middle of the anvil's work.
func working(t *testing.T) *rig {
	r := newRig(t)
	r.add("anvil", bt.Sequence(bt.Set[*agent](count, 3), r.Leaf("hammer", "R")))
	r.add("bed", r.note("sleep"))
	r.host(bt.Sequence(r.use()))
	r.frames(1)
	return r
}

func TestAGuestThatHoldsNothingIsTheSameAsNone(t *testing.T) {
	r := newRig(t)
	r.add("anvil", r.note("hammer"))
	r.add("bed", r.note("sleep"))
	r.host(r.use())
	start := r.snapshot()
	r.with("anvil")
	r.with("")
	one, save := r.snapshot(), r.save()
	require.NoError(t, r.mind.Restore(start))
	r.with("bed")
	r.with("")
	assert.Nil(t, brain.Compare(one, r.snapshot()))
	assert.Equal(t, one.Checksum(), r.checksum())
	assert.Equal(t, save, r.save())
}

func TestCompareAndChecksumLookInsideGuests(t *testing.T) {
	r := working(t)
	before := r.snapshot()
	require.NoError(t, r.mind.SetVariable(len(r.mind.Outline().Variables)-1, 4))
	assert.Equal(t, "use/anvil: $count: 3 against 4", brain.Compare(before, r.snapshot()).String())
	assert.NotEqual(t, before.Checksum(), r.checksum())

	require.NoError(t, r.mind.Reset(&r.agent, 1))
	r.add("bed", r.Leaf("sleep", "R"))
	r.with("bed")
	assert.Equal(t, "use: guests: [anvil] against [bed]", brain.Compare(before, r.snapshot()).String())

	require.NoError(t, r.mind.Reset(&r.agent, 1))
	r.add("anvil", r.Leaf("hammer", "R"))
	r.frames(1)
	assert.Equal(t, "definition", brain.Compare(before, r.snapshot()).Field)
}

func TestASaveNeedsItsGuestsToBeInTheLibrary(t *testing.T) {
	r := working(t)
	save, sum := r.save(), r.checksum()
	r.library.Remove("anvil")
	err := r.mind.Load(save)
	require.ErrorIs(t, err, guest.ErrMissing)
	require.ErrorIs(t, err, brain.ErrChanged)
	assert.Equal(t, sum, r.checksum())

	report, err := r.mind.Migrate(save)
	require.NoError(t, err)
	require.Len(t, report.Fresh, 1)
	assert.Equal(t, "use/anvil", report.Fresh[0].Path)
	assert.Equal(t, []string{"sleep"}, r.with("bed"))
}

func TestASaveOfAPatchedGuestIsMigrated(t *testing.T) {
	r := working(t)
	save := r.save()
	r.add("anvil", bt.Sequence(r.Leaf("hammer", "R"), r.note("quench")))
	require.ErrorIs(t, r.mind.Load(save), brain.ErrChanged)
	report, err := r.mind.Migrate(save)
	require.NoError(t, err)
	assert.Contains(t, report.Kept, brain.Fate{Path: "use/anvil/sequence/hammer", Running: true})
	assert.Contains(t, report.Fresh, brain.Fate{Path: "use/anvil", Note: "$count: it is no longer in the definition"})
	assert.Equal(t, []string{"update hammer"}, r.frames(1))
}

func TestASaveThatIsMadeAfterTheLibraryHasChangedLoads(t *testing.T) {
	r := working(t)
	r.add("anvil", bt.Sequence(r.Leaf("hammer", "R"), r.note("quench")))
	require.NoError(t, r.mind.Load(r.save()))
	assert.Equal(t, []string{"update hammer"}, r.frames(1))
	r.library.Remove("anvil")
	require.NoError(t, r.mind.Load(r.save()))
	assert.Equal(t, []string{"sleep"}, r.with("bed"))
}

type holder struct{ Thing *agent }

func (*holder) Update(*context) brain.Status { return brain.Running }
func (h *holder) Start(c *context)           { h.Thing = c.Agent }

func TestCodecsReachAGuest(t *testing.T) {
	r := newRig(t)
	r.add("anvil", brain.Task("hold", &holder{}))
	r.host(r.use())
	r.frames(1)
	_, err := r.mind.Save()
	require.ErrorContains(t, err, "use: anvil/hold: task.Thing")

	loads := 0
	codec := brain.NewCodec("agent", func(*agent) (int, error) { return 1, nil }, func(int) (*agent, error) { loads++; return &r.agent, nil })
	save, err := r.mind.Save(codec)
	require.NoError(t, err)
	require.NoError(t, r.mind.Load(save, codec))
	assert.Equal(t, 1, loads)
}

func TestAReloadOfTheHostKeepsOrAbortsItsGuest(t *testing.T) {
	r := working(t)
	report, err := r.mind.Reload(&r.agent, r.compile(bt.Sequence(r.note("first"), r.use())))
	require.NoError(t, err)
	assert.Empty(t, report.Fresh)
	assert.Equal(t, []string{"update hammer"}, r.frames(1))

	var other guest.Library[*agent]
	for _, root := range []behaviour{
		bt.Sequence(r.note("nothing")), bt.Selector(r.use()), bt.Sequence(brain.Named("use", guest.Run(&other, using))),
	} {
		r := working(t)
		report, err = r.mind.Reload(&r.agent, r.compile(root))
		require.NoError(t, err)
		assert.Equal(t, []string{"abort hammer"}, r.Take())
		assert.Contains(t, report.String(), "use/anvil")
	}
}

func TestASaveThatNoBrainCouldHaveMadeIsRefused(t *testing.T) {
	r := working(t)
	text, err := json.Marshal(r.save())
	require.NoError(t, err)
	type object = map[string]any
	for cause, damage := range map[string]func(site, guest object){
		"is not running or has another": func(site, _ object) { delete(site, "status") },
		"given twice":                   func(site, guest object) { site["guests"] = []any{guest, guest} },
		`"definition" is missing`:       func(_, guest object) { delete(guest, "definition") },
		`"frame" is unknown`:            func(_, guest object) { guest["frame"] = 1 },
		"which a root cannot be":        func(_, guest object) { guest["root"].(object)["suspended"] = true },
		"more than 32 deep": func(site, _ object) {
			for range 33 {
				root := object{"name": "anvil"}
				site["guests"], site = []any{object{"name": "anvil", "definition": 1, "root": root}}, root
			}
		},
	} {
		var doc object
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&doc))
		site := doc["root"].(object)["children"].([]any)[0].(object)
		damage(site, site["guests"].([]any)[0].(object))
		damaged, err := json.Marshal(doc)
		require.NoError(t, err)
		var save brain.Save
		require.NoError(t, save.UnmarshalJSON(damaged))
		assert.ErrorContains(t, r.mind.Load(save), cause)
	}
}
