// Megaera is a boss fight against a seeded bot. A machine drives her three
// phases, and each phase chooses its moves with a tree, a reasoner or a planner.
// Her brain is in brain.go. She is an homage to the boss of Hades, with moves
// and numbers of our own.
//
//	go run ./examples/megaera
//	go run ./examples/megaera -seed 7 -phases goap,bt,utility -json
//	go run ./examples/megaera -web 127.0.0.1:8080
//	go run ./examples/megaera -help
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/wits/wits/brain"
)

func main() {
	switch err := run(os.Args[1:], os.Stdout, os.Stderr); {
	case err == nil, errors.Is(err, flag.ErrHelp):
	case errors.As(err, new(reported)):
		os.Exit(2)
	default:
		fmt.Fprintln(os.Stderr, "megaera:", err)
		os.Exit(1)
	}
}

func run(args []string, out, errs io.Writer) error {
	o, err := parseOptions(args, errs)
	if err != nil {
		return err
	}
	var saved saveFile
	if o.load != "" {
		if saved, err = readSave(o.load); err != nil {
			return err
		}
		file := cmp.Or(o.File, saved.Setup.File) // it may have moved
		o.setup, o.File = saved.Setup, file
	}
	def, err := o.compile()
	if err != nil {
		return err
	}
	if o.web != "" {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return serve(ctx, def, o, out)
	}
	if o.fights > 0 {
		return reportFights(def, o, out, errs)
	}

	f := newFight(def, o.Seed)
	if o.load != "" {
		if err := saved.resume(f); err != nil {
			return fmt.Errorf("%s: %w", o.load, err)
		}
	}
	if o.why > 0 {
		return explain(f, o, out)
	}
	return playOne(f, o, out)
}

func (s setup) compile() (*brain.Definition[*Boss], error) {
	if s.File != "" {
		return loadFile(s.File)
	}
	// A save may come from a build that had other paradigms.
	phases, err := parsePhases(strings.Join(s.Phases[:], ","))
	if err != nil {
		return nil, err
	}
	return brain.Compile(megaera(phases))
}

func playOne(f *Fight, o options, out io.Writer) error {
	if o.save != "" && o.at < f.World.Frame {
		return fmt.Errorf("-at is %d, and the loaded fight is at frame %d already; give a later frame", o.at, f.World.Frame)
	}
	rewind, err := newRewinder(f, o.rollback)
	if err != nil {
		return err
	}
	var story *timeline
	if !o.json {
		story = newTimeline(out, f)
	}
	err = f.play(o.at, func() error {
		if o.rollback > 0 {
			if err := rewind.replay(); err != nil {
				return err
			}
		}
		if story != nil {
			story.note()
		}
		return nil
	})
	if err == nil && o.save != "" {
		err = saveFight(o.save, o.setup, f)
	}
	switch {
	case err != nil:
		return err
	case o.json:
		return json.NewEncoder(out).Encode(f.result())
	}
	story.close()
	return nil
}
