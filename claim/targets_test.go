package claim_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/utility"
)

var longest = utility.ConsiderTarget("length", func(_ agent, s string) float64 { return float64(len(s)) }).Range(0, 10)

func reasoner(b behaviour) behaviour {
	return utility.Reasoner(claim.Targets[agent](spots, spot).Option("use", b, longest))
}

func (p *pack) spots() (all []string) {
	for _, mind := range p.minds {
		if mind.Running("work") {
			all = append(all, spot.Get(mind))
		}
	}
	return all
}

func TestAReasonerScoresTheFreeAndClaimsItsChoice(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		use := claim.Targets[agent](spots, spot).Option("use", work, longest).Cooldown(time.Hour).BackOff(time.Hour, time.Hour)
		p := newPack(3, utility.Reasoner(use), spots.Is("xx", "xxxx"))
		p.settle()
		assert.Equal(t, []string{"xxxx", "xx"}, p.spots(), "to lose the race starts no cooldown")
		assert.Contains(t, whyNot(t, p, 2, "use"), `that one of "spots" is held by`)

		spots.Add(p.board, "xxx")
		p.settle()
		assert.Equal(t, []string{"xxxx", "xxx", "xx"}, p.spots(), "b moves up, and c takes its place")
		assert.Equal(t, "start work", p.calls(0))

		spots.Remove(p.board, "xxxx")
		assert.Equal(t, "bc", p.settle())
		assert.Equal(t, 2, spots.Held(p.board))
	})
}

func TestTheLoserOfATargetHasItAsSoonAsItIsFree(t *testing.T) {
	bothWays(t, func(t *testing.T, newPack maker) {
		use := claim.Targets[agent](spots, spot).Option("use", work, longest).RetryAfter(time.Hour)
		p := newPack(2, utility.Reasoner(use).Interval(2*tick), spots.Is("x")) // so that the claim fails before a decision
		assert.Equal(t, "a", p.settle())
		p.wolves[0].result = brain.Failure
		assert.Equal(t, "b", p.settle(), "a target sits out only for one whose behaviour has failed")
	})
}

func TestAmongTakesTheGamesListAndAClaimOfItsOwn(t *testing.T) {
	seen := utility.NewTargets(spot, func(agent) []string { return []string{"unknown", "x"} })
	use := claim.Among(spots, seen).Option("use", claim.Chosen(spots, spot, work).Consume(), longest)
	p := plain(t, 1, utility.Reasoner(use), spots.Is("x", "unseen"))
	p.wolves[0].result = brain.Success
	assert.Contains(t, whyNot(t, p, 0, "use"), `unknown: it is not in "spots"`)
	assert.Equal(t, "start work, success work", p.calls(0))
	assert.Equal(t, []string{"unseen"}, spots.All(p.board))

	_, err := brain.Compile(utility.Reasoner(claim.Among(spots, claim.Among(spots, seen)).Option("use", work)))
	assert.ErrorContains(t, err, "reserved once")
}

func TestAKeyThatIsYetToBeSetMakesNothingRefuse(t *testing.T) {
	always := brain.If("always", func(agent) bool { return true })
	others := claim.NewItems[string]("others")
	for _, branch := range []behaviour{
		utility.Reasoner(claim.Targets[agent](spots, spot).Option("use", work)).Finishes(),
		claim.Item(spots, spot, claim.Chosen(others, spot, work)),
	} {
		p := plain(t, 1, bt.ReactiveSelector(bt.Guard(always, branch), circle), spots.Is(), others.Is("x"))
		p.frame()
		p.calls(0)
		spots.Add(p.board, "x")
		p.frame()
		assert.Equal(t, "aborted circle, start work", p.calls(0))
	}
}
