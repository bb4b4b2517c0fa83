// Raid is a whole encounter: five bots against a keep with guards, a village, a boss
// and his imps. The brains are the files in the folder "brains".
//
//	go run ./examples/raid
//	go run ./examples/raid -seed 7 -workers 4 -rollback 8 -json
//	go run ./examples/raid -save raid.save -at 3000
//	go run ./examples/raid -load raid.save
//
// The module in the folder "window" draws it, and lets you take a raider.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
)

func main() {
	switch err := run(os.Args[1:], os.Stdout, os.Stderr); {
	case err == nil, errors.Is(err, flag.ErrHelp):
	case errors.As(err, new(reported)):
		os.Exit(2)
	default:
		fmt.Fprintln(os.Stderr, "raid:", err)
		os.Exit(1)
	}
}

// result is what -json prints. The counts of jobs are of this process's work,
// so after -load they cover only the rest of the fight.
type result struct {
	Winner        string `json:"winner"`
	Frames        int    `json:"frames"`
	Checksum      string `json:"checksum"`
	MostAttackers int    `json:"most_attackers"`
	JobsDone      int64  `json:"jobs_done"`
	JobsCancelled int64  `json:"jobs_cancelled"`
	JobsInFlight  int    `json:"jobs_in_flight"` // when it stopped
	ClaimsLeaked  int    `json:"claims_leaked"`
}

func run(args []string, out, errs io.Writer) error {
	o, err := parseOptions(args, errs)
	if err != nil {
		return err
	}
	e, err := encounter.New(o.Options)
	if err != nil {
		return err
	}
	story := out
	if o.json {
		story = io.Discard
	}
	r, err := play(e, o, story)
	if err := errors.Join(err, e.Close()); err != nil {
		return err
	}
	// A path that was found for a brain that then gave it up counts as cancelled,
	// so that the speed of the workers plays no part.
	jobs := e.Paths.Stats()
	r.JobsDone, r.JobsCancelled, r.ClaimsLeaked = jobs.Done-jobs.Wasted, jobs.Cancelled+jobs.Wasted, e.Claims()
	if o.json {
		return json.NewEncoder(out).Encode(r)
	}
	r.tell(out, o)
	return nil
}

// play goes on to the end of the raid, or to the frame of the save.
func play(e *encounter.Encounter, o options, story io.Writer) (r result, err error) {
	k := e.Keep
	if o.load != "" {
		if err := loadRaid(e, o.load); err != nil {
			return r, err
		}
	}
	if o.save != "" && o.at < k.Frame {
		return r, fmt.Errorf("-at is %d, and the loaded raid is at frame %d already; give a later frame", o.at, k.Frame)
	}
	rewind, err := newRewinder(e, o.rollback)
	if err != nil {
		return r, err
	}
	for k.Winner == "" && k.Frame != o.at {
		if err := rewind.step(); err != nil {
			return r, fmt.Errorf("frame %d: %w", k.Frame, err)
		}
		for _, line := range k.News {
			fmt.Fprintf(story, "%s  %s\n", keep.Clock(k.Frame), line)
		}
	}
	if o.save != "" {
		if err := saveRaid(e, o.save); err != nil {
			return r, err
		}
	}
	sum, err := e.Checksum()
	return result{
		Winner: k.Winner, Frames: k.Frame, Checksum: fmt.Sprintf("%016x", sum), MostAttackers: k.MostAttackers,
		JobsInFlight: e.Paths.Stats().Pending,
	}, err
}

func (r result) tell(out io.Writer, o options) {
	switch fmt.Fprintln(out); r.Winner {
	case "raiders":
		fmt.Fprintf(out, "The raiders win in %s.\n", keep.Clock(r.Frames))
	case "boss":
		fmt.Fprintf(out, "The Castellan wins in %s.\n", keep.Clock(r.Frames))
	}
	if o.save != "" {
		fmt.Fprintf(out, "Saved frame %d to %s. Jobs in flight: %d.\n", r.Frames, o.save, r.JobsInFlight)
	}
	fmt.Fprintf(out, "Most imps attacking at once: %d. Paths found: %d, and cancelled: %d. Claims leaked: %d. Checksum: %s.\n",
		r.MostAttackers, r.JobsDone, r.JobsCancelled, r.ClaimsLeaked, r.Checksum)
}
