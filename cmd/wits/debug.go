package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/wits/wits/debugger"
	"github.com/wits/wits/inspect"
)

const defaultPort = 6061

type debugCommand struct {
	File string `arg:"" help:"A recording, a brain file, or a test."`
	gameFlags
	scenarioFlags
	constantFlags
	Port *uint16 `short:"p" placeholder:"N" help:"The port on 127.0.0.1, or 0 for any. The default is 6061, or any if that is taken."`
}

func (*debugCommand) Help() string {
	return `It prints an address to open in a browser, and serves it until Ctrl-C. A brain file runs in real time, with stubs unless there is a catalogue. Saving the brain reloads it, and saving the scenario starts the run again.

Examples:

  wits debug ambush.rec
  wits debug guard.yaml
  wits debug guard.test.yaml
  wits debug guard.yaml --scenario ambush.yaml --port 7000`
}

func (cmd *debugCommand) Run(c *console) error {
	ctx, stop := c.interruptible()
	defer stop()
	dbg := debugger.New(debugger.Options{})
	serve, err := cmd.attach(c, dbg)
	if err != nil {
		return err
	}
	server, err := listen(cmd.Port, defaultPort, dbg)
	if err != nil {
		return err
	}
	defer server.Close()
	c.printf("Open %s to debug %s. Ctrl-C stops.", server.URL, cmd.File)
	serve(ctx)
	return nil
}

// attach gives the debugger something to show, and returns what keeps that going.
func (cmd *debugCommand) attach(c *console, dbg *debugger.Debugger) (serve func(context.Context), err error) {
	if !isRecording(cmd.File) {
		cmd.Stub = cmd.Stub || cmd.Catalogue == ""
		l := &live{debugCommand: cmd, c: c, dbg: dbg}
		return l.serve, l.start()
	}
	if !reflect.ValueOf(cmd.scenarioFlags).IsZero() || cmd.Constant != nil {
		return nil, mistakeIn(cmd.File, "a recording cannot be run another way; give a brain file, or no flag but --port")
	}
	f, err := os.Open(cmd.File)
	if err != nil {
		return nil, mistakeIn(cmd.File, "%w", cause(err))
	}
	defer f.Close()
	recording, err := inspect.Read(f)
	if err != nil {
		return nil, mistakeIn(cmd.File, "%s", strings.TrimPrefix(err.Error(), "inspect: "))
	}
	if _, last := recording.Frames(); last < 0 {
		return nil, mistakeIn(cmd.File, "the recording has no frames; record again")
	} else if recording.Truncated() {
		c.notef("%s: warning: the recording was cut short after frame %d", cmd.File, last)
	}
	dbg.Show(filepath.Base(cmd.File), recording)
	return func(ctx context.Context) { <-ctx.Done() }, nil
}

var recordingHeader = regexp.MustCompile(`^[^{#\pL]*\{[^{]*"format"\s*:\s*"wits recording"`)

// isRecording reports whether a file begins as a recording does, in any encoding.
func isRecording(path string) bool { return recordingHeader.MatchString(head(path)) }

// head returns the start of a regular file, without the zero bytes of a wide encoding.
func head(path string) string {
	if !hasContent(path) {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 512)) // whatever reads the whole file reports why it cannot
	return string(bytes.ReplaceAll(start, []byte{0}, nil))
}
