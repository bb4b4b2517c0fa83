package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// Balance is what came of many fights.
type Balance struct {
	Fights        int     `json:"fights"`
	PlayerWins    int     `json:"player_wins"`
	MegaeraWins   int     `json:"megaera_wins"`
	PlayerWinRate float64 `json:"player_win_rate"`
	Frames        struct {
		Min    int64   `json:"min"`
		Median int64   `json:"median"`
		Mean   float64 `json:"mean"`
		Max    int64   `json:"max"`
	} `json:"frames"`
	Phases     map[string]int `json:"phases"` // how many fights reached each
	Moves      map[string]int `json:"moves"`
	NeverTaken []string       `json:"never_taken"`
}

// tally gathers the results of the workers.
type tally struct {
	sync.Mutex
	Balance
	started  int
	lengths  []int64
	coverage inspect.Coverage
	err      error
	progress io.Writer // nil unless it is a terminal
}

func reportFights(def *brain.Definition[*Boss], o options, out, errs io.Writer) error {
	t := &tally{Balance: Balance{Fights: o.fights, Phases: map[string]int{}, Moves: map[string]int{}}}
	if file, ok := errs.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			t.progress = file
		}
	}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			t.work(def, o.Seed)
		}()
	}
	workers.Wait()
	if t.progress != nil {
		fmt.Fprintf(t.progress, "\r%70s\r", "")
	}
	if t.err != nil {
		return t.err
	}
	if t.sumUp(); o.json {
		return json.NewEncoder(out).Encode(t.Balance)
	}
	_, err := io.WriteString(out, t.String())
	return err
}

// work plays fights until there are none left. They all share one definition.
func (t *tally) work(def *brain.Definition[*Boss], firstSeed uint64) {
	var coverage inspect.Coverage
	defer t.coverage.Merge(&coverage)
	for n, ok := t.next(); ok; n, ok = t.next() {
		seed := firstSeed + uint64(n)
		f := newFight(def, seed)
		f.mind.Observe(coverage.Observer())
		t.add(f, seed, f.play(-1, nil))
	}
}

func (t *tally) next() (n int, ok bool) {
	t.Lock()
	defer t.Unlock()
	t.started++
	return t.started - 1, t.started <= t.Fights && t.err == nil
}

func (t *tally) add(f *Fight, seed uint64, err error) {
	t.Lock()
	defer t.Unlock()
	if err != nil {
		t.err = errors.Join(t.err, fmt.Errorf("seed %d: %w", seed, err))
	}
	if f.World.Winner() == "player" {
		t.PlayerWins++
	} else {
		t.MegaeraWins++
	}
	for _, phase := range f.Reached {
		t.Phases[phase.Name]++
	}
	for move, n := range f.Moves {
		t.Moves[move] += n
	}
	t.lengths = append(t.lengths, f.World.Frame)

	const width = 40
	if done := len(t.lengths); t.progress != nil && done%max(1, t.Fights/200) == 0 {
		full := done * width / t.Fights
		fmt.Fprintf(t.progress, "\r%s%s %d of %d", strings.Repeat("█", full), strings.Repeat("░", width-full), done, t.Fights)
	}
}

func (t *tally) sumUp() {
	slices.Sort(t.lengths)
	var total int64
	for _, n := range t.lengths {
		total += n
	}
	t.Frames.Min, t.Frames.Median, t.Frames.Max = t.lengths[0], t.lengths[t.Fights/2], t.lengths[t.Fights-1]
	t.Frames.Mean = float64(total) / float64(t.Fights)
	t.PlayerWinRate = float64(t.PlayerWins) / float64(t.Fights)
	t.NeverTaken = append([]string{}, t.coverage.Report().Never...)
}

func (b *Balance) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "Fights  %d: the player won %d (%.1f%%), Megaera %d\n", b.Fights, b.PlayerWins, 100*b.PlayerWinRate, b.MegaeraWins)
	fmt.Fprintf(&s, "Length  median %.1f s, from %.1f s to %.1f s\n", seconds(b.Frames.Median), seconds(b.Frames.Min), seconds(b.Frames.Max))
	s.WriteString("\nPhases reached\n")
	for _, name := range sortedKeys(b.Phases) {
		fmt.Fprintf(&s, "  %-8s %5.1f%% of fights\n", name, 100*float64(b.Phases[name])/float64(b.Fights))
	}
	s.WriteString("\nMoves\n")
	for _, name := range sortedKeys(b.Moves) {
		fmt.Fprintf(&s, "  %-8s %5.1f a fight\n", name, float64(b.Moves[name])/float64(b.Fights))
	}
	s.WriteString("\nNever taken\n")
	for _, path := range b.NeverTaken {
		s.WriteString("  " + path + "\n")
	}
	if len(b.NeverTaken) == 0 {
		s.WriteString("  nothing: every branch ran\n")
	}
	return s.String()
}

func sortedKeys(counts map[string]int) (keys []string) {
	for key := range counts {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
