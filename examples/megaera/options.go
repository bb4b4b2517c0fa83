package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
)

const (
	maxRollback = 600
	maxFights   = 10_000_000
)

// setup is what decides a fight.
type setup struct {
	Seed   uint64 `json:",string"`
	Phases [3]string
	File   string `json:",omitempty"` // a brain file, in place of Phases
}

type options struct {
	setup
	json       bool
	save, load string
	at         int64
	rollback   int
	fights     int
	why        int64
	web        string
}

// conflicts lists, for each flag, those that make no sense beside it.
var conflicts = [][]string{
	{"load", "seed", "phases"},
	{"file", "phases"},
	{"web", "json", "save", "load", "rollback", "fights", "why"},
	{"fights", "save", "load", "rollback", "why"},
	{"why", "save", "rollback"},
}

func parseOptions(args []string, usage io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("megaera", flag.ContinueOnError)
	flags.SetOutput(usage)
	flags.Uint64Var(&o.Seed, "seed", 1, "decides the player bot's skill and every chance")
	phases := flags.String("phases", "bt,utility,goap", "the paradigm of each of the three phases: bt, utility or goap")
	flags.BoolVar(&o.json, "json", false, "print the result as JSON")
	flags.StringVar(&o.save, "save", "", "stop after the frame that -at gives, and write the fight to this `file`")
	flags.Int64Var(&o.at, "at", -1, "the `frame` for -save")
	flags.StringVar(&o.load, "load", "", "go on with the fight that -save wrote to this `file`")
	flags.IntVar(&o.rollback, "rollback", 0, "on every frame, go back this many `frames` and play them again")
	flags.IntVar(&o.fights, "fights", 0, "play this `many` fights, with seeds from -seed up, and report on them")
	flags.Int64Var(&o.why, "why", 0, "explain what she was doing in this `frame`, and why")
	flags.StringVar(&o.File, "file", "", "read her brain from this `file`; with -web, it can be edited there, and saving it changes the fight")
	flags.StringVar(&o.web, "web", "", "serve the arena and the debugger at this `address`, such as 127.0.0.1:8080")
	if err := flags.Parse(args); err != nil {
		return o, reported{err}
	}

	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for _, names := range conflicts {
		for _, other := range names[1:] {
			if given[names[0]] && given[other] {
				return o, fmt.Errorf("-%s and -%s do not go together; drop one", names[0], other)
			}
		}
	}
	for _, name := range [...]string{"save", "load", "file", "web"} {
		if given[name] && flags.Lookup(name).Value.String() == "" {
			return o, fmt.Errorf("-%s is empty; give it a value", name)
		}
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; see -help", flags.Arg(0))
	case given["save"] != given["at"]:
		return o, errors.New("-save and -at go together, as in -save fight.json -at 600")
	case given["at"] && o.at < 0:
		return o, fmt.Errorf("-at is %d; give a frame from 0 up", o.at)
	case o.rollback < 0 || o.rollback > maxRollback:
		return o, fmt.Errorf("-rollback is %d; give a number from 0 to %d", o.rollback, maxRollback)
	case given["fights"] && (o.fights < 1 || o.fights > maxFights):
		return o, fmt.Errorf("-fights is %d; give a number from 1 to %d", o.fights, maxFights)
	case given["why"] && o.why < 1:
		return o, fmt.Errorf("-why is %d; give a frame from 1 up", o.why)
	}
	if o.Phases, err = parsePhases(*phases); err != nil {
		return o, fmt.Errorf("-phases: %w", err)
	}
	return o, nil
}

// reported is an error that package flag has already printed.
type reported struct{ error }

func (r reported) Unwrap() error { return r.error }

func parsePhases(text string) (phases [3]string, err error) {
	names := strings.Split(text, ",")
	if len(names) != len(phases) {
		return phases, fmt.Errorf("%q is not three paradigms; give one for each phase, as in bt,utility,goap", text)
	}
	for i, name := range names {
		if phases[i] = strings.ToLower(strings.TrimSpace(name)); paradigms[phases[i]] == nil {
			return phases, fmt.Errorf("there is no paradigm %q; use bt, utility or goap", name)
		}
	}
	return phases, nil
}
