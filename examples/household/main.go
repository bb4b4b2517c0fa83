// Household simulates three residents whose motives decay, and who share the
// objects that offer to meet them. One reasoner serves all three.
//
//	go run ./examples/household -days 7 -seed 1
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/wits/wits/brain"
)

const (
	frame   = time.Minute
	day     = 24 * time.Hour
	maxDays = 3650
)

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "household:", err)
		os.Exit(2)
	}
}

func run(args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("household", flag.ContinueOnError)
	flags.SetOutput(stderr)
	days := flags.Int("days", 7, "how many days to simulate")
	seed := flags.Uint64("seed", 1, "the seed of the residents' whims")
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; use -days or -seed", flags.Arg(0))
	case *days < 1 || *days > maxDays:
		return fmt.Errorf("-days is %d; use 1 to %d", *days, maxDays)
	}

	house := newHouse()
	lowest, err := simulate(house, *days, *seed, func(now time.Duration, r *Resident) {
		fmt.Fprintf(stdout, "day %d %02d:%02d  %-8s %-12s %s\n",
			now/day+1, now%day/time.Hour, now%time.Hour/time.Minute, r.Name, r.Using.Name, r.Level.text())
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(stdout, "\nlowest levels")
	for i, r := range house.Residents {
		fmt.Fprintf(stdout, "%-8s %s\n", r.Name, lowest[i].text())
	}
	return nil
}

// simulate calls began whenever a resident starts to use an object, and returns
// each resident's lowest levels.
func simulate(house *House, days int, seed uint64, began func(time.Duration, *Resident)) ([]Levels, error) {
	def, err := brain.Compile(newMind())
	if err != nil {
		return nil, err
	}
	var minds []*brain.Brain[*Resident]
	var lowest []Levels
	seeds := brain.NewRand(seed)
	for _, r := range house.Residents {
		minds, lowest = append(minds, def.New(seeds.Uint64())), append(lowest, r.Level)
	}
	for now := frame; now <= time.Duration(days)*day; now += frame {
		for i, r := range house.Residents {
			r.Live(frame)
			before := r.Using
			if _, err := minds[i].Update(r, frame); err != nil {
				return nil, fmt.Errorf("%s: %w", r.Name, err)
			}
			if r.Using != nil && r.Using != before {
				began(now, r)
			}
			for m, level := range r.Level {
				lowest[i][m] = min(lowest[i][m], level)
			}
		}
	}
	return lowest, nil
}

func (l Levels) text() string {
	return fmt.Sprintf("hunger %3.0f  sleep %3.0f  company %3.0f  hygiene %3.0f", l[Hunger], l[Sleep], l[Company], l[Hygiene])
}
