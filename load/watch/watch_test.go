package watch_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/watch"
)

type agent struct{ calls []string }

type hold struct{ Pose string }

func (h *hold) Start(c *brain.Context[*agent]) {
	c.Agent.calls = append(c.Agent.calls, "start "+h.Pose)
}
func (h *hold) Update(*brain.Context[*agent]) brain.Status { return brain.Running }
func (h *hold) End(c *brain.Context[*agent], _ brain.Status) {
	c.Agent.calls = append(c.Agent.calls, "end "+h.Pose)
}

func registry() *load.Registry[*agent] {
	r := load.NewRegistry[*agent]()
	load.Task(r, "hold", &hold{})
	r.Decorator("explode", func(brain.Behaviour[*agent]) brain.Behaviour[*agent] { panic("bang") })
	return r
}

const settle = 15 * time.Millisecond

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte("wits: 1\n"+text), 0o644))
}

func replace(t *testing.T, dir, name, text string) {
	t.Helper()
	write(t, dir, name+"~", text)
	require.NoError(t, os.Rename(filepath.Join(dir, name+"~"), filepath.Join(dir, name)))
}

func posing(pose string) string { return "brain: {name: " + pose + ", hold: " + pose + "}" }

func start(t *testing.T, dir, text string) *watch.Watcher[*agent] {
	t.Helper()
	if text != "" {
		write(t, dir, "b.yaml", text)
	}
	w, err := watch.New(registry(), dir, "b.yaml", watch.Options{Settle: settle})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	return w
}

// awaitRoot polls until the root has a name. On a busy machine a save may first be seen half done.
func awaitRoot(t *testing.T, w *watch.Watcher[*agent], name string) {
	t.Helper()
	require.Eventually(t, func() bool {
		changed, _ := w.Poll()
		return changed && w.Definition().Outline().Nodes[0].Name == name
	}, 10*time.Second, time.Millisecond)
}

func awaitError(t *testing.T, w *watch.Watcher[*agent], text string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, err := w.Poll()
		assert.ErrorContains(c, err, text)
	}, 10*time.Second, time.Millisecond)
}

func TestSavesReachLiveAgents(t *testing.T) {
	for name, save := range map[string]func(*testing.T, string, string, string){"write": write, "rename": replace} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			w := start(t, dir, posing("a"))
			a, mind := new(agent), w.Definition().New(1)
			frame := func() {
				_, err := w.Reload(mind, a)
				require.NoError(t, err)
				_, err = mind.Update(a, time.Second)
				require.NoError(t, err)
			}
			frame()
			for _, pose := range []string{"b", "c"} {
				save(t, dir, "b.yaml", posing(pose))
				time.Sleep(3 * settle)
				frame()
				assert.NotContains(t, a.calls, "start "+pose, "nothing changes before Poll")
				awaitRoot(t, w, pose)
				frame()
			}
			assert.Equal(t, []string{"start a", "end a", "start b", "end b", "start c"}, a.calls)
		})
	}
}

func TestBrokenEditKeepsTheOldDefinition(t *testing.T) {
	dir := t.TempDir()
	w := start(t, dir, posing("a"))
	old := w.Definition()
	replace(t, dir, "b.yaml", "brain: hlod")
	awaitError(t, w, `b.yaml:2:8: hlod: no action "hlod"; did you mean "hold"?`)
	_, err := w.Poll()
	assert.NoError(t, err, "it is reported once")
	replace(t, dir, "b.yaml", "brain: {explode: hold}")
	awaitError(t, w, "panicked: bang")
	require.NoError(t, os.Remove(filepath.Join(dir, "b.yaml")))
	awaitError(t, w, "does not exist")
	assert.Same(t, old, w.Definition())
	write(t, dir, "b.yaml", posing("b"))
	awaitRoot(t, w, "b")
}

func TestIncludesAreFollowed(t *testing.T) {
	dir := t.TempDir()
	w := start(t, dir, posing("a"))
	replace(t, dir, "b.yaml", "include: parts/deep/p.yaml")
	awaitError(t, w, "cannot include")
	write(t, dir, "parts/deep/p.yaml", posing("b"))
	awaitRoot(t, w, "b")
	replace(t, dir, "parts/deep/p.yaml", posing("c"))
	awaitRoot(t, w, "c")

	require.NoError(t, os.RemoveAll(filepath.Join(dir, "parts")))
	write(t, dir, "parts/deep/p.yaml", posing("d"))
	awaitRoot(t, w, "d")
	replace(t, dir, "b.yaml", posing("e"))
	awaitRoot(t, w, "e")
}

func TestWholeFolderIsReplaced(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "assets", "brains")
	w := start(t, dir, posing("a"))
	require.NoError(t, os.RemoveAll(filepath.Dir(dir)))
	awaitError(t, w, "does not exist")
	write(t, dir, "b.yaml", posing("b"))
	awaitRoot(t, w, "b")
}

func TestLinksAreFollowed(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	write(t, elsewhere, "real.yaml", posing("a"))
	if err := os.Symlink(filepath.Join(elsewhere, "real.yaml"), filepath.Join(dir, "b.yaml")); err != nil {
		t.Skip("no links here:", err)
	}
	w := start(t, dir, "")
	time.Sleep(3 * settle)
	replace(t, elsewhere, "real.yaml", posing("b"))
	awaitRoot(t, w, "b")

	require.NoError(t, os.Remove(filepath.Join(elsewhere, "real.yaml")))
	awaitError(t, w, "does not exist")
	time.Sleep(3 * settle)
	write(t, elsewhere, "real.yaml", posing("c"))
	awaitRoot(t, w, "c")
}

func TestACycleOfLinksIsAnError(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("b.yaml", filepath.Join(dir, "b.yaml")); err != nil {
		t.Skip("no links here:", err)
	}
	_, err := watch.New(registry(), dir, "b.yaml", watch.Options{})
	assert.ErrorContains(t, err, "b.yaml")
}

func TestClosingInMidLookIsNoNews(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "b.yaml", posing("a"))
	for range 5 {
		w, err := watch.New(registry(), dir, "b.yaml", watch.Options{Settle: 1})
		require.NoError(t, err)
		runtime.Gosched()
		require.NoError(t, w.Close())
		changed, err := w.Poll()
		require.NoError(t, err)
		require.False(t, changed)
	}
}

func TestNoNewsCostsNothing(t *testing.T) {
	dir := t.TempDir()
	w := start(t, dir, posing("a"))
	replace(t, dir, "b.yaml", posing("a"))
	write(t, dir, "other.yaml", "brain: hlod")
	time.Sleep(5 * settle)
	a, mind := new(agent), w.Definition().New(1)
	require.NoError(t, w.Close())
	changed, err := w.Poll()
	assert.False(t, changed)
	assert.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		_, _ = w.Poll()
		_, _ = w.Reload(mind, a)
	}))
}

func TestNew(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "b.yaml", "subtrees: {part: hold}")
	_, err := watch.New(registry(), dir, "b.yaml", watch.Options{})
	assert.ErrorContains(t, err, "has no brain")
	_, err = watch.New(registry(), dir, "b.yaml", watch.Options{Settle: -1})
	assert.ErrorContains(t, err, "Settle")
	_, err = watch.New(registry(), dir, "b.yaml", watch.Options{Subtree: "prat"})
	assert.ErrorContains(t, err, `did you mean "part"?`)
	w, err := watch.New(registry(), dir, "b.yaml", watch.Options{Subtree: "part"})
	require.NoError(t, err)
	assert.Equal(t, "part", w.Definition().Outline().Nodes[0].Name)
	assert.NoError(t, w.Close())
}
