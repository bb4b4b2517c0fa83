package utility

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// maxFailed is how many of an option's targets can fail before the option
// itself sits out.
const maxFailed = 8

// A targetSet is an option's compiled targets, with their type erased.
type targetSet interface {
	common() *targetInfo
	// score returns the score of the running target, if the option is running,
	// and as entry.score does that of the best other, which it picks.
	score(s *run.State, b constraints, floor float64) (running, best float64, err error)
	// readAll reads all that there is to know of each target.
	readAll(*run.State, constraints) []targetReading
	// start hands the picked target to a run that is starting.
	start(*run.State)
	// publish sets the key to the picked target.
	publish(*run.State)
	// pickRunning picks the running target.
	pickRunning(*run.State)
	// markFailed makes the picked target sit out, and reports whether others may still be tried.
	markFailed(*run.State) bool
	clearFailures(*run.State)
}

// A targetReading is all that can be read of a target, for explanations.
type targetReading struct {
	label                    string
	running, picked, sitsOut bool
	veto                     int       // the filter that does not hold, or -1
	inputs                   []float64 // unless there is a veto
}

// targetInfo is the part of a targetSet that does not depend on the targets' type.
type targetInfo struct {
	entry    *entry
	key      string
	filters  []string
	failures func(*run.State) uint8 // how many targets sit out
}

func (a *targetInfo) check(s *run.State) error {
	if n := a.failures(s); n >= maxFailed {
		return fmt.Errorf("%d targets of %q sit out, and the most that can is %d", n, a.entry.name, maxFailed-1)
	}
	return nil
}

// label returns a target as people should see it: never an address, which would
// differ from run to run.
func (a *targetInfo) label(target any, index int) string {
	_, speaks := target.(fmt.Stringer)
	if v := reflect.ValueOf(target); speaks || v.Kind() == reflect.String || v.CanInt() || v.CanUint() {
		return fmt.Sprint(target)
	}
	return fmt.Sprintf("%s[%d]", a.key, index)
}

func badTarget(label string, err error) error { return fmt.Errorf("for the target %s: %w", label, err) }

type typedTargets[T comparable] struct {
	targetInfo    targetInfo
	targets       targets[T]
	inputs        []targetSource[T, float64]
	picked        erased.Slot[T] // scratch
	running       erased.Slot[T]
	failedTargets erased.Slot[failedTargets[T]]
}

type failedTargets[T comparable] struct {
	Count   uint8
	Targets [maxFailed - 1]T
}

func (t targets[T]) compile(b *erased.Builder, e *entry, considerations []consideration) targetSet {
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
	a := &typedTargets[T]{targets: t, targetInfo: targetInfo{entry: e, key: t.key.String(), filters: t.names}}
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
	a.running = erased.Reserve[T](run.DraftOf(b), run.PerRun, "target in "+a.targetInfo.key)
	a.failedTargets = erased.Reserve[failedTargets[T]](run.DraftOf(b), run.Lasting, "failed targets")
	a.targetInfo.failures = func(s *run.State) uint8 { return a.failedTargets.In(s).Count }
	return a
}

func (a *typedTargets[T]) common() *targetInfo { return &a.targetInfo }

func (a *typedTargets[T]) score(s *run.State, b constraints, floor float64) (running, best float64, fault error) {
	var w worksheet
	e := a.targetInfo.entry
	if err := e.begin(s, &w, floor); err != nil || w.ceiling < floor {
		return 0, 0, err
	}
	var outputs row
targets:
	for i, target := range a.targets.list.read(s) {
		if b.failures && a.sitsOut(s, target) || a.firstVeto(s, target, i) >= 0 {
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
					fault = badTarget(a.targetInfo.label(target, i), badInput(f.name))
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

func (a *typedTargets[T]) readAll(s *run.State, b constraints) (all []targetReading) {
	for i, target := range a.targets.list.read(s) {
		x := targetReading{
			label: a.targetInfo.label(target, i), veto: a.firstVeto(s, target, i), sitsOut: b.failures && a.sitsOut(s, target),
			running: b.running == a.targetInfo.entry && *a.running.In(s) == target, picked: *a.picked.In(s) == target,
		}
		for j := 0; x.veto < 0 && j < len(a.inputs); j++ {
			x.inputs = append(x.inputs, a.inputs[j].call(s, a.inputs[j].stream, target, i))
		}
		all = append(all, x)
	}
	return all
}

func (a *typedTargets[T]) sitsOut(s *run.State, target T) bool {
	failedTargets := a.failedTargets.In(s)
	return slices.Contains(failedTargets.Targets[:min(failedTargets.Count, maxFailed-1)], target)
}

// firstVeto returns the first filter that does not hold, or -1.
func (a *typedTargets[T]) firstVeto(s *run.State, target T, index int) int {
	for i, f := range a.targets.filters {
		if !f.call(s, f.stream, target, index) {
			return i
		}
	}
	return -1
}

func (a *typedTargets[T]) start(s *run.State) {
	*a.running.In(s) = *a.picked.In(s)
	a.publish(s)
}

func (a *typedTargets[T]) publish(s *run.State) {
	a.targets.key.Set(erased.ContextOf(s), *a.picked.In(s))
}

func (a *typedTargets[T]) pickRunning(s *run.State) { *a.picked.In(s) = *a.running.In(s) }

func (a *typedTargets[T]) markFailed(s *run.State) bool {
	failedTargets := a.failedTargets.In(s)
	if failedTargets.Count >= maxFailed-1 {
		return false
	}
	failedTargets.Targets[failedTargets.Count] = *a.picked.In(s)
	failedTargets.Count++
	return true
}

func (a *typedTargets[T]) clearFailures(s *run.State) { *a.failedTargets.In(s) = failedTargets[T]{} }
