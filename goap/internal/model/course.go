package model

import (
	"slices"

	"github.com/wits/wits/goap/internal/search"
)

// maxKeptSizes is the most expansions that a copy of a Course can go back over.
const maxKeptSizes = 16 << 10

// A Course is all that can be seen of a search from outside, up to where it has got. A search
// depends only on its inputs, so an agent that is rolled back can read its way along the
// course, and need not expand the states again.
type Course struct {
	Goal  int
	Start []int64
	Costs []float64

	status   search.Status
	expanded int
	size     int
	sizes    []int32 // before each of the latest expansions

	// The rest is set once the search has ended.
	Plan                   []Step
	Cost                   float64
	FaultAction, FaultFact int
}

// A Step is an action, and the id of its target or zero.
type Step struct {
	Action int
	Target int64
}

// A Point is how a search stands after some expansions.
type Point struct {
	Status         search.Status
	Expanded, Size int
}

// Follow brings the course up to a search that began from its inputs. It shares that one's memory.
func (c *Course) Follow(s *Search) {
	c.status, c.expanded, c.size, c.sizes = s.Run(0), s.Expanded(), s.Size(), s.Sizes()
	c.Plan, c.Cost = c.Plan[:0], s.Cost()
	switch c.status {
	case search.Found:
		for i, action := range s.Plan() {
			c.Plan = append(c.Plan, Step{action, s.Target(i)})
		}
	case search.Overflow:
		c.FaultAction, c.FaultFact = s.Fault()
	}
}

// Copy makes c the latest part of another course, in its own memory.
func (c *Course) Copy(from *Course) {
	old := *c
	*c = *from
	c.Start, c.Costs, c.Plan = copyInto(old.Start, from.Start), copyInto(old.Costs, from.Costs), copyInto(old.Plan, from.Plan)
	c.sizes = copyInto(old.sizes, from.sizes[max(0, len(from.sizes)-maxKeptSizes):])
}

func copyInto[T any](buffer, values []T) []T { return append(buffer[:0], values...) }

// IsOf reports whether it is the course of the search that has these inputs.
func (c *Course) IsOf(goal int, start []int64, costs []float64) bool {
	return c.status != 0 && c.Goal == goal && slices.Equal(c.Start, start) && slices.Equal(c.Costs, costs)
}

// SizeAt returns the search's size after so many expansions, which the course must go back to.
func (c *Course) SizeAt(expanded int) int {
	if expanded >= c.expanded {
		return c.size
	}
	return int(c.sizes[len(c.sizes)-(c.expanded-expanded)])
}

// After returns where the search pauses or ends if it goes on from so many expansions for at most
// n more, and until it has grown by room, unless that is zero. It reports false if the course does not tell.
func (c *Course) After(from, n, room int) (Point, bool) {
	first := c.expanded - len(c.sizes)
	if from < first || from > c.expanded {
		return Point{}, false
	}
	most, ahead := c.SizeAt(from)+room, c.sizes[from-first:]
	steps := min(n, len(ahead))
	if room > 0 { // a search only grows
		steps, _ = slices.BinarySearchFunc(ahead[:steps], most, func(size int32, most int) int { return int(size) - most })
	}
	if steps < len(ahead) {
		return Point{search.Open, from + steps, int(ahead[steps])}, true
	}
	return Point{c.status, c.expanded, c.size}, c.status != search.Open || steps == n || room > 0 && c.size >= most
}

// PastCourses are those of an agent's latest searches over several frames, the newest first.
// With them, a rollback to before a search ended or was dropped does not repeat it.
type PastCourses [4]Course

// Add copies a course, in place of the oldest or of one of the same search.
func (p *PastCourses) Add(c *Course) {
	i := 0
	for i < len(p)-1 && !p[i].IsOf(c.Goal, c.Start, c.Costs) {
		i++
	}
	reused := p[i]
	copy(p[1:], p[:i])
	p[0] = reused
	p[0].Copy(c)
}
