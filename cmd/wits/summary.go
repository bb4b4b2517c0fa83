package main

import (
	"fmt"
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/cmd/wits/internal/measure"
)

const (
	// maxFrames is about two days at sixty frames a second.
	maxFrames = 10_000_000
	// maxMeasured bounds the frames of all the runs of a summary or a sweep.
	maxMeasured  = 20 * maxFrames
	defaultSeeds = 100
)

// playFlags say how a brain is to be run, by the commands that run it to an end.
type playFlags struct {
	gameFlags
	scenarioFlags
	constantFlags
	Length string `placeholder:"TIME" help:"How much game time to run. The default is 5s past the last step."`
	Strict bool   `help:"Fail on warnings too, such as of an event that nothing listens for."`
}

// open reads a brain, or the brain of a test, and gives it the constants of the flags.
func (f *playFlags) open(d *disk, path string) (*brainFile, error) {
	file, err := f.gameFlags.open(d, f.follow(d, path))
	if err != nil {
		return nil, err
	}
	return f.tuned(file)
}

// frames returns how many a run has, unless that is too many.
func (s *scenario) frames() (int64, error) {
	switch frames := int64((s.length-1)/s.dt) + 1; {
	case frames > maxFrames:
		return 0, fmt.Errorf("%v in frames of %v is more than %d frames; shorten the length, or raise dt", s.length, s.dt, maxFrames)
	case s.length > math.MaxInt64-s.dt:
		return 0, fmt.Errorf("%v is more than a brain's clock can count; shorten the length, or lower dt", s.length)
	default:
		return frames, nil
	}
}

// troubles are the faults and the warnings of some runs, each of which is reported once.
type troubles struct {
	c                *console
	faults, warnings faultLog
	hints            *narrator
}

func newTroubles(c *console) troubles {
	hints := newNarrator(c)
	hints.onlyHints = true
	return troubles{c, faultLog{}, faultLog{}, hints}
}

func (t troubles) warn(e *brain.Error) {
	if e != nil && !t.warnings[e.Error()] {
		t.warnings[e.Error()] = true
		t.c.report(mistakeIn(e.Source, "warning: %w", e.Err))
	}
}

// vet warns of what a scenario would do in vain.
func (t troubles) vet(p *player, frames int64) {
	for _, e := range p.steps.Unheard() {
		t.warn(e)
	}
	t.warn(p.Missed(p.dt * time.Duration(frames)))
}

// verdict is the error of a command that has otherwise gone well.
func (t troubles) verdict(strict bool) error {
	if len(t.faults) > 0 || strict && len(t.warnings) > 0 {
		return exitFailed
	}
	return nil
}

// summarise runs a scenario with so many seeds, counting up from its own. It is one of some summaries.
func (t troubles) summarise(def *brain.Definition[agent], s *scenario, seeds, summaries int) (measure.Summary, error) {
	frames, err := s.frames()
	if err != nil {
		return measure.Summary{}, err
	}
	if int64(seeds) > maxMeasured/frames/int64(summaries) {
		return measure.Summary{}, fmt.Errorf("the runs would have more than %d frames in all; lower --seeds, shorten the length, or raise dt", maxMeasured)
	}
	ctx, stop := t.c.interruptible()
	defer stop()
	tally, each := measure.NewTally(def.Outline()), *s
	for i := range seeds {
		each.seed = s.seed + uint64(i)
		p := newPlayer(def, &each)
		if tally.NextRun(); i == 0 {
			t.vet(p, frames)
			p.mind.Observe(tally, t.hints)
		} else {
			p.mind.Observe(tally)
		}
		for err := p.catchUp(); ; _, err = p.advance() {
			for _, e := range split(err) {
				if !t.faults[e.Error()] && len(t.faults) < 200 {
					t.faults[e.Error()] = true
					t.c.report(&brain.Error{Source: e.Source, Path: e.Path, Err: fmt.Errorf("with seed %d, in frame %d: %w", each.seed, p.frame, e.Err)})
				}
			}
			if ctx.Err() != nil {
				return measure.Summary{}, exitInterrupted
			}
			if p.frame == frames {
				break
			}
		}
	}
	return tally.Summary(s.dt), nil
}

// describeRuns says how a summary was made.
func describeRuns(s measure.Summary) string {
	return fmt.Sprintf("%s of %v", plural(s.Runs, "run"), time.Duration(math.Round(s.Length*1e6))*time.Microsecond)
}

func validateSeeds(seeds *int) error {
	if seeds != nil && *seeds < 1 {
		return fmt.Errorf("--seeds is %d; give at least 1", *seeds)
	}
	return nil
}

func seedsOr(seeds *int) int {
	if seeds == nil {
		return defaultSeeds
	}
	return *seeds
}
