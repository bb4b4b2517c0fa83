// Wits checks, draws, runs, converts and debugs brain files, with no game.
//
//	wits check --stub guard.yaml
//	wits graph --stub guard.yaml
//	wits run --stub guard.yaml --scenario ambush.yaml
//	wits debug guard.yaml
//
// Run "wits --help" for the commands, which docs/command.md describes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

func main() {
	outlivePipe()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// exit is an exit code. As an error, it has been reported already.
type exit int

const (
	exitFailed exit = iota + 1
	exitUsage
	exitNoPlan
	exitOutOfBudget
	exitInterrupted exit = 130 // as shells report these two
	exitClosedPipe  exit = 141
)

func (e exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

type commands struct {
	Check   checkCommand   `cmd:"" help:"Report the mistakes in brain files, and what is suspicious."`
	Graph   graphCommand   `cmd:"" help:"Draw a brain as text, Mermaid or DOT."`
	Run     runCommand     `cmd:"" help:"Run a brain through a scenario, and print what it does."`
	Test    testCommand    `cmd:"" help:"Run test files, which are scenarios with claims."`
	Explore exploreCommand `cmd:"" help:"Try every order of a test's inputs and events, and prove its claims or break them."`
	Sweep   sweepCommand   `cmd:"" help:"Measure a brain over a range of one constant or variable."`
	Plan    planCommand    `cmd:"" help:"Ask a planner for its plan, or why there is none."`
	Diff    diffCommand    `cmd:"" help:"Say what has changed between two versions of a brain."`
	Convert convertCommand `cmd:"" help:"Convert a brain to YAML, JSON or BehaviorTree.CPP XML."`
	Schema  schemaCommand  `cmd:"" help:"Print the JSON Schema of brain files, for editors."`
	Debug   debugCommand   `cmd:"" help:"Open a recording, or a running brain, in the debugger."`
	Edit    editCommand    `cmd:"" help:"Edit a brain in a browser, while it runs."`
	Version versionCommand `cmd:"" help:"Print the version."`

	VersionFlag kong.VersionFlag `name:"version" help:"Print the version."`
}

const description = `Check, draw, run, convert and debug brain files, with no game. A brain file is YAML, JSON, BehaviorTree.CPP XML, behavior3 or a JSON tree.

Examples:

  wits check --stub guard.yaml
  wits graph --stub guard.yaml
  wits run --stub guard.yaml --scenario ambush.yaml
  wits debug guard.yaml`

// run carries out a command line, and returns the exit code.
func run(args []string, stdout, stderr io.Writer) int {
	return runUntil(context.Background(), args, stdout, stderr)
}

// runUntil is run, for which the end of ctx is as an interrupt.
func runUntil(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &console{ctx: ctx, stdout: stdout, stderr: stderr}
	err := dispatch(args, c)
	var code exit
	if err != nil && !errors.As(err, &code) {
		c.report(err)
		code = exitFailed
	}
	switch {
	case c.broken == nil:
		return int(code)
	case isClosedPipe(c.broken):
		return int(exitClosedPipe)
	}
	c.notef("wits: the output is incomplete: %v", c.broken)
	return int(exitFailed)
}

func dispatch(args []string, c *console) error {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:len(args):len(args)], "--help")
	}
	helped := false
	parser, err := kong.New(new(commands), kong.Name("wits"), kong.Description(description),
		kong.Writers(c, c.stderr), kong.Exit(func(int) { helped = true }), kong.Vars{"version": version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.KindMapper(reflect.String, kong.MapperFunc(verbatim)))
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if helped {
		return nil
	}
	if err != nil {
		name := "wits"
		if wrong := new(kong.ParseError); errors.As(err, &wrong) && wrong.Context.Selected() != nil {
			name += " " + wrong.Context.Selected().Name
		}
		c.notef("%s: %v", name, err)
		c.notef("Run %q for the flags and examples.", name+" --help")
		return exitUsage
	}
	return parsed.Run(c)
}

// verbatim keeps the bytes of a path that is not UTF-8, as kong's own mapper does not.
func verbatim(ctx *kong.DecodeContext, into reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		into.SetString(token.String())
	}
	return err
}

type versionCommand struct{}

func (versionCommand) Help() string { return "Example:\n\n  wits version" }

func (versionCommand) Run(c *console) error {
	_, err := fmt.Fprintln(c, version())
	return err
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "wits " + info.Main.Version
	}
	return "wits (devel)"
}
