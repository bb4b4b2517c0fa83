package utility

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/callback"
	"github.com/wits/wits/utility/internal/failed"
)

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
	// end notes how a run ended. Unless it tried, its behaviour never started.
	end(s *run.State, how brain.Status, tried bool)
	// publish sets the key to the picked target.
	publish(*run.State)
	// pickRunning picks the running target, or if there is none, the one that keeps the margin.
	pickRunning(*run.State)
	// markFailed makes the picked target sit out.
	markFailed(*run.State)
	// failures returns how many targets sit out.
	failures(*run.State) int
	clearFailures(*run.State)
	// newFrame forgets what holds only within one update of the reasoner.
	newFrame(*run.State)
	// check refuses a record of failures that no run could have left.
	check(*run.State) error
}

// A targetReading is all that can be read of a target, for explanations.
type targetReading struct {
	label                    string
	running, picked, sitsOut bool
	veto                     int    // the filter that does not hold, or -1
	takenBy                  string // if that is for a reservation, what stands in the way
	streak                   failed.Streak
	inputs                   []float64 // unless there is a veto
}

// targetInfo is the part of a targetSet that does not depend on the targets' type.
type targetInfo struct {
	entry   *entry
	key     string
	filters []string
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
	targetInfo
	targets targets[T]
	inputs  []callback.TargetSource[T, float64]
	picked  run.SlotOf[T] // scratch
	running run.SlotOf[T]
	last    run.SlotOf[T] // under MarginLasts, the target of the last run

	firstFailed run.SlotOf[failed.First[T]]
	laterFailed run.SlotOf[failed.Later[T]]
	index       brain.Slot[erased.Agent, *targetIndex[T]] // scratch

	streaks     run.SlotOf[failed.Streaks[T]] // if it backs off
	streakIndex run.SlotOf[failed.Index[T]]   // scratch
}

func (t targets[T]) compile(b *erased.Builder, e *entry, considerations []consideration) targetSet {
	b.Writes(t.key)
	if t.list.Call == nil {
		b.Errorf("the targets have no list; give NewTargets a function")
	}
	if t.mistake != "" {
		b.Errorf("%s", t.mistake)
	}
	t.list.Stream, t.filters = e.streams.Next(), slices.Clone(t.filters)
	for i, name := range t.names {
		if t.filters[i].Stream = e.streams.Next(); name == "" || t.filters[i].Call == nil {
			b.Errorf("the targets' filter %q needs both a name and a function; give them to Where", name)
		}
	}
	a := &typedTargets[T]{targets: t, targetInfo: targetInfo{entry: e, key: t.key.String(), filters: t.names}}
	for _, k := range considerations {
		input, ok := k.ofTarget.(callback.TargetSource[T, float64])
		if !ok {
			b.Errorf("the consideration %q is not of type %v, as the targets are; change its function", k.name, reflect.TypeFor[T]())
		} else if input.Call == nil {
			b.Errorf("the consideration %q has no input; give a function", k.name)
		}
		input.Stream = e.streams.Next()
		a.inputs = append(a.inputs, input)
	}
	a.picked = run.ReserveFor[T](run.DraftOf(b), run.Scratch, "picked")
	// A patch that changes the key loses this slot, which aborts the run.
	a.running = run.ReserveFor[T](run.DraftOf(b), run.PerRun, "target in "+a.key)
	a.firstFailed = run.ReserveFor[failed.First[T]](run.DraftOf(b), run.Lasting, "failed targets")
	a.laterFailed = run.Add[failed.Later[T]](run.DraftOf(b), "more failed targets")
	a.index = brain.Scratch[*targetIndex[T]](b, "index")
	if e.marginLasts {
		a.last = run.Add[T](run.DraftOf(b), "last target")
	}
	if e.most > 0 {
		a.streaks = run.Add[failed.Streaks[T]](run.DraftOf(b), "streaks")
		a.streaks.Digest = func(s *run.State, d *run.Digest) { a.streaks.In(s).Digest(d, e.retry, e.most, s.Now) }
		a.streakIndex = run.ReserveFor[failed.Index[T]](run.DraftOf(b), run.Scratch, "streak index")
	}
	return a
}

func (a *typedTargets[T]) common() *targetInfo { return &a.targetInfo }

func (a *typedTargets[T]) score(s *run.State, b constraints, floor float64) (running, best float64, fault error) {
	var w worksheet
	e := a.entry
	if err := e.begin(s, &w, floor); err != nil || w.ceiling < floor {
		return 0, 0, err
	}
	list := a.targets.list.Read(s)
	index, backsOff := a.indexFailures(s, b), a.indexStreaks(s, b)
	if index != nil {
		if index.listed = len(list); index.inFrame >= manyFailed {
			best, fault = a.nextTarget(s, index, backsOff, &w, list)
			return 0, best, fault
		}
	}
	for i, target := range list {
		if b.failures && a.sitsOut(s, index, target) || backsOff && a.backingOff(s, target) {
			continue
		}
		isRunning, bar := b.running == e && a.incumbent(s) == target, max(floor, best)
		if isRunning {
			bar = least
		}
		if score := a.scoreTarget(s, &w, target, i, bar, &fault); isRunning {
			running = max(running, score)
		} else if score > best {
			best, *a.picked.In(s) = score, target
		}
	}
	return running, best, fault
}

// scoreTarget completes a worksheet that has the agent's inputs. It returns zero if
// the target is vetoed, and may if it scores below floor. It keeps the first fault.
func (a *typedTargets[T]) scoreTarget(s *run.State, w *worksheet, target T, i int, floor float64, fault *error) float64 {
	if a.firstVeto(s, target, i) >= 0 {
		return 0
	}
	e, ceiling := a.entry, w.ceiling
	for j, input := range a.inputs {
		f, x := &e.factors[e.own+j], input.Call(s, input.Stream, target, i)
		if math.IsNaN(x) {
			if *fault == nil {
				*fault = badTarget(a.label(target, i), badInput(f.name))
			}
			return 0
		}
		w.inputs[e.own+j] = x
		if ceiling *= f.Ceiling(x); ceiling < floor {
			return 0
		}
	}
	var outputs row
	return e.total(w, &outputs)
}

func (a *typedTargets[T]) readAll(s *run.State, b constraints) (all []targetReading) {
	index, backsOff := a.indexFailures(s, b), a.indexStreaks(s, b)
	for i, target := range a.targets.list.Read(s) {
		x := targetReading{
			label: a.label(target, i), veto: a.firstVeto(s, target, i), sitsOut: b.failures && a.sitsOut(s, index, target),
			running: b.running == a.entry && a.incumbent(s) == target, picked: *a.picked.In(s) == target,
		}
		if backsOff {
			x.streak = a.streaks.In(s).Of(target, a.streakIndex.In(s))
		}
		if why := a.targets.taken; why.Call != nil && x.veto == a.targets.reserved {
			x.takenBy = why.Call(s, 0, target, i)
		}
		for j := 0; x.veto < 0 && j < len(a.inputs); j++ {
			x.inputs = append(x.inputs, a.inputs[j].Call(s, a.inputs[j].Stream, target, i))
		}
		all = append(all, x)
	}
	return all
}

// firstVeto returns the first filter that does not hold, or -1.
func (a *typedTargets[T]) firstVeto(s *run.State, target T, index int) int {
	for i, f := range a.targets.filters {
		if !f.Call(s, f.Stream, target, index) {
			return i
		}
	}
	return -1
}

func (a *typedTargets[T]) start(s *run.State) {
	*a.running.In(s) = *a.picked.In(s)
	if n := len(a.laterFailed.In(s).Targets); n > maxUnlisted && n > maxUnlisted+a.indexOf(s).listed {
		a.clearFailures(s)
	}
	a.publish(s)
}

func (a *typedTargets[T]) publish(s *run.State) {
	a.targets.key.Set(erased.ContextOf(s), *a.picked.In(s))
}

func (a *typedTargets[T]) pickRunning(s *run.State) { *a.picked.In(s) = a.incumbent(s) }

func (a *typedTargets[T]) incumbent(s *run.State) T {
	if a.last.Slot != nil && !s.Started(int32(a.entry.node)) {
		return *a.last.In(s)
	}
	return *a.running.In(s)
}

func (a *typedTargets[T]) end(s *run.State, how brain.Status, tried bool) {
	target := *a.running.In(s)
	if a.last.Slot != nil {
		*a.last.In(s) = target
	}
	if how == brain.Failure {
		*a.picked.In(s) = target
	}
	switch {
	case a.streaks.Slot == nil || !tried:
	case how == brain.Failure:
		a.streaks.In(s).Extend(target, s.Now)
	case how == brain.Success:
		a.streaks.In(s).End(target)
	}
}
