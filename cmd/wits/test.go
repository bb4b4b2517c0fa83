package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
	"github.com/wits/wits/playtest"
)

type testCommand struct {
	Paths []string `arg:"" optional:"" name:"file|folder" help:"Test files, or folders to search for *.test.yaml. The default is this folder."`
	gameFlags
	constantFlags
	Strict bool   `help:"Fail on warnings too, such as of a test that claims nothing."`
	JUnit  string `name:"junit" placeholder:"FILE" help:"Also write the results as JUnit XML."`
	JSON   bool   `help:"Print the results as JSON."`
}

func (*testCommand) Help() string {
	return `A test is a scenario with a brain, and claims about it:

  brain: guard.yaml
  seeds: 20
  actions: {chase: 2s}
  never:
    - running: [chase, shout]
  steps:
    - {at: 1s, set: {sees player: true}}
    - {at: 1s, within: 0.5s, expect: {running: hunting}}

A failure gives the claim's place, the seed, the time and why. At the end comes what no test reached.

Examples:

  wits test --stub guard.test.yaml
  wits test --catalogue game.json brains --junit results.xml`
}

type testResult struct {
	OK      bool           `json:"ok"`
	Files   []testedFile   `json:"files"`
	Unmet   []unreachedIn  `json:"unreached"`
	Skipped []string       `json:"skipped"`
	covered []coveredBrain // in the order of their first tests
}

type testedFile struct {
	File     string        `json:"file"`
	OK       bool          `json:"ok"`
	Seeds    int           `json:"seeds"`
	Claims   int           `json:"claims"`
	Errors   []finding     `json:"errors"`
	Failures []testFailure `json:"failures"`
	Warnings []finding     `json:"warnings"`
	Notes    []finding     `json:"notes"`
	remarks  string        // the warnings and the notes, as printed
}

type testFailure struct {
	finding
	Seed  uint64  `json:"seed"`
	Seeds int     `json:"seeds"`
	Frame int64   `json:"frame"`
	Time  float64 `json:"time"`
	Why   string  `json:"why"`
	whole string
}

type unreachedIn struct {
	Brain string   `json:"brain"`
	Paths []string `json:"paths"`
}

type coveredBrain struct {
	real, label string
	*inspect.Coverage
}

// loadTest reads a test and its brain, for stand-ins to play.
func (f gameFlags) loadTest(d *disk, path string, constants constantFlags) (*playtest.Test, error) {
	with := func(flags gameFlags) (*playtest.Test, error) {
		g, err := flags.game(d)
		if err != nil {
			return nil, err
		}
		return playtest.Load(playtest.Game[agent]{Registry: func() *load.Registry[agent] { return g.Registry }, Tune: constants.tune}, d.reader(), d.name(path))
	}
	t, err := with(f)
	if err != nil && !f.Stub && f.Catalogue == "" {
		if _, remaining := with(gameFlags{Stub: true}); remaining == nil || remaining.Error() != err.Error() {
			return nil, errors.Join(remaining, errUnknownGame)
		}
	}
	return t, err
}

// brainOf returns the file of a test's brain.
func brainOf(d *disk, t *playtest.Test) diskFile {
	name, _ := t.File().Brain()
	return d.byName[name]
}

func (cmd *testCommand) Run(c *console) error {
	paths, skipped, err := findTests(cmd.Paths)
	if err != nil {
		return err
	}
	if hasContent(cmd.JUnit) && !isJUnit(cmd.JUnit) {
		return mistakeIn(cmd.JUnit, "the file exists and is not JUnit XML; choose another name, or remove it")
	}
	if cmd.JUnit == "-" {
		return mistakeIn("--junit", "the XML cannot share the output; name a file")
	}
	result, failed := testResult{OK: !cmd.Strict || skipped == nil, Unmet: []unreachedIn{}, Skipped: append([]string{}, skipped...)}, 0
	for _, path := range skipped {
		c.report(mistakeIn(path, "warning: this was not run; if it is a test, name it as in boss.test.yaml"))
	}
	for _, path := range paths {
		file, err := cmd.test(c, path, &result)
		if err != nil {
			return err
		}
		if result.Files = append(result.Files, file); !file.OK {
			result.OK, failed = false, failed+1
		}
	}
	for _, b := range result.covered {
		if never := b.Report().Never; len(never) > 0 {
			result.Unmet = append(result.Unmet, unreachedIn{b.label, never})
		}
	}
	if cmd.JSON {
		c.printJSON(result)
	} else {
		result.conclude(c, failed)
	}
	if cmd.JUnit != "" {
		if err := c.deliver(cmd.JUnit, result.junit()); err != nil {
			return err
		}
	}
	if !result.OK {
		return exitFailed
	}
	return nil
}

func (r *testResult) conclude(c *console, failed int) {
	const most = 20
	for _, in := range r.Unmet {
		c.printf("No test reached these in %s:", in.Brain)
		for _, path := range in.Paths[:min(len(in.Paths), most)] {
			c.printf("  %s", path)
		}
		if more := len(in.Paths) - most; more > 0 {
			c.printf("  and %d more, which --json lists", more)
		}
	}
	if len(r.Files) > 1 {
		idle, more := len(slices.DeleteFunc(slices.Clone(r.Files), func(f testedFile) bool { return !f.claimsNothing() })), ""
		if idle > 0 {
			more = fmt.Sprintf(", %d with no claims", idle)
		}
		c.printf("%d passed, %d failed%s", len(r.Files)-failed-idle, failed, more)
	}
}

// test runs one file, and prints what comes of it. Its error is for an interrupt.
func (cmd *testCommand) test(c *console, path string, all *testResult) (testedFile, error) {
	file, d := testedFile{File: path, Errors: []finding{}, Failures: []testFailure{}, Warnings: []finding{}, Notes: []finding{}}, newDisk()
	say := func(format string, args ...any) {
		if !cmd.JSON {
			c.printf(format, args...)
		}
	}
	t, err := cmd.loadTest(d, path, cmd.constantFlags)
	if err != nil {
		for _, e := range split(err) {
			file.Errors = append(file.Errors, find(e, path))
		}
		c.report(err)
		say("FAIL  %s", path)
		return file, nil
	}
	of := brainOf(d, t)
	i := slices.IndexFunc(all.covered, func(b coveredBrain) bool { return b.real == of.real })
	if i < 0 {
		i, all.covered = len(all.covered), append(all.covered, coveredBrain{of.real, of.label, new(inspect.Coverage)})
	}
	ctx, stop := c.interruptible()
	defer stop()
	report, err := t.Run(ctx, all.covered[i].Coverage)
	if err != nil {
		return file, exitInterrupted
	}
	var remarks []string
	for _, note := range report.Notes {
		list, sort := &file.Warnings, "warning"
		if errors.Is(note, playtest.ErrLeftToExploring) {
			list, sort = &file.Notes, "note"
		}
		*list, remarks = append(*list, find(note, path)), append(remarks, fmt.Sprintf("%s: %s: %v", note.Source, sort, note.Err))
	}
	file.OK, file.Seeds, file.Claims = report.Failures == nil && (!cmd.Strict || len(file.Warnings) == 0), report.Seeds, report.Claims
	file.remarks = strings.Join(remarks, "\n")
	say("%s  %s: %s, %s", file.verdict(), path, plural(report.Claims, "claim"), plural(report.Seeds, "seed"))
	for _, f := range report.Failures {
		at := find(&brain.Error{Source: f.Source, Err: errors.New(f.Text)}, path)
		file.Failures = append(file.Failures, testFailure{at, f.Seed, f.Seeds, f.Frame, f.Time.Seconds(), f.Why, f.String()})
		for line := range strings.SplitSeq(f.String(), "\n") {
			say("%s", line)
		}
	}
	for _, remark := range remarks {
		say("%s", remark)
	}
	return file, nil
}

// claimsNothing reports whether a file has passed only for want of a claim to fail.
func (f testedFile) claimsNothing() bool { return f.OK && f.Claims == 0 }

func (f testedFile) verdict() string {
	switch {
	case f.claimsNothing():
		return "none"
	case f.OK:
		return "ok  "
	}
	return "FAIL"
}

// nearlyTest matches the names that tests get by mistake, such as boss.test.yaml.txt and boss_test.yaml.
var nearlyTest = regexp.MustCompile(`(?i)(^|[._ -])tests?([ (][^.]*)?\.(ya?ml|json)(\.txt)?$|\.tests?(\.txt)?$`)

// findTests returns the files among some paths and patterns, and the tests in the folders.
// Skipped has the files in those whose names are nearly a test's.
func findTests(paths []string) (found, skipped []string, err error) {
	if paths == nil {
		paths = []string{"."}
	}
	for _, top := range expand(paths) {
		if info, err := os.Stat(top); err != nil || !info.IsDir() {
			found = append(found, top)
			continue
		}
		before, skippedBefore := len(found), len(skipped)
		err := fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
			switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
			case err != nil:
				return mistakeIn(filepath.Join(top, name), "%w", cause(err))
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir() && isTest(name):
				found = append(found, filepath.Join(top, name))
			case !hidden && !entry.IsDir() && nearlyTest.MatchString(entry.Name()):
				skipped = append(skipped, filepath.Join(top, name))
			}
			return nil
		})
		switch {
		case err != nil:
			return nil, nil, err
		case len(found) > before:
		case len(skipped) > skippedBefore:
			return nil, nil, mistakeIn(top, "the folder has no tests; if %s is one, name it as in boss.test.yaml", skipped[skippedBefore])
		default:
			return nil, nil, mistakeIn(top, "the folder has no tests; name each as in boss.test.yaml")
		}
	}
	return found, skipped, nil
}
