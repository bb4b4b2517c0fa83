package world

import (
	"encoding"
	"fmt"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/part"
	"github.com/wits/wits/internal/value"
)

// State returns a value of the game's as a part, such as a struct that holds the agents.
// It follows the rules of a brain's variable: unexported fields count, slices and maps are
// copied deeply, and a slice tagged `wits:"reuse"` keeps its array through a Restore.
// Functions and fields tagged `wits:"shared"` are settings, which a Load leaves as they are.
//
// Any other pointer is a mistake, since what it points to would not be rolled back. So is
// a setting in the items of a slice or a map, since a Load makes new items.
func State[T any](name string, v *T) Part {
	if v == nil {
		return missing(name, stateKind)
	}
	key := brain.NewSharedKey[T]("state")
	return newState(name, v, statePart{
		v:       value.RefTo(v),
		declare: func() brain.Variable { return key.Is(*v) },
		take:    func(from *brain.Board) { *v = key.Get(from) },
	})
}

// statePart is saved as a board of one variable, which has the present value as its first.
type statePart struct {
	v       value.Ref
	declare func() brain.Variable
	take    func(*brain.Board)
}

func newState(name string, ptr any, s statePart) Part {
	err := s.v.Type().CheckTags()
	isPointer := func(t reflect.Type) bool {
		return t.Kind() == reflect.Pointer && t != reflect.TypeFor[*time.Location]()
	}
	if field, t := s.v.Type().Locate(isPointer); t != nil {
		err = fmt.Errorf(`%v%s is a %v, and what that points to would not be rolled back; hold the value or an id, `+
			`tag the field wits:"shared" if it never changes, or use world.Custom`, s.v.Type(), field, t)
	}
	listsSettings := func(t reflect.Type) bool {
		return (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) && value.Of(t.Elem()).HasSettings()
	}
	if field, t := s.v.Type().Locate(listsSettings); t != nil {
		err = fmt.Errorf(`%v%s has items with a function or a wits:"shared" field, which a Load could not give to the items that it makes; `+
			`use an array, or keep that field outside the items`, s.v.Type(), field)
	}
	if field, t := s.v.Type().Locate(func(t reflect.Type) bool { return remedyFor(t) != "" }); t != nil {
		err = fmt.Errorf(`%v%s is a %v, which cannot be in a State; %s, and tag any field that holds it wits:"shared"`, s.v.Type(), field, t, remedyFor(t))
	}
	return Part{name: name, kind: stateKind, of: s, ptr: ptr, err: err}
}

// remedyFor says what to do with one of the library's own types, or a pointer to one. For any other it returns nothing.
func remedyFor(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	module := path.Dir(reflect.TypeFor[Part]().PkgPath())
	switch strings.TrimPrefix(t.PkgPath(), module) + "." + name {
	case "/brain.Board", "/brain.Brain", "/crowd.Crowd":
		return "pass it to world." + name
	case "/job.Pool", "/guest.Library", "/brain.Definition", "/world.World":
		return "leave it out, since it has nothing to roll back"
	}
	return ""
}

func (s statePart) NewCopy() part.Copy { return stateCopy{s.v, value.New(s.v.Type())} }

func (s statePart) Checksum() (uint64, error) {
	var h value.Hash
	s.v.AddTo(&h)
	return h.Sum(), h.Err()
}

func (s statePart) Save(codecs []brain.Codec) ([]byte, error) {
	board, err := brain.NewBoard(s.declare())
	if err != nil {
		return nil, err
	}
	return marshal(board.Save(codecs...))
}

func (s statePart) Load(data []byte, migrating bool, codecs []brain.Codec) (part.Loading, error) {
	board, err := brain.NewBoard(s.declare())
	if err != nil {
		return part.Loading{}, err
	}
	reports, err := load(board, data, migrating, codecs)
	if err != nil {
		return part.Loading{}, err
	}
	before := value.New(s.v.Type())
	before.Set(s.v)
	s.take(board)
	return part.Loading{Undo: func() { s.v.Set(before) }, Reports: reports}, nil
}

type stateCopy struct{ v, copied value.Ref }

func (c stateCopy) Take() error  { return c.copied.Overwrite(c.v) }
func (c stateCopy) Check() error { return nil }
func (c stateCopy) Restore()     { _ = c.v.Copy(c.copied) } // it has been copied before

// Keeper is state that copies and saves itself, such as an ECS or a physics engine.
// S is the type of its snapshots.
type Keeper[S any] interface {
	// Snapshot copies the state. It is given a zero S at first, and then the same one
	// again, so that it can reuse the memory.
	Snapshot(into *S)
	// Restore puts the state back. It must leave the snapshot fit to be restored again.
	Restore(from *S)
	Checksum() uint64
	// UnmarshalBinary may fail halfway: the world then calls Restore.
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Custom returns a keeper as a part.
func Custom[S any](name string, keeper Keeper[S]) Part {
	if v := reflect.ValueOf(keeper); keeper == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return missing(name, customKind)
	}
	return Part{name: name, kind: customKind, of: customPart[S]{keeper}}
}

type customPart[S any] struct{ keeper Keeper[S] }

func (p customPart[S]) NewCopy() part.Copy                 { return &customCopy[S]{keeper: p.keeper} }
func (p customPart[S]) Checksum() (uint64, error)          { return p.keeper.Checksum(), nil }
func (p customPart[S]) Save([]brain.Codec) ([]byte, error) { return p.keeper.MarshalBinary() }

func (p customPart[S]) Load(data []byte, _ bool, _ []brain.Codec) (part.Loading, error) {
	return loadCustom(p.keeper, p.NewCopy(), data)
}

func loadCustom(into encoding.BinaryUnmarshaler, before part.Copy, data []byte) (loading part.Loading, err error) {
	_ = before.Take() // a keeper's cannot fail
	defer func() {
		if loading.Undo == nil {
			before.Restore()
		}
	}()
	// It gets a copy, since a Save never changes.
	if err := into.UnmarshalBinary(append([]byte(nil), data...)); err != nil {
		return loading, err
	}
	return part.Loading{Undo: before.Restore}, nil
}

type customCopy[S any] struct {
	keeper   Keeper[S]
	snapshot S
}

func (c *customCopy[S]) Take() error {
	c.keeper.Snapshot(&c.snapshot)
	return nil
}

func (c *customCopy[S]) Check() error { return nil }
func (c *customCopy[S]) Restore()     { c.keeper.Restore(&c.snapshot) }
