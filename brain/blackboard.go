package brain

import (
	"fmt"
	"reflect"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/internal/value"
)

func (c *Context[A]) find(k *key) (value.Ref, *variable) { return c.core.find(k) }

func (c *Context[A]) postpones(v *variable) *run.State { return c.core.postpones(v) }

func (c *Context[A]) changed(v *variable, cell value.Ref, err error) {
	c.core.changed(v, cell, err)
}

func (c *core) find(k *key) (value.Ref, *variable) {
	cell, v, err := c.findIn(definitionOf(c.s.Prog).scopes[c.s.Node], k)
	if err != nil {
		c.Fault(err)
	}
	return cell, v
}

func (c *core) findIn(in *scope, k *key) (value.Ref, *variable, error) {
	if k == nil {
		return value.Ref{}, nil, errZeroKey
	}
	v, memory := in.find(k), c.s.Mem
	if c.s.Prog.Entry != nil {
		v, memory = findInHosts(c.s.Guest(), k, v)
	}
	switch {
	case v == nil:
		return value.Ref{}, nil, fmt.Errorf("the key %q is not declared; pass it to Compile", k.name)
	case v.cell != k.cell:
		return value.Ref{}, nil, wrongType(k, v)
	case v.slot != nil && c.s.Prog.Entry != nil && v.slot.Host == run.Blackboard && !c.onBoards(v).IsNil():
		return value.Ref{}, nil, errHides(v) // which Share cannot know of a guest
	case v.slot != nil:
		if p := c.s.Guide(); p != nil {
			p.Touch(v.slot)
		}
		return memory.Ref(v.slot), v, nil
	}
	if p := c.onBoards(v); !p.IsNil() {
		return p, v, nil
	}
	return value.Ref{}, nil, fmt.Errorf("the key %q is shared, and no board of this brain has it with type %v; pass it to NewBoard, and the board to Share", v.name, v.valueType())
}

// cellOf returns a variable's cell, or nil if it has none at present.
func (c *core) cellOf(v *variable) value.Ref {
	switch {
	case v.slot == nil:
		return c.onBoards(v)
	case v.slot.Host >= 0 && !c.s.Started(v.slot.Host):
		return value.Ref{}
	}
	return c.s.Ref(v.slot)
}

func (c *core) onBoards(v *variable) value.Ref {
	if lane := c.s.Lane; lane != nil {
		lane.ReadBoard = true
	}
	for _, boards := range c.boards() {
		for _, board := range boards {
			if on := board.scope.own(v.key); on != nil && on.cell == v.cell {
				return board.cells[on.index]
			}
		}
	}
	return value.Ref{}
}

// boards returns the brain's own boards, and those of its crowd.
func (c *core) boards() (boards [2][]*Board) {
	if ext := c.ext(); ext != nil {
		boards[0] = ext.boards
	}
	if lane := c.s.Lane; lane != nil && lane.Boards != nil {
		boards[1] = *lane.Boards.(*[]*Board)
	}
	return boards
}

func (c *core) postpones(v *variable) *run.State {
	if v.slot == nil && c.s.Lane != nil && c.s.Lane.Postponing {
		return &c.s
	}
	return nil
}

func (c *core) changed(v *variable, cell value.Ref, err error) {
	if err != nil {
		c.Fault(keyError(v.key, err))
	} else if c.Observed() {
		c.written(v, cell)
	}
}

func (c *core) written(v *variable, cell value.Ref) {
	now := v.show(cell)
	if v.slot == nil {
		if c.ext().shown == nil {
			c.ext().shown = map[*variable]shown{}
		}
		c.ext().shown[v] = now
	}
	i := v.index
	if c.def.prog.Sites != nil {
		i = c.unfolding().IndexOf(v.slot, cell, v.name, i)
	}
	if i >= 0 {
		c.report(0, &Record{Kind: Written, Other: i, Label: v.name, Status: statusOf(now.set), Text: now.text})
	}
}

func (m *Brain[A]) find(k *key) (value.Ref, *variable) {
	if m.c.core.def == nil {
		return value.Ref{}, nil // its next call says what is wrong
	}
	return m.c.core.findForGame(k)
}

// findForGame looks among the brain's own variables and its boards. Between
// frames, a fault is the game's and not a node's.
func (c *core) findForGame(k *key) (value.Ref, *variable) {
	if c.s.Prog.Entry != nil {
		defer c.s.Switch(c.s.Home())
	}
	cell, v, err := c.findIn(c.def.globals, k)
	if err != nil && c.s.Flags&run.Busy == 0 {
		c.s.Fault(run.Blackboard, fmt.Errorf("before this call, in the game's own use of the blackboard: %w", err))
	} else if err != nil {
		c.Fault(err)
	}
	return cell, v
}

func (m *Brain[A]) postpones(v *variable) *run.State { return m.c.core.postpones(v) }

func (m *Brain[A]) changed(v *variable, cell value.Ref, err error) {
	m.c.core.s.Wake()
	m.c.core.changed(v, cell, err)
}

// Variable returns the value of Outline.Variables[i], and whether it is set. It
// is for tools, which do not have the [Key].
func (m *Brain[A]) Variable(i int) (v any, ok bool) { return m.c.core.Variable(i) }

func (c *core) Variable(i int) (v any, ok bool) {
	if c.def == nil || i < 0 || i >= len(c.outline().Variables) {
		return nil, false
	}
	if c.def.prog.Sites != nil {
		defer c.s.Switch(c.s.Home())
	}
	variable, p := c.enterVariable(i)
	if p.IsNil() || !isSet(p) {
		return nil, false
	}
	return variable.boxed(p), true
}

// SetVariable sets Outline.Variables[i] between frames, or clears it if to is nil.
func (m *Brain[A]) SetVariable(i int, to any) error { return m.c.core.SetVariable(i, to) }

func (c *core) SetVariable(i int, to any) error {
	if err := c.ready("SetVariable"); err != nil {
		return err
	}
	if n := len(c.outline().Variables); i < 0 || i >= n {
		return fmt.Errorf("brain: SetVariable: there is no variable %d; the outline has %d", i, n)
	}
	defer c.s.Switch(c.s.Home())
	v, p := c.enterVariable(i)
	if p.IsNil() {
		return fmt.Errorf("brain: SetVariable: %q does not exist at present; its scope is not running, or its board is not shared", v.name)
	}
	if _, ok := annexedIn(p); ok {
		return fmt.Errorf("brain: SetVariable: %q is a pool; change it with its own methods", v.name)
	}
	if to != nil && !reflect.TypeOf(to).AssignableTo(v.valueType()) {
		return fmt.Errorf("brain: SetVariable: %q has type %v, not %T", v.name, v.valueType(), to)
	}
	to, err := deepCopy(to)
	if err != nil {
		return fmt.Errorf("brain: SetVariable: %w", keyError(v.key, err))
	}
	if p.Clear(); to != nil {
		room(p, false).Reflect().Set(reflect.ValueOf(to))
	}
	c.changed(v, p, nil)
	return nil
}

func deepCopy(v any) (copied any, err error) {
	err = value.RefTo(&copied).Copy(value.RefTo(&v))
	return copied, err
}
