package value

import (
	"fmt"
	"time"
)

// Codec names a type so that it can be saved inside an interface, and may have
// it saved as another.
type Codec struct {
	Name string
	Type *Type
	// As is the type that is saved in its place, or nil for none.
	As *Type
	// Save and Load convert to As and from it.
	Save, Load func(dst, src Ref) error
}

// Convert returns a codec that saves a T as an S.
func Convert[T, S any](name string, save func(T) (S, error), load func(S) (T, error)) *Codec {
	return &Codec{Name: name, Type: For[T](), As: For[S](), Save: through(save), Load: through(load)}
}

func through[From, To any](convert func(From) (To, error)) func(dst, src Ref) error {
	return func(dst, src Ref) (err error) {
		*Pointer[To](dst), err = convert(*Pointer[From](src))
		return err
	}
}

// Codecs is a set of codecs, short enough to search.
type Codecs []*Codec

// basics may be in an interface without a codec.
var basics = func() (all Codecs) {
	for _, t := range []*Type{
		For[bool](), For[string](), For[int](), For[float64](), For[float32](), For[time.Duration](),
		For[int8](), For[int16](), For[int32](), For[int64](),
		For[uint](), For[uint8](), For[uint16](), For[uint32](), For[uint64](), For[uintptr](),
		For[complex64](), For[complex128](),
		For[[]byte](), For[[]string](), For[[]int](), For[[]float64](), For[[]any](), For[map[string]any](),
	} {
		all = append(all, &Codec{Name: t.String(), Type: t})
	}
	all[len(all)-2].Name, all[len(all)-1].Name = "[]any", "map[string]any"
	return all
}()

// Check reports two codecs that could be taken for each other.
func (cs Codecs) Check() error {
	for i, c := range cs {
		if other := cs[:i].of(c.Type); other != nil && other != c {
			return fmt.Errorf("the codecs %q and %q are both for %s; pass one", other.Name, c.Name, c.Type)
		}
		if other := cs[:i].named(c.Name); other != nil && other.Type != c.Type {
			return fmt.Errorf("the name %q is given to both %s and %s; rename a codec", c.Name, other.Type, c.Type)
		}
	}
	return nil
}

func (cs Codecs) of(t *Type) *Codec {
	for _, c := range cs {
		if c.Type == t {
			return c
		}
	}
	return nil
}

// converter returns the codec that has t saved as another type, or nil.
func (cs Codecs) converter(t *Type) *Codec {
	if c := cs.of(t); c != nil && c.As != nil {
		return c
	}
	return nil
}

func (cs Codecs) named(name string) *Codec {
	for _, set := range [...]Codecs{cs, basics} {
		for _, c := range set {
			if c.Name == name {
				return c
			}
		}
	}
	return nil
}

// Error is a failure to save or load part of a value.
type Error struct {
	Field string // as in ".path[2].X"; empty for the value itself
	Err   error
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Err.Error()
	}
	return e.Field + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

func fail(err error) *Error {
	if err == nil {
		return nil
	}
	return &Error{Err: err}
}

func failf(format string, args ...any) *Error { return fail(fmt.Errorf(format, args...)) }

func (e *Error) in(step string) *Error {
	e.Field = step + e.Field
	return e
}
