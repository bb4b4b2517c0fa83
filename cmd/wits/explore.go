package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/playtest"
)

// counterexampleHeading begins each that is written, and marks a file as one that may be replaced.
const counterexampleHeading = "# A counterexample from wits explore.\n"

type exploreCommand struct {
	File string `arg:"" help:"A test file."`
	gameFlags
	constantFlags
	Budget  int           `placeholder:"STATES" default:"5000000" help:"Stop after so many states. The default is five million."`
	Timeout time.Duration `placeholder:"TIME" help:"Stop after so much real time."`
	Output  string        `short:"o" placeholder:"FILE" help:"Write the shortest counterexample, as a test that fails."`
	Strict  bool          `help:"Fail too if the search is not complete, and on warnings, such as of a state that is never reached."`
	JSON    bool          `help:"Print the result as JSON."`
}

func (*exploreCommand) Help() string {
	return `It ignores a test's steps, and tries every order of its inputs and events, with each result of each stub and each draw of chance:

  brain: guard.yaml
  inputs: {hp: [1, 0.4], sees player: [false, true]}
  events: [hit]
  never:
    - running: [chase, shout]
  always reachable: [cornered]

Examples:

  wits explore --stub guard.test.yaml
  wits explore --stub guard.test.yaml -o found.test.yaml
  wits debug found.test.yaml`
}

func (cmd *exploreCommand) Validate() error {
	if cmd.Budget <= 0 || cmd.Timeout < 0 {
		return errors.New("--budget and --timeout must be more than zero")
	}
	return nil
}

type exploreResult struct {
	OK         bool             `json:"ok"`
	Proved     bool             `json:"proved"`
	Complete   bool             `json:"complete"`
	States     int              `json:"states"`
	Skipped    int              `json:"skipped"`
	Depth      int              `json:"depth"`
	Violations []foundViolation `json:"violations"`
	Unreached  []finding        `json:"unreached"`
	Assumed    []string         `json:"assumed"`
	Gaps       []string         `json:"gaps"`
	Warnings   []finding        `json:"warnings"`
}

type foundViolation struct {
	finding
	Kind   explore.Kind `json:"kind"`
	Claim  string       `json:"claim"`
	Length int          `json:"length"`
	Steps  []string     `json:"steps"`
}

func (cmd *exploreCommand) Run(c *console) error {
	d := newDisk()
	t, err := cmd.loadTest(d, cmd.File, cmd.constantFlags)
	if err != nil {
		return err
	}
	if err := cmd.checkOutput(d); err != nil {
		return err
	}
	interrupted, stop := c.interruptible()
	defer stop()
	ctx, cancel := context.WithTimeout(interrupted, cmp.Or(cmd.Timeout, 1<<62))
	defer cancel()
	bar := progressBar{to: c.stderr, shown: time.Now()}
	x, err := t.Explore(ctx, cmd.Budget, bar.observer())
	if bar.clear(); err != nil {
		return err
	}
	result := cmd.summarise(x, t.Outline())
	if cmd.JSON {
		c.printJSON(result)
	} else {
		cmd.describe(c, x, result)
	}
	if cmd.Output != "" && x.Findings != nil {
		if err := cmd.write(c, x.Findings[0], brainOf(d, t)); err != nil {
			return err
		}
	}
	switch {
	case x.Findings == nil && interrupted.Err() != nil:
		return exitInterrupted
	case !result.OK:
		return exitFailed
	}
	return nil
}

func (cmd *exploreCommand) checkOutput(d *disk) error {
	if cmd.Output == "-" {
		return mistakeIn("--output", "a counterexample cannot share the output; name a file")
	}
	if err := refuseInput(d, cmd.Output, "choose another name"); err != nil {
		return err
	}
	if hasContent(cmd.Output) && !strings.Contains(head(cmd.Output), strings.TrimSpace(counterexampleHeading)) {
		return mistakeIn(cmd.Output, "the file exists and is not a counterexample; choose another name, or remove it")
	}
	return nil
}

func (cmd *exploreCommand) write(c *console, f playtest.Finding, of diskFile) error {
	// An include is looked for from where a file seems to be, so links are kept if they can be.
	folder, _ := filepath.Abs(filepath.Dir(cmd.Output))
	whole, _ := filepath.Abs(of.label)
	path, err := filepath.Rel(folder, whole)
	if err != nil || realPath(filepath.Join(folder, path)) != of.real {
		if path, err = filepath.Rel(realPath(folder), of.real); err != nil {
			return mistakeIn(cmd.Output, "no relative path leads from there to %s; choose a place on the same drive", of.label)
		}
	}
	heading, given := counterexampleHeading, ""
	for _, pair := range cmd.Constant {
		given += fmt.Sprintf(" --constant %q", pair)
	}
	if given != "" {
		heading, given = heading+"# Run it with"+given+"\n", ", with"+given
	}
	if err := c.deliver(cmd.Output, append([]byte(heading), f.Counterexample(filepath.ToSlash(path))...)); err != nil {
		return err
	}
	c.notef("Wrote %s, which wits test fails and wits debug replays%s.", cmd.Output, given)
	return nil
}

func (cmd *exploreCommand) summarise(x *playtest.Exploration, o *brain.Outline) exploreResult {
	r := exploreResult{
		OK: x.Findings == nil && (!x.Complete || x.Idle == 0) && (!cmd.Strict || x.Proved && len(x.Unreached)+len(x.Notes) == 0),

		Proved: x.Proved, Complete: x.Complete, States: x.States, Skipped: x.Skipped, Depth: x.Depth,
		Violations: []foundViolation{}, Unreached: []finding{}, Assumed: x.Assumed, Gaps: append([]string{}, x.Gaps...), Warnings: []finding{},
	}
	for i, f := range x.Findings {
		v, at := x.Violations[i], find(&brain.Error{Source: f.Source, Err: errors.New(f.Text)}, cmd.File)
		r.Violations = append(r.Violations, foundViolation{at, v.Kind, v.Name, len(v.Steps), append([]string{}, f.Steps...)})
	}
	for _, id := range x.Unreached {
		text := map[bool]string{true: "nothing reaches this %s", false: "the search did not reach this %s"}[x.Complete]
		role := strings.Replace(o.Nodes[id].Role.String(), brain.RoleParallel.String(), "state", 1)
		r.Unreached = append(r.Unreached, find(&brain.Error{Source: o.Nodes[id].Source, Path: o.Path(id), Err: fmt.Errorf(text, role)}, cmd.File))
	}
	for _, note := range x.Notes {
		r.Warnings = append(r.Warnings, find(note, cmd.File))
	}
	return r
}

func (cmd *exploreCommand) describe(c *console, x *playtest.Exploration, r exploreResult) {
	for _, f := range x.Findings {
		c.printf("%s: %s", f.Source, f.Text)
		for _, step := range f.Steps {
			c.printf("  - %s", step)
		}
	}
	for _, u := range r.Unreached {
		c.printf("%s:%d:%d: warning: %s: %s", u.File, u.Line, u.Column, u.Path, u.Message)
	}
	for _, note := range x.Notes {
		c.printf("%s: warning: %v", note.Source, note.Err)
	}
	states := plural(x.States, "state")
	switch {
	case x.Proved:
		c.printf("%s: proved, in all %s, assuming that:", cmd.File, states)
	case x.Complete && x.Findings == nil && x.Claims == 0:
		c.printf("%s: nothing to prove, and no fault in all %s, assuming that:", cmd.File, states)
	case x.Complete && x.Findings == nil:
		c.printf("%s: not proved: %s never began, in all %s, assuming that:", cmd.File, plural(x.Idle, "rule"), states)
	case x.Complete:
		c.printf("%s: %s, in all %s, assuming that:", cmd.File, plural(len(x.Findings), "violation"), states)
	default:
		c.printf("%s: not proved: %s in %s, to a depth of %d frames and events:", cmd.File, plural(len(x.Findings), "violation"), states, x.Depth)
		for _, gap := range x.Gaps {
			c.printf("  %s", gap)
		}
		c.printf("It assumed that:")
	}
	for _, assumed := range x.Assumed {
		c.printf("  %s", assumed)
	}
}

// progressBar is one line of a terminal, which is drawn again a few times a second.
type progressBar struct {
	to    io.Writer
	shown time.Time
	width int
}

// observer returns nil unless there is a terminal to draw on.
func (b *progressBar) observer() func(explore.Progress) {
	if f, ok := b.to.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return b.draw
		}
	}
	return nil
}

func (b *progressBar) draw(p explore.Progress) {
	const cells, every = 20, 200 * time.Millisecond
	if time.Since(b.shown) < every {
		return
	}
	full := int(int64(p.Visited) * cells / int64(p.Budget))
	line := fmt.Sprintf("[%s%s] %d of %d states, %d to try, depth %d", strings.Repeat("#", full), strings.Repeat(".", cells-full), p.Visited, p.Budget, p.Waiting, p.Depth)
	b.shown, b.width = time.Now(), max(b.width, len(line))
	fmt.Fprintf(b.to, "\r%-*s", b.width, line)
}

func (b *progressBar) clear() {
	if b.width > 0 {
		fmt.Fprintf(b.to, "\r%*s\r", b.width, "")
	}
}
