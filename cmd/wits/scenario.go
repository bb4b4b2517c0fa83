package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/playtest"
)

// scenarioFlags say what happens to a brain. They override the scenario's file.
type scenarioFlags struct {
	Subtree  string   `placeholder:"NAME" help:"Run this subtree in place of the brain."`
	Scenario string   `short:"s" placeholder:"FILE" help:"Timed changes to variables, and events. It can be a test."`
	Set      []string `placeholder:"NAME=VALUE" sep:"none" help:"Give a variable, or a field of the agent, a first value. Can be repeated."`
	Seed     string   `placeholder:"N" help:"Seed the brain's chance. The default is 1."`
	DT       string   `name:"dt" placeholder:"TIME" help:"The time of a frame. The default is 100ms."`
}

// scenario is what happens to the brains of one definition.
type scenario struct {
	*playtest.Scenario
	seed       uint64
	dt, length time.Duration
}

// isTest reports whether a file is named as a test is.
func isTest(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasSuffix(name, ".test.yaml") || strings.HasSuffix(name, ".test.yml") || strings.HasSuffix(name, ".test.json")
}

// brainNamedBy returns the path of a test's brain, or "" if the file is no test that has one.
func brainNamedBy(d *disk, path string) string {
	if !isTest(path) {
		return ""
	}
	file, err := playtest.Read(d.reader(), d.name(path))
	if err != nil {
		return "" // reading it as a brain says why
	}
	name, _ := file.Brain()
	return d.byName[name].label
}

// follow lets a test be given in place of a brain. It makes that the scenario, and returns the path of its brain.
func (f *scenarioFlags) follow(d *disk, path string) string {
	if name := brainNamedBy(d, path); name != "" && f.Scenario == "" {
		f.Scenario = path
		return name
	}
	return path
}

// stage compiles a brain as its scenario asks, and reads that for it. Length is that of the flag.
func (f scenarioFlags) stage(d *disk, b *brainFile, length string) (*brain.Definition[agent], *scenario, error) {
	file, err := f.read(d)
	if err != nil {
		return nil, nil, err
	}
	playtest.TimeStubs(file, b.Registry)
	_, subtree := file.Brain()
	def, err := b.compile(cmp.Or(f.Subtree, subtree))
	if err != nil {
		return nil, nil, err
	}
	s, err := f.bind(file, def.Outline(), length)
	return def, s, err
}

// scenario reads the scenario for a brain that has been compiled already.
func (f scenarioFlags) scenario(d *disk, o *brain.Outline, length string) (*scenario, error) {
	file, err := f.read(d)
	if err != nil {
		return nil, err
	}
	return f.bind(file, o, length)
}

func (f scenarioFlags) read(d *disk) (*playtest.File, error) {
	if f.Scenario == "" {
		return new(playtest.File), nil
	}
	return playtest.Read(d.reader(), d.name(f.Scenario))
}

func (f scenarioFlags) bind(file *playtest.File, o *brain.Outline, length string) (*scenario, error) {
	s, err := file.Scenario(o, playtest.Flags{Seed: f.Seed, DT: f.DT, Length: length, Set: f.Set})
	return &scenario{s, s.Seed, s.DT, s.Length}, err
}

// distinct returns the names of some things in order, each once.
func distinct[T any](all []T, name func(T) string) (names []string) {
	seen := map[string]bool{}
	for _, one := range all {
		if n := name(one); !seen[n] {
			seen[n], names = true, append(names, n)
		}
	}
	return names
}
