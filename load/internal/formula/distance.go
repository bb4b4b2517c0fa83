package formula

import "reflect"

// distance is [callDirectly] for a method that gives a float64 for two ids of one kind,
// which a planner's cost calls for every pair of its targets.
func distance(m Member, receiver locator, args []Value) (Value, bool) {
	kind := m.Arguments[0].Kind()
	if len(args) != 2 || m.Type.Kind() != reflect.Float64 || m.Arguments[1].Kind() != kind {
		return Value{}, false
	}
	switch from, to := args[0], args[1]; kind {
	case reflect.Int:
		return between(m, receiver, narrowed[int](from), narrowed[int](to)), true
	case reflect.Int32, reflect.Uint32:
		return between(m, receiver, narrowed[uint32](from), narrowed[uint32](to)), true
	case reflect.Int64, reflect.Uint64:
		return between(m, receiver, from.Int, to.Int), true
	case reflect.String:
		return between(m, receiver, from.Text, to.Text), true
	case reflect.Pointer:
		return between(m, receiver, from.at.pointer(), to.at.pointer()), true
	}
	return Value{}, false
}

func narrowed[T int | uint32](v Value) func(Frame) T {
	get := v.Int
	return func(f Frame) T { return T(get(f)) }
}
