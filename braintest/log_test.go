package braintest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
)

func TestALeafRecordsEveryCall(t *testing.T) {
	log := new(braintest.Log[int])
	s := braintest.New(t, 0, log.Leaf("a", "SR"))
	s.Steps(2)
	require.NoError(t, s.Brain.Suspend(0))
	require.NoError(t, s.Brain.Resume(0))
	s.Stop()
	assert.Equal(t, []string{"start a", "update a", "end a", "start a", "update a", "suspend a", "resume a", "abort a"}, log.Take())
	assert.Empty(t, log.Take())
}

func TestAConditionFollowsItsScript(t *testing.T) {
	log := new(braintest.Log[int])
	assert.Equal(t, "FSS", braintest.New(t, 0, log.If("c", "FS")).Steps(3))
	assert.Equal(t, []string{"test c", "test c", "test c"}, log.Take())
}

func TestABadScriptIsAMistake(t *testing.T) {
	log := new(braintest.Log[int])
	for _, bad := range []brain.Behaviour[int]{log.Leaf("a", ""), log.Leaf("a", "RxS"), log.If("a", "SR")} {
		_, err := brain.Compile(bad)
		assert.ErrorContains(t, err, "the script of a is")
	}
}

func Example() {
	log := new(braintest.Log[string])
	def, err := brain.Compile(log.Leaf("walk", "RS"))
	if err != nil {
		panic(err)
	}
	mind := def.New(1)
	for range 2 {
		status, err := mind.Update("guard", time.Second)
		fmt.Printf("%v %v %q\n", status, err, log.Take())
	}
	// Output:
	// running <nil> ["start walk" "update walk"]
	// success <nil> ["update walk" "end walk"]
}
