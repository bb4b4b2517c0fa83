package main

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

const (
	defaultSeed = 1
	defaultDT   = 100 * time.Millisecond
	// aftermath is how long a run with no length goes on after its last step.
	aftermath = 5 * time.Second
)

// scenarioFlags say what happens to a brain. They override the scenario's file.
type scenarioFlags struct {
	Subtree  string   `placeholder:"NAME" help:"Run this subtree in place of the brain."`
	Scenario string   `short:"s" placeholder:"FILE" help:"Timed changes to variables, and events."`
	Set      []string `placeholder:"NAME=VALUE" sep:"none" help:"Give a variable, or a field of the agent, a first value. Can be repeated."`
	Seed     string   `placeholder:"N" help:"Seed the brain's chance. The default is 1."`
	DT       string   `name:"dt" placeholder:"TIME" help:"The time of a frame. The default is 100ms."`
}

// scenarioFile is the format of a scenario.
type scenarioFile struct {
	Seed, DT, Length load.Value
	Steps            []load.Value
}

type stepFile struct {
	At          load.Value
	Set         [][2]load.Value
	Clear       []load.Value
	Result      [][2]load.Value
	Send, Value load.Value
}

// scenario is what happens to the brains of one definition.
type scenario struct {
	seed       uint64
	dt, length time.Duration
	steps      []step // in order of time
}

// step is done once the clock has reached its time, in the order of its fields.
type step struct {
	source  load.Value
	at      time.Duration
	changes []change
	results map[int]brain.Status // by node; zero lets it run
	event   brain.Event
}

// overrides reports whether a step sets the variables that a change does.
func (s *step) overrides(c change) bool {
	return slices.ContainsFunc(s.changes, func(own change) bool {
		return maps.EqualFunc(own.values, c.values, func(_, _ any) bool { return true })
	})
}

// change sets whichever variables of one name exist at the time.
type change struct {
	name   load.Value
	values map[int]any // by variable; nil clears it
}

// binder turns what was written into a scenario, and collects the mistakes.
type binder struct {
	outline          *brain.Outline
	variables, nodes index
	mistakes         []error
}

// index finds the things that have a name.
type index struct {
	names []string
	of    map[string][]int
}

func (x *index) add(name string, i int) {
	if x.of[name] == nil {
		x.names = append(x.names, name)
	}
	x.of[name] = append(x.of[name], i)
}

func newBinder(o *brain.Outline) *binder {
	b := &binder{outline: o, variables: index{of: map[string][]int{}}, nodes: index{of: map[string][]int{}}}
	for i, v := range o.Variables {
		if v.Scope < 0 {
			b.variables.add(v.Name, i)
		}
	}
	for i, v := range o.Variables {
		if same := b.variables.of[v.Name]; v.Scope >= 0 && (same == nil || o.Variables[same[0]].Scope >= 0) {
			b.variables.add(v.Name, i)
		}
	}
	for i, n := range o.Nodes {
		if n.Name != "" && len(n.Children) == 0 && !isState(o, i) && n.Role != brain.RoleGoal {
			b.nodes.add(n.Name, i)
		}
	}
	return b
}

func given(v load.Value) bool { return v != load.Value{} }

func (b *binder) ok(err error) bool {
	if err != nil && !b.full() {
		b.mistakes = append(b.mistakes, err)
	}
	return err == nil
}

func (b *binder) full() bool { return len(b.mistakes) >= 200 }

func (b *binder) lookUp(x index, what string, name load.Value) []int {
	var text string
	switch {
	case name.Decode(&text) == nil && x.of[text] != nil:
		return x.of[text]
	case x.names == nil:
		b.ok(name.Errorf("no %s %q, nor any other in this brain; remove it", what, text))
	case !b.full():
		_, err := name.Among(what, x.names)
		b.ok(err)
	}
	return nil
}

// duration reads a flag, or else a file's value, and gives otherwise if there is neither.
func (b *binder) duration(flag, text string, written load.Value, least, otherwise time.Duration) time.Duration {
	if text != "" {
		written = load.NewValue(flag, text)
	}
	var d time.Duration
	switch {
	case !given(written) || !b.ok(written.Decode(&d)):
	case d >= least:
		return d
	case d < 0:
		b.ok(written.Errorf("the time is negative; give one such as 1.5s"))
	default:
		b.ok(written.Errorf("the time is zero; give one such as 100ms"))
	}
	return otherwise
}

// scenario reads the scenario for an outline. Length is that of the flag.
func (f scenarioFlags) scenario(d *disk, o *brain.Outline, length string) (*scenario, error) {
	b, s := newBinder(o), &scenario{seed: defaultSeed}
	var file scenarioFile
	if f.Scenario != "" {
		whole, err := d.reader().Value(d.name(f.Scenario))
		if err != nil {
			return nil, err
		}
		if err = whole.Decode(&file); b.ok(err) && reflect.ValueOf(file).IsZero() {
			b.ok(whole.Errorf(`the scenario is empty; list what happens under "steps"`))
		}
	}
	if f.Seed != "" {
		file.Seed = load.NewValue("--seed", f.Seed)
	}
	if given(file.Seed) {
		b.ok(file.Seed.Decode(&s.seed))
	}
	s.dt = b.duration("--dt", f.DT, file.DT, 1, defaultDT)
	for _, written := range file.Steps {
		s.steps = append(s.steps, b.step(written))
	}
	first := step{}
	for _, pair := range f.Set {
		if name, value, err := cutPair("--set", pair, b.variables.names); b.ok(err) {
			var items []load.Value
			for item := range strings.SplitSeq(value, ";") {
				items = append(items, load.NewValue("--set "+name, strings.TrimSpace(item)))
			}
			first.changes = append(first.changes, b.change(load.NewValue("--set", name), load.NewValue("--set "+name, value), items...))
		}
	}
	// The flags go first, for an event at 0s to see, so the file must not undo them.
	for i := range s.steps {
		if s.steps[i].at == 0 {
			s.steps[i].changes = slices.DeleteFunc(s.steps[i].changes, first.overrides)
		}
	}
	s.steps = slices.Insert(s.steps, 0, first)
	slices.SortStableFunc(s.steps, func(x, y step) int { return cmp.Compare(x.at, y.at) })
	last := s.steps[len(s.steps)-1].at
	s.length = b.duration("--length", length, file.Length, 1, max(last, last+aftermath))

	all := split(errors.Join(b.mistakes...))
	slices.SortStableFunc(all, func(x, y *brain.Error) int {
		p, q := find(x, ""), find(y, "")
		return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
	})
	var errs []error
	for _, e := range all {
		errs = append(errs, e)
	}
	return s, errors.Join(errs...)
}

// cutPair splits NAME=VALUE. A name that has an equals sign of its own must be among names.
func cutPair(flag, pair string, names []string) (name, value string, err error) {
	for _, name := range names {
		if value, ok := strings.CutPrefix(pair, name+"="); ok && strings.Contains(name, "=") {
			return name, value, nil
		}
	}
	name, value, ok := strings.Cut(pair, "=")
	if !ok {
		return "", "", mistakeIn(flag, "%q has no value; write it as NAME=VALUE", pair)
	}
	return strings.TrimSpace(name), strings.TrimSpace(value), nil
}

func (b *binder) step(written load.Value) step {
	var f stepFile
	if b.ok(written.Decode(&f)) {
		switch {
		case !given(f.At):
			b.ok(written.Errorf(`the step has no time; give one, as in "at: 1.5s"`))
		case given(f.Value) && !given(f.Send):
			b.ok(f.Value.Errorf(`the value belongs to no event; name one under "send"`))
		case f.Set == nil && f.Clear == nil && f.Result == nil && !given(f.Send):
			b.ok(written.Errorf(`the step does nothing; give it "set", "clear", "result" or "send"`))
		}
	}
	s := step{source: written, at: b.duration("", "", f.At, 0, 0), results: map[int]brain.Status{}}
	for _, pair := range f.Set {
		s.changes = append(s.changes, b.change(pair[0], pair[1]))
	}
	for _, name := range f.Clear {
		s.changes = append(s.changes, b.change(name, load.Value{}))
	}
	for _, pair := range f.Result {
		result := b.result(pair[1])
		for _, node := range b.lookUp(b.nodes, "action", pair[0]) {
			s.results[node] = result
		}
	}
	if given(f.Send) && b.ok(f.Send.Decode(&s.event.Name)) && s.event.Name == "" {
		b.ok(f.Send.Errorf("the event has no name; give one"))
	}
	if given(f.Value) {
		b.ok(f.Value.Decode(&s.event.Value))
	}
	return s
}

func (b *binder) result(written load.Value) brain.Status {
	var word string
	_ = written.Decode(&word) // Among says what is wrong
	if status, ok := map[string]brain.Status{"success": brain.Success, "failure": brain.Failure, "normal": 0}[strings.ToLower(word)]; ok {
		return status
	}
	_, err := written.Among("result", []string{"success", "failure", "normal"})
	b.ok(err)
	return 0
}

// change clears the variable if no value is given.
func (b *binder) change(name, value load.Value, items ...load.Value) change {
	c := change{name, map[int]any{}}
	for _, i := range b.lookUp(b.variables, "variable", name) {
		if c.values[i] = nil; given(value) {
			typed := reflect.New(b.outline.Variables[i].Type)
			if list := typed.Elem(); list.Kind() == reflect.Slice && len(items) > 1 { // a flag's "a;b"
				list.Set(reflect.MakeSlice(list.Type(), len(items), len(items)))
				for j, item := range items {
					b.ok(item.Decode(list.Index(j).Addr().Interface()))
				}
			} else if !b.ok(value.Decode(typed.Interface())) {
				break
			}
			c.values[i] = typed.Elem().Interface()
		}
	}
	return c
}
