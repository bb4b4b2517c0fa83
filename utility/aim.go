package utility

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// maxShunned is how many of an option's targets can fail before the option
// itself sits out.
const maxShunned = 8

// An aimer is an option's compiled targets, with their type erased.
type aimer interface {
	common() *aiming
	// score returns the score of the running target, if the option is running,
	// and as entry.score does that of the best other, which it picks.
	score(s *run.State, b ballot, floor float64) (running, best float64, err error)
	// sight reads all that there is to know of each target.
	sight(*run.State, ballot) []sighting
	// start hands the picked target to a run that is starting.
	start(*run.State)
	// publish sets the key to the picked target.
	publish(*run.State)
	// recall picks the running target.
	recall(*run.State)
	// shun makes the picked target sit out, and reports whether others may still be tried.
	shun(*run.State) bool
	forgive(*run.State)
}

// A sighting is a target as a survey sees it.
type sighting struct {
	label                    string
	running, picked, sitsOut bool
	veto                     int       // the filter that does not hold, or -1
	inputs                   []float64 // unless there is a veto
}

// aiming is the part of an aim that does not depend on the targets' type.
type aiming struct {
	entry    *entry
	key      string
	filters  []string
	failures func(*run.State) uint8 // how many targets sit out
}

func (a *aiming) check(s *run.State) error {
	if n := a.failures(s); n >= maxShunned {
		return fmt.Errorf("%d targets of %q sit out, and the most that can is %d", n, a.entry.name, maxShunned-1)
	}
	return nil
}

// label returns a target as people should see it: never an address, which would
// differ from run to run.
func (a *aiming) label(target any, index int) string {
	_, speaks := target.(fmt.Stringer)
	if v := reflect.ValueOf(target); speaks || v.Kind() == reflect.String || v.CanInt() || v.CanUint() {
		return fmt.Sprint(target)
	}
	return fmt.Sprintf("%s[%d]", a.key, index)
}

func badTarget(label string, err error) error { return fmt.Errorf("for the target %s: %w", label, err) }

type aim[T comparable] struct {
	aiming  aiming
	targets targets[T]
	inputs  []targetSource[T, float64]
	picked  erased.Slot[T] // scratch
	running erased.Slot[T]
	shunned erased.Slot[shunned[T]]
}

type shunned[T comparable] struct {
	Count   uint8
	Targets [maxShunned - 1]T
}

func (t targets[T]) compile(b *erased.Builder, e *entry, considerations []consideration) aimer {
	b.Writes(t.key)
	if t.list.call == nil {
		b.Errorf("the targets have no list; give NewTargets a function")
	}
	t.list.stream, t.filters = e.streams.next(), slices.Clone(t.filters)
	for i, name := range t.names {
		if t.filters[i].stream = e.streams.next(); name == "" || t.filters[i].call == nil {
			b.Errorf("the targets' filter %q needs both a name and a function; give them to Where", name)
		}
	}
	a := &aim[T]{targets: t, aiming: aiming{entry: e, key: t.key.String(), filters: t.names}}
	for _, k := range considerations {
		input, ok := k.ofTarget.(targetSource[T, float64])
		if !ok {
			b.Errorf("the consideration %q is not of type %v, as the targets are; change its function", k.name, reflect.TypeFor[T]())
		} else if input.call == nil {
			b.Errorf("the consideration %q has no input; give a function", k.name)
		}
		input.stream = e.streams.next()
		a.inputs = append(a.inputs, input)
	}
	a.picked = erased.Reserve[T](run.DraftOf(b), run.Scratch, "picked")
	// A patch that changes the key loses this slot, which aborts the run.
	a.running = erased.Reserve[T](run.DraftOf(b), run.PerRun, "target in "+a.aiming.key)
	a.shunned = erased.Reserve[shunned[T]](run.DraftOf(b), run.Lasting, "failed targets")
	a.aiming.failures = func(s *run.State) uint8 { return a.shunned.In(s).Count }
	return a
}

func (a *aim[T]) common() *aiming { return &a.aiming }

func (a *aim[T]) score(s *run.State, b ballot, floor float64) (running, best float64, fault error) {
	var w sheet
	e := a.aiming.entry
	if err := e.begin(s, &w, floor); err != nil || w.ceiling < floor {
		return 0, 0, err
	}
	var outputs row
targets:
	for i, target := range a.targets.list.read(s) {
		if b.failures && a.sitsOut(s, target) || a.vetoer(s, target, i) >= 0 {
			continue
		}
		isRunning, bar, ceiling := b.running == e && *a.running.In(s) == target, max(floor, best), w.ceiling
		if isRunning {
			bar = least
		}
		for j, input := range a.inputs {
			f, x := &e.factors[e.own+j], input.call(s, input.stream, target, i)
			if math.IsNaN(x) {
				if fault == nil {
					fault = badTarget(a.aiming.label(target, i), badInput(f.name))
				}
				continue targets
			}
			w.inputs[e.own+j] = x
			if ceiling *= f.ceiling(x); ceiling < bar {
				continue targets
			}
		}
		if score := e.total(&w, &outputs); isRunning {
			running = max(running, score)
		} else if score > best {
			best, *a.picked.In(s) = score, target
		}
	}
	return running, best, fault
}

func (a *aim[T]) sight(s *run.State, b ballot) (all []sighting) {
	for i, target := range a.targets.list.read(s) {
		x := sighting{
			label: a.aiming.label(target, i), veto: a.vetoer(s, target, i), sitsOut: b.failures && a.sitsOut(s, target),
			running: b.running == a.aiming.entry && *a.running.In(s) == target, picked: *a.picked.In(s) == target,
		}
		for j := 0; x.veto < 0 && j < len(a.inputs); j++ {
			x.inputs = append(x.inputs, a.inputs[j].call(s, a.inputs[j].stream, target, i))
		}
		all = append(all, x)
	}
	return all
}

func (a *aim[T]) sitsOut(s *run.State, target T) bool {
	shunned := a.shunned.In(s)
	return slices.Contains(shunned.Targets[:min(shunned.Count, maxShunned-1)], target)
}

// vetoer returns the first filter that does not hold, or -1.
func (a *aim[T]) vetoer(s *run.State, target T, index int) int {
	for i, f := range a.targets.filters {
		if !f.call(s, f.stream, target, index) {
			return i
		}
	}
	return -1
}

func (a *aim[T]) start(s *run.State) {
	*a.running.In(s) = *a.picked.In(s)
	a.publish(s)
}

func (a *aim[T]) publish(s *run.State) { a.targets.key.Set(erased.ContextOf(s), *a.picked.In(s)) }

func (a *aim[T]) recall(s *run.State) { *a.picked.In(s) = *a.running.In(s) }

func (a *aim[T]) shun(s *run.State) bool {
	shunned := a.shunned.In(s)
	if shunned.Count >= maxShunned-1 {
		return false
	}
	shunned.Targets[shunned.Count] = *a.picked.In(s)
	shunned.Count++
	return true
}

func (a *aim[T]) forgive(s *run.State) { *a.shunned.In(s) = shunned[T]{} }
