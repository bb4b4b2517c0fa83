package main

import (
	"context"
	"sync"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/examples/megaera/arena"
)

const (
	// keptFrames is how far back the arena and the debugger can be rewound.
	keptFrames = 60 * arena.FramesPerSecond
	// curtain is how many frames the result stays up before the next fight.
	curtain = 4 * arena.FramesPerSecond
)

// show is the game behind -web: one fight after another, in real time.
type show struct {
	debugger *debugger.Debugger

	// The game loop holds the lock for a frame, and a request for a moment. Nobody
	// holds it while writing to a page.
	sync.Mutex
	setup
	def     *brain.Definition[*Boss]
	fight   *Fight
	past    []Scene // each at its frame modulo keptFrames
	over    int     // frames since the fight ended
	human   bool
	input   arena.Input
	viewers int
	notice  string
}

// Scene is what a page draws.
type Scene struct {
	Frame  int64
	Boss   arena.Boss
	Player arena.Player
	Phase  string
	Winner string
}

func newShow(how setup, def *brain.Definition[*Boss]) *show {
	s := &show{debugger: debugger.New(debugger.Options{Frames: keptFrames}), setup: how, def: def, past: make([]Scene, keptFrames)}
	s.begin()
	debugger.Attach(s.debugger, "Megaera", func() (*brain.Brain[*Boss], *Boss) {
		return s.fight.mind, &s.fight.World.Boss
	}).Watch()
	return s
}

// begin starts a fight with the present seed.
func (s *show) begin() {
	s.fight, s.over = newFight(s.def, s.Seed), 0
	s.remember()
}

func (s *show) remember() {
	w := &s.fight.World
	s.past[w.Frame%keptFrames] = Scene{w.Frame, w.Boss, w.Player, s.fight.phase().Name, w.Winner()}
}

// loop plays until ctx ends. It calls between before each frame, with the lock held.
func (s *show) loop(ctx context.Context, between func()) {
	ticker := time.NewTicker(arena.Tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.Lock()
			between()
			s.tick()
			s.Unlock()
		}
	}
}

func (s *show) tick() {
	f := s.fight
	switch {
	case !s.debugger.Proceed():
	case f.World.Winner() != "":
		if s.over++; s.over == curtain {
			s.Seed++
			s.begin()
		}
	default:
		in := s.input
		if !s.human {
			in = f.Bot.Play(&f.World)
		}
		if err := f.step(in); err != nil {
			s.notice = err.Error()
		}
		// A press waits until the player is free to act on it.
		if p := &f.World.Player; p.Act != "" && p.ActFrames == 0 || p.Act == "" {
			s.input = arena.Input{Move: s.input.Move}
		}
		s.remember()
	}
}

// adopt moves the fight onto another brain, without stopping it.
func (s *show) adopt(def *brain.Definition[*Boss]) error {
	f := s.fight
	_, err := f.mind.Reload(&f.World.Boss, def)
	if f.mind.Definition() == def {
		s.def, f.phases = def, phasesOf(def.Outline())
	}
	return err
}
