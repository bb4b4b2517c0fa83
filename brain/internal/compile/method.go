package compile

import (
	"reflect"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// receiver stands for the type of a task.
type receiver struct{}

// Methods returns the optional methods of a task, which is in a slot. Context is the type of their first argument.
func (b Checker) Methods(slot *run.Slot, template reflect.Value, context reflect.Type) (n run.Callbacks) {
	b.attachMethods(&n, slot, template.Type(), context)
	b.warnOfMethodNames(&n, template.Type(), context)
	b.warnOfValueReceivers(template.Elem())
	return n
}

// attachMethods gives a node the optional methods of its task, whose type is t.
func (b Checker) attachMethods(n *run.Callbacks, slot *run.Slot, t, context reflect.Type) {
	task := run.SlotOf[receiver]{Slot: slot}
	hook := func(m reflect.Method, found bool) func(*run.State) {
		f := method[func(*receiver, *run.State)](b, m, found, context)
		if f == nil {
			return nil
		}
		return func(c *run.State) { f(task.In(c), c) }
	}
	// Constant names let the linker drop the methods that nothing calls.
	n.Start = hook(t.MethodByName("Start"))
	n.Suspend = hook(t.MethodByName("Suspend"))
	n.Resume = hook(t.MethodByName("Resume"))
	m, found := t.MethodByName("End")
	if end := method[func(*receiver, *run.State, run.Status)](b, m, found, context); end != nil {
		n.End = func(c *run.State, how run.Status) { end(task.In(c), c, how) }
	}
	m, found = t.MethodByName("Hear")
	if hear := method[func(*receiver, *run.State, run.Event) bool](b, m, found, context); hear != nil {
		n.Hear = func(c *run.State, e run.Event) bool { return hear(task.In(c), c, e) }
	}
	// Tasks of the first release may have a method of this name for their own ends.
	want := reflect.FuncOf([]reflect.Type{t, context}, []reflect.Type{reflect.TypeFor[time.Duration]()}, false)
	if m, found = t.MethodByName("IdleFor"); found && m.Type == want {
		idleFor := run.MethodAs[func(*receiver, *run.State) time.Duration](m)
		n.IdleFor = func(c *run.State) time.Duration { return idleFor(task.In(c), c) }
	} else if found {
		b.Warnf("the method IdleFor does not let the task sleep; for that it must take the Context, and return a time.Duration")
	}
}

// method returns an optional method as an F, whose first two arguments stand for
// the receiver and the Context. It returns nil if the method is missing or unfit.
func method[F any](b Checker, m reflect.Method, found bool, context reflect.Type) (f F) {
	if !found {
		return f
	}
	in, out := signature(reflect.TypeFor[F]())
	if in[0] = context; len(in) > 1 {
		in[1] = b.Public[in[1]]
	}
	want := reflect.FuncOf(in, out, false)
	in, out = signature(m.Type)
	if got := reflect.FuncOf(in, out, m.Type.IsVariadic()); got != want {
		b.Errorf("the method %s is %v, so it would never be called; make it %v, or rename it", m.Name, got, want)
		return f
	}
	return run.MethodAs[F](m)
}

// signature returns the arguments of a method after its receiver, and its results.
func signature(t reflect.Type) (in, out []reflect.Type) {
	for i := 1; i < t.NumIn(); i++ {
		in = append(in, t.In(i))
	}
	for i := range t.NumOut() {
		out = append(out, t.Out(i))
	}
	return in, out
}

// warnOfMethodNames warns of methods that have another engine's name for one that the task lacks.
func (b Checker) warnOfMethodNames(n *run.Callbacks, t, context reflect.Type) {
	instead := func(name string, missing bool) func(reflect.Method, bool) {
		return func(m reflect.Method, found bool) {
			if missing && found && m.Type.NumIn() > 1 && m.Type.In(1) == context {
				b.Warnf("nothing calls a task's method %s for it; if it is meant as %s, rename it", m.Name, name)
			}
		}
	}
	start, end := instead("Start", n.Start == nil), instead("End", n.End == nil)
	start(t.MethodByName("OnStart"))
	start(t.MethodByName("Enter"))
	start(t.MethodByName("OnEnter"))
	start(t.MethodByName("OnOpen"))
	start(t.MethodByName("Begin"))
	start(t.MethodByName("Init"))
	end(t.MethodByName("OnEnd"))
	end(t.MethodByName("Exit"))
	end(t.MethodByName("OnExit"))
	end(t.MethodByName("OnClose"))
	end(t.MethodByName("Stop"))
	end(t.MethodByName("Halt"))
	end(t.MethodByName("Abort"))
	instead("Suspend", n.Suspend == nil)(t.MethodByName("Pause"))
}

// warnOfValueReceivers warns if a task has a field that only its methods could set,
// and Start or Update works on a copy.
func (b Checker) warnOfValueReceivers(template reflect.Value) {
	t, field := template.Type(), ""
	if t.Kind() != reflect.Struct {
		return
	}
	for i := range t.NumField() {
		f := t.Field(i)
		if kind := f.Type.Kind(); f.Anonymous && (kind == reflect.Pointer || kind == reflect.Interface) {
			return // it may lend the methods
		}
		if field == "" && !f.IsExported() && template.Field(i).IsZero() && f.Type != b.Timer.Type && !value.IsSetting(f) {
			field = f.Name
		}
	}
	onCopy := func(m reflect.Method, found bool) {
		if found && field != "" {
			b.Warnf("its method %s works on a copy, so a change to the field %s would be lost; make the receiver *%s", m.Name, field, t.Name())
		}
	}
	onCopy(t.MethodByName("Start"))
	onCopy(t.MethodByName("Update"))
}
