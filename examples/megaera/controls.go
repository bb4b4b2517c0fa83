package main

import (
	"errors"

	"github.com/wits/wits/examples/megaera/arena"
)

// controls say who moves the player, and how. Each page makes up a name for
// itself. A client that gives none has the empty name.
type controls struct {
	human  bool
	holder string // the page that plays, while human is set
	input  arena.Input
	pages  map[string]int // the open streams of each
}

func (c *controls) heldBy(page string) bool { return c.human && c.holder == page }

// takeOver gives the player to a page, or back to the bot.
func (c *controls) takeOver(page string, human bool) error {
	if human && page != "" && c.pages[page] == 0 {
		return errors.New("that page is not connected; reload it")
	}
	c.human, c.holder, c.input = human, page, arena.Input{}
	return nil
}

// press takes the keys of the page that plays, and ignores those of any other.
func (c *controls) press(page string, in arena.Input) error {
	if in.Move.Length() > 2 {
		return errors.New("the move is too long; give a direction")
	}
	if page == "" || c.heldBy(page) {
		// A tap may be over before the next frame.
		old := c.input
		c.input = arena.Input{Move: in.Move, Light: in.Light || old.Light, Heavy: in.Heavy || old.Heavy, Dodge: in.Dodge || old.Dodge}
	}
	return nil
}

// dropPresses keeps only the direction, whose keys are still down.
func (c *controls) dropPresses() { c.input = arena.Input{Move: c.input.Move} }

func (c *controls) join(page string) {
	if c.pages == nil {
		c.pages = map[string]int{}
	}
	c.pages[page]++
}

// leave hands the player back to the bot if the page that plays has gone, or every page has.
func (c *controls) leave(page string) {
	if c.pages[page]--; c.pages[page] == 0 {
		delete(c.pages, page)
		c.human = c.human && c.holder != page && len(c.pages) > 0
	}
}
