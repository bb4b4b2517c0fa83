package load_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/job"
	"github.com/wits/wits/load"
)

// together updates some brains of a file in turn, on one board, and returns what each said.
func together(t *testing.T, text string, brains, frames int, board *brain.Board) (said [][]string) {
	t.Helper()
	def := mustCompile(t, text)
	minds, agents := make([]*brain.Brain[*boss], brains), make([]boss, brains)
	for i := range minds {
		minds[i], agents[i].Ammo = def.New(1), i+3
		require.NoError(t, minds[i].Share(board))
	}
	for i := range frames * brains {
		_, err := minds[i%brains].Update(&agents[i%brains], time.Second)
		require.NoError(t, err)
	}
	for _, b := range agents {
		said = append(said, b.calls)
	}
	return said
}

const (
	jobFile   = "variables: {n: }\nbrain: [{job: multiply, with: {of: $ammo}, into: n, frames: 2, deadline: 1m}, {tell: $n}, idle]"
	tokenFile = "brain: [{claim: turns, meanwhile: [{say: waits}, idle], do: [roar, {wait: 1s}]}, idle]"
	itemFile  = "variables: {bed: }\nbrain: {claim: beds, into: bed, do: [{tell: $bed}, idle]}"
	guestFile = "variables: {tool: anvil, heat: 7}\nbrain: {guest: tool, in: crafts}"
	scoreFile = "variables: {bed: }\nbrain: {reasoner: {options: {sleep: {for each: bed, consider: bed / 10, "
)

// sharedFiles has every key of the three keywords, for the fuzzers.
var sharedFiles = []string{
	jobFile, tokenFile, itemFile, guestFile, scoreFile + "in: lanes, claim: beds, do: idle}}}}",
	"variables: {bed: 2, who: Ash}\nbrain: {claim: beds, item: bed, waits: true, priority: $ammo, yields: true, consumes: true, as: who, do: idle}",
}

func TestAFileRunsAJob(t *testing.T) {
	pool, err := job.NewPool(job.Options{}, doubling.Handle(func(_ context.Context, s sum) (int, error) { return s.Of * s.By, nil }))
	require.NoError(t, err)
	defer pool.Close()
	assert.Equal(t, [][]string{nil, nil}, together(t, jobFile, 2, 2, pool.Board()))
	assert.Equal(t, [][]string{{"6"}, {"8"}}, together(t, jobFile, 2, 3, pool.Board()))
}

func TestAFileMakesClaims(t *testing.T) {
	const sleeps = "[{tell: $bed}, idle]"
	for text, want := range map[string][][]string{
		tokenFile: {{"roar"}, {"waits", "roar"}, {"waits", "roar"}},
		itemFile:  {{"2"}, {"5"}, nil},
		scoreFile + "in: beds, do: " + sleeps + "}}}}":                                             {{"5"}, {"2"}, nil},
		scoreFile + "in: lanes, claim: beds, do: " + sleeps + "}}}}":                               {{"2"}, nil, nil},
		scoreFile + "in: beds, do: {claim: beds, item: bed, yields: true, do: " + sleeps + "}}}}}": {{"5"}, {"2"}, nil},
	} {
		board, err := brain.NewBoard(turns.Is(1), beds.Is(2, 5))
		require.NoError(t, err)
		assert.Equal(t, want, together(t, text, 3, 4, board), text)
	}
}

func TestAFileRunsAGuestFromAFile(t *testing.T) {
	r, library := registry(), new(guest.Library[*boss])
	load.Library(r, "tools", library)
	def, err := compile(r, "variables: {tool: anvil, heat: 7}\nbrain: {guest: tool, in: tools}")
	require.NoError(t, err)
	doc, err := load.Reader{FS: files("anvil.yaml", "wits: 1\nvariables: {heat: 0}\nbrain: {tell: $heat}")}.Read("anvil.yaml")
	require.NoError(t, err)
	anvil, variables, err := r.Build(doc, "")
	require.NoError(t, err)
	require.NoError(t, library.Add("anvil", anvil, variables...))
	assert.Equal(t, []string{"7"}, play(t, def, &boss{}, 1))
}

// withoutTheGame returns registries that stand in for the game, by stubs and by its catalogue.
func withoutTheGame(t *testing.T) []*load.Registry[*boss] {
	catalogue, err := registry().Catalogue()
	require.NoError(t, err)
	imported := load.NewRegistry[*boss]()
	imported.Import(catalogue)
	return []*load.Registry[*boss]{load.NewRegistry[*boss]().Stub(), imported}
}

func TestJobsClaimsAndGuestsRunWithNoGame(t *testing.T) {
	for _, r := range withoutTheGame(t) {
		for text, runs := range map[string]string{jobFile: "idle", tokenFile: "idle", itemFile: "idle", guestFile: "crafts", scoreFile + "in: beds, do: idle}}, fallback: idle}}": "idle"} {
			def, err := compile(r, text)
			require.NoError(t, err, text)
			mind, ran := def.New(1), false
			for range 6 {
				_, err := mind.Update(&boss{}, time.Second)
				require.NoError(t, err, text)
				ran = ran || mind.Running(runs)
			}
			assert.True(t, ran, text)
		}
		for text, want := range map[string]brain.Status{"": brain.Failure, "waits: true, ": brain.Running, "meanwhile: rest, ": brain.Running} {
			def, err := compile(r, "brain: {claim: turns, "+text+"do: idle}")
			require.NoError(t, err)
			mind := def.New(1)
			require.NoError(t, mind.SetVariable(slices.IndexFunc(def.Outline().Variables, func(v brain.VariableInfo) bool { return v.Name == "turns taken" }), true))
			status, err := mind.Update(&boss{}, 0)
			require.NoError(t, err)
			assert.Equal(t, want, status)
			assert.False(t, mind.Running("idle"))
		}
	}
}

func TestAStubGuestIsALeafThatFailsWhileItsVariableIsEmpty(t *testing.T) {
	for _, r := range withoutTheGame(t) {
		def, err := compile(r, "variables: {tool: }\nbrain: {guest: tool, in: crafts}")
		require.NoError(t, err)
		status, err := def.New(1).Update(&boss{}, 0)
		require.NoError(t, err)
		assert.Equal(t, brain.Failure, status)
		assert.Len(t, def.Outline().Nodes, 1, "wits run tells only of leaves")
	}
}

func TestMistakesAboutWhatAgentsShare(t *testing.T) {
	for _, r := range []*load.Registry[*boss]{registry(), withoutTheGame(t)[1]} {
		for text, want := range map[string]string{
			"{job: multipy}":               `no job "multipy"; did you mean "multiply"?`,
			"{job: roar}":                  `"roar" is registered as an effect, and a job is needed here`,
			"multiply":                     `"multiply" is registered as a job, and a behaviour is needed here; write {job: multiply, with`,
			"turns":                        "write {claim: turns, do",
			"crafts":                       "write {guest: ..., in: crafts}",
			"{job: multiply, of: 1}":       `put the request's parameters under "with"`,
			"{job: {multiply: {of: 1}}}":   `"job" takes only the job's name`,
			"{guest: $(word), in: crafts}": "a variable is needed here, not an expression",
			"{check: turns > 0}":           `"turns" is a pool, which a file can only claim from`,
			"{check: turns.free > 0}":      `"turns" is a pool`,
			"{push: 3, onto: beds}":        `"beds" is a pool`,
			"{claim: turns, waits: false, meanwhile: idle, do: idle}":                      `"waits" is false; remove one`,
			"{job: multiply, with: {off: 1}}":                                              `has no parameter "off"`,
			"{job: multiply, frames: 2}":                                                   `needs both "frames" and "deadline"`,
			"{job: multiply, into: word}":                                                  "type",
			"{claim: turn, do: idle}":                                                      `no pool "turn"; did you mean "turns"?`,
			"{claim: turns, into: n, do: idle}":                                            `"turns" is a pool of tokens`,
			"{claim: turns, consumes: true, do: idle}":                                     "only an item can be consumed",
			"{claim: beds, do: idle}":                                                      `"beds" is a pool of items; add "into"`,
			"{claim: beds, into: n, item: n, do: idle}":                                    "cannot have both",
			"{claim: beds, into: word, do: idle}":                                          "type",
			"{claim: turns, as: n, do: idle}":                                              "type",
			"{guest: n, in: crafts}":                                                       "type",
			"{guest: word, in: arts}":                                                      `no library "arts"`,
			"{guest: , in: crafts}":                                                        "has no value",
			"{reasoner: {options: {a: {for each: n, in: turns, do: idle}}}}":               `no list of targets "turns"`,
			"{reasoner: {options: {a: {for each: n, in: lanes, claim: turns, do: idle}}}}": "is not a pool of items of type int",
			"{reasoner: {options: {a: {claim: beds, do: idle}}}}":                          `needs both "for each"`,
		} {
			_, err := compile(r, "variables: {n: {type: int}, word: {type: text}}\nbrain: "+text)
			assert.ErrorContains(t, err, want, text)
		}
	}
}
