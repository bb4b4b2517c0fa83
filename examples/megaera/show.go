package main

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/editor"
	"github.com/wits/wits/examples/megaera/arena"
)

const (
	// rewindFrames is how far back the debugger can be rewound.
	rewindFrames = 60 * arena.FramesPerSecond
	// keptScenes is more, so that the debugger's oldest frame is still there when a page asks for its scene.
	keptScenes = 2 * rewindFrames
	// noticeTicks is how long good news stays up.
	noticeTicks = 4 * arena.FramesPerSecond
)

// show is the game behind -web: a fight in real time. It waits for the first
// request, and keeps its result until a page asks for another fight.
type show struct {
	debugger *debugger.Debugger
	editor   *editor.Editor // nil unless the brain comes from a file

	// The game loop holds the lock for a frame, and a request for a moment. Nobody
	// holds it while writing to a page.
	sync.Mutex
	setup
	controls
	def    *brain.Definition[*Boss]
	fight  *Fight
	fights int     // how many have begun
	past   []Scene // each at its frame modulo keptScenes
	opened bool    // there has been a request
	paused bool    // by the debugger

	// A page shows the first of these that is set.
	fileError string // until the file loads
	fault     string // the brain's first, until the next fight or reload
	news      string // for newsTicks
	newsTicks int
}

// Scene is all that a page draws of one frame.
type Scene struct {
	Frame  int64
	Seed   string
	Boss   arena.Boss
	Player arena.Player
	Human  bool // the bot is not playing
	Phases []Phase
	Phase  string
	Winner string
}

func newShow(how setup, def *brain.Definition[*Boss]) *show {
	// A fight is only for watching, so a pause outlasts the page that asked for it.
	dbg := debugger.New(debugger.Options{Frames: rewindFrames, Patience: 24 * time.Hour})
	s := &show{debugger: dbg, setup: how, def: def, past: make([]Scene, keptScenes)}
	s.begin()
	debugger.Attach(s.debugger, "Megaera", func() (*brain.Brain[*Boss], *Boss) {
		return s.fight.mind, &s.fight.World.Boss
	}).Watch()
	return s
}

// begin starts a fight with the present seed.
func (s *show) begin() {
	s.fight, s.fault = newFight(s.def, s.Seed), ""
	s.fights++
	s.dropPresses()
}

// present returns the scene as it is now. A reload, or an event from the
// debugger, changes it between frames.
func (s *show) present() Scene {
	f, w := s.fight, &s.fight.World
	return Scene{w.Frame, strconv.FormatUint(s.Seed, 10), w.Boss, w.Player, s.human, f.phases, f.phase().Name, w.Winner()}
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
	if s.newsTicks = max(0, s.newsTicks-1); s.newsTicks == 0 {
		s.news = ""
	}
	f := s.fight
	if s.paused = !s.debugger.Proceed(); s.paused || !s.opened || f.World.Winner() != "" {
		return
	}
	// The debugger counts what happens between two frames as part of the first.
	s.past[f.World.Frame%keptScenes] = s.present()
	in := s.input
	if !s.human {
		in = f.Bot.Play(&f.World)
	}
	s.noteFault(f.step(in))
	// A press waits until the player is free to act on it.
	if p := &f.World.Player; p.Act == "" || p.ActFrames == 0 {
		s.dropPresses()
	}
}

func (s *show) noteFault(err error) {
	if err != nil && s.fault == "" {
		s.fault = err.Error()
	}
}

// adopt moves the fight onto another brain, without stopping it.
func (s *show) adopt(def *brain.Definition[*Boss]) error {
	f, wasBusy := s.fight, s.fight.busy()
	_, err := f.mind.Reload(&f.World.Boss, def)
	if f.mind.Definition() == def {
		s.def, f.phases = def, phasesOf(def.Outline())
	}
	if wasBusy && !f.busy() {
		f.World.Boss.Doing = "thinks again" // until her next frame
	}
	return err
}

// busy reports whether a task of hers is running.
func (f *Fight) busy() bool {
	nodes := f.mind.Outline().Nodes
	return slices.ContainsFunc(f.mind.Active(), func(id int) bool { return len(nodes[id].Children) == 0 && !nodes[id].Role.IsState() })
}
