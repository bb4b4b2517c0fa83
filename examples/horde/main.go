// Horde runs a crowd of zombies with no graphics, and prints what each frame
// and each agent costs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "horde:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("horde", flag.ContinueOnError)
	flags.SetOutput(out)
	agents := flags.Int("agents", 100_000, "how many zombies there are")
	frames := flags.Int("frames", 600, "how many frames to run")
	workers := flags.Int("workers", runtime.GOMAXPROCS(0), "how many goroutines share a frame")
	interval := flags.Int("interval", 1, "update far zombies once in this many frames")
	lurk := flags.Bool("lurk", false, "run a million zombies, unless -agents is given, that sleep until they hear a noise")
	err := flags.Parse(args)
	given := false
	if flags.Visit(func(f *flag.Flag) { given = given || f.Name == "agents" }); *lurk && !given {
		*agents = 1_000_000
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		return nil
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("%q is not a flag; see -help", flags.Arg(0))
	case *agents < 1 || *agents > 4_000_000:
		return errors.New("-agents must be from 1 to 4000000")
	case *frames < 1 || *frames > 1_000_000:
		return errors.New("-frames must be from 1 to 1000000")
	case *workers < 1:
		return errors.New("-workers must be at least 1")
	case *interval < 1 || *interval > 1000:
		return errors.New("-interval must be from 1 to 1000")
	}

	times, awake := make([]time.Duration, *frames), make([]int, *frames)
	before := heap()
	w, err := NewWorld(*agents, *workers, *interval, *lurk)
	if err != nil {
		return err
	}
	for i := range times {
		start := time.Now()
		if err := w.Update(time.Second / 60); err != nil {
			return err
		}
		times[i], awake[i] = time.Since(start), w.horde.Awake()
	}
	bytes := (heap() - before) / int64(*agents)

	slices.Sort(times)
	fmt.Fprintf(out, "agents: %d, workers: %d, frames: %d\n", w.horde.Len(), *workers, *frames)
	fmt.Fprintf(out, "bites: %d, kills: %d\n", w.Bites, w.Kills)
	fmt.Fprintf(out, "frame time: median %v, 99th percentile %v\n", percentile(times, 50).Round(time.Microsecond), percentile(times, 99).Round(time.Microsecond))
	fmt.Fprintf(out, "memory: %d bytes per agent, the zombie included\n", bytes)
	if slices.Sort(awake); *lurk {
		fmt.Fprintf(out, "awake: median %d, 99th percentile %d\n", percentile(awake, 50), percentile(awake, 99))
	}
	return nil
}

func percentile[T any](sorted []T, p int) T { return sorted[(len(sorted)*p+99)/100-1] }

// heap returns the bytes that are in use.
func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
