package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	JUnit string `name:"junit" placeholder:"FILE" help:"Also write the results as JUnit XML."`
	JSON  bool   `help:"Print the results as JSON."`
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
	covered []coveredBrain // in the order of their first tests
}

type testedFile struct {
	File     string        `json:"file"`
	OK       bool          `json:"ok"`
	Seeds    int           `json:"seeds"`
	Claims   int           `json:"claims"`
	Errors   []finding     `json:"errors"`
	Failures []testFailure `json:"failures"`
	Notes    []finding     `json:"notes"`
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
func (f gameFlags) loadTest(d *disk, path string) (*playtest.Test, error) {
	with := func(flags gameFlags) (*playtest.Test, error) {
		g, err := flags.game(d)
		if err != nil {
			return nil, err
		}
		return playtest.Load(playtest.Game[agent]{Registry: func() *load.Registry[agent] { return g.Registry }}, d.reader(), d.name(path))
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
	paths, err := findTests(cmd.Paths)
	if err != nil {
		return err
	}
	if hasContent(cmd.JUnit) && !isJUnit(cmd.JUnit) {
		return mistakeIn(cmd.JUnit, "the file exists and is not JUnit XML; choose another name, or remove it")
	}
	if cmd.JUnit == "-" {
		return mistakeIn("--junit", "the XML cannot share the output; name a file")
	}
	result, failed := testResult{OK: true, Unmet: []unreachedIn{}}, 0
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
		c.printf("%d passed, %d failed", len(r.Files)-failed, failed)
	}
}

// test runs one file, and prints what comes of it. Its error is for an interrupt.
func (cmd *testCommand) test(c *console, path string, all *testResult) (testedFile, error) {
	file, d := testedFile{File: path, Errors: []finding{}, Failures: []testFailure{}, Notes: []finding{}}, newDisk()
	say := func(format string, args ...any) {
		if !cmd.JSON {
			c.printf(format, args...)
		}
	}
	t, err := cmd.loadTest(d, path)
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
	file.OK, file.Seeds, file.Claims = report.Failures == nil, report.Seeds, report.Claims
	say("%s  %s: %s, %s", map[bool]string{true: "ok  ", false: "FAIL"}[file.OK], path, plural(report.Claims, "claim"), plural(report.Seeds, "seed"))
	for _, f := range report.Failures {
		at := find(&brain.Error{Source: f.Source, Err: errors.New(f.Text)}, path)
		file.Failures = append(file.Failures, testFailure{at, f.Seed, f.Seeds, f.Frame, f.Time.Seconds(), f.Why, f.String()})
		for line := range strings.SplitSeq(f.String(), "\n") {
			say("%s", line)
		}
	}
	for _, note := range report.Notes {
		file.Notes = append(file.Notes, find(note, path))
		say("%s: note: %v", note.Source, note.Err)
	}
	return file, nil
}

// findTests returns the files among some paths and patterns, and the tests in the folders.
func findTests(paths []string) (found []string, err error) {
	if paths == nil {
		paths = []string{"."}
	}
	for _, top := range expand(paths) {
		if info, err := os.Stat(top); err != nil || !info.IsDir() {
			found = append(found, top)
			continue
		}
		before := len(found)
		err := fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
			switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
			case err != nil:
				return mistakeIn(filepath.Join(top, name), "%w", cause(err))
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir() && isTest(name):
				found = append(found, filepath.Join(top, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(found) == before {
			return nil, mistakeIn(top, "the folder has no tests; name each as in boss.test.yaml")
		}
	}
	return found, nil
}

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit has a case for each file.
func (r *testResult) junit() []byte {
	suite := junitSuite{Name: "wits", Tests: len(r.Files)}
	for _, file := range r.Files {
		path := filepath.ToSlash(file.File)
		one := junitCase{Name: path, Class: "wits", File: path}
		var lines []string
		for _, e := range file.Errors {
			lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message))
		}
		for _, f := range file.Failures {
			lines = append(lines, f.whole)
		}
		if text := strings.Join(lines, "\n"); len(file.Errors) > 0 {
			one.Error, suite.Errors = &junitProblem{file.Errors[0].Message, text}, suite.Errors+1
		} else if !file.OK {
			one.Failure, suite.Failures = &junitProblem{file.Failures[0].Message, text}, suite.Failures+1
		}
		suite.Cases = append(suite.Cases, one)
	}
	out, _ := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ") // it holds only text and numbers
	return append(append([]byte(xml.Header), out...), '\n')
}

func isJUnit(path string) bool { return strings.Contains(head(path), "<testsuite") }
