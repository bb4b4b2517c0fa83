package brain_test

import (
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// tampered returns a save with the first match of a pattern in its JSON replaced.
func tampered(t *testing.T, mind *raidBrain, pattern, with string) (save brain.Save) {
	t.Helper()
	text := jsonOf(t, saveOf(t, mind))
	changed := regexp.MustCompile(`^(.*?)`+pattern).ReplaceAllString(text, "${1}"+with)
	require.NotEqual(t, text, changed, pattern)
	require.NoError(t, save.UnmarshalJSON([]byte(changed)), changed)
	return save
}

func TestImpossibleSavesAreRefused(t *testing.T) {
	const charge = `"name":"charge","id":(\d+),"status":"running"`
	for _, c := range []struct {
		pattern, with, want string
		always              bool // Migrate refuses it too
	}{
		{`"frame":9`, `"frame":-1`, `"frame": found -1`, true},
		{`"frame":9`, `"frame":0`, "time has passed with no frame", true},
		{`"frame":9,`, ``, `the key "frame" is missing`, true},
		{`"frame":9`, `"frame":9,"frame":9`, "given twice", true},
		{`"frame":9`, `"frame":9,"speed":1`, `the key "speed" is unknown`, true},
		{`"frame":9`, `"frame":9,"pauses":70000`, "from 0 to 65535", true},
		{`"wits brain"`, `"wits board"`, "of a wits board, not a wits brain", true},
		{`,"status":"running"`, ``, "campaign/by handle: it is running, and its parent is not", true},
		{`"status":"running"`, `"status":"waiting"`, "a root cannot be", true},
		{`"status":"running"`, `"status":"asleep"`, `campaign: "status": found "asleep"`, true},
		{`"name":"campaign",`, ``, `no "name" and no "kind"`, true},
		{`"id":\d+,`, ``, `it has state, and no "id"`, true},
		{charge, `"name":"charge","id":$2,"suspended":true`, "suspended, and not running", true},
		{charge, `"name":"charge","id":$2},{"name":"twin","id":$2`, `twin: its "id" is given twice`, true},
		{`"id":(\d+)(.*"name":"charge","id":)(\d+)`, `"id":${4}${3}${2}`, "a node somewhere else", true},
		{`"timer":\d+`, `"timer":9000000001`, "charge: a timer starts at 9.000000001s, and the clock is only at 9s", true},
		{`"timer":\d+`, `"timer":-99000000001`, "a timer has counted 1m39s", true},
		{`"timer":\d+`, `"timer":-5`, "its run is not suspended", true},
		{`"variables":\{`, `"variables":{"loot":null,`, `"loot" is given twice`, true},
		{`"name":"retreat"`, `"name":""`, "the event has no name", true},
		{`"held":\[`, `"queue":[` + strings.Repeat(`{"name":"x"},`, 1024) + `{"name":"x"}],"held":[`, "more than 1024 events", true},

		{charge, `"name":"charge","id":7,"status":"running"`, `no node of this "id"`, false},
		{charge, `"name":"charge","id":$2`, "it has task, and is not running", false},
		{`"at":\d+`, `"at":0`, "campaign/by handle: it has lost its place", false},
		{`"at":\d+`, `"at":7`, "no such node", false},
		{`"at":\d+,`, ``, "at is new", false},
		{`"at":`, `"extra":1,"at":`, "extra is gone", false},
		{`"done":\d+`, `"done":"two"`, `charge: task.done: found "two"`, false},
		{`"loot":\{"value":\d+\}`, `"loot":3`, "$loot: found 3, expected null, or an object", false},
		{`"prey":\{"value":"\w+"\}`, `"prey":{"value":"Cedar"}`, `$prey: codec "village": it has burnt down`, false},
		{`"scope":\d+`, `"scope":7`, `the event "retreat"`, false},
		{`"on":\d+`, `"on":7`, "what holds it is not in the definition", false},
	} {
		mind := midCampaign(t)
		save, sum := tampered(t, mind, c.pattern, c.with), checksumOf(t, mind)
		require.ErrorContains(t, mind.Load(save, villageCodec), c.want)
		assert.Equal(t, sum, checksumOf(t, mind))
		_, err := mind.Migrate(save, villageCodec)
		if c.always {
			require.ErrorContains(t, err, c.want)
			assert.Equal(t, sum, checksumOf(t, mind))
		} else {
			require.NoError(t, err, c.want)
			march(t, mind, 10)
		}
	}
}

func TestAHandleMustLieBeneathItsHost(t *testing.T) {
	mind := marched(t, 1, brain.Named("top", obeying(inTurn(byHandle(strikes("a", 1), strikes("b", 9))))))
	save := tampered(t, mind, `("kind":"in turn","id":(\d+).*"last":)\d+`, "${2}${3}")
	require.ErrorContains(t, mind.Load(save), "last: it refers to a node that is not beneath its host")
}

func TestQueuedEventsAreDeliveredAfterALoad(t *testing.T) {
	mind := marched(t, 1, obeying(strikes("a", 9)))
	require.NoError(t, mind.Load(tampered(t, mind, `"root"`, `"queue":[{"name":"x","value":{"int":4},"private":true}],"root"`)))
	again := mind.Definition().New(1)
	require.NoError(t, again.Load(saveOf(t, mind)))
	assert.Equal(t, checksumOf(t, mind), snapshotOf(t, again).Checksum())
	assert.Equal(t, []string{"a 2/9 1s", "aborted a", "heard x 4"}, march(t, again, 1))
}

func TestLoadIsStrictAboutAllButSettings(t *testing.T) {
	save := saveOf(t, marched(t, 1, inTurn(strikes("a", 2), strikes("b", 2)), loot))
	require.ErrorIs(t, marched(t, 0, inTurn(strikes("a", 2), strikes("c", 2)), loot).Load(save), brain.ErrChanged)
	require.ErrorIs(t, marched(t, 0, inTurn(strikes("a", 2), strikes("b", 2))).Load(save), brain.ErrChanged)
	require.ErrorIs(t, marched(t, 0, inTurn(brain.Task("a", &heavyStrike{}), strikes("b", 2)), loot).Load(save), brain.ErrChanged)

	tuned := marched(t, 0, inTurn(strikes("a", 7), strikes("b", 7)), loot.Is(3))
	require.NoError(t, tuned.Load(save))
	assert.Equal(t, []string{"a 2/2 1s", "success a", "start b", "b 1/7 0s"}, march(t, tuned, 1))
	_, set := loot.Lookup(tuned)
	assert.False(t, set)
}

// heavyStrike is strike after a patch.
type heavyStrike struct {
	Damage int
	done   int
	timer  brain.Timer
	fuse   brain.Timer
}

func (s *heavyStrike) Update(c *raidContext) brain.Status {
	s.done++
	c.Agent.logf("heavy %d %d %v %v", s.Damage, s.done, c.Elapsed(s.timer), c.Elapsed(s.fuse))
	return brain.Running
}

func TestMigrateKeepsWhatMatches(t *testing.T) {
	gold, wounds := brain.NewKey[int]("gold"), brain.NewKey[int]("wounds")
	save := saveOf(t, marched(t, 3, byHandle(strikes("a", 1), strikes("b", 9)), loot.Is(4), route.Is([]string{"x"}), gold))
	mind := marched(t, 0, byHandle(strikes("new", 1), brain.Task("b", &heavyStrike{Damage: 50}), strikes("a", 1)),
		loot.Is(0), brain.NewKey[string]("route").Is("north"), wounds.Is(2))
	report, err := mind.Migrate(save)
	require.NoError(t, err)
	assert.Equal(t, `kept  by handle
kept  b: field "Label" of brain_test.heavyStrike is gone; field "Frames" of brain_test.heavyStrike is gone; `+
		`field "Damage" of brain_test.heavyStrike is new; field "fuse" of brain_test.heavyStrike is new
kept  by handle: last
kept  $loot
fresh $route: found a list, expected a string
fresh $gold: it is no longer in the definition
fresh $wounds: it is new
`, report.String())
	assert.Equal(t, []string{"heavy 50 4 3s 1s"}, march(t, mind, 1))
	assert.Equal(t, []any{4, "north", 2}, []any{loot.Get(mind), brain.NewKey[string]("route").Get(mind), wounds.Get(mind)})
}

func TestMigrateStartsFreshWhatDoesNotAndCallsNothing(t *testing.T) {
	save := saveOf(t, marched(t, 2, inTurn(strikes("a", 9)), loot, route, prey))
	for note, a := range map[string]raid{
		"it is no longer in the definition": strikes("b", 9),
		"no field in common":                brain.Task("a", &pillage{}),
	} {
		mind := marched(t, 0, inTurn(a), loot, route, prey)
		report, err := mind.Migrate(save)
		require.NoError(t, err)
		require.Len(t, report.Fresh, 1)
		assert.Contains(t, report.Fresh[0].Note, note)
		assert.True(t, report.Fresh[0].Running)
		assert.Equal(t, []int{0}, mind.Active())
	}
}

func TestMigrateDoesNotHideAForgottenCodec(t *testing.T) {
	mind := midCampaign(t)
	_, err := mind.Migrate(saveOf(t, mind))
	require.ErrorContains(t, err, "$prey: this *brain_test.village is a reference; pass the codec that saved it")
}

func FuzzLoad(f *testing.F) {
	for _, mind := range goldenBrains(f) {
		data, _ := saveOf(f, mind).MarshalBinary()
		f.Add(data[:len(data)-4])
		f.Add([]byte(jsonOf(f, saveOf(f, mind))))
	}
	def := campaignDefinition(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		var save brain.Save
		sealed := binary.LittleEndian.AppendUint32(data[:len(data):len(data)], crc32.ChecksumIEEE(data))
		if save.UnmarshalJSON(data) != nil && save.UnmarshalBinary(sealed) != nil {
			return
		}
		mind := def.New(1)
		sum := checksumOf(t, mind)
		if mind.Load(save, villageCodec) != nil {
			require.Equal(t, sum, checksumOf(t, mind))
			if _, err := mind.Migrate(save, villageCodec); err != nil {
				require.Equal(t, sum, checksumOf(t, mind))
				return
			}
		}
		require.NoError(t, def.New(2).Load(saveOf(t, mind), villageCodec))
		for range 8 {
			_, _ = mind.Update(new(raider), time.Second) // the clock may overflow
		}
		require.NoError(t, mind.Stop(new(raider)))
	})
}

func TestAHostileSaveCostsLittleMemory(t *testing.T) {
	mind := midCampaign(t)
	for name, save := range map[string]brain.Save{
		"nodes":  tampered(t, mind, `"children":\[`, `"children":[`+strings.Repeat(`{"name":"on"},`, 20_000)),
		"values": tampered(t, mind, `\{"\[\]int":\[1,2\]\}`, `{"[]any":[`+strings.Repeat(`null,`, 100_000)+`null]}`),
	} {
		data, err := save.MarshalBinary()
		require.NoError(t, err)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.NoError(t, save.UnmarshalBinary(data))
		require.NoError(t, mind.Load(save, villageCodec))
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(128*len(data)), name)
	}
}

func TestARefusedLoadNamesWhatHasChanged(t *testing.T) {
	loot := brain.NewKey[int]("loot")
	save, err := marched(t, 1, inTurn(strikes("rod", 3)), loot).Save()
	require.NoError(t, err)
	for want, def := range map[string]*brain.Definition[*raider]{
		"rod: no node matches this one of the save": raidDefinition(t, inTurn(strikes("whip", 3)), loot),
		"$loot is gone": raidDefinition(t, inTurn(strikes("rod", 3))),
	} {
		err := def.New(1).Load(save)
		assert.ErrorIs(t, err, brain.ErrChanged)
		assert.ErrorContains(t, err, want)
	}
}

func TestWhatMigrateGetsRoundIsErrChanged(t *testing.T) {
	count, word := brain.NewKey[int]("loot"), brain.NewKey[string]("loot")
	save, err := marched(t, 4, bt.Repeat(5, strikes("rod", 1)), count.Is(1)).Save()
	require.NoError(t, err)
	for name, def := range map[string]*brain.Definition[*raider]{
		"a lowered count": raidDefinition(t, bt.Repeat(3, strikes("rod", 1)), count),
		"another type":    raidDefinition(t, bt.Repeat(5, strikes("rod", 1)), word),
	} {
		mind := def.New(1)
		assert.ErrorIs(t, mind.Load(save), brain.ErrChanged, name)
		_, err := mind.Migrate(save)
		assert.NoError(t, err, name)
	}
}
