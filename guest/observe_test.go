package guest_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/inspect"
)

func last(t *testing.T, recording *inspect.Recording) *inspect.Moment {
	t.Helper()
	_, frame := recording.Frames()
	m, err := recording.At(frame)
	require.NoError(t, err)
	return m
}

func find(t *testing.T, o *brain.Outline, path string) int {
	t.Helper()
	node, err := inspect.Find(o, path)
	require.NoError(t, err)
	return node
}

func why(t *testing.T, recording *inspect.Recording, path string) string {
	t.Helper()
	m := last(t, recording)
	return m.Why(find(t, m.Outline, path)).String()
}

// smith has a state that runs a guest, and another after it.
func smith(t *testing.T) *rig {
	r := newRig(t)
	r.add("anvil", bt.Selector(bt.Guard(ready, r.Leaf("quench", "R")), brain.Commit(r.Leaf("hammer", "R"))), count.Is(7))
	r.add("bed", r.Leaf("sleep", "R"))
	idle, work, flee := fsm.NewState[*agent]("idle", nil), fsm.NewState("work", r.use()), fsm.NewState[*agent]("flee", nil)
	idle.After(tick).GoTo(work)
	work.On("alarm").GoTo(flee)
	r.host(fsm.New(idle, work, flee))
	return r
}

func TestWhyLeadsFromTheHostIntoTheGuest(t *testing.T) {
	r := smith(t)
	var file, copied bytes.Buffer
	whole, ring, writer := inspect.NewRecorder(0), inspect.NewRecorder(2), inspect.NewWriter(&file)
	r.mind.Observe(whole, ring, writer)
	r.frames(6)
	r.send("alarm")
	require.NoError(t, writer.Flush())
	require.NoError(t, ring.Recording().Write(&copied))
	recordings := []*inspect.Recording{whole.Recording(), ring.Recording()}
	for _, from := range []*bytes.Buffer{&file, &copied} {
		read, err := inspect.Read(from)
		require.NoError(t, err)
		recordings = append(recordings, read)
	}
	for _, recording := range recordings {
		text := why(t, recording, "hammer")
		for _, want := range []string{`"hammer" is running`, "after 100ms", "$using names it", `"ready" was false`} {
			assert.Contains(t, text, want)
		}
		assert.Contains(t, why(t, recording, "quench"), `"ready" was false`)
		assert.Regexp(t, `window.*"hammer"|"hammer".*window`, why(t, recording, "flee"))
		value, _ := last(t, recording).Variable(1)
		assert.Equal(t, "7", value)
	}

	runs := whole.Recording().Runs(0, 6)
	assert.Equal(t, inspect.Run{Outline: r.mind.Outline(), First: 1, Last: 6, Status: brain.Running}, runs[0], "a guest's coming cuts no run")
	assert.Contains(t, inspect.Text(r.mind.Outline()), "hammer")
	assert.Contains(t, inspect.Mermaid(r.mind.Outline()), "hammer")
}

func TestWhyNotSaysThatNothingIsNamed(t *testing.T) {
	r, recorder := smith(t), inspect.NewRecorder(0)
	r.mind.Observe(recorder)
	r.with("")
	r.frames(1)
	assert.Contains(t, why(t, recorder.Recording(), "use"), "$using names no behaviour")
}

func TestAnObserverThatComesLateIsToldOfTheGuest(t *testing.T) {
	r, recorder := smith(t), inspect.NewRecorder(0)
	r.frames(3)
	r.mind.Observe(recorder)
	assert.Contains(t, why(t, recorder.Recording(), "hammer"), `"hammer" is running`)

	r.add("anvil", r.Leaf("file", "R"))
	r.frames(1)
	assert.Contains(t, why(t, recorder.Recording(), "work/use/anvil/file"), `"file" is running`)
	assert.NotContains(t, inspect.Text(r.mind.Outline()), "hammer")
}

func TestCoverageCountsGuestsByPath(t *testing.T) {
	r := smith(t)
	var coverage inspect.Coverage
	r.mind.Observe(coverage.Observer())
	r.frames(5)
	times := map[string]any{}
	for _, n := range coverage.Report().Nodes {
		times[n.Path] = n.Time
	}
	assert.Equal(t, 4*tick, times["machine"])
	assert.Equal(t, 3*tick, times["work/use/anvil/selector/hammer"])
}

func TestAnOverrideReachesIntoAGuestAndFollowsItsPath(t *testing.T) {
	r := newRig(t)
	anvil := bt.Selector(r.Leaf("hammer", "R"), r.Leaf("file", "R"))
	r.add("anvil", anvil)
	r.host(r.use())
	r.frames(1)
	require.NoError(t, r.mind.Override(brain.Overrides{Results: map[int]brain.Status{find(t, r.mind.Outline(), "hammer"): brain.Failure}}))
	assert.Equal(t, []string{"abort hammer", "start file", "update file"}, r.frames(1))

	r.add("anvil", bt.Selector(bt.Fail(r.note("first")), r.Leaf("hammer", "R"), r.Leaf("file", "R")))
	_, err := r.mind.Reload(&r.agent, r.compile(r.use()))
	require.NoError(t, err)
	require.NoError(t, r.mind.Start(&r.agent))
	assert.Equal(t, []string{"abort file", "first", "start file", "update file"}, r.frames(1))
	assert.Equal(t, map[int]brain.Status{find(t, r.mind.Outline(), "hammer"): brain.Failure}, r.mind.Overrides().Results)
}

func TestAnOutlineDoesNotGrowWithoutEnd(t *testing.T) {
	r, recorder := newRig(t), inspect.NewRecorder(2)
	r.host(r.use())
	r.mind.Observe(recorder)
	for i := range 300 {
		name := fmt.Sprint("quest ", i)
		r.add(name, r.Leaf("go", "R"))
		r.with(name)
	}
	assert.Less(t, len(r.mind.Outline().Nodes), 100)
	assert.Contains(t, why(t, recorder.Recording(), "quest 299/go"), `"go" is running`)
}
