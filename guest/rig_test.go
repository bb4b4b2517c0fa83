package guest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/guest"
)

type (
	agent     struct{ ready bool }
	behaviour = brain.Behaviour[*agent]
	context   = brain.Context[*agent]
)

const tick = 100 * time.Millisecond

var (
	using = brain.NewKey[string]("using")
	count = brain.NewKey[int]("count")
	ready = brain.If("ready", func(a *agent) bool { return a.ready })
)

// rig is a library, a log of calls, and a brain that uses them.
type rig struct {
	t *testing.T
	braintest.Log[*agent]
	library guest.Library[*agent]
	agent   agent
	mind    *brain.Brain[*agent]
}

func newRig(t *testing.T) *rig { return &rig{t: t} }

// use is the node that runs what "using" names.
func (r *rig) use() behaviour { return brain.Named("use", guest.Run(&r.library, using)) }

func (r *rig) add(name string, b behaviour, variables ...brain.Variable) {
	r.t.Helper()
	require.NoError(r.t, r.library.Add(name, b, variables...))
}

func (r *rig) compile(root behaviour, variables ...brain.Variable) *brain.Definition[*agent] {
	r.t.Helper()
	def, err := brain.Compile(root, append(variables, using.Is("anvil"))...)
	require.NoError(r.t, err)
	return def
}

// host makes the brain, which begins by using the anvil.
func (r *rig) host(root behaviour, variables ...brain.Variable) {
	r.t.Helper()
	r.mind = r.compile(root, variables...).New(1)
}

func (r *rig) update() (brain.Status, error) { return r.mind.Update(&r.agent, tick) }

// frames runs so many, and returns the calls since it was last asked.
func (r *rig) frames(n int) []string {
	r.t.Helper()
	for range n {
		_, err := r.update()
		require.NoError(r.t, err)
	}
	return r.Take()
}

// with runs a frame after naming a guest.
func (r *rig) with(name string) []string {
	r.t.Helper()
	using.Set(r.mind, name)
	return r.frames(1)
}

func (r *rig) send(event string) []string {
	r.t.Helper()
	require.NoError(r.t, r.mind.Send(&r.agent, event))
	return r.Take()
}

func (r *rig) note(what string) behaviour { return brain.Do(what, r.Hook(what)) }

func (r *rig) checksum() uint64 {
	r.t.Helper()
	sum, err := r.mind.Checksum()
	require.NoError(r.t, err)
	return sum
}

func (r *rig) snapshot() *brain.Snapshot {
	r.t.Helper()
	s := new(brain.Snapshot)
	require.NoError(r.t, r.mind.Snapshot(s))
	return s
}

func (r *rig) save() brain.Save {
	r.t.Helper()
	save, err := r.mind.Save()
	require.NoError(r.t, err)
	return save
}

// reopen puts in the brain's place a new one that has loaded its save.
func (r *rig) reopen() {
	r.t.Helper()
	save, sum := r.save(), r.checksum()
	r.mind = r.mind.Definition().New(0)
	require.NoError(r.t, r.mind.Load(save))
	require.Equal(r.t, sum, r.checksum())
}
