// Workshop is a worker who fetches six parts and crafts lanterns, in a market of sixty
// stalls that open and close. Its planner has three actions, which range over the stalls
// and the parts, and it takes the shortest round:
//
//	go run ./examples/workshop
//	go run ./examples/workshop -json
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/wits/wits/brain"
)

const (
	frame    = 50 * time.Millisecond
	turnover = time.Second // between the closing of one stall and the next
	shift    = 2 * time.Minute
	stalls   = 60
)

// A tally is what a shift came to.
type tally struct {
	Crafted int `json:"crafted"`
	Plans   int `json:"plans"`
	Nodes   int `json:"nodes"` // of the brain's definition
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, out, errs io.Writer) (exitCode int) {
	flags := flag.NewFlagSet("workshop", flag.ContinueOnError)
	flags.SetOutput(errs)
	seed := flags.Uint64("seed", 1, "seed of the market")
	asJSON := flags.Bool("json", false, "print only the totals, as JSON")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case flags.NArg() > 0:
		fmt.Fprintf(errs, "workshop: unexpected argument %q; the flags are -seed N and -json\n", flags.Arg(0))
		return 2
	}
	story := out
	if *asJSON {
		story = io.Discard
	}
	t, err := workShift(newMarket(*seed, stalls), story)
	if err == nil && *asJSON {
		err = json.NewEncoder(out).Encode(t)
	}
	if err != nil {
		fmt.Fprintln(errs, "workshop:", err)
		return 1
	}
	fmt.Fprintf(story, "crafted %d, with %d plans, from a brain of %d nodes\n", t.Crafted, t.Plans, t.Nodes)
	return 0
}

func workShift(m *Market, out io.Writer) (tally, error) {
	def, err := brain.Compile(workerBrain())
	if err != nil {
		return tally{}, err
	}
	worker, mind, log := &Worker{market: m}, def.New(1), &diary{out: out}
	mind.Observe(log)
	for now := frame; now <= shift; now += frame {
		if now%turnover == 0 {
			m.turnOver()
		}
		if _, err := mind.Update(worker, frame); err != nil {
			return tally{}, err
		}
	}
	return tally{worker.crafted, log.plans, len(def.Outline().Nodes)}, nil
}

// A diary is an observer that prints each plan, and why one was given up.
type diary struct {
	out   io.Writer
	plans int
}

func (d *diary) Observe(r brain.Record) {
	switch {
	case r.Kind == brain.Chosen && r.Outline.Nodes[r.Node].Role == brain.RoleGoal:
		d.plans++
		fmt.Fprintf(d.out, "%5.1fs  %s\n", r.Time.Seconds(), r.Label)
	case r.Kind == brain.Noted && r.Label == "plan given up":
		fmt.Fprintf(d.out, "%5.1fs  gives up: %s\n", r.Time.Seconds(), r.Text)
	}
}
