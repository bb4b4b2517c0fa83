package machine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/hfsm"
	_ "github.com/wits/wits/internal/seeded"
)

func TestWhensThatLeadDownComeToRestInAWorldThatStandsStill(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries, made := 0, 0
		link := func(from *state, beneath []*state) {
			for range rapid.IntRange(0, 3).Draw(t, "transitions") {
				when := from.When(yes).GoTo(beneath[rapid.IntRange(0, len(beneath)-1).Draw(t, "target")])
				if rapid.Bool().Draw(t, "forced") {
					when.Force()
				}
				if rapid.Bool().Draw(t, "internal") {
					when.Internal()
				}
			}
		}
		var grow func(depth int) (children, all []*state)
		grow = func(depth int) (children, all []*state) {
			for range 2 {
				made++
				name := fmt.Sprint("s", made)
				s := leaf(name)
				if depth > 0 && rapid.Bool().Draw(t, "group") {
					inner, beneath := grow(depth - 1)
					s, all = hfsm.Group(name, inner...), append(all, beneath...)
					link(s, beneath)
				}
				s.OnEnter(func(*brain.Context[int]) { entries++ })
				children, all = append(children, s), append(all, s)
			}
			return children, all
		}
		top, all := grow(2)
		m := hfsm.New(top...)
		link(m.Any(), all)

		def, err := brain.Compile[int](m)
		require.NoError(t, err)
		mind := def.New(1)
		for frame := range 40 {
			if frame == 30 {
				entries = 0
			}
			_, err := mind.Update(0, 1)
			require.NoError(t, err)
		}
		require.Zero(t, entries)
	})
}
