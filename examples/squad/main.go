// Squad is four soldiers who storm a machine-gun nest with one brain definition.
// A planner chooses among cover, flanking, grenades and reloading, and trees
// carry each out. The grunt fights beside the sergeant, and flees without one:
//
//	go run ./examples/squad
//	go run ./examples/squad -leader=false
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
	frame     = 100 * time.Millisecond
	timeLimit = 2 * time.Minute
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, out, errs io.Writer) (exitCode int) {
	flags := flag.NewFlagSet("squad", flag.ContinueOnError)
	flags.SetOutput(errs)
	seed := flags.Uint64("seed", 1, "seed of the shots' luck")
	leader := flags.Bool("leader", true, "whether the sergeant comes along")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case flags.NArg() > 0:
		fmt.Fprintf(errs, "squad: unexpected argument %q; the flags are -seed N and -leader=false\n", flags.Arg(0))
		return 2
	}
	if err := assault(newField(*seed, *leader), out); err != nil {
		fmt.Fprintln(errs, "squad:", err)
		return 1
	}
	return 0
}

func assault(f *Field, out io.Writer) error {
	def, err := brain.Compile(soldierBrain())
	if err != nil {
		return err
	}
	minds := map[*Soldier]*brain.Brain[*Soldier]{}
	for i, s := range f.squad {
		minds[s] = def.New(uint64(i))
		minds[s].Observe(radio{out, s.name})
	}
	for now := frame; now <= timeLimit; now += frame {
		for _, s := range f.squad {
			if s.health == 0 {
				continue
			}
			if _, err := minds[s].Update(s, frame); err != nil {
				return err
			}
		}
		if fallen := f.advance(frame); fallen != nil {
			say(out, now, fallen.name, "is down")
			if err := minds[fallen].Stop(fallen); err != nil {
				return err
			}
		}
		if f.nest <= 0 {
			say(out, now, "nest", "is silenced")
			return nil
		}
	}
	say(out, timeLimit, "nest", "holds")
	return nil
}

// A radio is an observer that prints each plan that a soldier makes.
type radio struct {
	out  io.Writer
	name string
}

func (r radio) Observe(record brain.Record) {
	if node := record.Outline.Nodes[record.Node]; record.Kind == brain.Chosen && node.Role == brain.RoleGoal {
		say(r.out, record.Time, r.name, node.Name+": "+record.Label)
	}
}

func say(out io.Writer, now time.Duration, who, what string) {
	fmt.Fprintf(out, "%5.1fs  %-9s  %s\n", now.Seconds(), who, what)
}
