package bt_test

import (
	"testing"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestAValueIsPassedDownThreeSubtrees(t *testing.T) {
	l := new(log)
	a, b := brain.NewKey[int]("a"), brain.NewKey[int]("b")
	bound := bt.Subtree("1", bt.Subtree("2", bt.Subtree("3", show(l, number), number.From(b)), b.From(a)), a.From(number))
	stage(t, l, bound, number.Is(7)).frames("S: 7")
	stage(t, l, bt.Subtree("1", bt.Subtree("2", bt.Subtree("3", show(l, number))), number.Is(7))).frames("S: 7")
}

func TestWritesGoThroughABindingAndNotOutOfALocal(t *testing.T) {
	l := new(log)
	body := bt.Sequence(show(l, number), bt.Set[agent](number, 5))
	stage(t, l, bt.Sequence(
		bt.Subtree("local", body, number), bt.Subtree("given", body, number.Is(2)), bt.Subtree("bound", body, number.From(other)),
		show(l, number), show(l, other),
	), number.Is(1), other.Is(3)).frames("S: 0, 2, 3, 1, 5", "S: 0, 2, 5, 1, 5")
}
