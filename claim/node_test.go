package claim_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/internal/race"
)

type maker = func(int, behaviour, ...brain.Variable) *pack

func TestATokenGoesBackHoweverTheRunEnds(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(6, once(claim.Token(tokens, work).Wait()), tokens.Is(2))
		assert.Equal(t, "ab", p.settle())
		assert.Equal(t, []int{0, 2, 4}, []int{tokens.Free(p.board), tokens.Held(p.board), tokens.Waiting(p.minds[0])})
		p.wolves[0].result = brain.Success
		assert.Equal(t, "bc", p.settle())
		p.wolves[2].result = brain.Failure
		assert.Equal(t, "bd", p.settle())
		p.must(p.minds[1].Stop(p.wolves[1]))
		assert.Equal(t, "de", p.settle(), "b begins again, at the back")
		p.must(p.minds[3].Reset(p.wolves[3], 2))
		assert.Equal(t, "ef", p.settle())
	})
}

func TestWithoutWaitItFails(t *testing.T) {
	p := plain(t, 2, claim.Token(tokens, work), tokens.Is(1))
	assert.Equal(t, brain.Running, p.update(0))
	assert.Equal(t, "start work", p.calls(0), "a plain brain is served at once")
	assert.Equal(t, brain.Failure, p.update(1))
	assert.Zero(t, tokens.Waiting(p.board))

	p = crowded(t, 6, once(claim.Token(tokens, work)), tokens.Is(2))
	p.frame()
	assert.Empty(t, p.working())
	p.frame()
	assert.Equal(t, "ab", p.working())
	assert.Equal(t, "start rest", p.calls(2))
}

func TestThoseWhoWaitAreServedByPriorityAndThenInTurn(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(5, once(claim.Token(tokens, work).Wait().PriorityFrom(rank)), tokens.Is(0))
		for i, r := range []int{0, -1, 3, 0, 3} {
			p.wolves[i].rank = r
		}
		p.must(p.minds[2].Suspend(p.wolves[2])) // so that it asks after e
		p.frame()
		p.must(p.minds[2].Resume(p.wolves[2]))
		p.frame()
		tokens.Set(p.board, 1)
		order := ""
		for range 5 {
			who := p.settle()
			require.Len(t, who, 1)
			order, p.wolves[who[0]-'a'].result = order+who, brain.Success
		}
		assert.Equal(t, "ecadb", order)
	})
}

func TestFewerTokensTakeNothingFromTheHolders(t *testing.T) {
	p := plain(t, 3, once(claim.Token(tokens, work).Wait()), tokens.Is(2))
	p.frame()
	tokens.Set(p.board, 1)
	assert.Equal(t, "ab", p.settle())
	p.wolves[0].result = brain.Success
	assert.Equal(t, "b", p.settle())
	p.wolves[1].result = brain.Success
	assert.Equal(t, "c", p.settle())
}

func TestARefusalLeavesALowerBranchAlone(t *testing.T) {
	always := brain.If("always", func(agent) bool { return true })
	attack := claim.Token(tokens, work)
	for label, branch := range map[string]behaviour{
		"bare": attack, "guarded": bt.Guard(always, attack), "nested": bt.Sequence(always, bt.Timeout(time.Hour, attack)),
	} {
		t.Run(label, func(t *testing.T) {
			bothWays(t, func(t *testing.T, newPack maker) {
				p := newPack(4, bt.ReactiveSelector(branch, circle), tokens.Is(0))
				p.settle()
				tokens.Set(p.board, 1)
				assert.Equal(t, "a", p.settle())
				if label == "guarded" {
					assert.Equal(t, "start circle, aborted circle, start work", p.calls(0))
				}
				for i := 1; i < 4; i++ {
					assert.Equal(t, "start circle", p.calls(i), "all saw the free token")
				}
			})
		})
	}
}

func TestABidThatIsNotTakenUpLeavesTheTokenToThoseWhoWait(t *testing.T) {
	keen := brain.If("keen", func(w agent) bool { return w.rank == 1 })
	late := brain.If("late", func(w agent) bool { return w.rank == 2 })
	p := crowded(t, 2, bt.ReactiveSelector(
		bt.Guard(keen, claim.Token(tokens, work)), bt.Guard(late, claim.Token(tokens, work).Wait()), circle), tokens.Is(1))
	p.frame()
	p.wolves[0].rank, p.wolves[1].rank = 1, 2
	p.frame()
	assert.Zero(t, tokens.Held(p.board))
	p.wolves[0].rank = 0
	assert.Equal(t, "b", p.settle())
}

func TestAChildThatWouldRefuseTakesNoToken(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(1, bt.ReactiveSelector(claim.Token(tokens, bt.Cooldown(time.Hour, work)).Wait(), circle), tokens.Is(1))
		p.wolves[0].result = brain.Success
		p.settle()
		p.settle()
		assert.Equal(t, "start work, success work, start circle", p.calls(0))
	})
}

func TestMeanwhileRunsOnlyWhileItWaits(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(2, once(claim.Token(tokens, work).Meanwhile(circle)), tokens.Is(1))
		p.settle()
		p.wolves[0].result = brain.Success
		p.settle()
		assert.Equal(t, "start work, success work, start rest", p.calls(0))
		assert.Equal(t, "start circle, aborted circle, start work", p.calls(1))
	})

	p := plain(t, 1, claim.Token(tokens, work).Meanwhile(brain.Commit(bt.Wait[agent](3*tick))), tokens.Is(0))
	p.frame()
	tokens.Set(p.board, 1)
	p.frame()
	assert.Empty(t, p.working(), "the window is open")
	assert.Equal(t, "a", p.settle())
}

func TestSuspension(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(3, once(claim.Token(tokens, work).Wait()), tokens.Is(1))
		p.settle()
		p.must(p.minds[0].Suspend(p.wolves[0]))
		p.must(p.minds[1].Suspend(p.wolves[1]))
		assert.Equal(t, "a", p.settle(), "a holder keeps its token")
		tokens.Set(p.board, 2)
		assert.Equal(t, "ac", p.settle(), "one that waits is passed over")
		p.must(p.minds[1].Resume(p.wolves[1]))
		p.must(p.minds[2].Stop(p.wolves[2]))
		assert.Equal(t, "ab", p.settle())
	})
}

func TestYield(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(3, once(claim.Token(tokens, work).Wait().Yield()), tokens.Is(1))
		p.settle()
		p.must(p.minds[0].Suspend(p.wolves[0]))
		p.settle()
		p.must(p.minds[0].Resume(p.wolves[0]))
		p.settle()
		assert.Equal(t, "start work, suspend work", p.calls(0), "b has the token")
		p.wolves[1].result = brain.Success
		p.settle()
		assert.Equal(t, "resume work", p.calls(0), "it has kept its place ahead of c")
		assert.Empty(t, p.calls(2))

		p = newPack(2, bt.Forever(once(claim.Token(tokens, work).Yield())), tokens.Is(1))
		p.settle()
		p.must(p.minds[0].Suspend(p.wolves[0]))
		p.must(p.minds[1].Stop(p.wolves[1]))
		p.settle()
		p.must(p.minds[0].Resume(p.wolves[0]))
		assert.Equal(t, "b", p.settle())
		assert.Equal(t, "start work, suspend work, aborted work, start rest", p.calls(0))
	})
}

func TestAMemberThatIsSuspendedForLessThanAFrameKeepsItsToken(t *testing.T) {
	flash := brain.Do("flash", func(*context) {})
	p := crowded(t, 2, bt.Interrupt(claim.Token(tokens, work).Wait().Yield().PriorityFrom(rank), flash).On("hit"), tokens.Is(1))
	p.settle()
	p.wolves[1].rank = 1
	p.must(p.minds[1].Stop(p.wolves[1]))
	p.settle()
	p.must(p.crowd.Send(p.handles[0], "hit"))
	assert.Equal(t, "a", p.settle())
	assert.Equal(t, "start work, suspend work, resume work", p.calls(0))
}

func TestAYieldedItemIsTakenAgainIfItIsFree(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(2, once(claim.Item(spots, spot, work).Wait().Yield()), spots.Is("left", "right"))
		p.settle()
		p.wolves[0].result = brain.Success
		p.must(p.minds[1].Suspend(p.wolves[1]))
		p.settle()
		p.must(p.minds[1].Resume(p.wolves[1]))
		p.settle()
		assert.Equal(t, "start work, suspend work, resume work", p.calls(1))
		assert.Equal(t, "right", spot.Get(p.minds[1]))

		p.must(p.minds[1].Suspend(p.wolves[1]))
		spots.Remove(p.board, "right")
		p.must(p.minds[1].Resume(p.wolves[1]))
		p.settle()
		assert.Equal(t, "suspend work, aborted work, start work", p.calls(1))
		assert.Equal(t, "left", spot.Get(p.minds[1]))
	})
}

func TestAHolderWhoseItemGoesIsAborted(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(2, once(claim.Item(spots, spot, brain.Commit(work)).Wait()), spots.Is("bed"))
		p.settle()
		spots.Remove(p.board, "bed")
		spots.Add(p.board, "bed")
		assert.False(t, spots.IsFree(p.board, "bed"), "its holder has yet to hear")
		assert.Equal(t, "b", p.settle())
		assert.Equal(t, "start work, aborted work, start rest", p.calls(0))
		spots.Remove(p.board, "bed")
		assert.Empty(t, p.settle())
		assert.Empty(t, spots.All(p.board))
	})
}

func TestOnlyASuccessConsumes(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(3, once(claim.Item(spots, spot, work).Wait().Consume()), spots.Is("dig"))
		p.wolves[0].result, p.wolves[1].result = brain.Failure, brain.Success
		assert.Empty(t, p.settle())
		assert.Equal(t, "start work, success work, start rest", p.calls(1))
		assert.Empty(t, spots.All(p.board))
	})
}

func TestMembersChangeAPoolAtTheFramesEnd(t *testing.T) {
	post := brain.Do("post", func(c *context) {
		spots.Remove(c, "old")
		spots.Add(c, "new", string(rune('a'+c.Agent.rank)))
		tokens.Set(c, c.Agent.rank)
		assert.Equal(t, []string{"old"}, spots.All(c))
		assert.Equal(t, 9, tokens.Free(c))
	})
	p := crowded(t, 130, post, spots.Is("old"), tokens.Is(9))
	p.wolves[129].rank = 1
	p.frame()
	assert.Equal(t, []string{"new", "a", "b"}, spots.All(p.board))
	assert.Equal(t, 1, tokens.Free(p.board))
}

func TestChosenWantsOnlyItsOwnItem(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		p := newPack(6, once(claim.Chosen(spots, spot, work).Wait()), spots.Is("left", "right", "spare"))
		for i, wish := range []string{"right", "right", "left", "left", "nowhere"} {
			spot.Set(p.minds[i], wish)
		}
		assert.Equal(t, "ac", p.settle())
		assert.Equal(t, "start rest; start rest", p.calls(4)+"; "+p.calls(5))
		p.wolves[0].result = brain.Success
		spots.Remove(p.board, "left")
		assert.Equal(t, "b", p.settle())
		assert.Equal(t, "start rest", p.calls(3))
	})
}

func whyNot(t *testing.T, p *pack, i int, node string) string {
	t.Helper()
	recorder := inspect.NewRecorder(10)
	p.minds[i].Observe(recorder)
	p.settle()
	recording := recorder.Recording()
	_, last := recording.Frames()
	moment, err := recording.At(last)
	require.NoError(t, err)
	return moment.Why(slices.IndexFunc(moment.Outline.Nodes, func(n brain.NodeInfo) bool { return n.Name == node })).String()
}

func TestWhyNotNamesTheHolders(t *testing.T) {
	assert.Contains(t, whyNot(t, plain(t, 3, claim.Token(tokens, work).As(name), tokens.Is(2)), 2, "work"), `"tokens" is held by a and b`)
	assert.Contains(t, whyNot(t, plain(t, 2, claim.Token(tokens, work), tokens.Is(1)), 1, "work"), "held by a brain with no name")
	assert.Contains(t, whyNot(t, plain(t, 1, claim.Token(tokens, work), tokens.Is(0)), 0, "work"), `the pool "tokens" is empty`)
	assert.Contains(t, whyNot(t, crowded(t, 130, claim.Token(tokens, work).Meanwhile(circle), tokens.Is(6)), 129, "work"),
		`it waits, since "tokens" is held by member 0#1, member 1#1, member 2#1, member 3#1 and 2 more`)
}

func TestWhyNotSaysWhatIsMissing(t *testing.T) {
	p := plain(t, 1, claim.Chosen(spots, spot, work), spots.Is("left"))
	assert.Contains(t, whyNot(t, p, 0, "work"), `$spot is not set, so it names no item of "spots"`)
	spot.Set(p.minds[0], "right")
	assert.Contains(t, whyNot(t, p, 0, "work"), `the item in $spot is not in the pool "spots"`)

	mind, recorder := p.def.New(1), inspect.NewRecorder(1)
	mind.Observe(recorder)
	_, err := mind.Update(new(Wolf), tick)
	require.ErrorContains(t, err, "in one call with any others")
	moment, err := recorder.Recording().At(1)
	require.NoError(t, err)
	assert.Contains(t, moment.Why(1).String(), `no board has the pool "spots"`)
}

func TestARollbackAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	p := crowded(t, 20, claim.Item(spots, spot, bt.Wait[agent](tick)).Wait(), spots.Is("x", "y", "z"))
	p.settle()
	var board brain.Snapshot
	var members crowd.Snapshot
	assert.Zero(t, testing.AllocsPerRun(50, func() {
		_, _, _ = p.board.Snapshot(&board), p.crowd.Snapshot(&members), p.crowd.Update(tick)
		_, _, _ = p.board.Restore(&board), p.crowd.Restore(&members), p.crowd.Update(tick)
	}))
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	turn := bt.Wait[agent](2 * tick)
	restock := brain.Do("restock", func(c *context) { spots.Add(c, "x", "y", "z") })
	for label, root := range map[string]behaviour{
		"waiting":   claim.Token(tokens, turn).Wait().PriorityFrom(brain.Between[agent](0, 3)).As(name),
		"bidding":   bt.ReactiveSelector(claim.Token(tokens, turn), bt.Wait[agent](time.Hour)),
		"consuming": bt.Sequence(restock, claim.Item(spots, spot, turn).Wait().Consume()),
		"scoring":   reasoner(turn),
	} {
		t.Run(label, func(t *testing.T) {
			bothWays(t, func(t *testing.T, newPack maker) {
				p := newPack(20, root, tokens.Is(3), spots.Is("x", "y", "z"))
				for range 200 {
					p.settle()
				}
				assert.Zero(t, testing.AllocsPerRun(10, func() {
					for i := range 20 * len(p.minds) {
						if i %= len(p.minds); p.crowd == nil {
							_, _ = p.minds[i].Update(p.wolves[i], tick)
						} else if i == 0 {
							_ = p.crowd.Update(tick)
						}
					}
				}))
			})
		})
	}
}
