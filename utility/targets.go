package utility

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// maxShunned is how many of an option's targets can fail before the option
// itself sits out.
const maxShunned = 8

// Targets describes the things that an option can be scored for, one by one:
// which enemy, which cover. It is a value, and Where returns a changed copy.
//
// Targets are told apart with ==. Ids suit best; a brain that holds a pointer
// needs a codec to be saved.
type Targets[A any, T comparable] struct {
	key     brain.Key[T]
	list    source[A, []T]
	filters []filter[A, T]
}

type filter[A, T any] struct {
	name string
	targetSource[A, T, bool]
}

// NewTargets returns the targets that list gives, the chosen one of which goes
// in key. The list is only read, and not kept, so it can be the game's own slice
// or a buffer that is filled anew. It must come in a repeatable order.
func NewTargets[A any, T comparable](key brain.Key[T], list func(A) []T) Targets[A, T] {
	return Targets[A, T]{key: key, list: source[A, []T]{agent: list, given: true}}
}

// NewTargetsContext is NewTargets for a function of the Context.
func NewTargetsContext[A any, T comparable](key brain.Key[T], list func(*brain.Context[A]) []T) Targets[A, T] {
	return Targets[A, T]{key: key, list: source[A, []T]{context: list, given: true}}
}

// Where vetoes the targets for which holds is false, before any input is read
// for them.
func (t Targets[A, T]) Where(name string, holds func(A, T) bool) Targets[A, T] {
	t.filters = append(slices.Clip(t.filters), filter[A, T]{name, targetSource[A, T, bool]{agent: holds}})
	return t
}

// WhereContext is Where for a function of the Context.
func (t Targets[A, T]) WhereContext(name string, holds func(*brain.Context[A], T) bool) Targets[A, T] {
	t.filters = append(slices.Clip(t.filters), filter[A, T]{name, targetSource[A, T, bool]{context: holds}})
	return t
}

// Option is [NewOption] for an option that competes with the score of its best
// target, the first listed of equals. With no target it is out. The key is set
// to the winner just before behaviour starts, and stays set afterwards.
//
// A change of target is a change of option: the newcomer must beat the margin
// and the least running time, and then behaviour is aborted and started again.
// When behaviour fails, only its target sits out, until eight have failed.
func (t Targets[A, T]) Option(name string, behaviour brain.Behaviour[A], considerations ...Consideration[A]) *Option[A] {
	o := NewOption(name, behaviour, considerations...)
	o.targets = t.compile
	return o
}

// An aimer is an option's compiled targets, with their type erased.
type aimer[A any] interface {
	// score returns the score of the running target, if the option is running,
	// and as entry.score does that of the best other, which it picks.
	score(c *brain.Context[A], b ballot[A], floor float64) (running, best float64, err error)
	// survey fills in the option's Score, which has its own Readings so far.
	survey(c *brain.Context[A], b ballot[A], w sheet, s *Score)
	// start hands the picked target to a run that is starting.
	start(*brain.Context[A])
	// publish sets the key to the picked target.
	publish(*brain.Context[A])
	// blame picks the running target.
	blame(*brain.Context[A])
	// shun makes the picked target sit out, and reports whether others may still be tried.
	shun(*brain.Context[A]) bool
	forgive(*brain.Context[A])
	check(*brain.Context[A]) error
	params() []brain.Param
}

type aim[A any, T comparable] struct {
	Targets[A, T]
	entry   *entry[A]
	inputs  []targetSource[A, T, float64]
	picked  scratch[T]
	running brain.Slot[A, T]
	shunned brain.Slot[A, shunned[T]]
}

type shunned[T comparable] struct {
	Count   uint8
	Targets [maxShunned - 1]T
}

func (s *shunned[T]) has(target T) bool {
	return slices.Contains(s.Targets[:min(s.Count, maxShunned-1)], target)
}

func (t Targets[A, T]) compile(b *brain.Builder[A], e *entry[A], considerations []Consideration[A]) aimer[A] {
	a := &aim[A, T]{Targets: t, entry: e}
	b.Writes(t.key)
	if !t.list.given || t.list.missing() {
		b.Errorf("the targets have no list; give NewTargets a function")
	}
	a.list.stream, a.filters = e.streams.next(), slices.Clone(t.filters)
	for i := range a.filters {
		f := &a.filters[i]
		if f.stream = e.streams.next(); f.name == "" || f.missing() {
			b.Errorf("the targets' filter %q needs both a name and a function; give them to Where", f.name)
		}
	}
	for _, k := range considerations {
		input, ok := k.ofTarget.(targetSource[A, T, float64])
		if !ok {
			b.Errorf("the consideration %q is not of type %v, as the targets are; change its function", k.name, reflect.TypeFor[T]())
		} else if input.missing() {
			b.Errorf("the consideration %q has no input; give a function", k.name)
		}
		input.stream = e.streams.next()
		a.inputs = append(a.inputs, input)
	}
	a.picked = newScratch[T](b, "picked")
	// A patch that changes the key loses this slot, which aborts the run.
	a.running = brain.Reserve[T](b, "target in "+t.key.String())
	a.shunned = brain.Remember[shunned[T]](b, "failed targets")
	return a
}

func (a *aim[A, T]) score(c *brain.Context[A], b ballot[A], floor float64) (running, best float64, fault error) {
	var w sheet
	if err := a.entry.begin(c, &w, floor); err != nil || w.ceiling < floor {
		return 0, 0, err
	}
	for i, target := range a.list.read(c) {
		if a.sitsOut(c, b, target) || a.vetoer(c, target, i) != nil {
			continue
		}
		isRunning, bar := a.isRunning(c, b, target), max(floor, best)
		if isRunning {
			bar = least
		}
		switch score, err := a.scoreOne(c, &w, target, i, bar); {
		case err != nil:
			if fault == nil {
				fault = a.badTarget(target, i, err)
			}
		case isRunning:
			running = max(running, score)
		case score > best:
			best, *a.picked.in(run.Of(c)) = score, target
		}
	}
	return running, best, fault
}

func (a *aim[A, T]) scoreOne(c *brain.Context[A], w *sheet, target T, index int, floor float64) (float64, error) {
	e, ceiling := a.entry, w.ceiling
	for i := range a.inputs {
		f := &e.factors[e.own+i]
		x := a.inputs[i].read(c, target, index)
		if math.IsNaN(x) {
			return 0, badInput(f.name)
		}
		w.inputs[e.own+i] = x
		if ceiling *= f.ceiling(x); ceiling < floor {
			return 0, nil
		}
	}
	var outputs row
	return e.total(w, &outputs), nil
}

func (a *aim[A, T]) isRunning(c *brain.Context[A], b ballot[A], target T) bool {
	return b.running == a.entry && *a.running.Get(c) == target
}

func (a *aim[A, T]) sitsOut(c *brain.Context[A], b ballot[A], target T) bool {
	return b.failures && a.shunned.Get(c).has(target)
}

func (a *aim[A, T]) vetoer(c *brain.Context[A], target T, index int) *filter[A, T] {
	for i := range a.filters {
		if f := &a.filters[i]; !f.read(c, target, index) {
			return f
		}
	}
	return nil
}

func (a *aim[A, T]) start(c *brain.Context[A]) {
	*a.running.Get(c) = *a.picked.in(run.Of(c))
	a.publish(c)
}

func (a *aim[A, T]) publish(c *brain.Context[A]) { a.key.Set(c, *a.picked.in(run.Of(c))) }

func (a *aim[A, T]) blame(c *brain.Context[A]) { *a.picked.in(run.Of(c)) = *a.running.Get(c) }

func (a *aim[A, T]) shun(c *brain.Context[A]) bool {
	s := a.shunned.Get(c)
	if s.Count >= maxShunned-1 {
		return false
	}
	s.Targets[s.Count] = *a.picked.in(run.Of(c))
	s.Count++
	return true
}

func (a *aim[A, T]) forgive(c *brain.Context[A]) { *a.shunned.Get(c) = shunned[T]{} }

func (a *aim[A, T]) check(c *brain.Context[A]) error {
	if n := a.shunned.Get(c).Count; n >= maxShunned {
		return fmt.Errorf("%d targets of %q sit out, which is more than can", n, a.entry.name)
	}
	return nil
}

func (a *aim[A, T]) badTarget(target T, index int, err error) error {
	return fmt.Errorf("for the target %s: %w", a.label(target, index), err)
}

// label returns a target as people should see it: never an address, which would
// differ from run to run.
func (a *aim[A, T]) label(target T, index int) string {
	_, speaks := any(target).(fmt.Stringer)
	if v := reflect.ValueOf(target); speaks || v.Kind() == reflect.String || v.CanInt() || v.CanUint() {
		return fmt.Sprint(target)
	}
	return fmt.Sprintf("%v[%d]", a.key, index)
}
