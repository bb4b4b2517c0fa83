package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/megaera/arena"
	"github.com/wits/wits/inspect"
)

const brainFile = "megaera.yaml"

func TestTheFileIsTheSameBrain(t *testing.T) {
	for seed := range 10 {
		assert.Equal(t, resultOf(t, "-seed", strconv.Itoa(seed)), resultOf(t, "-seed", strconv.Itoa(seed), "-file", brainFile))
	}
	def, err := loadFile(brainFile)
	require.NoError(t, err)
	assert.Empty(t, inspect.Lint(def.Outline()))
}

func TestAFightFromAFileSavesAndRollsBack(t *testing.T) {
	save := filepath.Join(t.TempDir(), "fight.json")
	output(t, "-file", brainFile, "-save", save, "-at", "2000")
	assert.Equal(t, resultOf(t), resultOf(t, "-load", save, "-rollback", "3"))
}

func TestSavingTheFileChangesTheFight(t *testing.T) {
	text, err := os.ReadFile(brainFile)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), brainFile)
	require.NoError(t, os.WriteFile(file, text, 0o600))
	s := newStage(t)
	s.File = file
	poll, stop, err := s.follow()
	require.NoError(t, err)
	defer func() { assert.NoError(t, stop()) }()
	edit := func(old, replacement, notice string) {
		require.NoError(t, os.WriteFile(file, bytes.Replace(text, []byte(old), []byte(replacement), 1), 0o600))
		require.Eventually(t, func() bool { poll(); return strings.Contains(s.view("").Notice, notice) }, 10*time.Second, 5*time.Millisecond)
	}

	s.play(130)
	attack := s.fight.World.Boss.Attack
	edit("enter: enrage", "enter: enrgae", `did you mean "enrage"?`)
	assert.True(t, s.view("").Failed)
	_, state := s.ask(http.MethodGet, "/debugger/_wits/state", "")
	assert.Contains(t, state, "enrgae", "the debugger can be open by itself")
	edit("wounded: 0.66", "wounded: 0.99", "Reloaded")
	assert.False(t, s.view("").Failed)
	_, state = s.ask(http.MethodGet, "/debugger/_wits/state", "")
	assert.NotContains(t, state, "enrgae")
	assert.Equal(t, attack.Name, s.view("").Boss.Doing)
	s.play(1)
	assert.Equal(t, attack.Left-arena.Tick, s.fight.World.Boss.Attack.Left, "the attack carries on")
	s.play(60)
	assert.Equal(t, "phase 2", s.view("").Phase)
	assert.ErrorContains(t, s.choose("", []string{"bt", "bt", "bt"}), "comes from a file")
	s.play(noticeTicks)
	assert.Empty(t, s.view("").Notice, "good news clears")

	edit("enter: enrage", "enter: enrgae", "enrgae")
	s.post("/restart", "{}")
	s.play(noticeTicks)
	assert.Contains(t, s.view("").Notice, "enrgae", "an error stays for as long as it is in the file")
}

// BenchmarkBrain replays what the boss saw in one fight, so that only her brain is timed.
func BenchmarkBrain(b *testing.B) {
	fromGo := compiled(b, "bt", "utility", "goap")
	fromFile, err := loadFile(brainFile)
	require.NoError(b, err)

	type frame struct {
		boss  Boss
		event string
	}
	var frames []frame
	f := newFight(fromGo, 1)
	for f.World.Winner() == "" {
		in, ahead := f.Bot.Play(&f.World), f.World
		event := eventOf(ahead.Begin(in), &ahead.Boss)
		frames = append(frames, frame{ahead.Boss, event})
		require.NoError(b, f.step(in))
	}

	for _, by := range []struct {
		name string
		def  *brain.Definition[*Boss]
	}{{"by=go", fromGo}, {"by=file", fromFile}} {
		b.Run(by.name, func(b *testing.B) {
			var boss Boss
			for range b.N {
				mind := by.def.New(1)
				for i := range frames {
					boss = frames[i].boss
					if err := think(mind, &boss, frames[i].event); err != nil {
						b.Fatal(err)
					}
				}
				require.True(b, mind.Running("dead"))
			}
			assert.Equal(b, f.World.Boss, boss)
		})
	}
}
