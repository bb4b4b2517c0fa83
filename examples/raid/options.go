package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/wits/wits/examples/raid/encounter"
)

const (
	maxWorkers  = 256
	maxRollback = 60 // as far back as a pool of jobs journals by default
)

type options struct {
	encounter.Options
	json         bool
	save, load   string
	at, rollback int
}

func parseOptions(args []string, usage io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("raid", flag.ContinueOnError)
	flags.SetOutput(usage)
	flags.Uint64Var(&o.Seed, "seed", 1, "decides the bots' skill and every chance")
	flags.IntVar(&o.Workers, "workers", 2, "how `many` goroutines find paths, and update each crowd")
	flags.BoolVar(&o.json, "json", false, "print the result as JSON")
	flags.StringVar(&o.save, "save", "", "stop after the frame that -at gives, and write the raid to this `file`")
	flags.IntVar(&o.at, "at", -1, "the `frame` for -save")
	flags.StringVar(&o.load, "load", "", "go on with the raid that -save wrote to this `file`")
	flags.IntVar(&o.rollback, "rollback", 0, "on every frame, go back this many `frames` and play them again")
	folder := flags.String("brains", "", "read the brains from this `folder`, such as a copy of examples/raid/brains")
	if err := flags.Parse(args); err != nil {
		return o, reported{err}
	}

	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for _, name := range [...]string{"save", "load", "brains"} {
		if given[name] && flags.Lookup(name).Value.String() == "" {
			return o, fmt.Errorf("-%s is empty; give it a value", name)
		}
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; see -help", flags.Arg(0))
	case given["load"] && given["seed"]:
		return o, errors.New("-load and -seed do not go together, since a save has its seed; drop one")
	case given["save"] != given["at"]:
		return o, errors.New("-save and -at go together, as in -save raid.save -at 3000")
	case given["at"] && o.at < 0:
		return o, fmt.Errorf("-at is %d; give a frame from 0 up", o.at)
	case o.Workers < 1 || o.Workers > maxWorkers:
		return o, fmt.Errorf("-workers is %d; give a number from 1 to %d", o.Workers, maxWorkers)
	case o.rollback < 0 || o.rollback > maxRollback:
		return o, fmt.Errorf("-rollback is %d; give a number from 0 to %d", o.rollback, maxRollback)
	}
	if *folder != "" {
		if info, err := os.Stat(*folder); err != nil || !info.IsDir() {
			return o, fmt.Errorf("-brains: %s is not a folder; give a copy of examples/raid/brains", *folder)
		}
		o.Brains = os.DirFS(*folder)
	}
	return o, nil
}

// reported is an error that package flag has already printed.
type reported struct{ error }

func (r reported) Unwrap() error { return r.error }
