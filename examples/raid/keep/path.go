package keep

import (
	"container/heap"
	"context"
	"fmt"
	"slices"
)

// Trip is a request for a path.
type Trip struct{ From, To Vec }

// FindPath returns the corners of a short way round the obstacles, ending at the goal.
// It is A* over the tiles, and reads nothing that changes, so any goroutine may call it.
func FindPath(ctx context.Context, trip Trip) ([]Vec, error) {
	start, goal := tileAt(trip.From), tileAt(trip.To)
	if !start.open() || !goal.open() {
		return nil, fmt.Errorf("the trip from %v to %v begins or ends in an obstacle", trip.From, trip.To)
	}
	var best [Height][Width]struct {
		cost int // counted from 1, so that 0 is not yet reached
		from tile
	}
	best[start.y][start.x].cost = 1
	for open := (&frontier{{tile: start}}); open.Len() > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		here := heap.Pop(open).(candidate).tile
		if here == goal {
			path := []Vec{trip.To}
			for t := goal; t != start; t = best[t.y][t.x].from {
				path = append(path, t.centre())
			}
			path = append(path, start.centre())
			slices.Reverse(path)
			return corners(trip.From, path), nil
		}
		for _, step := range steps {
			next := tile{here.x + step.x, here.y + step.y}
			if !next.open() || !(tile{here.x, next.y}).open() || !(tile{next.x, here.y}).open() {
				continue
			}
			cost := best[here.y][here.x].cost + octile(here, next)
			if known := &best[next.y][next.x]; known.cost == 0 || cost < known.cost {
				known.cost, known.from = cost, here
				heap.Push(open, candidate{next, cost + octile(next, goal)})
			}
		}
	}
	return nil, fmt.Errorf("there is no way from %v to %v", trip.From, trip.To)
}

var steps = [...]tile{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// octile is the length of the way between two tiles with no obstacles, in tenths.
func octile(a, b tile) int {
	dx, dy := max(a.x-b.x, b.x-a.x), max(a.y-b.y, b.y-a.y)
	return 10*max(dx, dy) + 4*min(dx, dy)
}

// corners drops each point that a body can skip by walking straight to the next.
func corners(from Vec, path []Vec) (kept []Vec) {
	for i, p := range path {
		if i == len(path)-1 || !walkable(from, path[i+1]) {
			kept, from = append(kept, p), p
		}
	}
	return kept
}

type candidate struct {
	tile     tile
	estimate int
}

// frontier is a heap of the tiles to expand.
type frontier []candidate

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].estimate < f[j].estimate }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(c any)        { *f = append(*f, c.(candidate)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
