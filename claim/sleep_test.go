package claim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
)

func TestHoldersAndWaitersSleepUntilThePoolChanges(t *testing.T) {
	rest := brain.Named("work", bt.WaitForEvent[agent]("dawn"))
	def := compile(t, bt.Sequence(bt.Succeed(behaviour(claim.Item(spots, spot, rest).Wait())), bt.WaitForEvent[agent]("never")))
	p := &pack{t: t, board: newBoard(t, spots.Is("bed"))}
	var err error
	p.crowd, err = crowd.New(def, func(crowd.Handle) agent { return nil }, crowd.Options[agent]{Sleep: true})
	require.NoError(t, err)
	p.must(p.crowd.Share(p.board))
	for range 4 {
		h, _ := p.crowd.Spawn(1)
		mind, _ := p.crowd.Brain(h)
		p.minds, p.handles = append(p.minds, mind), append(p.handles, h)
	}
	settles := func(want string) {
		t.Helper()
		assert.Equal(t, want, p.settle())
		assert.Zero(t, p.crowd.Awake())
	}
	settles("a")
	var before brain.Snapshot
	p.must(p.board.Snapshot(&before))
	p.must(p.crowd.Send(p.handles[0], "dawn"))
	settles("b")
	spots.Add(p.board, "cot")
	settles("bc")
	spots.Remove(p.board, "bed")
	settles("c")
	p.must(p.board.Restore(&before)) // in which the third has yet to be served
	settles("d")
}
