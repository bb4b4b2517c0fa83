package explore_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/inspect"
)

type search = explore.Search[nobody]

func started(name string) []explore.Claim {
	return []explore.Claim{{Name: name, Holds: func(m *explore.Moment) bool { return m.Started(name) }}}
}

// explored runs a search of a brain with stubs that do not fail, unless the search lists its own.
func explored(t *testing.T, text string, s search) (*explore.Result, search) {
	t.Helper()
	def, err := compile(text)
	require.NoError(t, err)
	if s.Brain = def.New(1); s.Reliable == nil {
		s.Reliable = []string{"/" + def.Outline().Path(0)}
	}
	result, err := s.Run(context.Background())
	require.NoError(t, err)
	return result, s
}

func built[A any](t *testing.T, root brain.Behaviour[A], variables ...brain.Variable) *brain.Brain[A] {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def.New(1)
}

func TestEveryDrawIsTriedAndReplays(t *testing.T) {
	for text, outcome := range map[string]any{
		"{chance: 0.000000001, do: rare}":                                                           brain.Success,
		"{selector: [{chance: 0.999999999, do: usual}, rare]}":                                      brain.Failure,
		"{weighted selector: [{weight: 1e9, do: usual}, {weight: 1, do: rare}]}":                    brain.Child(2),
		"{reasoner: {near best: 0, options: {usual: {do: a}, rare: {do: b, weight: 0.000000001}}}}": brain.Child(3),
		"{selector: [{timeout: 10s, do: {random wait: [0s, 9901ms]}}, rare]}":                       9901 * time.Millisecond,
		"{selector: [{timeout: 500ms, do: {wait: [150ms, 450ms]}}, rare]}":                          450 * time.Millisecond,
		"{selector: [{timeout: 900ms, do: {repeat: [1, 9], do: {wait: 100ms}}}, rare]}":             9,
		"{selector: [usual, rare]}":                                                                 brain.Failure,
		"{selector: [{job: path}, rare]}":                                                           brain.Failure,
	} {
		s := search{Never: started("rare")}
		if text == "{selector: [usual, rare]}" || text == "{selector: [{job: path}, rare]}" {
			s.Reliable = []string{"rare"}
		}
		result, s := explored(t, "brain: "+text, s)
		assert.True(t, result.Complete, text)
		require.Len(t, result.Violations, 1, text)
		var draws []any
		for _, step := range result.Violations[0].Steps {
			for _, d := range step.Draws {
				draws = append(draws, d.Outcome)
			}
		}
		assert.Equal(t, []any{outcome}, draws, text)
		require.NoError(t, s.Replay(result.Violations[0].Steps))
		assert.True(t, s.Brain.Running("rare"), text)
	}
}

func TestWhatCannotBeDrawnIsNotTried(t *testing.T) {
	for _, text := range []string{"{chance: 0, do: rare}", "{weighted selector: [{weight: 1, do: usual}, {weight: 0, do: rare}]}", "{selector: [usual, rare]}"} {
		result, _ := explored(t, "brain: "+text, search{Never: started("rare")})
		assert.True(t, result.Complete && result.Violations == nil, text)
	}
}

func TestALongWaitIsSkippedAndItsEndIsExact(t *testing.T) {
	const text = "brain: {machine: {states: {sleep: {transitions: [{after: 1h, go to: wake}, {on: killed, go to: dead}]}, wake: {}, dead: {}}}}"
	result, _ := explored(t, text, search{Events: []brain.Event{{Name: "killed"}}, Never: started("wake")})
	assert.True(t, result.Complete)
	assert.Less(t, result.States, 20)
	require.Len(t, result.Violations, 1)
	assert.Len(t, result.Violations[0].Steps, 36_001)
}

func TestAShortCutToTheEndOfAWaitIsStillTheShortest(t *testing.T) {
	const text = `brain: {machine: {states: {
  long: {transitions: [{after: 5s, go to: wake}, {on: x, go to: short}]},
  short: {transitions: [{after: 2s, go to: wake}]},
  wake: {transitions: [{after: 2s, go to: end}]}, end: {}}}}`
	result, _ := explored(t, text, search{Events: []brain.Event{{Name: "x"}}, Never: started("end"), AlwaysReachable: started("wake")})
	assert.True(t, result.Complete && result.Skipped > 50)
	require.Len(t, result.Violations, 2)
	assert.Equal(t, []int{21, 41}, []int{len(result.Violations[0].Steps), len(result.Violations[1].Steps)})
}

func TestTimesPastWhatIsComparedAreOneState(t *testing.T) {
	for when, gap := range map[string]string{
		`now > 3s`: "", `3s < time_in("one")`: "", `{held: "true", for: 3s}`: "",
		`now / 2 > 1.5s`: "reads the clock", `time_in("one") + 1s > 4s`: "budget",
	} {
		result, _ := explored(t, "brain: {machine: {states: {one: {transitions: [{on: x, if: "+when+", go to: two}]}, two: {}}}}",
			search{Events: []brain.Event{{Name: "x"}}, Never: started("two"), Budget: 2000})
		assert.Equal(t, gap == "", result.Complete, when)
		assert.Contains(t, strings.Join(result.Gaps, "; "), gap, when)
		require.Len(t, result.Violations, 1, when)
		assert.InDelta(t, 32, len(result.Violations[0].Steps), 1, when)
	}
	late := bt.Sequence(bt.WaitUntil(brain.TimeIn[nobody]("all").AtLeast(time.Second)), brain.Action("late", func(*brain.Context[nobody]) brain.Status { return brain.Running }))
	result, err := search{Brain: built(t, brain.Named("all", late)), Never: started("late")}.Run(context.Background())
	require.NoError(t, err)
	assert.True(t, result.Complete)
	assert.Len(t, result.Violations[0].Steps, 11)
}

func TestACooldownCountsAgainIfItsStateIsEnteredAgain(t *testing.T) {
	const text = `brain: {machine: {states: {
  one: {do: {selector: [{cooldown: 1s, do: bite}, sulk]}, transitions: [{after: finish, go to: two}]},
  two: {transitions: [{on: back, go to: one}]}}}}`
	once, _ := explored(t, text, search{Never: started("sulk")})
	assert.Nil(t, once.Violations)
	assert.Less(t, once.States+once.Skipped, 6, "the cooldown that is left behind tells no states apart")
	again, _ := explored(t, text, search{Events: []brain.Event{{Name: "back"}}, Never: started("sulk")})
	assert.Len(t, again.Violations, 1)
}

func TestAnInputCanKeepWhatTheBrainGaveIt(t *testing.T) {
	result, s := explored(t, "variables: {n: 0}\nbrain: [{set: n, to: 7}, {wait: 100ms}, {check: n == 7}, seven]",
		search{Inputs: []explore.Input{{Name: "n", Values: []any{1, nil}}}, Never: started("seven")})
	require.Len(t, result.Violations, 1)
	require.NoError(t, s.Replay(result.Violations[0].Steps))
	assert.True(t, s.Brain.Running("seven"))
}

func TestTheBrainIsSeenAsEachEventFindsIt(t *testing.T) {
	var wasCalm bool
	result, _ := explored(t, "brain: {machine: {states: {calm: {transitions: [{on: hit, go to: angry}]}, angry: {}}}}", search{
		Events:      []brain.Event{{Name: "hit"}},
		BeforeEvent: func(m *explore.Moment) { wasCalm = m.Event() == "hit" && m.Running("calm") },
		Never:       []explore.Claim{{Holds: func(m *explore.Moment) bool { return m.Event() != "" && wasCalm && m.Running("angry") }}},
	})
	require.Len(t, result.Violations, 1)
	assert.Len(t, result.Violations[0].Steps, 2, "a frame, and then the event")
}

func TestWhatNothingReachesIsListed(t *testing.T) {
	result, s := explored(t, `brain: {machine: {states: {
  one: {transitions: [{when: hp < 0, go to: two}], do: {reasoner: {options: {a: {do: a}, b: {do: b, if: hp < 0}}}}},
  two: {states: {inner: {}}}}}}`, search{Inputs: []explore.Input{{Name: "hp", Values: []any{1.0}}}})
	var paths []string
	for _, id := range result.Unreached {
		paths = append(paths, s.Brain.Outline().Path(id))
	}
	assert.Equal(t, []string{"one/reasoner/b", "two"}, paths)
}

func TestASearchThatIsCutShortSaysSoAndBlamesNoStateThatItHasNotTried(t *testing.T) {
	const text = "variables: {n: 0}\nbrain: {machine: {states: {one: {transitions: [{on: x, do: {set: n, to: $n + 1}}, {on: y, do: {set: n, to: $n * 2}}, {when: n < 0, go to: two}]}, two: {}}}}"
	s := search{Events: []brain.Event{{Name: "x"}, {Name: "y"}}, AlwaysReachable: started("two"), Budget: 5000}
	var last explore.Progress
	s.Progress = func(p explore.Progress) { last = p }
	result, s := explored(t, text, s)
	assert.False(t, result.Complete)
	assert.Nil(t, result.Violations)
	assert.Equal(t, []string{"it ran out of its budget of 5000 states; what varies most is $n"}, result.Gaps)
	assert.Greater(t, last.Visited, 2000)

	ctx, stop := context.WithCancel(context.Background())
	stop()
	result, err := s.Run(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"it was stopped"}, result.Gaps)

	result, _ = explored(t, "brain: {random wait: [0s, 101s]}", search{Budget: 1})
	assert.Contains(t, result.Gaps, `it tried only some of what "random wait" can draw`)
}

func TestNoMoreEventsWaitThanMay(t *testing.T) {
	const text = "brain: {keep events: [x], do: [{wait: 1s}, {wait for event: x}]}"
	few, _ := explored(t, text, search{Events: []brain.Event{{Name: "x"}}, MostWaiting: 1})
	more, _ := explored(t, text, search{Events: []brain.Event{{Name: "x"}}})
	assert.True(t, few.Complete && few.Crowded)
	assert.Greater(t, more.States, few.States)
}

func TestTheGamesOwnDrawsAreSampledAndItsPanicsAreFound(t *testing.T) {
	s := search{Brain: built(t, brain.Do("roll", func(c *brain.Context[nobody]) {
		switch c.Rand().IntN(3) {
		case 0:
			c.Fault(errors.New("a one"))
		case 1:
			panic("a two")
		}
	}))}
	result, err := s.Run(context.Background())
	require.NoError(t, err)
	assert.Equal(t, []string{`it tried only some of what "roll" can draw`, "it could not go on after a panic"}, result.Gaps)
	require.Len(t, result.Violations, 2)
	assert.EqualError(t, s.Replay(result.Violations[1].Steps), "roll: a one")
	assert.PanicsWithValue(t, "a two", func() { _ = s.Replay(result.Violations[0].Steps) })
}

func TestTheBrainAndTheWorldAreLeftAsTheyWere(t *testing.T) {
	alarm := brain.NewSharedKey[bool]("alarm")
	board, err := brain.NewBoard(alarm.Is(false))
	require.NoError(t, err)
	ogre, hour := &Ogre{HP: 1}, 0
	woken := brain.IfContext("alarm", func(c *brain.Context[*Ogre]) bool { return alarm.Get(c) && hour == 3 })
	mind := built(t, bt.Sequence(woken, brain.Task("swing", &Swing{})), alarm)
	require.NoError(t, mind.Share(board))
	recorder := inspect.NewRecorder(10)
	mind.Observe(recorder)
	before, _ := mind.Checksum()

	s := explore.Search[*Ogre]{
		Brain: mind, Agent: ogre, Boards: []*brain.Board{board}, State: []any{&hour}, Tick: func(time.Duration) { hour = (hour + 1) % 4 },
		Moves: []explore.Move{{Name: "ring", Do: func() error { alarm.Set(board, true); return nil }}},
		Never: []explore.Claim{{Name: "armed", Holds: func(m *explore.Moment) bool {
			return ogre.Hitbox && m.Delta() > 0 && m.Event() == "" && !m.Suspended("swing")
		}}},
	}
	result, err := s.Run(context.Background())
	require.NoError(t, err)
	assert.True(t, result.Complete)
	after, _ := mind.Checksum()
	_, last := recorder.Recording().Frames()
	assert.Equal(t, []any{before, Ogre{HP: 1}, 0, false}, []any{after, *ogre, hour, alarm.Get(board)})
	assert.LessOrEqual(t, last, int64(0))

	require.NoError(t, s.Replay(result.Violations[0].Steps))
	_, last = recorder.Recording().Frames()
	assert.True(t, ogre.Hitbox)
	assert.EqualValues(t, 3, last)
}

func TestGuestsAreExplored(t *testing.T) {
	var library guest.Library[*Ogre]
	require.NoError(t, library.Add("swing", bt.Cooldown(time.Second, brain.Task("swing", &Swing{}))))
	require.NoError(t, library.Add("rest", bt.Wait[*Ogre](time.Second)))
	name, ogre := brain.NewKey[string]("name"), new(Ogre)
	result, err := explore.Search[*Ogre]{
		Brain: built(t, guest.Run(&library, name)), Agent: ogre, Inputs: []explore.Input{{Name: "name", Values: []any{"rest", "swing"}}},
		Never: []explore.Claim{{Name: "armed", Holds: func(*explore.Moment) bool { return ogre.Hitbox }}},
	}.Run(context.Background())
	require.NoError(t, err)
	assert.True(t, result.Complete)
	assert.Equal(t, []explore.Step{{Set: []explore.Setting{{Name: "name", Value: "swing"}}}}, result.Violations[0].Steps)
}

func TestMistakesInASearch(t *testing.T) {
	def, err := compile("brain: [{check: hp < 1}, bite]")
	require.NoError(t, err)
	hp, calls := explore.Input{Name: "hp", Values: []any{0.5}}, 0
	for says, s := range map[string]search{
		"is negative":               {Delta: -1},
		"give at most 64":           {AlwaysReachable: make([]explore.Claim, 65)},
		"a claim has no function":   {Never: make([]explore.Claim, 1)},
		"a move lacks":              {Moves: make([]explore.Move, 1)},
		"an event has no name":      {Events: make([]brain.Event, 1)},
		"a board is nil":            {Boards: make([]*brain.Board, 1)},
		"nil or no pointer":         {State: []any{1}},
		".Foe is a *explore_test":   {State: []any{new(struct{ Foe *Ogre })}},
		`did you mean "hp"?`:        {Inputs: []explore.Input{{Name: "hpp"}}},
		"has no values":             {Inputs: []explore.Input{{Name: "hp"}}},
		"given twice":               {Inputs: []explore.Input{hp, hp}},
		"not string":                {Inputs: []explore.Input{{Name: "hp", Values: []any{"full"}}}},
		`did you mean "bite"?`:      {Never: started("bitte")},
		`called "sequence/nothing"`: {Reliable: []string{"sequence/nothing"}},
		"does not know of":          {Never: []explore.Claim{{Holds: func(*explore.Moment) bool { calls++; return calls == 1 }}}},
	} {
		s.Brain = def.New(1)
		_, err := s.Run(context.Background())
		assert.ErrorContains(t, err, says)
	}
	_, err = search{}.Run(context.Background())
	assert.ErrorContains(t, err, "has no brain")
	assert.ErrorContains(t, search{}.Replay(nil), "has no brain")
	assert.ErrorContains(t, search{Brain: def.New(1)}.Replay([]explore.Step{{Set: []explore.Setting{{Name: "hp"}}}}), "no input")
}
