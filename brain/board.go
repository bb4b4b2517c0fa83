package brain

import (
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/internal/value"
)

// Board is a blackboard that several agents share, such as a squad's or the
// world's. It is not part of any brain's state, and has snapshots of its own.
//
// It is for one goroutine at a time. A crowd's workers may all use it through
// their Contexts, because those put off writes until the frame's end.
type Board struct {
	service   any // first, for run.ServiceOf
	scope     scope
	variables []*variable
	cells     []value.Ref
	state     boardState
	err       error
}

// NewBoard returns a board that has these variables: each a key made by
// [NewSharedKey], or its [Key.Is] to give it a first value.
func NewBoard(variables ...Variable) (*Board, error) {
	b := new(Board)
	var errs []error
	for _, v := range variables {
		if err := b.declare(v); err != nil {
			errs = append(errs, fmt.Errorf("brain: NewBoard: %w", err))
		}
	}
	if errs != nil {
		return nil, join(errs)
	}
	b.layOut()
	if err := b.checkAnnexed(&b.state.s); err != nil {
		return nil, failed("NewBoard", err)
	}
	return b, nil
}

func (b *Board) declare(declared Variable) error {
	d, err := declarationOf(declared)
	switch {
	case err != nil:
		return err
	case d.outer != nil:
		return fmt.Errorf("the key %q is bound with From, which only a scope can do; declare it plainly or with Is", d.key.name)
	case !d.key.shared:
		return fmt.Errorf("the key %q is each agent's own, so no brain would look for it on a board; make it with NewSharedKey", d.key.name)
	case b.scope.own(d.key) != nil:
		return fmt.Errorf("the key %q is declared twice; remove one", d.key.name)
	}
	v := &variable{key: d.key, index: len(b.variables), first: d.first, shared: true}
	b.scope.bind(d.key, v)
	b.variables = append(b.variables, v)
	return nil
}

// Err returns the first fault that the game met in using the board directly,
// such as a key that it does not have.
func (b *Board) Err() error { return b.err }

// Share replaces the boards on which the brain looks for shared keys. The first
// board that has a key serves it.
//
// It is a fault if the brain has a variable of its own, outside any scope, with
// the name of one on a board. The boards are shared all the same, and the brain
// goes on using its own.
func (m *Brain[A]) Share(boards ...*Board) error { return m.c.core.Share(boards...) }

func (c *core) Share(boards ...*Board) error {
	if c.def == nil {
		return failed("Share", errNoDefinition)
	}
	c.s.Wake()
	c.extend().boards = slices.DeleteFunc(slices.Clone(boards), func(b *Board) bool { return b == nil })
	run.Rejoin(&c.s)
	return failed("Share", c.def.hides(c.ext().boards))
}

// hides reports each variable of the boards that the definition has its own of,
// as when a key was meant to be shared and is not.
func (d *definition) hides(boards []*Board) error {
	var errs []error
	for _, v := range d.variables {
		if v.slot == nil || d.globals.own(v.key) != v {
			continue
		}
		if slices.ContainsFunc(boards, func(b *Board) bool { return b.scope.own(v.key) != nil }) {
			errs = append(errs, errHides(v))
		}
	}
	return join(errs)
}

func errHides(v *variable) error {
	return fmt.Errorf("the key %q is each agent's own, and hides the one on a board; "+
		"make it with NewSharedKey, or with \"shared: true\" in a file, or else rename it", v.name)
}

func (b *Board) find(k *key) (value.Ref, *variable) {
	if k == nil {
		b.fault(errZeroKey)
		return value.Ref{}, nil
	}
	switch v := b.scope.own(k); {
	case v == nil:
		b.fault(fmt.Errorf("the key %q is not on the board; pass it to NewBoard", k.name))
	case v.cell != k.cell:
		b.fault(wrongType(k, v))
	default:
		return b.cells[v.index], v
	}
	return value.Ref{}, nil
}

func (b *Board) postpones(*variable) *run.State { return nil }

func (b *Board) changed(v *variable, _ value.Ref, err error) {
	if err != nil {
		b.fault(keyError(v.key, err))
	}
}

func (b *Board) fault(err error) {
	if b.err == nil {
		b.err = err
	}
}
