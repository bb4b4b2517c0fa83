package playtest

import (
	"errors"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/load"
)

// File is a scenario or a test that has been read, and is not yet tied to a brain.
// The zero File is a scenario in which nothing happens.
type File struct {
	whole load.Value
	keys  fileKeys
	// mistakes are reported with those that need a brain to find.
	mistakes error

	brain, subtree string
	times          []stubTime
}

// fileKeys is the format of a scenario, and after those keys of a test.
type fileKeys struct {
	Seed, DT, Length load.Value
	Steps            []load.Value

	Brain, Subtree, Seeds load.Value
	Actions, Inputs       [][2]load.Value
	Events                []load.Value
	AlwaysSucceed         []load.Value `json:"always succeed"`
	MostWaiting           load.Value   `json:"most waiting"`
	Never, Whenever       []load.Value
	AlwaysReachable       []load.Value `json:"always reachable"`
}

type stepKeys struct {
	At          load.Value
	Set         [][2]load.Value
	Clear       []load.Value
	Result      [][2]load.Value
	Choose      [][2]load.Value
	Send, Value load.Value

	Expect, Within, For load.Value
}

// stubTime is how long the stand-in for an action takes.
type stubTime struct {
	name    string
	written load.Value
	takes   time.Duration
}

// Read reads a scenario or a test. Its error is for a file that is not YAML or JSON at
// all. Other mistakes come together from [File.Scenario] or [Load].
func Read(r load.Reader, name string) (*File, error) {
	whole, err := r.Value(name)
	if err != nil {
		return nil, err
	}
	f, m := &File{whole: whole}, new(mistakes)
	var pairs [][2]load.Value
	if _ = whole.Decode(&pairs); slices.ContainsFunc(pairs, func(pair [2]load.Value) bool { return text(pair[0]) == "wits" }) {
		f.mistakes = whole.Errorf(`this begins with "wits", as a brain does, and a test or a scenario is wanted; a test is a file of its own, such as boss.test.yaml, that has "brain: boss.yaml"`)
		return f, nil
	}
	if m.ok(whole.Decode(&f.keys)) && reflect.ValueOf(f.keys).IsZero() {
		m.ok(whole.Errorf(`the scenario is empty; list what happens under "steps"`))
	}
	if given(f.keys.Subtree) {
		m.ok(f.keys.Subtree.Decode(&f.subtree))
	}
	if given(f.keys.Brain) && m.ok(f.keys.Brain.Decode(&f.brain)) {
		switch relative := strings.ReplaceAll(f.brain, `\`, "/"); {
		case relative == "" || path.IsAbs(relative) || len(relative) > 1 && relative[1] == ':':
			f.brain = ""
			m.ok(f.keys.Brain.Errorf("the path of the brain is empty or absolute; give it from the folder of this file"))
		case r.Locate != nil:
			f.brain = r.Locate(name, relative)
		default:
			f.brain = path.Join(path.Dir(name), relative)
		}
	}
	for _, pair := range f.keys.Actions {
		t := stubTime{name: text(pair[0]), written: pair[0]}
		if !strings.EqualFold(text(pair[1]), "instant") {
			t.takes = m.duration(pair[1], 0, 0)
		}
		f.times = append(f.times, t)
	}
	f.mistakes = errors.Join(m.list...)
	return f, nil
}

// Brain returns the name of the brain's file, for the reader that read this one, and of the
// subtree that is to be run in its place. Either is empty if the file gives none.
func (f *File) Brain() (name, subtree string) { return f.brain, f.subtree }

// TimeStubs gives a registry's stand-ins the times that a file lists under "actions".
func TimeStubs[A any](f *File, r *load.Registry[A]) {
	for _, t := range f.times {
		r.StubTime(t.name, t.takes)
	}
}

func given(v load.Value) bool { return v != load.Value{} }

// text returns a scalar as it was written, or "" for anything else.
func text(v load.Value) (s string) {
	_ = v.Decode(&s)
	return s
}

func isScalar(v load.Value) bool { return v.Decode(new(string)) == nil }

// items returns those of a list, or else nothing and false.
func items(v load.Value) (list []load.Value, isList bool) {
	if _ = v.Decode(&list); len(list) == 1 && list[0] == v || isNull(v) {
		return nil, false
	}
	return list, true
}

// isNull reports whether a value was left empty, or is an empty mapping.
func isNull(v load.Value) bool {
	var pairs [][2]load.Value
	return v.Decode(new(struct{})) == nil && v.Decode(&pairs) == nil && len(pairs) == 0
}
