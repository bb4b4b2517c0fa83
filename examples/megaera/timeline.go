package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/wits/wits/examples/megaera/arena"
)

// timeline prints a line whenever the boss begins something, or changes phase.
type timeline struct {
	out    io.Writer
	fight  *Fight
	doing  string
	phase  string
	swings int
}

func newTimeline(out io.Writer, f *Fight) *timeline {
	fmt.Fprintf(out, "%6s  %-15s  %-15s  %-8s %-8s %s\n", "time", "Megaera", "player", "phase", "paradigm", "move")
	t := &timeline{out: out, fight: f, swings: f.World.Boss.Swings, phase: f.phase().Name}
	t.note()
	return t
}

func (t *timeline) note() {
	boss, phase := &t.fight.World.Boss, t.fight.phase()
	if phase.Name != t.phase && phase.Name != "" {
		if fmt.Fprintln(t.out); t.phase == "" && boss.Enraged {
			t.line(phase, "enrages")
		}
	}
	if boss.Doing == "closes in" && boss.Distance < 5 && phase.Name == t.phase {
		return // a step or two is not news
	}
	if boss.Doing != t.doing || boss.Swings != t.swings || phase.Name != t.phase {
		what := boss.Doing
		if boss.Attack.Name == what && boss.Swings == t.swings {
			what += ", resumed"
		}
		t.line(phase, what)
	}
	t.doing, t.swings, t.phase = boss.Doing, boss.Swings, phase.Name
}

func (t *timeline) line(phase Phase, what string) {
	w := &t.fight.World
	fmt.Fprintf(t.out, "%5.1fs  %s  %s  %-8s %-8s %s\n", seconds(w.Frame), bar(w.Boss.HP), bar(w.Player.HP), phase.Name, phase.Paradigm, what)
}

// close prints how the fight ended.
func (t *timeline) close() {
	r := t.fight.result()
	outcome := map[string]string{"player": "The player wins", "megaera": "Megaera wins", "": "The fight stops"}[r.Winner]
	var moves []string
	for _, name := range sortedKeys(r.Moves) {
		moves = append(moves, fmt.Sprintf("%s %d", name, r.Moves[name]))
	}
	fmt.Fprintf(t.out, "\n%s after %.1f s (%d frames). Moves: %s. Checksum %s.\n",
		outcome, seconds(r.Frames), r.Frames, cmp.Or(strings.Join(moves, ", "), "none"), r.Checksum)
}

func seconds(frames int64) float64 { return float64(frames) / arena.FramesPerSecond }

func bar(hp float64) string {
	full := min(10, int(math.Ceil(hp*10)))
	return fmt.Sprintf("%s%s %3.0f%%", strings.Repeat("█", full), strings.Repeat("░", 10-full), hp*100)
}
