package failed

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAStreakNeverWraps(t *testing.T) {
	var k Streak
	for range 1000 {
		k.Extend(time.Second)
	}
	assert.Equal(t, 59*time.Second, k.Left(1, time.Minute, 2*time.Second))
}

func TestTheOldestStreaksAreForgotten(t *testing.T) {
	var l Streaks[int]
	var x Index[int]
	for target := range MaxStreaks + 1 {
		l.Extend(target, 0)
		x.Update(l.Targets, false)
	}
	l.Extend(MaxStreaks, 0)
	l.End(MaxStreaks - 1)
	x.Update(l.Targets, false)
	for target, failures := range map[int]uint8{0: 0, MaxStreaks - 2: 1, MaxStreaks - 1: 0, MaxStreaks: 2} {
		assert.Equal(t, failures, l.Of(target, &x).Failures, target)
	}
}

func TestListsOfDifferentLengthsAreMended(t *testing.T) {
	l := Streaks[int]{Targets: []int{1, 2}}
	var x Index[int]
	x.Update(l.Targets, false)
	assert.Zero(t, l.Of(2, &x))
	l.Extend(2, 5)
	assert.Equal(t, Streaks[int]{[]int{2}, []Streak{{1, 5}}}, l)
}
