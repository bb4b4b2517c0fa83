package release_test

import (
	"encoding/json"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
	"github.com/wits/wits/load/jsontree"
)

var fileEvents = map[int][]string{3: {"hit.heavy"}, 9: {"stun"}, 11: {"count"}, 20: {"parry"}, 50: {"killed"}}

func registry() *load.Registry[*actor] {
	type words struct {
		Text string `load:",required"`
	}
	type number struct{ N float64 }
	r := load.NewRegistry[*actor]()
	load.Type[spot](r, "spot")
	load.Task(r, "work", &work{Updates: 2})
	r.Describe("work", "Takes some updates.")
	r.Action("idle", func(*context) brain.Status { return brain.Running })
	load.DoWith(r, "say", words{}, func(c *context, w words) { c.Agent.note("%s", w.Text) })
	load.DoWith(r, "tell", number{}, func(c *context, p number) { c.Agent.note("%v", p.N) })
	load.IfWith(r, "past", number{1}, func(c *context, p number) bool { return float64(c.Frame()) > p.N })
	r.If("is well", func(a *actor) bool { return a.HP > 0.5 })
	r.Input("nerve", func(a *actor) float64 { return a.HP / 2 })
	r.Composite("in turn", bt.Sequence[*actor])
	r.Decorator("twice", func(child behaviour) behaviour { return bt.Repeat(2, child) })
	load.Targets(r, "doors", func(*actor) []int { return []int{1, 2, 3, 4} })
	load.TargetInput(r, "nearness", func(_ *actor, door int) float64 { return 1 / float64(door) })
	load.TargetIf(r, "is seen", func(_ *actor, door int) bool { return door != 2 })
	load.Variable(r, door)
	r.Events("hit.heavy", "stun", "count", "parry", "killed")
	return r
}

func loadFile(t *testing.T, name string) *brain.Definition[*actor] {
	t.Helper()
	def, err := registry().Load(os.DirFS(folder), name, btcpp.Format(), jsontree.Format())
	require.NoError(t, err)
	return def
}

// These are knight.yaml as Document.YAML and Document.JSON wrote it.
func TestConvertedFilesAreTheSameBrain(t *testing.T) {
	want := storedLines(t, "file.txt")
	for _, name := range []string{"knight.tidy.yaml", "knight.json"} {
		def := loadFile(t, name)
		assert.Equal(t, want, play(t, def.New(1), fileEvents, 0, len(want)), name)
		eachSave(t, "file", func(t *testing.T, frame int, save brain.Save) {
			mind := def.New(0)
			require.NoError(t, mind.Load(save), name)
			assert.Equal(t, want[frame:], play(t, mind, fileEvents, frame, len(want)), name)
		})
	}
}

// sentry.xml is sentry.json as btcpp.Export wrote it.
func TestForeignTreesPlayAsTheyDid(t *testing.T) {
	want := storedLines(t, "sentry.txt")
	for _, name := range []string{"sentry.json", "sentry.xml"} {
		assert.Equal(t, want, play(t, loadFile(t, name).New(1), nil, 0, len(want)), name)
	}
}

func TestAStoredCatalogueChecksFiles(t *testing.T) {
	var catalogue load.Catalogue
	text := stored(t, "catalogue.json")
	require.NoError(t, json.Unmarshal(text, &catalogue))
	again, err := json.Marshal(catalogue)
	require.NoError(t, err)
	assert.JSONEq(t, string(text), string(again))

	standIn := load.NewRegistry[struct{}]().Import(&catalogue)
	_, err = standIn.Load(os.DirFS(folder), "knight.yaml")
	require.NoError(t, err)
	_, err = standIn.Load(fstest.MapFS{"slip.yaml": {Data: []byte("wits: 1\nbrain: {work: {updats: 3}}")}}, "slip.yaml")
	assert.ErrorContains(t, err, `"updates"`)
}

// The save is from half a second into the last wait, with every condition a stub.
func TestASaveOfABrainOfStubsPlaysOn(t *testing.T) {
	def, err := load.NewRegistry[*actor]().Stub().Load(os.DirFS("testdata/672dd30"), "stubbed.yaml")
	require.NoError(t, err)
	text, err := os.ReadFile("testdata/672dd30/stubbed.save.json")
	require.NoError(t, err)
	var save brain.Save
	require.NoError(t, json.Unmarshal(text, &save))
	mind := def.New(1)
	require.NoError(t, mind.Load(save))
	for _, want := range []brain.Status{brain.Running, brain.Running, brain.Success} {
		status, err := mind.Update(nil, 2*time.Second)
		require.NoError(t, err)
		assert.Equal(t, want, status)
	}
}
