package playtest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load"
)

const (
	defaultSeed = 1
	defaultDT   = 100 * time.Millisecond
	// aftermath is how long a run with no length goes on after its last step.
	aftermath = 5 * time.Second
)

// Flags are the text of those of the wits command that override a scenario. Each is empty if it is not given.
type Flags struct {
	Seed, DT, Length string
	// Set has first values, each as NAME=VALUE.
	Set []string
}

// Scenario is what happens to the brains of one definition.
type Scenario struct {
	Seed       uint64
	DT, Length time.Duration
	steps      []step // in order of time
}

// step is done once the clock has reached its time, in the order of its fields.
type step struct {
	source  load.Value
	keys    stepKeys
	at      time.Duration
	changes []change
	results map[int]brain.Status // by node; zero lets it run
	draws   []guide.Decided
	event   brain.Event
	// lasts is for how long its claim is looked at.
	lasts time.Duration
}

// Scenario ties the file's steps to a brain, and reports every mistake. It leaves the claims aside.
func (f *File) Scenario(o *brain.Outline, flags Flags) (*Scenario, error) {
	b := newBinder(o, nil)
	s := b.scenario(f, flags)
	return s, b.err()
}

// Missed returns the mistake of a run that ends at some time, before a step, or else nil.
func (s *Scenario) Missed(end time.Duration) *brain.Error {
	for _, step := range s.steps {
		if step.at > end {
			return step.source.Errorf("the run ends at %v, before this step; raise the length to reach it", s.Length)
		}
	}
	return nil
}

func (b *binder) scenario(f *File, flags Flags) *Scenario {
	b.ok(f.mistakes)
	either := func(flag, text string, written load.Value) load.Value {
		if text != "" {
			return load.NewValue(flag, text)
		}
		return written
	}
	s := &Scenario{Seed: defaultSeed}
	if seed := either("--seed", flags.Seed, f.keys.Seed); given(seed) {
		b.ok(seed.Decode(&s.Seed))
	}
	s.DT = b.duration(either("--dt", flags.DT, f.keys.DT), 1, defaultDT)
	b.checkTimes(f.times)
	for _, written := range f.keys.Steps {
		s.steps = append(s.steps, b.step(written))
	}
	first := b.firstValues(flags.Set)
	last := time.Duration(0)
	for i := range s.steps {
		// The flags go first, for an event at 0s to see, so the file must not undo them.
		if s.steps[i].at == 0 {
			s.steps[i].changes = slices.DeleteFunc(s.steps[i].changes, func(c change) bool {
				return slices.ContainsFunc(first.changes, func(own change) bool { return own.name == c.name })
			})
		}
		last = max(last, s.steps[i].at, s.steps[i].at+s.steps[i].lasts)
	}
	s.steps = slices.Insert(s.steps, 0, first)
	slices.SortStableFunc(s.steps, func(x, y step) int { return cmp.Compare(x.at, y.at) })
	s.Length = b.duration(either("--length", flags.Length, f.keys.Length), 1, max(last, last+aftermath))
	return s
}

func (b *binder) firstValues(pairs []string) (first step) {
	for _, pair := range pairs {
		name, value, ok := b.cutPair(pair)
		if !ok {
			b.ok(&brain.Error{Source: "--set", Err: fmt.Errorf("%q has no value; write it as NAME=VALUE", pair)})
			continue
		}
		var items []load.Value
		for item := range strings.SplitSeq(value, ";") {
			items = append(items, load.NewValue("--set "+name, strings.TrimSpace(item)))
		}
		first.changes = append(first.changes, b.change(load.NewValue("--set", name), load.NewValue("--set "+name, value), items...))
	}
	return first
}

// cutPair splits NAME=VALUE. A name that has an equals sign of its own must be a variable's.
func (b *binder) cutPair(pair string) (name, value string, ok bool) {
	for _, name := range b.variables.names {
		if value, ok := strings.CutPrefix(pair, name+"="); ok && strings.Contains(name, "=") {
			return name, value, true
		}
	}
	name, value, ok = strings.Cut(pair, "=")
	return strings.TrimSpace(name), strings.TrimSpace(value), ok
}

func (b *binder) step(written load.Value) step {
	var f stepKeys
	if b.ok(written.Decode(&f)) {
		switch {
		case !given(f.At):
			b.ok(written.Errorf(`the step has no time; give one, as in "at: 1.5s"`))
		case given(f.Value) && !given(f.Send):
			b.ok(f.Value.Errorf(`the value belongs to no event; name one under "send"`))
		case !given(f.Expect) && (given(f.Within) || given(f.For)):
			b.ok(cmp.Or(f.Within, f.For).Errorf(`the time belongs to no claim; give one under "expect"`))
		case given(f.Within) && given(f.For):
			b.ok(f.For.Errorf(`the step has both "within" and "for"; make it two steps`))
		case f.Set == nil && f.Clear == nil && f.Result == nil && f.Choose == nil && !given(f.Send) && !given(f.Expect):
			b.ok(written.Errorf(`the step does nothing; give it "set", "clear", "result", "choose", "send" or "expect"`))
		}
	}
	s := step{source: written, keys: f, at: b.duration(f.At, 0, 0), lasts: b.duration(cmp.Or(f.Within, f.For), 0, 0), results: map[int]brain.Status{}}
	for _, pair := range f.Set {
		s.changes = append(s.changes, b.change(pair[0], pair[1]))
	}
	for _, name := range f.Clear {
		s.changes = append(s.changes, b.change(name, load.Value{}))
	}
	for _, pair := range f.Result {
		result := b.result(pair[1])
		for _, node := range b.lookUp(b.actions, "action", pair[0]) {
			s.results[node] = result
		}
	}
	for _, pair := range f.Choose {
		s.draws = append(s.draws, b.draws(pair[0], pair[1])...)
	}
	s.event = b.event(f.Send, f.Value)
	return s
}

func (b *binder) event(name, value load.Value) (e brain.Event) {
	if given(name) && b.ok(name.Decode(&e.Name)) && e.Name == "" {
		b.ok(name.Errorf("the event has no name; give one"))
	}
	if given(value) {
		b.ok(value.Decode(&e.Value))
	}
	return e
}

var results = map[string]brain.Status{"success": brain.Success, "failure": brain.Failure, "normal": 0}

func (b *binder) result(written load.Value) brain.Status {
	status, ok := results[strings.ToLower(text(written))]
	if !ok {
		_, err := written.Among("result", []string{"success", "failure", "normal"})
		b.ok(err)
	}
	return status
}

// draws reads the outcomes of the next draws by the nodes of a name.
func (b *binder) draws(name, outcomes load.Value) (all []guide.Decided) {
	nodes := b.find(name)
	var list []load.Value
	if _ = outcomes.Decode(&list); len(list) == 0 {
		list = []load.Value{outcomes}
	}
	for _, written := range list {
		if nodes != nil {
			all = append(all, guide.Decided{Nodes: nodes, Source: sourceOf(written), Outcome: b.outcome(nodes, written)})
		}
	}
	return all
}

// outcome reads one that may suit several kinds of draw, since only running shows which a node makes.
func (b *binder) outcome(nodes []int32, written load.Value) func(run.Draw) (int64, bool) {
	word, o := text(written), b.outline
	suits := map[run.DrawKind]int64{}
	if status := results[strings.ToLower(word)]; status != 0 {
		suits[run.DrawResult], suits[run.DrawChance] = int64(status), int64(status)
	}
	if d := time.Duration(0); written.Decode(&d) == nil {
		suits[run.DrawTime] = int64(d)
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		suits[run.DrawCount] = n
	}
	if digits, ok := strings.CutPrefix(word, "seed "); ok {
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			suits[run.DrawSeed] = n
		}
	}
	known := []string{"success", "failure"}
	for _, id := range nodes {
		for _, child := range o.Nodes[id].Children {
			known = append(known, stepName(o, child))
		}
	}
	if len(suits) == 0 && !b.full() {
		_, err := written.Among("outcome", known)
		b.ok(err)
	}
	return func(d run.Draw) (int64, bool) {
		if i := slices.IndexFunc(d.Among, func(child int32) bool { return int(child) < len(o.Nodes) && stepName(o, int(child)) == word }); i >= 0 {
			return int64(d.Among[i]), true
		}
		outcome, ok := suits[d.Of]
		if d.Of == run.DrawTime || d.Of == run.DrawCount {
			outcome = min(max(outcome, d.Least), d.Most)
		}
		return outcome, ok
	}
}

// stepName returns the last step of a node's path.
func stepName(o *brain.Outline, id int) string {
	n := &o.Nodes[id]
	if n.Occurrence > 0 {
		return fmt.Sprintf("%s[%d]", n.Label(), n.Occurrence+1)
	}
	return n.Label()
}
