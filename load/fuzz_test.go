package load_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/guest"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

// survivor returns a check that a file either loads and runs, or is refused with a place.
func survivor(f *testing.F) func(*testing.T, string) {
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
	game.Do("roar", roar)
	game.Action("idle", idle)
	game.If("is hurt", (*boss).Hurt)
	registries := []*load.Registry[*boss]{game, load.NewRegistry[*boss]().Import(exported(f)), load.NewRegistry[*boss]().Stub()}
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

func FuzzLoad(f *testing.F) {
	for _, text := range goodFiles(f) {
		f.Add(text)
	}
	for text := range wrongFiles {
		f.Add("wits: 1\n" + text)
	}
	f.Fuzz(survivor(f))
}

// FuzzSplice swaps parts among good files, which gets further in than changing bytes does.
func FuzzSplice(f *testing.F) {
	texts, survives := goodFiles(f), survivor(f)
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
