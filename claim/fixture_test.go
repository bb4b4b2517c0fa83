package claim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
)

// Every test has this one type of agent, since each further one is slow to compile.
type (
	agent     = *Wolf
	behaviour = brain.Behaviour[agent]
	context   = brain.Context[agent]
)

// traits are what the tests add to the Wolf of the examples.
type traits struct {
	calls  []string
	result brain.Status // that its work gives next, if not Running
	rank   int
	uses   uses
}

var (
	tokens = claim.NewTokens("tokens")
	spots  = claim.NewItems[string]("spots")
	spot   = brain.NewKey[string]("spot")
	name   = brain.NewKey[string]("name")
	rank   = brain.Measure("rank", func(w agent) int { return w.rank })
)

// logged is a leaf that notes its calls. Only one called "work" finishes.
type logged string

func (l logged) Build(*brain.Builder[agent]) brain.Node[agent] {
	note := func(call string) func(*context) {
		return func(c *context) { c.Agent.calls = append(c.Agent.calls, call+" "+string(l)) }
	}
	return brain.Node[agent]{
		Kind: "logged", Name: string(l), Start: note("start"), Suspend: note("suspend"), Resume: note("resume"),
		End: func(c *context, how brain.Status) { note(how.String())(c) },
		Update: func(c *context) (result brain.Status) {
			if result = c.Agent.result; result == 0 || l != "work" {
				return brain.Running
			}
			c.Agent.result = 0
			return result
		},
	}
}

var work, circle behaviour = logged("work"), logged("circle")

const tick = 100 * time.Millisecond

// A pack is some agents of one definition that share a board, as plain brains or as a crowd.
type pack struct {
	t       *testing.T
	def     *brain.Definition[agent]
	board   *brain.Board
	wolves  []agent
	minds   []*brain.Brain[agent]
	crowd   *crowd.Crowd[agent]
	handles []crowd.Handle
}

func compile(t testing.TB, root behaviour) *brain.Definition[agent] {
	t.Helper()
	def, err := brain.Compile(root, spot, name)
	require.NoError(t, err)
	return def
}

func newBoard(t require.TestingT, pools ...brain.Variable) *brain.Board {
	board, err := brain.NewBoard(pools...)
	require.NoError(t, err)
	return board
}

func plain(t *testing.T, n int, root behaviour, pools ...brain.Variable) *pack {
	t.Helper()
	p := &pack{t: t, def: compile(t, root), board: newBoard(t, pools...)}
	for i := range n {
		p.wolves, p.minds = append(p.wolves, new(Wolf)), append(p.minds, p.def.New(1))
		name.Set(p.minds[i], string(rune('a'+i)))
		require.NoError(t, p.minds[i].Share(p.board))
	}
	return p
}

func crowded(t *testing.T, n int, root behaviour, pools ...brain.Variable) *pack {
	t.Helper()
	p := &pack{t: t, def: compile(t, root), board: newBoard(t, pools...)}
	var err error
	p.crowd, err = crowd.New(p.def, func(h crowd.Handle) agent { return p.wolves[h.Index()] }, crowd.Options[agent]{Workers: 3})
	require.NoError(t, err)
	require.NoError(t, p.crowd.Share(p.board))
	for range n {
		h, err := p.crowd.Spawn(1)
		require.NoError(t, err)
		mind, err := p.crowd.Brain(h)
		require.NoError(t, err)
		p.wolves, p.minds, p.handles = append(p.wolves, new(Wolf)), append(p.minds, mind), append(p.handles, h)
	}
	return p
}

// bothWays runs a test on plain brains and on a crowd.
func bothWays(t *testing.T, test func(t *testing.T, newPack func(int, behaviour, ...brain.Variable) *pack)) {
	t.Helper()
	for label, maker := range map[string]func(*testing.T, int, behaviour, ...brain.Variable) *pack{"plain": plain, "crowd": crowded} {
		t.Run(label, func(t *testing.T) {
			test(t, func(n int, root behaviour, pools ...brain.Variable) *pack { return maker(t, n, root, pools...) })
		})
	}
}

func (p *pack) update(i int) brain.Status {
	p.t.Helper()
	status, err := p.minds[i].Update(p.wolves[i], tick)
	require.NoError(p.t, err)
	return status
}

func (p *pack) frame() {
	p.t.Helper()
	if p.crowd != nil {
		require.NoError(p.t, p.crowd.Update(tick))
		return
	}
	for i := range p.minds {
		p.update(i)
	}
}

// settle runs enough frames for any change to have had its effect, and returns who is working.
func (p *pack) settle() string {
	p.t.Helper()
	for range 4 {
		p.frame()
	}
	return p.working()
}

func (p *pack) working() (who string) {
	for i, mind := range p.minds {
		if mind.Running("work") {
			who += string(rune('a' + i))
		}
	}
	return who
}

func (p *pack) calls(i int) string {
	calls := strings.Join(p.wolves[i].calls, ", ")
	p.wolves[i].calls = nil
	return calls
}

func (p *pack) must(err error) {
	p.t.Helper()
	require.NoError(p.t, err)
}

// once runs a behaviour, and then does nothing.
func once(b behaviour) behaviour { return bt.Sequence(bt.Succeed(b), behaviour(logged("rest"))) }
