package claim_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/erased"
)

func TestMistakesInADefinition(t *testing.T) {
	for want, root := range map[string]behaviour{
		"the pool is the zero value":   claim.Token(claim.Tokens{}, work),
		"only an item can be consumed": claim.Token(tokens, work).Consume(),
		"the key is the zero Key":      claim.Item(spots, brain.Key[string]{}, work),
		"put its item in the same":     claim.Item(spots, brain.NewSharedKey[string]("ours"), work),
		"would have the same name":     claim.Token(tokens, work).As(brain.NewSharedKey[string]("ours")),
		"the behaviour is nil":         claim.Token(tokens, work).Meanwhile(nil),
		"the amount is missing":        claim.Token(tokens, work).PriorityFrom(brain.Amount[agent, int]{}),
		`the key "n" is of type int, and the items of "spots" are of type string`: claim.Item(claim.Items[int](spots), brain.NewKey[int]("n"), work),
	} {
		_, err := brain.Compile(root)
		assert.ErrorContains(t, err, want)
	}
}

func TestMistakesInAPool(t *testing.T) {
	numbers := claim.NewItems[float64]("numbers")
	for want, pool := range map[string]brain.Variable{
		`"tokens": the number of tokens is -1`: tokens.Is(-1), "the item x is there twice": spots.Is("x", "x"),
		"not equal to itself": numbers.Is(math.NaN()), "has no name": claim.Tokens{}.Is(1),
	} {
		_, err := brain.NewBoard(pool)
		assert.ErrorContains(t, err, want)
	}
	for want, use := range map[string]func(on brain.Blackboard){
		"the number of tokens is -2": func(on brain.Blackboard) { tokens.Set(on, -2) },
		"not equal to itself":        func(on brain.Blackboard) { numbers.Add(on, math.NaN()) },
		"the zero value":             func(on brain.Blackboard) { assert.Zero(t, claim.Tokens{}.Free(on)) },
		"are not of type int":        func(on brain.Blackboard) { assert.Empty(t, claim.Items[int](numbers).All(on)) },
		`no board has the pool "spots", of items of type string`: func(on brain.Blackboard) {
			spots.Add(on, "x")
			assert.Zero(t, spots.Held(on)+len(spots.Holders(on)))
		},
	} {
		p := plain(t, 1, work, tokens.Is(1), numbers.Is())
		use(p.board)
		assert.ErrorContains(t, p.board.Err(), want)
		use(p.minds[0])
		_, err := p.minds[0].Update(p.wolves[0], tick)
		assert.ErrorContains(t, err, want)
	}

	status, err := compile(t, claim.Token(tokens, work).Wait()).New(1).Update(new(Wolf), tick)
	assert.Equal(t, brain.Failure, status)
	assert.ErrorContains(t, err, `claim: no board has the pool "tokens"`)
}

func TestAPoolAndAKeyCanBeOfATypeKnownOnlyAtRunTime(t *testing.T) {
	p := plain(t, 1, claim.Item(claim.Items[erased.Value](spots), erased.KeyOf(spot).Declared, work), spots.Is("x"))
	p.frame()
	assert.Equal(t, []string{"x"}, p.spots())
}

func TestToolsSeeTheSettingsAndThePool(t *testing.T) {
	p := plain(t, 2, claim.Item(spots, spot, work).Wait().PriorityFrom(rank).Yield().Consume().As(name), spots.Is("x"))
	p.frame()
	outline := p.def.Outline()
	assert.Equal(t, "[{pool spots} {into $spot} {wait true} {priority rank} {yield true} {consume true} {as $name}]", fmt.Sprint(outline.Nodes[0].Params))
	shown, _ := p.minds[0].Variable(outline.Nodes[0].Writes[0])
	assert.Equal(t, "1 of 1 held, 1 waiting", fmt.Sprint(shown))
}

func TestLintWarnsOfDeadlocks(t *testing.T) {
	a, b, c := claim.NewTokens("a"), claim.NewTokens("b"), claim.NewTokens("c")
	nest := func(outer, inner claim.Tokens) behaviour {
		return claim.Token(outer, behaviour(claim.Token(inner, work).Wait()))
	}
	again := behaviour(claim.Token(a, work).Wait())
	for i, tc := range []struct {
		root behaviour
		want string
	}{
		{nest(a, a), `it waits for "a" while the agent holds a claim on that pool`},
		{bt.Selector(nest(a, b), nest(b, a)), `it waits for "a" while the agent holds "b", and elsewhere they are claimed in the order "a", "b"`},
		{bt.Selector(nest(a, b), nest(b, c), nest(c, a)), `in the order "a", "b", "c"`},
		{bt.Interrupt(claim.Token(a, work), again).On("hit"), "holds a claim on that pool"},
		{bt.Interrupt(claim.Token(a, work).Yield(), again).On("hit"), ""},
		{bt.Selector(nest(a, b), nest(b, c), nest(a, c), nest(a, b)), ""},
		{bt.Selector(nest(a, b), claim.Token(b, behaviour(claim.Token(a, work)))), ""},
		{claim.Token(a, work).Meanwhile(again), ""},
		{reasoner(bt.Sequence(circle, claim.Chosen(spots, spot, work))), `it claims the item in "spot", which the agent holds already`},
	} {
		if warnings := compile(t, tc.root).Outline().Warnings; tc.want == "" {
			assert.Empty(t, warnings, i)
		} else if assert.Len(t, warnings, 1, i) {
			assert.ErrorContains(t, warnings[0], tc.want)
		}
	}
}

// BenchmarkQueue is a frame of a crowd in which a hundredth hold a token for ten frames,
// and the rest wait with mixed priorities.
func BenchmarkQueue(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("members=", n), func(b *testing.B) {
			def := compile(b, claim.Token(tokens, bt.Wait[agent](10*tick)).Wait().PriorityFrom(brain.Between[agent](0, 9)))
			wolves, err := crowd.New(def, func(crowd.Handle) agent { return nil }, crowd.Options[agent]{})
			require.NoError(b, err)
			require.NoError(b, wolves.Share(newBoard(b, tokens.Is(n/100))))
			for seed := range uint64(n) {
				_, _ = wolves.Spawn(seed)
			}
			for range 30 {
				require.NoError(b, wolves.Update(tick))
			}
			for b.Loop() {
				_ = wolves.Update(tick)
			}
		})
	}
}
