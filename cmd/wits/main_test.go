package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type result struct {
	code     int
	out, err string
}

// wits runs a command line that is split at spaces, with more arguments that are not.
func wits(line string, more ...string) result {
	var out, err strings.Builder
	code := run(append(strings.Fields(line), more...), &out, &err)
	return result{code, out.String(), err.String()}
}

func succeeds(t *testing.T, line string, more ...string) string {
	t.Helper()
	r := wits(line, more...)
	require.Zero(t, r.code, "wits %s\n%s", line, r.err)
	return r.out
}

// refuses checks that a command fails, and says each of these things.
func refuses(t *testing.T, line string, says ...string) {
	t.Helper()
	r := wits(line)
	assert.NotZero(t, r.code, line)
	for _, part := range says {
		assert.Contains(t, filepath.ToSlash(r.err), part, line)
	}
}

type files map[string]string

// inFolder runs the test in a new folder that has these files, and those of testdata.
func inFolder(t *testing.T, contents files) {
	t.Helper()
	all := files{}
	for _, name := range []string{"guard.yaml", "ambush.yaml", "game.json", "witch.yaml", "crone.yaml"} {
		all[name] = read(t, "testdata/"+name)
	}
	t.Chdir(t.TempDir())
	for _, set := range []files{all, contents} {
		for name, text := range set {
			save(t, name, text)
		}
	}
}

func save(t *testing.T, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("links cannot be made here:", err)
	}
}

var allCommands = []string{"check", "graph", "run", "sweep", "plan", "diff", "convert", "schema", "debug", "edit", "version"}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for _, name := range allCommands {
		help := succeeds(t, name+" --help")
		assert.Regexp(t, `(?s)Examples?:\s+wits `+name, help)
		assert.Equal(t, help, succeeds(t, "help "+name))
		assert.Contains(t, succeeds(t, ""), "\n  "+name+" ")
	}
	assert.Regexp(t, `^wits \S+\n$`, succeeds(t, "version"))
	assert.Equal(t, succeeds(t, "version"), succeeds(t, "--version"))
}

func TestABadCommandLineSaysWhereHelpIs(t *testing.T) {
	for line, says := range map[string]string{
		"chek x": `did you mean "check"?`, "check": `"wits check --help"`, "run x --stubb": `did you mean "--stub"?`,
		"graph x -f svg": "mermaid", "run x --node a": "add --why", "plan x --budget 0": "at least 1",
		"plan x -g a --want b": "together", "debug x -p 70000": "--port", "run x --seed": "--seed",
	} {
		r := wits(line)
		assert.Equal(t, result{2, "", r.err}, r, line)
		assert.Contains(t, r.err, says)
	}
}

func TestWhatIsNoFileIsAnErrorEverywhere(t *testing.T) {
	inFolder(t, files{"empty": "", "folder/x": "", "binary": "\x89PNG\x00\x01\xff"})
	for _, line := range []string{
		"check", "graph", "run", "plan", "convert", "debug -p 0", "schema --catalogue", "run --stub guard.yaml --scenario",
	} {
		for _, path := range []string{"empty", "folder", "binary", "missing", "missing/too", "empty/x", ".", "..", os.DevNull} {
			r := wits(line, path)
			assert.Equal(t, 1, r.code, line, path)
			assert.True(t, strings.HasPrefix(r.err, path+":"), "%s %s: %s", line, path, r.err)
		}
	}
	assert.Contains(t, wits("graph", "").err, "empty")
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestOutputThatIsLostIsAFailure(t *testing.T) {
	inFolder(t, nil)
	for _, line := range []string{"schema", "--help", "run --stub guard.yaml --length 200h", "convert guard.yaml"} {
		var said strings.Builder
		assert.Equal(t, 1, run(strings.Fields(line), failingWriter{}, &said))
		assert.Equal(t, "wits: the output is incomplete: the disk is full\n", said.String())
	}
}

func TestAClosedPipeEndsQuietlyAndKeepsTheRecording(t *testing.T) {
	inFolder(t, nil)
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	defer w.Close()
	var said strings.Builder
	assert.Equal(t, 141, run(strings.Fields("run --stub guard.yaml --record piped"), w, &said))
	assert.Empty(t, said.String())
	succeeds(t, "run --stub guard.yaml --record whole")
	assert.Equal(t, read(t, "whole"), read(t, "piped"))
}

func TestNamesStayText(t *testing.T) {
	const name = `"a\e[2J\u009b\x7f\u202e\nFORGED <b>\"'"`
	inFolder(t, files{
		"odd.yaml": strings.ReplaceAll(`wits: 1
brain:
  machine:
    states:
      NAME:
        do: {planner: {facts: {NAME: false}, actions: {NAME: {gives: NAME, do: NAME}}, goals: {NAME: {wants: NAME}}}}
      ? "x\e[2J\nFORGED"
      : idle`, "NAME", name),
		"s.yaml":   "steps: {at: 0.1s, send: " + name + ", value: " + name + "}",
		"bad.yaml": "steps: {at: 0s, set: {" + name + ": 1}}\n" + name + ": 1",
	})
	for _, line := range []string{
		"check", "check --stub", "check --stub --json", "graph --stub", "graph --stub -f mermaid", "graph --stub -f dot", "graph --stub --json",
		"run --stub -v -s s.yaml", "run --stub -s s.yaml --json", "run --stub --why 1", "run --stub --why 1 --json", "run --stub -s bad.yaml",
		"run --stub --summary", "run --stub --summary --json", "diff --stub guard.yaml", "diff --stub --json guard.yaml",
		"plan --stub", "plan --stub --json", "plan --stub --planner z", "convert", "convert -t json",
	} {
		r := wits(line, "odd.yaml")
		assert.Contains(t, r.out+r.err, "FORGED", line)
		assert.NotRegexp(t, "[\x1b\u009b\x7f\u202e]|(?m)^FORGED", r.out+r.err, line)
	}
	for _, r := range []result{wits("check", "\x1b[2J\nFORGED"), wits("\x1b[2J\nFORGED")} {
		assert.NotRegexp(t, "\x1b|(?m)^FORGED", r.out+r.err)
	}
}

// The manual's files are those of testdata, and each command in it prints what it shows.
func TestTheManual(t *testing.T) {
	manual := read(t, "../../docs/command.md")
	pages := manual + read(t, "../../docs/reviewing.md") + read(t, "../../docs/tuning.md")
	inFolder(t, nil)
	for _, name := range []string{"guard.yaml", "ambush.yaml", "witch.yaml", "crone.yaml"} {
		assert.Contains(t, pages, read(t, name))
	}
	shown := regexp.MustCompile("(?m)^\\$ wits (.*)\n((?:[^$`\n].*\n|\n)*)").FindAllStringSubmatch(pages, -1)
	require.NotEmpty(t, shown)
	for _, m := range shown {
		args := regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(m[1], -1)
		for i := range args {
			args[i] = strings.Trim(args[i], `"`)
		}
		var both strings.Builder
		run(args, &both, &both)
		assert.Equal(t, m[2], both.String(), m[1])
	}
	for _, name := range allCommands {
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z]+)`).FindAllStringSubmatch(succeeds(t, "help "+name), -1) {
			assert.Contains(t, manual, flag[1])
		}
	}
}
