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

// codecs returns the game's codecs and the library's own. A Child is saved as
// the identity of its node, which find turns back into a number.
func (p *plan) codecs(given []Codec, find func(identity) (Child, error)) (value.Codecs, error) {
	all := append(make(value.Codecs, 0, 3+len(given)), timerCodec, statusCodec, value.Convert("wits.Child", p.identityOf, find))
	for _, c := range given {
		switch {
		case c.codec == nil:
			return nil, errors.New("a codec is zero or has a nil function; make one with NewCodec or PlainCodec")
		case c.codec.Name == "":
			return nil, fmt.Errorf("the codec for %s has no name; give one", c.codec.Type)
		}
		all = append(all, c.codec)
	}
	return all, all.Check()
}

func (p *plan) identityOf(child Child) (identity, error) {
	switch {
	case child == 0:
		return 0, nil
	case child < 0 || int32(child) >= p.end():
		return 0, fmt.Errorf("there is no node %d; keep only what Add returned", child)
	}
	return p.nodes[child].id, nil
}
