package load_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/guest"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

// survivor returns a check that a file either loads and runs, or is refused with a place.
func survivor(f *testing.F) func(*testing.T, string) {
	registries := []*load.Registry[*boss]{fuzzGame(), load.NewRegistry[*boss]().Import(exported(f)), load.NewRegistry[*boss]().Stub()}
	return func(t *testing.T, text string) {
		defer func() { require.Nil(t, recover(), text) }()
		doc, _ := load.Reader{FS: files("b.yaml", text)}.Read("b.yaml")
		for _, r := range registries {
			def, err := r.Compile(doc)
			if err != nil {
				require.Regexp(t, `^b\.yaml:\d+:\d+: `, err.Error(), text)
				continue
			}
			b, mind := newBoss(), def.New(1)
			for range 3 {
				if _, err := mind.Update(b, time.Second); err != nil {
					require.NotRegexp(t, "is not declared|but declared for", err.Error(), text)
				}
			}
		}
	}
}

// errands has each keyword of a planner with targets, and of backing off and margins.
const errands = `wits: 1
variables: [spot, victim]
brain:
  parallel:
    - planner:
        slice: 5
        facts:
          at: {holds: places, sense: place}
          base: {holds: places, sense: "'keep'"}
          hand: {holds: foes}
          lies: {for each: victim, in: foes, holds: places, sense: "victim.hp > 1 ? 'gate' : 'yard'"}
          caught: {for each: victim, in: foes}
          room: {for each: spot, in: places, value: 9}
        actions:
          go: {for each: spot, in: places, gives: at = spot, cost: len(at) + toll, back off: [1s, 30s], do: roar}
          seize:
            for each: victim
            in: foes
            where: is alive
            needs: [at == lies(victim), hand == none]
            gives: [hand = victim, lies(victim) = none]
            cost: len(lies(victim))
            do: roar
          lock up: {for each: victim, in: foes, needs: [hand == victim, at == base], gives: [caught(victim), hand = none, room(all) -= 1], do: roar}
        goals:
          round up: {wants: [caught(all), lies(all) != base], back off: [2s, 1m]}
    - reasoner:
        relative margin: 0.1
        margin lasts: true
        back off: [1s, 8s]
        options:
          rest: {back off: [2s, 4s], do: idle}
`

func fuzzGame() *load.Registry[*boss] {
	game := load.NewRegistry[*boss]()
	load.Type[vec](game, "vec")
	load.Task(game, "show", &show{})
	load.Task(game, "swing", &swing{})
	load.Task(game, "aim", &aim{})
	load.DoWith(game, "tell", struct{ N float64 }{}, func(*ctx, struct{ N float64 }) {})
	load.DoWith(game, "say", struct{ Text string }{}, func(*ctx, struct{ Text string }) {})
	load.Targets(game, "foes", func(b *boss) []*foe { return b.Foes })
	load.Job(game, doubling, sum{})
	load.Tokens(game, turns)
	load.Items(game, beds)
	load.Library(game, "crafts", new(guest.Library[*boss]))
	load.Targets(game, "places", func(*boss) []string { return []string{"keep", "gate", "yard"} })
	load.TargetIf(game, "is alive", func(_ *boss, f *foe) bool { return f.HP > 0 })
	load.TargetInput(game, "toll", func(_ *boss, place string) float64 { return float64(len(place)) })
	game.Do("roar", roar)
	game.Action("idle", idle)
	game.If("is hurt", (*boss).Hurt)
	return game
}

func TestTheFuzzersGameCanRunEveryKeywordOfTargets(t *testing.T) {
	def, err := compile(fuzzGame(), strings.TrimPrefix(errands, "wits: 1\n"))
	require.NoError(t, err)
	require.Empty(t, def.Outline().Warnings)
	b := newBoss()
	b.Foes = []*foe{{"orc", 2}}
	require.Contains(t, play(t, def, b, 3), "roar")
}

func FuzzLoad(f *testing.F) {
	for _, text := range append(goodFiles(f), errands) {
		f.Add(text)
	}
	for text := range wrongFiles {
		f.Add("wits: 1\n" + text)
	}
	f.Fuzz(survivor(f))
}

// FuzzSplice swaps parts among good files, which gets further in than changing bytes does.
func FuzzSplice(f *testing.F) {
	texts, survives := append(goodFiles(f), errands), survivor(f)
	f.Add(uint64(1))
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func() (root *syntax.Node, parts []*syntax.Node) {
			text := texts[random.IntN(len(texts))]
			for try := 0; try < 2 && len(text) < 200; try++ {
				text = texts[random.IntN(len(texts))]
			}
			root, err := syntax.Parse(syntax.File{Data: []byte(text)})
			require.NoError(t, err)
			return root, partsOf(root)
		}
		for range 50 {
			root, parts := pick()
			for range 1 + random.IntN(3) {
				from := parts[random.IntN(len(parts))]
				if _, others := pick(); from.Kind != syntax.Scalar || random.IntN(4) == 0 {
					from = others[random.IntN(len(others))]
				}
				*parts[random.IntN(len(parts))] = *from
			}
			survives(t, string(root.JSON()))
		}
	})
}

func partsOf(n *syntax.Node) (parts []*syntax.Node) {
	for _, item := range n.Items {
		parts = append(append(parts, item), partsOf(item)...)
	}
	for _, p := range n.Pairs {
		parts = append(append(parts, p.Value), partsOf(p.Value)...)
	}
	return parts
}
