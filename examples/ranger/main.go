// Ranger patrols a route, waiting before each walk. It is the smallest use of
// wits: two tasks and a flat machine, all in brain.go.
//
//	go run ./examples/ranger -dt 250ms -laps 2
//	go run ./examples/ranger -points "5,0,0 0,0,0" -waits "1s 500ms"
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
)

// maxFrames keeps a slip in the flags from running for hours.
const maxFrames = 10_000_000

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "ranger:", err)
		os.Exit(2)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("ranger", flag.ContinueOnError)
	var (
		dt     = flags.Duration("dt", time.Second/60, "the length of a frame")
		laps   = flags.Int("laps", 1, "how many times to go round")
		speed  = flags.Float64("speed", 1, "units a second")
		start  = flags.String("start", "0,0,0", "where she starts")
		points = flags.String("points", "4,0,0 4,0,3 0,0,3 0,0,0", "the waypoints")
		waits  = flags.String("waits", "1s 2s 3s 4s", "the wait before each walk; a short list repeats")
		asJSON = flags.Bool("json", false, "print the states entered as JSON")
	)
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; see -help", flags.Arg(0))
	case *dt <= 0:
		return fmt.Errorf("-dt is %v, so she would never get anywhere; give a positive time, such as 250ms", *dt)
	case *laps < 1 || *laps > maxFrames:
		return fmt.Errorf("-laps is %d; give a number from 1 to %d", *laps, maxFrames)
	case !(*speed > 0) || math.IsInf(*speed, 0):
		return fmt.Errorf("-speed is %v; give a positive number", *speed)
	}
	position, err := parseVec(*start)
	if err != nil {
		return fmt.Errorf("-start: %w", err)
	}
	route, err := parseRoute(*points, *waits)
	if err != nil {
		return err
	}

	diary, err := walkLaps(&Ranger{Position: position, Speed: *speed}, route, *laps, *dt)
	if err != nil {
		return err
	}
	if *asJSON {
		return json.NewEncoder(out).Encode(diary)
	}
	for _, e := range diary {
		fmt.Fprintf(out, "frame %5d  %7.2fs  %-8s at %v\n", e.Frame, (time.Duration(e.Frame) * *dt).Seconds(), e.State, e.At)
	}
	return nil
}

// walkLaps is the game loop. It returns the states entered.
func walkLaps(ranger *Ranger, route []Stop, laps int, dt time.Duration) ([]Entry, error) {
	def, err := brain.Compile(patrol(route))
	if err != nil {
		return nil, err
	}
	mind := def.New(1)
	if err := mind.Start(ranger); err != nil {
		return nil, err
	}
	for range maxFrames {
		if _, err := mind.Update(ranger, dt); err != nil {
			return nil, err
		}
		if entries := 2 * len(route) * laps; len(ranger.Diary) > entries {
			return ranger.Diary[:entries], nil
		}
	}
	return nil, fmt.Errorf("the patrol takes more than %d frames; raise -dt or -speed, or lower -laps", maxFrames)
}

func parseRoute(points, waits string) ([]Stop, error) {
	places, times := strings.Fields(points), strings.Fields(waits)
	if len(places) == 0 || len(times) == 0 {
		return nil, errors.New("-points and -waits each need at least one item")
	}
	durations := make([]time.Duration, len(times))
	for i, text := range times {
		var err error
		if durations[i], err = time.ParseDuration(text); err != nil || durations[i] < 0 {
			return nil, fmt.Errorf("-waits: %q is not a time; write one such as 2s or 500ms", text)
		}
	}
	route := make([]Stop, len(places))
	for i, text := range places {
		to, err := parseVec(text)
		if err != nil {
			return nil, fmt.Errorf("-points: %w", err)
		}
		route[i] = Stop{durations[i%len(durations)], to}
	}
	return route, nil
}

func parseVec(text string) (Vec, error) {
	var xyz []float64
	for _, part := range strings.Split(text, ",") {
		n, err := strconv.ParseFloat(part, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			xyz = nil
			break
		}
		xyz = append(xyz, n)
	}
	if len(xyz) != 3 {
		return Vec{}, fmt.Errorf("%q is not a point; write three numbers, such as 4,0,3", text)
	}
	return Vec{xyz[0], xyz[1], xyz[2]}, nil
}
