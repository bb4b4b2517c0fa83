package load_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/job"
	"github.com/wits/wits/load"
)

type (
	ctx       = brain.Context[*boss]
	behaviour = brain.Behaviour[*boss]
)

type vec struct{ X, Y float64 }

type foe struct {
	Name string
	HP   float64
}

func (f *foe) String() string { return f.Name }

type mood uint8

func (m *mood) UnmarshalText(text []byte) error {
	if string(text) != "calm" && string(text) != "angry" {
		return errors.New("use calm or angry")
	}
	*m = mood(len(text) - 4)
	return nil
}

type boss struct {
	HP, Distance float64
	Stunned      bool
	Ammo         int
	Place        string
	Home         vec
	Mood         mood
	Rested       time.Duration
	Target       *foe
	Foes         []*foe

	dealt int
	quiet bool
	calls []string
}

func (b *boss) Hurt() bool { return b.HP < 0.5 }
func (b *boss) Fire() bool { b.Ammo--; return true }

func (b *boss) say(format string, args ...any) {
	if !b.quiet {
		b.calls = append(b.calls, fmt.Sprintf(format, args...))
	}
}

type swing struct {
	Damage int
	For    time.Duration
	timer  brain.Timer
}

func (s *swing) Update(c *ctx) brain.Status {
	if c.Elapsed(s.timer) < s.For {
		return brain.Running
	}
	c.Agent.dealt += s.Damage
	return brain.Success
}

// show has a parameter of each sort, and says what it was given.
type show struct {
	Note   string
	Small  int8
	Big    uint64
	Ratio  float32
	Loud   bool
	To     vec
	Route  []vec
	Prices map[string]int
	Mood   mood
	At     *vec
	Foe    *foe
	Extra  any
	Secret int              `load:"-"`
	Count  brain.Key[int]   `load:"counter,optional"`
	Others []brain.Key[int] `load:"counters"`
}

func (s *show) Start(c *ctx) { c.Agent.say("start %s", s.Note) }

func (s *show) Update(c *ctx) brain.Status {
	c.Agent.say("%v %v %v %v %v %v %v %v %v %v %v", s.Small, s.Big, s.Ratio, s.Loud, s.To, s.Route, s.Prices, s.Mood, s.At, s.Foe, s.Extra)
	for _, key := range append([]brain.Key[int]{s.Count}, s.Others...) {
		if key.String() != "" {
			key.Set(c, key.Get(c)+1)
		}
	}
	return brain.Success
}

type aim struct{ At brain.Key[*foe] }

func (a *aim) Update(c *ctx) brain.Status {
	c.Agent.say("aim at %v", a.At.Get(c))
	return brain.Success
}

var score = brain.NewKey[int]("score")

func roar(c *ctx) { c.Agent.say("roar") }

func approach(c *ctx) brain.Status {
	if c.Agent.Distance--; c.Agent.Distance < 5 {
		return brain.Success
	}
	return brain.Running
}

func idle(*ctx) brain.Status { return brain.Running }

type sum struct{ Of, By int }

var (
	doubling = job.New[sum, int]("multiply")
	turns    = claim.NewTokens("turns")
	beds     = claim.NewItems[int]("beds")
)

func registry() *load.Registry[*boss] {
	r := load.NewRegistry[*boss]()
	load.Type[vec](r, "vec")
	load.Type[*foe](r, "foe")
	load.Type[float64](r, "real")
	load.Task(r, "swing", &swing{Damage: 1})
	load.Task(r, "show", &show{At: &vec{1, 2}})
	load.Task(r, "aim", &aim{})
	r.Describe("swing", "Strike once.")
	r.Do("roar", roar)
	r.Action("approach", approach)
	r.Action("idle", idle)
	r.Behaviour("rest", bt.Wait[*boss](time.Second))
	r.If("is hurt", (*boss).Hurt)
	r.Condition(brain.IfContext("late", func(c *ctx) bool { return c.Frame() > 2 }))
	r.Input("nerve", func(b *boss) float64 { return b.HP / 2 })
	r.InputContext("frames", func(c *ctx) float64 { return float64(c.Frame()) })
	r.Composite("in turn", bt.Sequence[*boss])
	r.Decorator("twice", func(child behaviour) behaviour { return bt.Repeat(2, child) })
	load.Methods[boss](r, "Hurt")

	type words struct {
		Text string `load:",required"`
	}
	type amount struct{ N float64 }
	type times struct{ Times int }
	load.DoWith(r, "say", words{}, func(c *ctx, w words) { c.Agent.say("%s", w.Text) })
	load.DoWith(r, "tell", amount{}, func(c *ctx, a amount) { c.Agent.say("%v", a.N) })
	load.IfWith(r, "within", amount{N: 3}, func(c *ctx, a amount) bool { return c.Agent.Distance < a.N })
	load.BehaviourWith(r, "roars", times{2}, func(p times) behaviour { return bt.Repeat(p.Times, brain.Do("roar", roar)) })
	load.DecoratorWith(r, "again", times{2}, func(p times, child behaviour) behaviour { return bt.Repeat(p.Times, child) })
	load.CompositeWith(r, "first", times{1}, func(p times, children ...behaviour) behaviour { return bt.Sequence(children[:p.Times]...) })

	load.Targets(r, "foes", func(b *boss) []*foe { return b.Foes })
	load.TargetsContext(r, "lanes", func(*ctx) []int { return []int{1, 2, 3} })
	load.TargetInput(r, "weakness", func(_ *boss, f *foe) float64 { return 1 - f.HP })
	load.TargetIf(r, "is alive", func(_ *boss, f *foe) bool { return f.HP > 0 })

	load.Job(r, doubling, sum{By: 2})
	load.Job(r, job.New[struct{ To vec }, []vec]("find path"), struct{ To vec }{})
	load.DoWith(r, "follow", struct{ Path []vec }{}, func(*ctx, struct{ Path []vec }) {})
	load.Items(r, claim.NewItems[vec]("spots"))
	load.Tokens(r, turns)
	load.Items(r, beds)
	load.Library(r, "crafts", new(guest.Library[*boss]))
	return r
}

// files makes a file system from names and contents by turns.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		fsys[pairs[0]] = &fstest.MapFile{Data: []byte(pairs[1])}
	}
	return fsys
}

// compile loads a file whose first line, the version, is left out.
func compile(r *load.Registry[*boss], text string) (*brain.Definition[*boss], error) {
	return r.Load(files("b.yaml", "wits: 1\n"+strings.TrimPrefix(text, "\n")), "b.yaml")
}

func mustCompile(t testing.TB, text string) *brain.Definition[*boss] {
	t.Helper()
	def, err := compile(registry(), text)
	require.NoError(t, err)
	return def
}

// play updates a brain until it finishes, or for at most so many frames, and returns what the agent said.
func play(t *testing.T, def *brain.Definition[*boss], b *boss, frames int) []string {
	t.Helper()
	mind := def.New(1)
	for range frames {
		status, err := mind.Update(b, 100*time.Millisecond)
		require.NoError(t, err)
		if status != brain.Running {
			break
		}
	}
	return b.calls
}

// outline spells everything about a definition but where it was written.
func outline[A any](def *brain.Definition[A]) string {
	var text strings.Builder
	o := def.Outline()
	for i, n := range o.Nodes {
		fmt.Fprintf(&text, "%s (%s) %v %v %v %q", o.Path(i), n.Kind, n.Params, n.Edges, n.Window, n.Conditions)
		for _, uses := range [][]int{n.Reads, n.Writes} {
			text.WriteString(" |")
			for _, v := range uses {
				fmt.Fprintf(&text, " %s %v", o.Variables[v].Name, o.Variables[v].Type)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}
