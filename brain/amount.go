package brain

import (
	"fmt"

	"github.com/wits/wits/brain/internal/compile"
	"github.com/wits/wits/internal/run"
)

// Amount is a duration or a count that is worked out when it is needed, for the
// nodes whose names end in From. Reading one changes nothing but the brain's
// generator. The zero Amount is invalid.
type Amount[A any, T ~int | ~int64] struct {
	def *amountOf[A, T] `wits:"shared"`
}

// amountOf keeps an Amount from being converted to one of another agent or type.
type amountOf[A any, T ~int | ~int64] struct {
	name  string
	build func(*Builder[A]) func(*Context[A]) T
	upTo  func(b *Builder[A], limit T) func(*Context[A]) T // if set, build for a comparison with limit
}

// Measure makes an amount from a function of the agent, such as a method:
//
//	brain.Measure("wind-up", (*Boss).WindUp)
func Measure[A any, T ~int | ~int64](name string, read func(A) T) Amount[A, T] {
	return BuildAmount(name, func(*Builder[A]) func(*Context[A]) T {
		if read == nil {
			return nil
		}
		return func(c *Context[A]) T { return read(c.Agent) }
	})
}

// ValueOf is the value of a variable, which is zero while that is not set.
func ValueOf[A any, T ~int | ~int64](key Key[T]) Amount[A, T] {
	return BuildAmount(key.String(), func(b *Builder[A]) func(*Context[A]) T {
		b.Reads(key)
		return func(c *Context[A]) T { return key.Get(c) }
	})
}

// Between is drawn evenly from least to most, both included, each time that it is read.
func Between[A any, T ~int | ~int64](least, most T) Amount[A, T] {
	return BuildAmount(fmt.Sprintf("%v to %v", least, most), func(b *Builder[A]) func(*Context[A]) T {
		if least < 0 || most < least {
			b.Errorf("the range is %v to %v; give zero or more, and the lesser first", least, most)
		}
		compile.WarnOfUnits(&b.core, "maximum", fmt.Sprint(most))
		return func(c *Context[A]) T { return run.Between(&c.core.s, least, most) }
	})
}

// BuildAmount makes an amount that reads the Context, or has something to do when
// it is compiled, such as declaring the keys that it reads. Build is called once for
// each place where the amount is used.
func BuildAmount[A any, T ~int | ~int64](name string, build func(*Builder[A]) func(*Context[A]) T) Amount[A, T] {
	return Amount[A, T]{&amountOf[A, T]{name: name, build: build}}
}

// String returns the amount's name.
func (a Amount[A, T]) String() string {
	if a.def == nil {
		return ""
	}
	return a.def.name
}

// AtLeast holds while the amount is least or more.
func (a Amount[A, T]) AtLeast(least T) Condition[A] {
	return BuildCondition(fmt.Sprintf("%v >= %v", a, least), func(b *Builder[A]) func(*Context[A]) bool {
		read := a.Reader(b)
		if a.def != nil && a.def.upTo != nil {
			read = a.def.upTo(b, least)
		}
		compile.WarnOfUnits(&b.core, "threshold", fmt.Sprint(least))
		return func(c *Context[A]) bool {
			// A condition changes nothing, so what it draws is put back.
			before := c.core.s.Rand
			holds := read(c) >= least
			c.core.s.Rand = before
			return holds
		}
	})
}

// Reader compiles the amount for the node being built to call.
func (a Amount[A, T]) Reader(b *Builder[A]) (read func(*Context[A]) T) {
	if a.def != nil && a.def.build != nil {
		read = a.def.build(b)
	}
	if b.core.checkAmount(a.def != nil, a.String(), read != nil); read == nil {
		return func(*Context[A]) T { return 0 }
	}
	return read
}

func (b *builder) checkAmount(given bool, name string, readable bool) {
	switch {
	case !given:
		b.Errorf("the amount is missing; make one with brain.Measure, ValueOf or Between")
	case name == "":
		b.Errorf("an amount has no name; give one, so that diagrams can show it")
	case !readable:
		b.Errorf("the amount %q has no function; give one", name)
	}
}
