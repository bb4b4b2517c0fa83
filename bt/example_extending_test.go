package bt_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
)

// AtLeast is a decorator that holds back its child's result until Time has passed.
type AtLeast[A any] struct {
	Time  time.Duration
	Child brain.Behaviour[A]
}

func (d AtLeast[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	if d.Time < 0 {
		b.Errorf("the time is %v; give zero or more", d.Time)
	}
	type state struct {
		Timer        brain.Timer
		Done, Failed bool
	}
	child, slot := b.Add(d.Child), brain.Reserve[state](b, "state")
	return brain.Node[A]{
		Kind:   "at least",
		Params: []brain.Param{{Name: "time", Value: d.Time.String()}},
		Update: func(c *brain.Context[A]) brain.Status {
			s := slot.Get(c)
			if !s.Done {
				status := c.Run(child)
				s.Done, s.Failed = status != brain.Running, status == brain.Failure
			}
			switch {
			case !s.Done || c.Elapsed(s.Timer) < d.Time:
				return brain.Running
			case s.Failed:
				return brain.Failure
			}
			return brain.Success
		},
	}
}

// TakeTurns is a composite that gives each run to the next of its children.
type TakeTurns[A any] []brain.Behaviour[A]

func (t TakeTurns[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	if len(t) == 0 {
		b.Errorf("it has no children; give it at least one")
	}
	var children []brain.Child
	for _, child := range t {
		children = append(children, b.Add(child))
	}
	turn := brain.Remember[brain.Child](b, "turn")
	return brain.Node[A]{
		Kind: "take turns",
		Start: func(c *brain.Context[A]) {
			last := slices.Index(children, *turn.Get(c)) // -1 in a new brain
			*turn.Get(c) = children[(last+1)%len(children)]
		},
		Update: func(c *brain.Context[A]) brain.Status { return c.Run(*turn.Get(c)) },
		Check: func(c *brain.Context[A]) error {
			if !slices.Contains(children, *turn.Get(c)) {
				return errors.New("the turn is not that of any of its children")
			}
			return nil
		},
	}
}

func Example_extending() {
	combo := bt.Forever(TakeTurns[*Guard]{
		AtLeast[*Guard]{Time: 2 * time.Second, Child: move("jab", 1)},
		move("hook", 3),
	})
	play(combo, 4, nil)

	// Saving, aborting and naming need nothing more from the two nodes.
	play(combo, 4, func(frame int, mind *brain.Brain[*Guard], g *Guard) {
		if frame < 4 {
			return
		}
		save, err := mind.Save()
		loaded := mind.Definition().New(0)
		if err = errors.Join(err, loaded.Load(save), loaded.Stop(g)); err != nil {
			fmt.Println(err)
		}
		active := mind.Active()
		fmt.Println(mind.Definition().Outline().Path(active[len(active)-1]))
	})
	// Output:
	// 1s jab
	// 3s hook
	// 4s hook
	// 1s jab
	// 3s hook
	// 3s stop hook
	// take turns/hook
	// 4s hook
}

func TestAtLeastAbortsItsChildOnce(t *testing.T) {
	log := new(braintest.Log[*Guard])
	s := braintest.New(t, new(Guard), AtLeast[*Guard]{Time: time.Second, Child: log.Leaf("jab", "R")})
	assert.Equal(t, "RR", s.Steps(2))
	s.Stop()
	assert.Equal(t, []string{"start jab", "update jab", "update jab", "abort jab"}, log.Take())
}

func TestAUsersNodesAreSuspendedAndReloadedWithNoWorkOfTheirOwn(t *testing.T) {
	l := new(log)
	a, b := brain.Named("a", AtLeast[agent]{Time: 2 * time.Second, Child: l.Leaf("a", "RF")}), l.Leaf("b", "S")
	s := stage(t, l, TakeTurns[agent]{a, b})
	s.frames("R: start a, update a")
	assert.NoError(t, s.Brain.Suspend(agent{}))
	s.frames("R: suspend a", "R:", "R:")
	s.reload(TakeTurns[agent]{l.Leaf("c", "S"), b, a})
	assert.NoError(t, s.Brain.Resume(agent{}))
	s.frames("R: resume a, update a, end a", "F:", "S: start c, update c, end c")
}
