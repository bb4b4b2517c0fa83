package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
)

type runCommand struct {
	File string `arg:"" help:"A brain file."`
	playFlags
	Record  string  `placeholder:"FILE" xor:"record" help:"Write a recording, for wits debug."`
	Why     *moment `placeholder:"FRAME|TIME" xor:"detail" help:"Explain this frame, or the first that reaches this time, in place of printing what happens."`
	Node    string  `placeholder:"NAME" help:"With --why, say why this node is running, or why it is not."`
	Summary bool    `xor:"detail,record" help:"Run with many seeds, and print the picks and the time of each state, option, goal and action."`
	Seeds   *int    `placeholder:"N" help:"With --summary, how many runs. The default is 100."`
	Verbose bool    `short:"v" xor:"detail" help:"Also print each test, score and reason, and every node."`
	JSON    bool    `help:"Print a JSON object to a line."`
}

func (*runCommand) Help() string {
	return `The game's actions succeed on their second frame, or after the time that the scenario gives them. Its conditions and fields are variables, which are false or zero until they are set. A scenario is a file like this:

  actions: {face: instant, chase: 2s}
  steps:
    - {at: 0s, set: {hp: 1, sees player: true}}
    - {at: 1s, send: hit}
    - {at: 2s, set: {hp: 0.3}, result: {chase: failure}}

Examples:

  wits run --stub guard.yaml --set hp=0.3 --length 2s
  wits run --stub guard.yaml --scenario ambush.yaml --record ambush.rec
  wits run --stub guard.yaml --scenario ambush.yaml --why 2.1s --node chase
  wits run --stub witch.yaml --set hp=1 --length 1m --summary --constant "hex weight=0.6"`
}

// moment is a frame, or else a time.
type moment struct {
	frame int64
	at    *time.Duration
}

// UnmarshalText reads a whole number as a frame.
func (m *moment) UnmarshalText(text []byte) (err error) {
	if m.frame, err = strconv.ParseInt(string(text), 0, 64); err == nil {
		return nil
	}
	if m.at = new(time.Duration); load.NewValue("", string(text)).Decode(m.at) != nil || *m.at < 0 {
		return fmt.Errorf("%q is neither a frame nor a time; give one such as 21 or 2.1s", text)
	}
	return nil
}

func (cmd *runCommand) Validate() error {
	switch {
	case cmd.Node != "" && cmd.Why == nil:
		return errors.New("--node needs a frame to explain; add --why FRAME")
	case cmd.Seeds != nil && !cmd.Summary:
		return errors.New("--seeds counts the runs of a summary; add --summary, or choose one seed with --seed")
	}
	return validateSeeds(cmd.Seeds)
}

func (cmd *runCommand) Run(c *console) error {
	d := newDisk()
	file, err := cmd.open(d, cmd.File)
	if err != nil {
		return err
	}
	def, s, err := cmd.stage(d, file, cmd.Length)
	if err != nil {
		return err
	}
	r := &rehearsal{runCommand: cmd, player: newPlayer(def, s), troubles: newTroubles(c)}
	if cmd.Summary {
		return r.printSummary(def, s)
	}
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
	return cmp.Or(err, r.verdict(cmd.Strict))
}

// rehearsal is one use of the run command.
type rehearsal struct {
	*runCommand
	*player
	troubles
	frames int64
	node   int // to explain
}

func (r *rehearsal) printSummary(def *brain.Definition[agent], s *scenario) error {
	summary, err := r.summarise(def, s, seedsOr(r.Seeds), 1)
	switch {
	case err != nil:
		return err
	case r.JSON:
		_, _ = r.c.Write(encode(summary, ""))
	default:
		for _, line := range append([]string{describeRuns(summary)}, summary.Table()...) {
			r.c.printf("%s", line)
		}
	}
	return r.verdict(r.Strict)
}

// prepare refuses what could not be done, before anything is printed.
func (r *rehearsal) prepare(d *disk) (err error) {
	if r.frames, err = r.player.frames(); err != nil {
		return err
	}
	if r.Why != nil && r.Why.at != nil {
		if r.Why.frame = int64(max(*r.Why.at-1, 0)/r.dt) + 1; r.Why.frame > r.frames {
			return mistakeIn("--why", "the run ends at %v, before %v; choose an earlier time, or raise --length", r.length, *r.Why.at)
		}
	}
	switch {
	case r.Why != nil && (r.Why.frame < 1 || r.Why.frame > r.frames):
		return mistakeIn("--why", "there is no frame %d; choose one from 1 to %d, or raise --length", r.Why.frame, r.frames)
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
	r.vet(r.player, r.frames)
	return nil
}

func findNode(o *brain.Outline, path string) (int, error) {
	node, err := inspect.Find(o, path)
	if err == nil {
		return node, nil
	}
	labels := distinct(o.Nodes, func(n brain.NodeInfo) string { return n.Label() })
	// A condition can go by its name alone, if it has only one set of parameters.
	if called := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !strings.HasPrefix(label, path+"(") }); len(called) == 1 {
		return findNode(o, called[0])
	}
	if _, unknown := load.NewValue("--node", path).Among("node", labels); unknown != nil && !strings.Contains(path, "/") {
		return 0, unknown
	}
	return 0, mistakeIn("--node", "%s", strings.TrimPrefix(err.Error(), "inspect: "))
}

func (r *rehearsal) play(observers ...brain.Observer) error {
	ctx, stop := r.c.interruptible()
	defer stop()
	story := newNarrator(r.c)
	story.json, story.verbose = r.JSON, r.Verbose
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
		if r.Why != nil && r.Why.frame == r.frame {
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
