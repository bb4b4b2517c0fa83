package main

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
)

// lookEvery is how often the files are looked at, which tests shorten. They are
// polled since they can be on any drive, network shares included.
var lookEvery = 100 * time.Millisecond

// A frame takes its dt in real time, within these bounds. The page's commands wait for one.
const shortestFrame, longestFrame = time.Millisecond, 250 * time.Millisecond

// live runs a brain file in real time, and follows saves.
type live struct {
	*debugCommand
	c      *console
	dbg    *debugger.Debugger
	player *player
	faults faultLog

	// loaded is how the files were when last read, and seen how they were at the last look.
	loaded, seen stamps
	// script is the path of the scenario, and played its stamp when it began to be played.
	script string
	played stamp
}

type stamp struct {
	real           string
	size, modified int64
}

// stamps are by path.
type stamps map[string]stamp

func stampOf(path string) stamp {
	if info, err := os.Stat(path); err == nil {
		return stamp{realPath(path), info.Size(), info.ModTime().UnixNano()}
	}
	return stamp{}
}

func (s stamps) again() stamps {
	now := stamps{}
	for path := range s {
		now[path] = stampOf(path)
	}
	return now
}

// load reads all the files, and notes which they were.
func (l *live) load() (*brain.Definition[agent], *scenario, error) {
	d, before := newDisk(), l.loaded.again()
	defer func() {
		// A save during the load must still count as one.
		l.loaded = stamps{}
		for _, file := range d.files {
			l.loaded[file.label] = stampOf(file.label)
		}
		maps.Copy(l.loaded, before)
	}()
	flags := l.scenarioFlags
	file, err := l.open(d, flags.follow(d, l.File))
	if err == nil {
		file, err = l.tuned(file)
	}
	if err != nil {
		return nil, nil, err
	}
	l.script = flags.Scenario
	return flags.stage(d, file, "")
}

func (l *live) start() error {
	def, s, err := l.load()
	if err == nil {
		l.restart(def, s)
		debugger.Attach(l.dbg, filepath.Base(l.File), func() (*brain.Brain[agent], agent) { return l.player.mind, agent{} }).Watch()
	}
	return err
}

func (l *live) restart(def *brain.Definition[agent], s *scenario) {
	l.player, l.faults, l.played = newPlayer(def, s), faultLog{}, l.loaded[l.script]
}

// look reloads the files once they have changed and then been left alone, since
// an editor may save in several steps.
func (l *live) look() {
	now, before := l.loaded.again(), l.seen
	if l.seen = now; maps.Equal(now, l.loaded) || !maps.Equal(now, before) {
		return
	}
	def, s, err := l.load()
	switch l.dbg.ReportLoad(filepath.Base(l.File), err); {
	case err != nil:
		l.c.report(err)
		l.c.notef("wits: the last version that loaded is still running")
	case l.loaded[l.script] != l.played:
		l.restart(def, s)
		l.c.printf("Started %s again.", l.script)
	default:
		_, err := l.player.mind.Reload(agent{}, def)
		l.player.scenario, l.player.steps.Scenario, l.faults = s, s.Scenario, faultLog{}
		l.faults.report(l.c, l.player.frame, err)
		l.c.printf("Reloaded %s.", l.File)
	}
}

func (l *live) serve(ctx context.Context) {
	frames, looks := time.NewTicker(l.pace()), time.NewTicker(lookEvery)
	defer frames.Stop()
	defer looks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-looks.C:
			before := l.pace()
			if l.look(); l.pace() != before {
				frames.Reset(l.pace())
			}
		case <-frames.C:
			if l.dbg.Proceed() {
				l.faults.report(l.c, l.player.frame, l.player.catchUp())
				_, err := l.player.advance()
				l.faults.report(l.c, l.player.frame, err)
			}
		}
	}
}

func (l *live) pace() time.Duration { return min(max(l.player.dt, shortestFrame), longestFrame) }
