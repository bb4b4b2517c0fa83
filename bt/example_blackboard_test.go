package bt_test

import (
	"errors"
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

var (
	target = brain.NewKey[string]("target")
	arrows = brain.NewKey[int]("arrows")
)

func ExampleIsSet() {
	shoot := brain.Do("shoot", func(c *brain.Context[*Guard]) {
		arrows.Set(c, arrows.Get(c)-1)
		fmt.Println("shoots the", target.Get(c))
	})
	def, err := brain.Compile(
		bt.Sequence(bt.IsSet[*Guard](target), shoot, bt.Clear[*Guard](target)),
		target, arrows.Is(12),
	)
	if err != nil {
		fmt.Println(err)
		return
	}
	mind := def.New(1)
	target.Set(mind, "thief") // the game can read and write between frames

	for range 2 {
		fmt.Println(mind.Update(new(Guard), 0))
	}
	fmt.Println(arrows.Get(mind))
	// Output:
	// shoots the thief
	// success <nil>
	// failure <nil>
	// 11
}

// Visit is a task that takes a key, and so declares it.
type Visit struct{ Place brain.Key[string] }

func (v *Visit) Update(c *brain.Context[*Guard]) brain.Status {
	fmt.Println("visits the", v.Place.Get(c))
	return brain.Success
}

func ExampleForEach() {
	posts, post := brain.NewKey[[]string]("posts"), brain.NewKey[string]("post")
	round := bt.Sequence(
		bt.Set[*Guard](posts, []string{"tower", "yard", "gate"}),
		bt.ForEach(posts, post, brain.Task("visit", &Visit{Place: post})),
	)
	play(round, 3, nil)
	// Output:
	// visits the gate
	// visits the yard
	// visits the tower
}

func ExampleSubtree() {
	place, alert := brain.NewKey[string]("place"), brain.NewKey[string]("alert")
	search := brain.Task("visit", &Visit{Place: place})

	both := bt.Sequence(
		bt.Subtree("search the alert", search, place.From(alert)),
		bt.Subtree("search the cellar", search, place.Is("cellar")),
	)
	play(bt.Sequence(bt.Set[*Guard](alert, "roof"), both), 1, nil)
	// Output:
	// visits the roof
	// visits the cellar
}

func ExampleSet_shared() {
	alarm := brain.NewSharedKey[bool]("alarm")
	def, err := brain.Compile(bt.Selector(
		bt.Sequence(brain.If("sees player", (*Guard).Sees), bt.Set[*Guard](alarm, true)),
		bt.Guard(bt.Equals[*Guard](alarm, true), move("run to help", 1)),
	))
	if err != nil {
		fmt.Println(err)
		return
	}
	scout, sentry := def.New(1), def.New(2)

	squad, err := brain.NewBoard(alarm.Is(false))
	if err != nil {
		fmt.Println(err)
		return
	}
	if err := errors.Join(scout.Share(squad), sentry.Share(squad)); err != nil {
		fmt.Println(err)
		return
	}

	fmt.Println(scout.Update(&Guard{SeesPlayer: true}, 0))
	fmt.Println(sentry.Update(&Guard{}, 0))
	// Output:
	// success <nil>
	// 0s run to help
	// success <nil>
}
