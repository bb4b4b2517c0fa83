// Package release_test holds every release to what earlier ones stored.
//
// The files in testdata were written, or accepted, by the release that their
// folder is named for, and these tests pass on it. The behaviours here are part
// of that record: a save opens only on the definition that it was made from.
package release_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

const (
	folder = "testdata/672dd30/"
	tick   = 100 * time.Millisecond
)

type (
	context   = brain.Context[*actor]
	behaviour = brain.Behaviour[*actor]
)

// actor is the agent. Nothing in it changes but its calls, so a save needs only the brain.
type actor struct {
	HP    float64
	Home  spot
	calls []string
}

type spot struct{ X, Y float64 }

func (a *actor) note(format string, args ...any) {
	a.calls = append(a.calls, fmt.Sprintf(format, args...))
}

// line returns a frame's line of a transcript, and forgets the calls in it.
func (a *actor) line(frame int) string {
	line := fmt.Sprintf("%d: %s", frame, strings.Join(a.calls, ", "))
	a.calls = nil
	return strings.TrimSpace(line)
}

// work succeeds after some updates, or never if that is zero. It notes every call.
type work struct {
	Name    string
	Updates int
	done    int
}

func (w *work) Update(c *context) brain.Status {
	w.done++
	c.Agent.note("%s %d", w.Name, w.done)
	if w.done == w.Updates {
		return brain.Success
	}
	return brain.Running
}

func (w *work) Suspend(c *context) { c.Agent.note("suspend %s", w.Name) }
func (w *work) Resume(c *context)  { c.Agent.note("resume %s", w.Name) }

func (w *work) End(c *context, status brain.Status) {
	if status == brain.Aborted {
		c.Agent.note("abort %s", w.Name)
	}
}

func task(name string, updates int) behaviour {
	return brain.Task(name, &work{Name: name, Updates: updates})
}

func say(text string) func(*context) {
	return func(c *context) { c.Agent.note("%s", text) }
}

// during holds from one frame up to another.
func during(from, to int64) brain.Condition[*actor] {
	return brain.IfContext(fmt.Sprintf("frames %d to %d", from, to), func(c *context) bool {
		return from <= c.Frame() && c.Frame() < to
	})
}

func compile(t *testing.T, root behaviour, variables ...brain.Variable) *brain.Definition[*actor] {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def
}

func stored(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(folder + name)
	require.NoError(t, err)
	require.NotEmpty(t, data, name)
	return data
}

func storedLines(t *testing.T, name string) []string {
	t.Helper()
	return strings.Split(strings.TrimSuffix(string(stored(t, name)), "\n"), "\n")
}
