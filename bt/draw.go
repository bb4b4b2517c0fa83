package bt

import (
	"errors"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// blockSize is how many children a draw goes through one by one.
const blockSize = 32

// draw is a composite that draws each child when its turn comes. That is the
// same as one shuffle, and leaves no order to mend when a reload adds a child.
type draw struct {
	children []brain.Child
	weights  []float64
	onward   brain.Status
	tried    perChild[bool]

	// The children are in a number of blocks that is a power of two. If that is more
	// than one, sums is room for a [sumTree] of them.
	blocks int
	sums   run.SlotOf[sumTree]
}

// sumTree has the weight of the untried children in each block, in its second half.
// Each item i before those, from 1 on, is the sum of items 2i and 2i+1.
type sumTree []float64

func buildDraw(b *erased.Builder, kind string, onward brain.Status, children []erased.Behaviour, weights []float64) erased.Node {
	d := &draw{children: addAll(b, children), weights: weights, onward: onward, blocks: 1}
	d.tried = reserveEach[bool](b, d.children, "tried")
	for d.blocks*blockSize < len(children) {
		d.blocks *= 2
	}
	if d.blocks > 1 {
		d.sums = run.ReserveFor[sumTree](run.DraftOf(b), run.Scratch, "sums")
	}
	var possible []brain.Child
	for i, child := range d.children {
		if weights[i] > 0 {
			possible = append(possible, child)
		}
	}
	return claim(b, anyOrder(b, possible, onward), erased.Node{
		Kind: kind, Update: d.update, Check: d.check, IdleFor: erased.WhileChildRuns,
		Refuses: func(c *erased.Context) bool { return allRefuse(c, possible) },
	})
}

func (d *draw) update(c *erased.Context) brain.Status {
	s := run.Of(c)
	if i, running := slices.BinarySearch(d.children, c.Current()); running {
		if status := c.Run(d.children[i]); status != d.onward {
			return status
		}
		*d.tried.at(s, i) = true
	}
	var oneBlock [2]float64
	sums := d.sumUp(s, oneBlock[:])
	for sums[1] > 0 {
		i := d.next(s, sums)
		if c.Observed() {
			c.Report(d.children[i], brain.Record{Kind: brain.Chosen, Text: "drawn at random"})
		}
		if status := c.Run(d.children[i]); status != d.onward {
			return status
		}
		*d.tried.at(s, i) = true
		at := d.blocks + i/blockSize
		for sums[at] = d.untried(s, i/blockSize); at > 1; at /= 2 {
			sums[at/2] = sums[at&^1] + sums[at|1]
		}
	}
	return d.onward
}

// next draws one of the children that are left.
func (d *draw) next(s *run.State, sums sumTree) int {
	if s.Guide() != nil {
		var left []int32
		for i, child := range d.children {
			if d.weights[i] > 0 && !*d.tried.at(s, i) {
				left = append(left, int32(child))
			}
		}
		if child, ok := run.Choose(s, run.Draw{Of: run.DrawChild, Among: left}); ok {
			return slices.Index(d.children, brain.Child(child))
		}
	}
	return d.find(s, sums, float64((*brain.Rand)(&s.Rand).Float64()*sums[1]))
}

// sumUp returns the sums of the children that are left. It uses small if that has room.
func (d *draw) sumUp(s *run.State, small sumTree) sumTree {
	sums := small
	if d.blocks > 1 {
		kept := d.sums.In(s)
		if *kept == nil {
			*kept = make(sumTree, 2*d.blocks)
		}
		sums = *kept
	}
	for block := range d.blocks {
		sums[d.blocks+block] = d.untried(s, block)
	}
	for at := d.blocks - 1; at > 0; at-- {
		sums[at] = sums[2*at] + sums[2*at+1]
	}
	return sums
}

// untried returns the weight of the children of a block that have not been tried.
func (d *draw) untried(s *run.State, block int) (total float64) {
	for i := block * blockSize; i < min((block+1)*blockSize, len(d.weights)); i++ {
		if !*d.tried.at(s, i) {
			total += d.weights[i]
		}
	}
	return total
}

// find returns the untried child at a point along their weights, laid end to end.
// Rounding can leave a little over, which goes to the last that could be drawn.
func (d *draw) find(s *run.State, sums sumTree, point float64) (drawn int) {
	at := 1
	for at < d.blocks {
		if at *= 2; point >= sums[at] && sums[at+1] > 0 {
			point, at = point-sums[at], at+1
		}
	}
	first := (at - d.blocks) * blockSize
	for i := first; i < min(first+blockSize, len(d.weights)) && point >= 0; i++ {
		if w := d.weights[i]; w > 0 && !*d.tried.at(s, i) {
			point, drawn = point-w, i
		}
	}
	return drawn
}

func (d *draw) check(c *erased.Context) error {
	for i, child := range d.children {
		if *d.tried.at(run.Of(c), i) && !entering(c, child) {
			return errors.New("a child that has had its turn is still running")
		}
	}
	return checkOneRuns(c, d.children)
}
