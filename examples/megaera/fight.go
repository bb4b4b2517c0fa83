package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/megaera/arena"
)

// maxFrames is an hour, after which a fight counts as stuck.
const maxFrames = 3600 * arena.FramesPerSecond

// Fight is a game in progress.
type Fight struct {
	State
	mind   *brain.Brain[*Boss]
	phases []Phase // those of the brain, with only their names and paradigms
}

// State is all of a fight but the brain.
type State struct {
	World   arena.World
	Bot     arena.Bot
	Reached []Phase
	Moves   map[string]int
}

// Phase is a combat phase, and when it was first entered.
type Phase struct {
	Name     string  `json:"name"`
	Paradigm string  `json:"paradigm"`
	Frame    int64   `json:"frame"`
	HP       float64 `json:"hp"`
}

// Result is how a fight stands.
type Result struct {
	Winner   string         `json:"winner"`
	Frames   int64          `json:"frames"`
	Phases   []Phase        `json:"phases"`
	Moves    map[string]int `json:"moves"`
	Checksum string         `json:"checksum"`
}

func newFight(def *brain.Definition[*Boss], seed uint64) *Fight {
	return &Fight{
		State: State{World: arena.NewWorld(), Bot: arena.NewBot(seed), Reached: []Phase{}, Moves: map[string]int{}},
		mind:  def.New(seed), phases: phasesOf(def.Outline()),
	}
}

// step plays one frame.
func (f *Fight) step(in arena.Input) error {
	w, boss := &f.World, &f.World.Boss
	swings := boss.Swings

	err := think(f.mind, boss, eventOf(w.Begin(in), boss))
	w.End()

	if boss.Swings != swings {
		f.Moves[boss.Doing]++
	}
	if now := f.phase(); now.Name != "" && !slices.ContainsFunc(f.Reached, func(p Phase) bool { return p.Name == now.Name }) {
		now.Frame, now.HP = w.Frame, boss.HP
		f.Reached = append(f.Reached, now)
	}
	if err != nil {
		return fmt.Errorf("frame %d: %w", w.Frame, err)
	}
	return nil
}

// eventOf returns what the brain is told of a blow, if anything.
func eventOf(blow arena.Act, boss *Boss) string {
	switch {
	case boss.HP <= 0:
		return "killed"
	case blow == arena.Light:
		return "hit.light"
	case blow == arena.Heavy:
		return "hit.heavy"
	}
	return ""
}

// think is the brain's part of a frame.
func think(mind *brain.Brain[*Boss], boss *Boss, event string) error {
	var heard error
	if event != "" {
		heard = mind.Send(boss, event)
	}
	_, err := mind.Update(boss, arena.Tick)
	return errors.Join(heard, err)
}

// stepBot plays one frame with the bot's input.
func (f *Fight) stepBot() error {
	if f.World.Frame >= maxFrames {
		return errors.New("nobody has won after an hour of game time; give the boss a way to attack and to be hit")
	}
	return f.step(f.Bot.Play(&f.World))
}

// play lets the bot fight until the end, or until frame last if that is not
// negative. It calls each, unless that is nil, after every frame.
func (f *Fight) play(last int64, each func() error) (err error) {
	for err == nil && f.World.Winner() == "" && (last < 0 || f.World.Frame < last) {
		if err = f.stepBot(); err == nil && each != nil {
			err = each()
		}
	}
	return err
}

// phase returns the phase that she is in, or the zero Phase.
func (f *Fight) phase() Phase {
	for _, p := range f.phases {
		if f.mind.Running(p.Name) {
			return p
		}
	}
	return Phase{}
}

func (f *Fight) result() Result {
	w := &f.World
	return Result{w.Winner(), w.Frame, f.Reached, f.Moves, fmt.Sprintf("%016x", w.Checksum)}
}

func (s State) clone() State {
	s.Reached, s.Moves = slices.Clone(s.Reached), maps.Clone(s.Moves)
	return s
}

// phasesOf finds a brain's phases, and the paradigm of each, from its outline.
func phasesOf(o *brain.Outline) (phases []Phase) {
	for id, n := range o.Nodes {
		if n.Role.IsState() && strings.HasPrefix(n.Name, "phase") {
			phases = append(phases, Phase{Name: n.Name, Paradigm: paradigmAt(o, id)})
		}
	}
	return phases
}

func paradigmAt(o *brain.Outline, id int) string {
	for _, child := range o.Nodes[id].Children {
		switch o.Nodes[child].Role {
		case brain.RoleOption:
			return "utility"
		case brain.RoleGoal:
			return "goap"
		}
	}
	for _, child := range o.Nodes[id].Children {
		if p := paradigmAt(o, child); p != "bt" {
			return p
		}
	}
	return "bt"
}
