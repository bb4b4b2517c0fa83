package claim_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
)

var waiter = once(claim.Token(tokens, work).Wait().As(name))

func TestABrainThatIsPutBackAloneLetsGo(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(3, waiter, tokens.Is(1))
		var fresh, holding brain.Snapshot
		p.must(p.minds[1].Snapshot(&fresh))
		save, err := p.minds[1].Save()
		p.must(err)
		p.settle()
		p.must(p.minds[0].Snapshot(&holding))

		p.must(p.minds[0].Restore(&fresh))
		assert.Zero(t, tokens.Held(p.board))
		assert.Equal(t, "b", p.settle())
		p.must(p.minds[1].Load(save))
		assert.Equal(t, "c", p.settle())

		p.calls(0)
		p.must(p.minds[0].Restore(&holding))
		assert.Equal(t, "c", p.settle(), "the token has gone to another since")
		assert.Equal(t, "aborted work, start rest", p.calls(0))
		assert.Equal(t, 1, tokens.Waiting(p.board))
	})
}

func TestABoardThatIsPutBackAloneKeepsNoClaimOfARunThatHasEnded(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(2, once(claim.Item(spots, spot, work).Wait()), spots.Is("bed"))
		p.settle()
		var past brain.Snapshot
		p.must(p.board.Snapshot(&past))
		p.wolves[0].result, p.wolves[1].result = brain.Success, brain.Success
		p.settle()
		p.must(p.board.Restore(&past))
		assert.True(t, spots.IsFree(p.board, "bed"))
		assert.Empty(t, spots.Holders(p.board))
		p.must(p.minds[1].Stop(p.wolves[1]))
		assert.Equal(t, "b", p.settle())
	})
}

func TestAHolderIsAbortedIfTheBoardGoesBackToWhenItWaited(t *testing.T) {
	p := plain(t, 1, waiter, tokens.Is(0))
	p.settle()
	var past brain.Snapshot
	p.must(p.board.Snapshot(&past))
	tokens.Set(p.board, 1)
	p.settle()
	p.must(p.board.Restore(&past))
	p.settle()
	assert.Equal(t, "start work, aborted work, start rest", p.calls(0))
	assert.Zero(t, tokens.Waiting(p.board))
}

func TestAHolderDoesNotTakeAnotherItemForItsOwn(t *testing.T) {
	for want, root := range map[string]behaviour{
		"start work, aborted work, start work": once(claim.Item(spots, spot, work)),
		"start work, aborted work, start rest": once(claim.Chosen(spots, spot, work)),
	} {
		p, other := plain(t, 1, root, spots.Is("x")), plain(t, 1, root, spots.Is("y"))
		spot.Set(p.minds[0], "x")
		spot.Set(other.minds[0], "y")
		p.settle()
		other.settle()
		save, err := other.board.Save()
		p.must(err)
		p.must(p.board.Load(save))
		p.settle()
		assert.Equal(t, want, p.calls(0))
	}
}

func TestOneThatWaitsQueuesAgainIfTheBoardHasForgottenIt(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(2, waiter, tokens.Is(0))
		var past brain.Snapshot
		p.must(p.board.Snapshot(&past))
		p.settle()
		p.must(p.board.Restore(&past))
		tokens.Set(p.board, 2)
		assert.Equal(t, "ab", p.settle())
	})
}

func TestAnArrivalFromAnotherWorldTakesNothing(t *testing.T) {
	here, there := plain(t, 1, waiter, tokens.Is(1)), plain(t, 1, waiter, tokens.Is(1))
	name.Set(there.minds[0], "stranger")
	here.settle()
	there.settle() // with the same ticket
	save, err := there.minds[0].Save()
	require.NoError(t, err)
	loaded := here.def.New(0)
	here.must(loaded.Share(here.board))
	here.must(loaded.Load(save))
	here.must(there.minds[0].Share(here.board))
	here.minds, here.wolves = append(here.minds, loaded, there.minds[0]), append(here.wolves, new(Wolf), there.wolves[0])

	assert.Equal(t, "a", here.settle())
	assert.Equal(t, []string{"a"}, tokens.Holders(here.board))
	assert.Zero(t, tokens.Held(there.board))
}

func TestNewBrainsTakeOverFromOldOnesThatWereDropped(t *testing.T) {
	p := plain(t, 2, waiter, tokens.Is(1))
	p.settle()
	board, err := p.board.Save()
	require.NoError(t, err)
	for i, old := range p.minds {
		save, err := old.Save()
		require.NoError(t, err)
		p.minds[i] = p.def.New(0)
		p.must(p.minds[i].Load(save))
		p.must(p.minds[i].Share(p.board))
	}
	p.must(p.board.Load(board))
	assert.Equal(t, "a", p.settle())
	assert.Equal(t, []string{"a"}, tokens.Holders(p.board))
	p.wolves[0].result = brain.Success
	assert.Equal(t, "b", p.settle())
}

func TestAMemberThatPanicsOrIsRemovedLetsGo(t *testing.T) {
	trap := brain.Action("trap", func(c *context) brain.Status {
		if c.Agent.rank < 0 {
			panic("bang")
		}
		return brain.Running
	})
	p := crowded(t, 3, claim.Token(tokens, bt.Parallel(work, trap)).Wait(), tokens.Is(1))
	p.settle()
	p.wolves[0].rank = -1
	require.ErrorContains(t, p.crowd.Update(tick), "bang")
	assert.Equal(t, []string{"member 1#1"}, tokens.Holders(p.board))
	p.must(p.crowd.Remove(p.handles[1]))
	assert.Equal(t, []string{"member 2#1"}, tokens.Holders(p.board))
	p.wolves = p.wolves[:2] // so that it cannot even be stopped
	require.Error(t, p.crowd.Remove(p.handles[2]))
	assert.Zero(t, tokens.Held(p.board))
}

func TestReload(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		others := claim.NewTokens("others")
		p := newPack(2, claim.Token(tokens, work).Wait(), tokens.Is(1), others.Is(2))
		reload := func(root behaviour) {
			def := compile(t, root)
			if p.crowd != nil {
				_, err := p.crowd.Reload(def)
				p.must(err)
			}
			for i := 0; p.crowd == nil && i < len(p.minds); i++ {
				_, err := p.minds[i].Reload(p.wolves[i], def)
				p.must(err)
			}
		}
		p.settle()
		reload(claim.Token(tokens, work).Wait().Priority(3).Yield())
		assert.Equal(t, "a", p.settle())
		assert.Equal(t, "start work", p.calls(0))
		assert.Equal(t, 1, tokens.Waiting(p.board))

		reload(claim.Token(others, work))
		assert.Zero(t, tokens.Held(p.board)+tokens.Waiting(p.board))
		assert.Equal(t, "ab", p.settle())
		reload(work)
		assert.Zero(t, others.Held(p.board))
	})
}

func TestMigrateDropsTheClaimOfARunThatIsNotKept(t *testing.T) {
	p := plain(t, 1, claim.Token(tokens, work), tokens.Is(1))
	p.settle()
	mind, err := p.minds[0].Save()
	require.NoError(t, err)
	board, err := p.board.Save()
	require.NoError(t, err)

	patched := plain(t, 1, once(claim.Token(tokens, work)), tokens.Is(1))
	patched.must(patched.board.Load(board))
	_, err = patched.minds[0].Migrate(mind)
	require.NoError(t, err)
	assert.Equal(t, "a", patched.settle())
	assert.Equal(t, 1, tokens.Held(patched.board))
}

func TestAnImpossibleSaveIsRefused(t *testing.T) {
	p := plain(t, 3, claim.Item(spots, spot, work).Wait(), spots.Is("x", "y"))
	p.settle()
	edit := func(save brain.Save, err error) func(pattern, with string) brain.Save {
		require.NoError(t, err)
		text, err := json.Marshal(save)
		require.NoError(t, err)
		return func(pattern, with string) (edited brain.Save) {
			require.Regexp(t, pattern, string(text))
			require.NoError(t, json.Unmarshal(regexp.MustCompile(pattern).ReplaceAll(text, []byte(with)), &edited))
			return edited
		}
	}
	board := edit(p.board.Save())
	for _, tc := range []struct{ pattern, with, want string }{
		{`"Waiting":1`, `"Waiting":7`, "its counts do not match"},
		{`"Item":\d+`, `"Item":1`, "an item is held twice"},
		{`"Round":2`, `"Round":1`, "its claims are out of order"},
		{`"ID":\d+`, `"ID":0`, "its items are out of order"},
		{`"Held":true`, `"Held":false`, "disagree on what is held"},
		{`"Phase":1`, `"Phase":7`, "neither holds nor waits"},
		{`"x","y"`, `"x"`, "its counts do not match"},
		{`"y"`, `"x"`, "the item x is there twice"},
	} {
		assert.ErrorContains(t, p.board.Load(board(tc.pattern, tc.with)), tc.want)
	}
	assert.ErrorContains(t, p.minds[0].Load(edit(p.minds[0].Save())(`"Began":true`, `"Began":false`)), "it has made no claim")
	assert.Equal(t, "ab", p.settle())
}
