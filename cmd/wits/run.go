package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
)

// maxFrames is about two days at sixty frames a second.
const maxFrames = 10_000_000

type runCommand struct {
	File string `arg:"" help:"A brain file."`
	gameFlags
	scenarioFlags
	Length  string `placeholder:"TIME" help:"How much game time to run. The default is 5s past the last step."`
	Record  string `placeholder:"FILE" help:"Write a recording, for wits debug."`
	Why     *int64 `placeholder:"FRAME" xor:"detail" help:"Explain this frame, in place of printing what happens."`
	Node    string `placeholder:"NAME" help:"With --why, say why this node is running, or why it is not."`
	Verbose bool   `short:"v" xor:"detail" help:"Also print each test, score and reason, and every node."`
	JSON    bool   `help:"Print a JSON object to a line."`
}

func (*runCommand) Help() string {
	return `The game's actions succeed on their second frame. Its conditions and fields are variables, which are false or zero until they are set. A scenario is a file like this:

  steps:
    - {at: 0s, set: {hp: 1, sees player: true}}
    - {at: 1s, send: hit}
    - {at: 2s, set: {hp: 0.3}, result: {chase: failure}}

Examples:

  wits run --stub guard.yaml --set hp=0.3 --length 2s
  wits run --stub guard.yaml --scenario ambush.yaml --record ambush.rec
  wits run --stub guard.yaml --scenario ambush.yaml --why 21 --node chase`
}

func (cmd *runCommand) Validate() error {
	if cmd.Node != "" && cmd.Why == nil {
		return errors.New("--node needs a frame to explain; add --why FRAME")
	}
	return nil
}

func (cmd *runCommand) Run(c *console) error {
	d := newDisk()
	path, err := cmd.follow(d, cmd.File)
	if err != nil {
		return err
	}
	file, err := cmd.open(d, path)
	if err != nil {
		return err
	}
	def, s, err := cmd.stage(d, file, cmd.Length)
	if err != nil {
		return err
	}
	r := &rehearsal{runCommand: cmd, player: newPlayer(def, s), c: c, faults: faultLog{}, frames: int64((s.length-1)/s.dt) + 1}
	if err := r.prepare(d); err != nil {
		return err
	}
	if cmd.Record == "" {
		err = r.play()
	} else {
		err = writeFile(cmd.Record, func(w io.Writer) error {
			writer := inspect.NewWriter(w)
			if err := r.play(writer); err != nil {
				return err
			}
			return writer.Flush()
		})
	}
	if err == nil && len(r.faults) > 0 {
		return exitFailed
	}
	return err
}

// rehearsal is one use of the run command.
type rehearsal struct {
	*runCommand
	*player
	c      *console
	faults faultLog
	frames int64
	node   int // to explain
}

// prepare refuses what could not be done, before anything is printed.
func (r *rehearsal) prepare(d *disk) (err error) {
	switch {
	case r.frames > maxFrames:
		return fmt.Errorf("%v in frames of %v is more than %d frames; shorten the length, or raise dt", r.length, r.dt, maxFrames)
	case r.length > math.MaxInt64-r.dt:
		return fmt.Errorf("%v is more than a brain's clock can count; shorten the length, or lower dt", r.length)
	case r.Why != nil && (*r.Why < 1 || *r.Why > r.frames):
		return mistakeIn("--why", "there is no frame %d; choose one from 1 to %d, or raise --length", *r.Why, r.frames)
	case r.Record == "-":
		return mistakeIn("--record", "a recording cannot share the output; name a file")
	case hasContent(r.Record) && !isRecording(r.Record):
		if err := refuseInput(d, r.Record, "choose another name"); err != nil {
			return err
		}
		return mistakeIn(r.Record, "the file exists and is not a recording; choose another name, or remove it")
	case r.Node != "":
		if r.node, err = findNode(r.mind.Definition().Outline(), r.Node); err != nil {
			return err
		}
	}
	if missed := r.Missed(r.dt * time.Duration(r.frames)); missed != nil {
		r.c.report(mistakeIn(missed.Source, "warning: %w", missed.Err))
	}
	return nil
}

func findNode(o *brain.Outline, path string) (int, error) {
	node, err := inspect.Find(o, path)
	if err == nil {
		return node, nil
	}
	labels := index{of: map[string][]int{}}
	for i := range o.Nodes {
		labels.add(o.Nodes[i].Label(), i)
	}
	if _, unknown := load.NewValue("--node", path).Among("node", labels.names); unknown != nil && !strings.Contains(path, "/") {
		return 0, unknown
	}
	return 0, mistakeIn("--node", "%s", strings.TrimPrefix(err.Error(), "inspect: "))
}

func (r *rehearsal) play(observers ...brain.Observer) error {
	ctx, stop := r.c.interruptible()
	defer stop()
	story := &narrator{c: r.c, json: r.JSON, verbose: r.Verbose, hinted: map[consideration]bool{}}
	recorder := inspect.NewRecorder(2)
	if r.Why == nil {
		r.mind.Observe(append(observers, story)...)
	} else {
		r.mind.Observe(append(observers, recorder)...)
	}
	r.faults.report(r.c, 0, r.catchUp())
	var status brain.Status
	for explained := false; r.frame < r.frames && (r.Record != "" || r.c.broken == nil && !explained); {
		if ctx.Err() != nil {
			return exitInterrupted
		}
		var err error
		status, err = r.advance()
		r.faults.report(r.c, r.frame, err)
		if r.Why != nil && *r.Why == r.frame {
			if err := r.explain(recorder.Recording()); err != nil {
				return err
			}
			explained = true
		}
	}
	if r.Why == nil {
		story.conclude(r.player, status)
	}
	return nil
}

func (r *rehearsal) explain(recording *inspect.Recording) error {
	moment, err := recording.At(r.frame)
	switch {
	case err != nil:
		return err
	case r.JSON && r.Node != "":
		_, _ = r.c.Write(encode(moment.Why(r.node), ""))
	case r.JSON:
		for _, e := range moment.Explain() {
			_, _ = r.c.Write(encode(e, ""))
		}
	case r.Node != "":
		fmt.Fprint(r.c, moment.Why(r.node))
	default:
		fmt.Fprint(r.c, moment)
	}
	return nil
}
