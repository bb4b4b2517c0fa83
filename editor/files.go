package editor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	errChanged = errors.New("it has changed on disk since the page read it")
	errForeign = errors.New("it is in another tool's format")
	// formatVersion is in every brain file, and tells one from the other YAML and JSON of a folder.
	formatVersion = regexp.MustCompile(`(?im)(^|[{,])\s*['"]?wits['"]?\s*:`)
)

// file is one of the brain's, as it is on disk.
type file struct {
	Text string `json:"text"`
	// Version is empty if it does not exist.
	Version string `json:"version"`
	// Locked is why it cannot be saved, if it cannot.
	Locked  string `json:"locked,omitempty"`
	Foreign bool   `json:"foreign,omitempty"`

	data   []byte
	target string
}

// open reads a file that a page has asked for, given the name of the main one.
func (e *Editor) open(main, name string) file {
	data, version, err := e.folder.read(name)
	f := file{Version: version, data: data}
	if err == nil {
		f.Text, err = decode(data)
	}
	if err == nil && strings.TrimSpace(f.Text) != "" && !formatVersion.MatchString(f.Text) {
		// Typing an include must not open up whatever else is in the folder.
		if !slices.Contains(e.folder.document(main, nil).Files(), name) {
			return file{Version: version, Locked: "it is not a brain file"}
		}
		if f.Foreign = e.folder.isForeign(name); f.Foreign {
			err = errForeign
		}
	}
	if err == nil && name != main && !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
		err = errors.New("its name does not end in .yaml, .yml or .json")
	}
	if err == nil {
		f.target, err = e.folder.target(name)
	}
	if err != nil {
		f.Locked = err.Error()
	}
	return f
}

// isForeign reports whether one of the formats reads a file, which then means something else.
func (f folder) isForeign(name string) bool {
	with, err := f.document(name, nil).YAML()
	without, plainErr := folder{root: f.root}.document(name, nil).YAML()
	return string(with) != string(without) || fmt.Sprint(err) != fmt.Sprint(plainErr)
}

// seen is what a page knows of a file, apart from its text.
type seen struct{ Version, Locked string }

// files returns those of a page's files that are no longer as it saw them.
func (e *Editor) files(_ context.Context, known map[string]*seen) (map[string]file, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	changed := map[string]file{}
	for name, was := range known {
		if f := e.open(e.file, name); was == nil || *was != (seen{f.Version, f.Locked}) {
			changed[name] = f
		}
	}
	return changed, nil
}

// save replaces files, each of which must still be of the version that the page began from.
// It replaces none unless it could write them all, and returns their new versions.
func (e *Editor) save(_ context.Context, edited map[string]file) (map[string]string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.write(e.file, edited)
}

func (e *Editor) write(main string, edited map[string]file) (map[string]string, error) {
	texts := drafts{}
	for name, f := range edited {
		texts[name] = f.Text
	}
	own := slices.Concat(e.folder.document(main, texts).Files(), e.folder.document(main, nil).Files())
	names := slices.Sorted(maps.Keys(edited))
	versions, staged, targets := map[string]string{}, map[string]string{}, map[string]string{}
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // it has gone if all went well
		}
	}()
	for _, name := range names {
		if !slices.Contains(own, name) {
			return nil, fmt.Errorf("%s was not saved: it is not one of the brain's files; include it first", name)
		}
		old := e.open(main, name)
		data, err := encode(texts[name], old.data), error(nil)
		switch {
		case old.Locked != "":
			err = errors.New(old.Locked)
		case old.Version != edited[name].Version:
			err = errChanged
		case slices.Contains(slices.Collect(maps.Values(targets)), old.target):
			err = errors.New("it is also included under another name, with other changes; undo those of one")
		case len(data) > maxFile:
			err = errors.New("it is larger than 4 MiB; split the brain")
		default:
			staged[name], err = stage(old.target, data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s was not saved: %w", name, err)
		}
		versions[name], targets[name] = versionOf(data), old.target
	}
	for _, name := range names {
		if err := os.Rename(staged[name], targets[name]); err != nil {
			return nil, fmt.Errorf("%s was not saved: %w", name, err)
		}
	}
	return versions, nil
}

// convert writes a foreign file as YAML beside it, and goes on with that one, whose name it returns.
func (e *Editor) convert(context.Context, struct{}) (string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.open(e.file, e.file).Foreign {
		return "", fmt.Errorf("%s needs no converting", e.file)
	}
	text, err := e.folder.document(e.file, nil).YAML()
	if err != nil {
		return "", err
	}
	name := strings.TrimSuffix(e.file, path.Ext(e.file)) + ".yaml"
	if _, err = e.write(name, map[string]file{name: {Text: string(text)}}); errors.Is(err, errChanged) {
		return "", fmt.Errorf("%s exists already; edit that, or move it away", name)
	} else if err == nil {
		e.file = name
	}
	return name, err
}
