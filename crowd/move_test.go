package crowd_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

func (c *colony) saveMember(h crowd.Handle) (read crowd.Save) {
	save, err := c.SaveMember(h)
	require.NoError(c.t, err)
	data, err := save.MarshalBinary()
	require.NoError(c.t, err)
	require.NoError(c.t, read.UnmarshalBinary(data))
	return read
}

func TestAMemberMovesWithItsRunItsIntervalAndItsEvents(t *testing.T) {
	def := compile(t, script{
		start:  func(c *context) { c.Agent.note("start") },
		update: func(c *context) { c.Agent.note(c.Now()) },
		hear:   func(c *context, e brain.Event) { c.Agent.note(e) },
		end:    func(c *context) { c.Agent.note("end") },
	}.task())
	from, to := newColony(t, def, 3, options{}), newColony(t, def, 1, options{})
	h := from.handles[2]
	from.run(1)
	require.NoError(t, from.SetInterval(h, 100))
	from.run(3) // one update, at its phase, and two frames owed
	require.NoError(t, from.SendValue(h, "hit", 7))
	require.NoError(t, from.Send(from.handles[0], "another's"))
	require.NoError(t, from.Send(h, "miss"))

	save := from.saveMember(h)
	require.NoError(t, from.Drop(h))
	assert.False(t, from.Has(h))
	assert.Equal(t, []string{"start", "10ms", "20ms"}, from.ants[2].notes)

	report, err := to.LoadMember(to.handles[0], save)
	require.NoError(t, err)
	assert.Zero(t, report)
	to.run(10)
	assert.Equal(t, []string{"40ms", "{hit 7}", "{miss <nil>}", "50ms"}, to.ants[0].notes)
}

func TestASleeperMovesAndWakesOnTime(t *testing.T) {
	def := compile(t, bt.Sequence(bt.Wait[*ant](time.Second), brain.Do("ring", func(c *context) { c.Agent.note(c.Now()) })))
	still, from, to := newColony(t, def, 1, options{}), newColony(t, def, 1, options{Sleep: true}), newColony(t, def, 1, options{Sleep: true})
	still.run(105)
	from.run(90)
	to.run(5)
	_, err := to.LoadMember(to.handles[0], from.saveMember(from.handles[0]))
	require.NoError(t, err)
	to.run(15)
	require.Len(t, still.ants[0].notes, 1)
	assert.Equal(t, still.ants[0].notes, to.ants[0].notes)
}

func TestAMemberThatNoLongerFitsIsMigrated(t *testing.T) {
	from := newColony(t, compile(t, script{}.task()), 2, options{})
	to := newColony(t, compile(t, bt.Wait[*ant](time.Second)), 1, options{})
	from.run(1)
	report, err := to.LoadMember(to.handles[0], from.saveMember(from.handles[0]))
	require.NoError(t, err)
	assert.NotEmpty(t, report.Fresh)

	for _, save := range []crowd.Save{{}, from.save()} {
		_, err = to.LoadMember(to.handles[0], save)
		assert.ErrorContains(t, err, "not of one member")
	}
	require.NoError(t, from.SendValue(from.handles[0], "point", new(int)))
	_, err = from.SaveMember(from.handles[0])
	assert.ErrorContains(t, err, `member 0#1: the waiting event "point"`)
	assert.ErrorIs(t, from.Drop(0), crowd.ErrStale)
}
