package btcpp_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

// robot logs the calls that its nodes get.
type robot struct {
	frame int
	calls []string
	Level int
	Alert bool
}

func (r *robot) Sees() bool { return r.Alert }

type (
	// Guard is the examples' name for the agent. Another type would be compiled afresh.
	Guard = robot

	context    = brain.Context[*robot]
	behaviour  = brain.Behaviour[*robot]
	definition = brain.Definition[*robot]
)

func (r *robot) log(format string, args ...any) {
	r.calls = append(r.calls, fmt.Sprintf(format, args...))
}

// result returns the letter for this frame. The last one goes on for ever.
func (r *robot) result(letters string) byte { return letters[min(r.frame, len(letters)-1)] }

// act gives one of its letters in each frame, and logs itself by them.
type act struct{ Gives string }

func (a *act) Update(c *context) brain.Status {
	c.Agent.log("%s", a.Gives)
	return map[byte]brain.Status{'R': brain.Running, 'S': brain.Success, 'F': brain.Failure}[c.Agent.result(a.Gives)]
}

func (a *act) End(c *context, how brain.Status) {
	if how == brain.Aborted {
		c.Agent.log("abort %s", a.Gives)
	}
}

type say struct{ Text string }

func (s *say) Update(c *context) brain.Status {
	c.Agent.log("say %s", s.Text)
	return brain.Success
}

type count struct{ Key brain.Key[int] }

func (n *count) Update(c *context) brain.Status {
	n.Key.Set(c, n.Key.Get(c)+1)
	c.Agent.log("count %d", n.Key.Get(c))
	return brain.Success
}

type point struct{ X, Y float64 }

type move struct {
	To    point
	Via   []int
	Speed float64
	Run   bool
}

func (m *move) Update(c *context) brain.Status {
	c.Agent.log("move %v", *m)
	return brain.Success
}

// often holds on the frames that it does not divide.
func often(n int) brain.Condition[*robot] {
	return brain.If(fmt.Sprint("often ", n), func(r *robot) bool { return r.frame%n != 0 })
}

func game() *load.Registry[*robot] {
	reg := load.NewRegistry[*robot]()
	load.Task(reg, "Act", &act{})
	load.Task(reg, "Say", &say{Text: "nothing"})
	load.Task(reg, "Wait", &say{})
	load.Task(reg, "Count", &count{})
	load.Task(reg, "Move", &move{})
	load.DoWith(reg, "Tell", struct{ Words []string }{}, func(c *context, p struct{ Words []string }) { c.Agent.log("tell %q", p.Words) })
	load.IfWith(reg, "Is", act{}, func(c *context, a act) bool { return c.Agent.result(a.Gives) == 'S' })
	for n := 2; n <= 4; n++ {
		reg.Condition(often(n))
	}
	reg.Composite("Backwards", func(children ...behaviour) behaviour {
		return bt.Sequence(children[1], bt.Cooldown(0, children[0]))
	})
	reg.Decorator("Committed", brain.Commit[*robot])
	load.DecoratorWith(reg, "Times", struct{ N int }{1}, func(p struct{ N int }, child behaviour) behaviour { return bt.Repeat(p.N, child) })
	return reg
}

// tree is a <BehaviorTree>.
func tree(id, body string) string { return `<BehaviorTree ID="` + id + `">` + body + `</BehaviorTree>` }

// v4 and v3 are files whose main tree is on their second line.
func v4(main string, rest ...string) string {
	return `<root BTCPP_format="4" main_tree_to_execute="Main">` + tree("Main", "\n"+main+"\n") + strings.Join(rest, "\n") + `</root>`
}

func v3(main string, rest ...string) string {
	return strings.Replace(v4(main, rest...), ` BTCPP_format="4"`, "", 1)
}

func model(nodes string) string { return "<TreeNodesModel>" + nodes + "</TreeNodesModel>" }

// folder takes names and contents in turn.
func folder(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return fsys
}

func read(text string) (*definition, error) {
	return game().Load(folder("t.xml", text), "t.xml", btcpp.Format())
}

func mustRead(t require.TestingT, text string) *definition {
	def, err := read(text)
	require.NoError(t, err, text)
	return def
}

// play returns the calls and the result of each of some frames of 100 ms, as in "say hi =S | abort R =F".
func play(t require.TestingT, def *definition, frames int) string {
	mind, played := def.New(1), make([]string, frames)
	for frame := range frames {
		r := &robot{frame: frame}
		status, err := mind.Update(r, 100*time.Millisecond)
		require.NoError(t, err)
		played[frame] = strings.TrimSpace(strings.Join(r.calls, ", ") + " =" + strings.ToUpper(status.String()[:1]))
	}
	return strings.Join(played, " | ")
}

// plays checks what each file does.
func plays(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if !strings.HasPrefix(text, "<root") {
			text = v4(text)
		}
		def, frames := mustRead(t, text), strings.Count(want, "|")+1
		require.Equal(t, want, play(t, def, frames), text)
		if exported, err := btcpp.Export(def.Outline()); !strings.Contains(text, "ParallelAll") {
			require.NoError(t, err, text)
			require.Equal(t, want, play(t, mustRead(t, string(exported)), frames), "%s\nexported as\n%s", text, exported)
		}
	}
}

// refuses checks that each file has one mistake, which begins as given.
func refuses(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		_, err := read(text)
		if err == nil || !strings.HasPrefix(err.Error(), "t.xml:"+want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\n got %v\nwant t.xml:%s", text, err, want)
		}
	}
}

// warns checks that each file loads, with a warning that begins as given.
func warns(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var got string
		for _, w := range inspect.Lint(mustRead(t, text).Outline()) {
			got += fmt.Sprint(w.Source, ": ", w.Err, "\n")
		}
		if !strings.Contains(got, "t.xml:"+want) {
			t.Errorf("%s\n got %v\nwant t.xml:%s", text, got, want)
		}
	}
}
