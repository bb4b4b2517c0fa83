package brain

import (
	"fmt"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

func init() { run.AnnexesOf = func(board any) []run.Annex { return board.(*Board).state.annexes } }

func annexedIn(cell value.Ref) (run.Annexed, bool) {
	annexed, ok := valueIn(cell).Reflect().Addr().Interface().(run.Annexed)
	return annexed, ok
}

// annex makes the annexes of a board that has its cells.
func (b *Board) annex() {
	b.state.annexes = make([]run.Annex, len(b.cells))
	for i, cell := range b.cells {
		if annexed, ok := annexedIn(cell); ok {
			b.state.annexes[i] = annexed.NewAnnex(b.variables[i].name)
		}
	}
}

// checkAnnexed refuses a state of the board in which a variable that has an annex is not sound.
func (b *Board) checkAnnexed(s *run.State) error {
	for i, annex := range b.state.annexes {
		if annex == nil {
			continue
		}
		annexed, _ := annexedIn(s.Ref(s.Prog.Slots[i]))
		if err := annexed.Check(); err != nil {
			return keyError(b.variables[i].key, err)
		}
	}
	return nil
}

// replace gives the board a state that has been copied before.
func (b *Board) replace(from *run.State) {
	b.schema().Restore(&b.state.s, from)
	for _, annex := range b.state.annexes {
		if annex != nil {
			annex.Restored()
		}
	}
}

func (b *Board) annexOf(k *key) run.Annex {
	if v := b.scope.own(k); v != nil && v.cell == k.cell {
		return b.state.annexes[v.index]
	}
	return nil
}

func (c *Context[A]) untyped() *core { return &c.core }

func (m *Brain[A]) untyped() *core { return &m.c.core }

func (u untypedKey) Annex(on any, missing error) (run.Annex, *run.State) {
	switch on := on.(type) {
	case *Board:
		annex := on.annexOf(u.k)
		if annex == nil && missing != nil {
			on.fault(missing)
		}
		return annex, nil
	case interface{ untyped() *core }:
		return on.untyped().annexOf(u.k, missing)
	}
	return nil, nil
}

func (c *core) annexOf(k *key, missing error) (_ run.Annex, calling *run.State) {
	if c.s.Flags&run.Busy != 0 {
		calling = &c.s
	}
	for _, boards := range c.boards() {
		for _, board := range boards {
			if annex := board.annexOf(k); annex != nil {
				return annex, calling
			}
		}
	}
	switch {
	case missing == nil || c.def == nil:
	case calling != nil:
		c.Fault(missing)
	default:
		c.s.Fault(run.Blackboard, fmt.Errorf("before this call, in the game's own use of the blackboard: %w", missing))
	}
	return nil, nil
}
