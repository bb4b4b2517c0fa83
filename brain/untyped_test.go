package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/guest"
)

// These are the ways in which other packages reach a brain's variables, boards and outline.

func TestNodesThatKnowNoTypesMoveValuesBetweenVariables(t *testing.T) {
	route, post, last := brain.NewKey[[]string]("route"), brain.NewKey[string]("post"), brain.NewKey[string]("last")
	mind := postSentry(t, bt.Sequence(
		bt.Set[*sentry](post, "gate"), bt.Push[*sentry](route, post),
		bt.Set[*sentry](post, "wall"), bt.Push[*sentry](route, post),
		bt.Pop[*sentry](route, last), bt.Copy[*sentry](post, last), bt.Clear[*sentry](last),
	))
	require.Zero(t, secondsUntil(t, mind, new(sentry), succeeded))
	assert.Equal(t, []string{"gate"}, route.Get(mind))
	assert.Equal(t, "wall", post.Get(mind))
	assert.Empty(t, last.Get(mind))
}

func TestABoardCarriesAPoolThroughARollback(t *testing.T) {
	posts := claim.NewTokens("posts")
	board, err := brain.NewBoard(posts.Is(1))
	require.NoError(t, err)
	mind, s := postSentry(t, claim.Token(posts, bt.WaitForEvent[*sentry]("relieved"))), new(sentry)
	require.NoError(t, mind.Share(board))
	var pools, before brain.Snapshot
	require.NoError(t, board.Snapshot(&pools))
	require.NoError(t, mind.Snapshot(&before))

	_, err = mind.Update(s, 0)
	require.NoError(t, err)
	assert.Equal(t, 1, posts.Held(mind))
	require.NoError(t, board.Restore(&pools))
	require.NoError(t, mind.Restore(&before))
	assert.Equal(t, 1, posts.Free(board))
}

func TestAnOutlineGrowsByTheGuestsThatHaveRun(t *testing.T) {
	order, post := brain.NewKey[string]("order"), brain.NewKey[string]("post")
	var orders guest.Library[*sentry]
	require.NoError(t, orders.Add("guard", bt.Sequence(bt.Set[*sentry](post, "gate"), brain.Named("stand", bt.WaitForEvent[*sentry]("relieved")))))
	mind := postSentry(t, guest.Run(&orders, order), order.Is("guard"), post)
	compiled := len(mind.Outline().Nodes)
	_, err := mind.Update(new(sentry), 0)
	require.NoError(t, err)
	assert.True(t, mind.Running("stand"))
	assert.Equal(t, "gate", post.Get(mind))
	assert.Greater(t, len(mind.Outline().Nodes), compiled)
	assert.Len(t, mind.Definition().Outline().Nodes, compiled)
}
