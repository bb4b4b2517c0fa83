// Forest has a wolf, some hares and a robot that share one "attack enemy"
// subtree. The wolf works through a stack of hares, the robot comes for the wolf,
// and the hares, who have no enemy, graze.
//
//	go run ./examples/forest -hares 3 -seed 1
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
	frame    = 100 * time.Millisecond
	length   = time.Minute
	maxHares = 1000
)

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "forest:", err)
		os.Exit(2)
	}
}

func run(args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("forest", flag.ContinueOnError)
	flags.SetOutput(stderr)
	count := flags.Int("hares", 3, "how many hares there are")
	seed := flags.Uint64("seed", 1, "the seed of where the hares are, and where they hop")
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; use -hares or -seed", flags.Arg(0))
	case *count < 0 || *count > maxHares:
		return fmt.Errorf("-hares is %d; use 0 to %d", *count, maxHares)
	}
	rng := brain.NewRand(*seed)
	return simulate(newForest(*count, rng, stdout), rng)
}

func simulate(f *Forest, seeds *brain.Rand) error {
	wolves, wolfErr := brain.Compile(wolf(), hares, poacher)
	grazers, hareErr := brain.Compile(hare())
	robots, robotErr := brain.Compile(robot())
	news, boardErr := brain.NewBoard(poacher)
	if err := errors.Join(wolfErr, hareErr, robotErr, boardErr); err != nil {
		return err
	}
	definitions := map[*Species]*brain.Definition[*Creature]{wolfKind: wolves, hareKind: grazers, robotKind: robots}
	minds := make([]*brain.Brain[*Creature], len(f.Creatures))
	for i, c := range f.Creatures {
		minds[i] = definitions[c.Species].New(seeds.Uint64())
		if err := minds[i].Share(news); err != nil {
			return err
		}
	}

	for f.Now = frame; f.Now <= length; f.Now += frame {
		for i, c := range f.Creatures {
			var err error
			if c.Down() {
				err = minds[i].Stop(c)
			} else {
				_, err = minds[i].Update(c, frame)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
		}
	}
	return nil
}
