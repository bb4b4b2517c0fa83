package explore

import (
	"context"
	"maps"
)

// Futures explores, and then walks at random for longer than any way that the search took. It
// returns how often it met a state again at another time, and whether all that could follow was the same each time.
func Futures[A any](s Search[A], steps int, pick func(n int) int) (again int, same bool) {
	w, _ := s.world()
	again, same = 0, true
	w.finished = func(pass *search, at *saved) {
		futures, copies := map[key]map[[2]key]bool{}, [2]*saved{w.newSaved(), w.newSaved()}
		for i := 0; i < steps && same; i++ {
			pass.restore(at)
			own, next, ways := pass.key(), map[[2]key]bool{}, 0
			to := copies[i%2]
			pass.eachWay(at, func(o *outcome) {
				if o.crowded {
					return
				}
				next[[2]key{key(o.happening), o.key}] = true
				// Frames are what moves the clock, so they are taken most.
				if weight := map[bool]int{true: 6, false: 1}[o.happening == frame]; pick(ways+weight) < weight {
					_ = pass.save(to)
				}
				ways += map[bool]int{true: 6, false: 1}[o.happening == frame]
			})
			if pass.outgrown {
				return
			}
			if earlier := futures[own]; earlier != nil {
				again, same = again+1, maps.Equal(earlier, next)
			}
			futures[own], at = next, to
		}
	}
	_, _ = w.explore(context.Background())
	return again, same
}
