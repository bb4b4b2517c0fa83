package registry

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
)

// This file has all of the package's use of unsafe.
//
// Invariant: each address is that of a live value, and goes only to code that was
// made for the value's type. The agent's is the registry's, a target's is that of
// its list, and a variable's or a parameter's is the one that package check gave
// the formula.Store. None is kept after the call that it is passed to.

// Agent carries an agent into the frame of an expression. The frame holds an
// agent that is a pointer, and points to any other kind in its Context.
type Agent struct {
	Type    reflect.Type
	pointer bool
}

// Body is the type that a frame's Agent points to.
func (a Agent) Body() reflect.Type {
	if a.pointer {
		return a.Type.Elem()
	}
	return a.Type
}

// Frame returns the frame for a Context.
func (a Agent) Frame(c *erased.Context) formula.Frame {
	if a.pointer {
		return formula.Frame{Agent: erased.Pointer(c), Context: c}
	}
	return formula.Frame{Agent: erased.Address(c), Context: c}
}

// OfContext turns an expression into a function of the Context. The compiler
// inlines nothing into a closure whose maker it has inlined.
//
//go:noinline
func OfContext[T any](a Agent, get func(formula.Frame) T) func(*erased.Context) T {
	return func(c *erased.Context) T { return get(a.Frame(c)) }
}

// TargetOf returns the target that is being scored.
func TargetOf[T any](f formula.Frame) T { return *(*T)(f.Target) }

// Target is [TargetOf] as an expression reads it.
func (t *Type) Target() formula.Value {
	return formula.At(t.GoType, func(f formula.Frame) unsafe.Pointer { return f.Target })
}

func ofTarget[T, R any](a Agent, get func(formula.Frame) R) func(*erased.Context, T) R {
	targets := new(pool[T])
	return func(c *erased.Context, target T) R {
		f, p := a.Frame(c), targets.lend(target)
		f.Target = unsafe.Pointer(p)
		result := get(f)
		targets.reclaim(p)
		return result
	}
}

// FrameAt returns the frame for a target, which may be nil.
func (a Agent) FrameAt(s *run.State, target value.Ref) formula.Frame {
	f := a.Frame(erased.ContextOf(s))
	f.Target = target.Address()
	return f
}

// Pick returns the sensor of a fact that holds a target.
func (v Computed) Pick() func(s *run.State, of, into value.Ref) {
	return func(s *run.State, of, into value.Ref) { v.Store(v.Agent.FrameAt(s, of), into.Address()) }
}

// Planned is the targets that the cost of a planner's action can read. They are the
// fields of one struct, the action's own first, which is the Target of its frame.
type Planned struct {
	of     *value.Type
	spares sync.Pool
}

// NewPlanned takes the type of each.
func NewPlanned(types []reflect.Type) *Planned {
	fields := make([]reflect.StructField, len(types))
	for i, t := range types {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: t}
	}
	p := &Planned{of: value.Of(reflect.StructOf(fields))}
	p.spares.New = func() any { return p.of.New() }
	return p
}

// Value returns one of them as an expression reads it.
func (p *Planned) Value(field int) formula.Value {
	at := p.of.Field(field)
	return formula.At(at.Type, func(f formula.Frame) unsafe.Pointer { return unsafe.Add(f.Target, at.Offset) })
}

// Cost returns an expression as a function of what is in one or two of the fields.
func (p *Planned) Cost(a Agent, get func(formula.Frame) float64, first, second int) func(s *run.State, from, to value.Ref) float64 {
	return func(s *run.State, from, to value.Ref) float64 {
		spare := p.spares.Get().(unsafe.Pointer)
		all := value.RefAt(p.of, spare)
		if all.Field(first).Set(from); !to.IsNil() {
			all.Field(second).Set(to)
		}
		cost := get(a.FrameAt(s, all))
		p.of.Zero(spare)
		p.spares.Put(spare)
		return cost
	}
}

// read stores the bound fields in a struct of the template's type.
func (a Arguments) read(c *erased.Context, into unsafe.Pointer) {
	f := a.Agent.Frame(c)
	for i := range a.bound {
		a.bound[i].store(f, unsafe.Add(into, a.bound[i].offset))
	}
}

// readInto returns a task's Start, which may be nil, with its bound fields read first.
func (a Arguments) readInto(task *run.Slot, start func(*erased.Context)) func(*erased.Context) {
	return func(c *erased.Context) {
		if a.read(c, run.Of(c).Ref(task).Address()); start != nil {
			start(c)
		}
	}
}

// Getter returns what gives the parameters, with the bound ones read afresh.
func Getter[P any](args Arguments) func(*erased.Context) P {
	literals := Fixed[P](args)
	if args.bound == nil {
		return func(*erased.Context) P { return literals }
	}
	copies := new(pool[P])
	return func(c *erased.Context) P {
		p := copies.lend(literals)
		args.read(c, unsafe.Pointer(p))
		return copies.reclaim(p)
	}
}

// typedKeys are all that needs a variable's type to be known to the compiler.
// Each key is a brain.Key of that type, and each value is addressable.
type typedKeys struct {
	NewKey func(name string, shared bool) brain.Variable
	First  func(key brain.Variable, v reflect.Value) brain.Variable
	Set    func(key brain.Variable, v reflect.Value) erased.Behaviour
	same   func(a, b unsafe.Pointer) bool
	box    func(unsafe.Pointer) any
}

func typedFor[T any]() typedKeys {
	return typedKeys{newKey[T], firstValue[T], setTo[T], sameValue[T], value.Box[T]}
}

func sameValue[T any](a, b unsafe.Pointer) bool { return any(*(*T)(a)) == any(*(*T)(b)) }

// ValueIn returns a variable as an expression reads it: as zero if it is not set.
func ValueIn(variable brain.Variable) formula.Value {
	key := erased.KeyIn(variable)
	zero := key.Type().New()
	return formula.At(key.Type().Type, func(f formula.Frame) unsafe.Pointer {
		if p := key.Read(run.Of(f.Context)).Address(); p != nil {
			return p
		}
		return zero
	})
}

// Computed is a value of a type that is worked out as the brain runs.
type Computed struct {
	Agent Agent
	Type  *Type
	Store formula.Store
}

// Set returns an effect that gives the value to a variable.
func (v Computed) Set(key brain.Variable) func(*erased.Context) {
	return v.use(erased.KeyIn(key).Write)
}

// Push returns an effect that adds the value to a list.
func (v Computed) Push(key brain.Variable) func(*erased.Context) {
	return v.use(erased.KeyIn(key).Append)
}

// Send returns an effect that sends the value with an event.
func (v Computed) Send(send func(c *erased.Context, value any)) func(*erased.Context) {
	return v.use(func(s *run.State, computed value.Ref) { send(erased.ContextOf(s), computed.Box(v.Type.box)) })
}

func (v Computed) use(use func(*run.State, value.Ref)) func(*erased.Context) {
	of := value.Of(v.Type.GoType)
	values := &sync.Pool{New: func() any { return of.New() }}
	return func(c *erased.Context) {
		p := values.Get().(unsafe.Pointer)
		v.Store(v.Agent.Frame(c), p)
		use(run.Of(c), value.RefAt(of, p))
		of.Zero(p)
		values.Put(p)
	}
}

// Equal returns the test that a variable is set, and to the value of another, or of
// the literal if other is nil. Values that differ still match if alike is set and says so.
func (t *Type) Equal(name string, variable, other brain.Variable, literal reflect.Value, alike func(a, b reflect.Value) bool) func(*erased.Context) bool {
	var wanted func(*run.State) value.Ref
	if other != nil {
		wanted = erased.KeyIn(other).Read
	} else {
		constant := value.RefOf(literal.Addr())
		wanted = func(*run.State) value.Ref { return constant }
	}
	key, same := erased.KeyIn(variable), t.same
	of := key.Type()
	return func(c *erased.Context) bool {
		got, want := key.Read(run.Of(c)), wanted(run.Of(c))
		if got.IsNil() || want.IsNil() {
			return false
		}
		// A type that can be compared is deep only if it has an interface in it.
		if of.Deep && !want.Reflect().Comparable() {
			c.Fault(fmt.Errorf("%s: the second holds a value that cannot be compared, such as a list; have the game register a condition for it", name))
			return false
		}
		return same(got.Address(), want.Address()) || alike != nil && alike(got.Reflect(), want.Reflect())
	}
}
