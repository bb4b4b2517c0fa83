package brain

import (
	"errors"
	"fmt"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Codec teaches saves about one of the game's types. Pass the same codecs to
// Save and to Load.
type Codec struct {
	codec *value.Codec
}

// NewCodec returns a codec that saves each T as an S. A pointer needs one, to
// turn it into something that means the same in another process, such as an id.
// Neither function is called for nil. The name stands for T in saves.
func NewCodec[T, S any](name string, save func(T) (S, error), load func(S) (T, error)) Codec {
	if save == nil || load == nil {
		return Codec{}
	}
	return Codec{value.Convert(name, save, load)}
}

// PlainCodec returns a codec that only gives T a name. A T needs one to be saved
// as an event's value or inside any other interface, unless it is a built-in
// number, a string, a bool or a [time.Duration].
func PlainCodec[T any](name string) Codec {
	return Codec{&value.Codec{Name: name, Type: value.For[T]()}}
}

var timerCodec = value.Convert("wits.Timer",
	func(t Timer) (run.Mark, error) { return t.mark, nil },
	func(mark run.Mark) (Timer, error) { return Timer{mark}, nil })

var statusCodec = PlainCodec[Status]("wits.Status").codec

// codecsOf returns the library's own codecs and the game's.
func codecsOf(given []Codec) (value.Codecs, error) {
	all := append(make(value.Codecs, 0, 2+len(given)), timerCodec, statusCodec)
	for _, c := range given {
		switch {
		case c.codec == nil:
			return nil, errors.New("a codec is zero or has a nil function; make one with NewCodec or PlainCodec")
		case c.codec.Name == "":
			return nil, fmt.Errorf("the codec for %s has no name; give one", c.codec.Type)
		}
		all = append(all, c.codec)
	}
	return all, nil
}
