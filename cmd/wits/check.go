package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Brain files, files of subtrees, or folders of XML."`
	gameFlags
	Strict bool `help:"Fail on warnings too."`
	JSON   bool `help:"Print the findings as JSON."`
}

func (*checkCommand) Help() string {
	return `Every mistake is reported at once, with its file, line and column. Warnings, such as a state that cannot be reached, fail the check only with --strict.

Examples:

  wits check --stub guard.yaml
  wits check --catalogue game.json --strict brains/*.yaml
  wits check --stub --json patrol.xml`
}

type checkResult struct {
	OK    bool          `json:"ok"`
	Files []checkedFile `json:"files"`
}

type checkedFile struct {
	File     string    `json:"file"`
	OK       bool      `json:"ok"`
	Errors   []finding `json:"errors"`
	Warnings []finding `json:"warnings"`
}

type finding struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

func (cmd *checkCommand) Run(c *console) error {
	g, err := cmd.game(newDisk())
	if err != nil {
		return err
	}
	result := checkResult{OK: true}
	// A mistake in a file that several include is printed once.
	said, unknown := map[string]bool{}, false
	say := func(e *brain.Error, severity string) {
		if line := (&brain.Error{Source: e.Source + severity, Path: e.Path, Err: e.Err}); !said[line.Error()] {
			said[line.Error()] = true
			c.report(line)
		}
	}
	paths := withFolders(expand(cmd.Files))
	for _, path := range paths {
		warnings, err := lint(g, path, paths)
		file := checkedFile{path, err == nil && (!cmd.Strict || warnings == nil), []finding{}, []finding{}}
		for _, e := range split(err) {
			if errors.Is(e, errUnknownGame) {
				unknown = true
				continue
			}
			file.Errors = append(file.Errors, find(e, path))
			say(e, "")
		}
		for _, w := range warnings {
			file.Warnings = append(file.Warnings, find(w, path))
			if !cmd.JSON {
				say(w, ": warning")
			}
		}
		if result.Files, result.OK = append(result.Files, file), result.OK && file.OK; !cmd.JSON {
			c.printf("%s: %s", path, file.verdict())
		}
	}
	if unknown {
		c.report(errUnknownGame)
	}
	if cmd.JSON {
		c.printJSON(result)
	}
	if !result.OK {
		return exitFailed
	}
	return nil
}

func (f checkedFile) verdict() string {
	switch warnings := plural(len(f.Warnings), "warning"); {
	case len(f.Errors) > 0:
		return plural(len(f.Errors), "error")
	case !f.OK:
		return warnings
	case len(f.Warnings) > 0:
		return "ok, with " + warnings
	}
	return "ok"
}

// expand matches the patterns that a shell has left alone, as those of Windows do.
func expand(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if matches == nil || exists(pattern) {
			matches = []string{pattern}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// withFolders replaces each folder by the XML files in it and beneath it, if it has any.
func withFolders(given []string) (paths []string) {
	for _, root := range given {
		var found []string
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && isXMLName(name) {
				found = append(found, filepath.Join(root, name))
			}
			return nil // reading the root as a file says what is wrong with it
		})
		if found == nil {
			found = []string{root}
		}
		paths = append(paths, found...)
	}
	return paths
}

func isXMLName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xml") }

// lint returns a file's mistakes, or else its warnings, each once however often a subtree is used.
// A tree that it does not include may be in one of the files that were given together with it.
func lint(g game, path string, together []string) (warnings []*brain.Error, err error) {
	d := newDisk()
	d.siblings = slices.DeleteFunc(slices.Clone(together), func(other string) bool { return other == path || !isXMLName(other) })
	file, err := g.open(d, path)
	if err != nil {
		return nil, err
	}
	outlines, err := file.outlines(file.outline)
	seen := map[[2]string]bool{}
	for _, o := range outlines {
		for _, w := range inspect.Lint(o) {
			if key := [2]string{w.Source, w.Err.Error()}; !seen[key] {
				seen[key] = true
				warnings = append(warnings, &brain.Error{Source: cmp.Or(w.Source, path), Path: w.Path, Err: w.Err})
			}
		}
	}
	return warnings, err
}

var position = regexp.MustCompile(`(?s)^(.*):(\d+):(\d+)$`)

func find(e *brain.Error, path string) finding {
	f := finding{File: cmp.Or(e.Source, path), Path: e.Path, Message: e.Err.Error()}
	if parts := position.FindStringSubmatch(e.Source); parts != nil {
		f.File = parts[1]
		f.Line, _ = strconv.Atoi(parts[2])
		f.Column, _ = strconv.Atoi(parts[3])
	}
	// A name that would disturb a terminal comes quoted, and a script wants the name.
	if bare, err := strconv.Unquote(f.File); err == nil && printable(bare) != bare {
		f.File = bare
	}
	return f
}
