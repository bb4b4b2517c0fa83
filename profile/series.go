package profile

import "time"

// A series has the weighted sums of some timings, in nanoseconds.
type series struct {
	n                    int64
	weight, sum, squares float64
	// longest are the longest of those that an interrupt could explain, in descending order.
	longest [3]timing
}

type timing struct{ took, weight float64 }

// maxInterrupt is more than an interrupt or a switch of threads adds to a thread's CPU time.
const maxInterrupt = float64(300 * time.Microsecond)

func (s *series) add(took, weight float64) {
	s.n, s.weight, s.sum, s.squares = s.n+1, s.weight+weight, s.sum+weight*took, s.squares+weight*took*took
	t := timing{took, weight}
	if took > maxInterrupt || took <= s.longest[len(s.longest)-1].took {
		return
	}
	for i := range s.longest {
		if t.took > s.longest[i].took {
			t, s.longest[i] = s.longest[i], t
		}
	}
}

// trimmed returns the series with its two longest timings cut down to the third. The system
// charges an interrupt to whatever was running, and in a short profile just one would make a
// cheap node look dear. A node's own spikes come again, and so they stay.
func (s series) trimmed() series {
	const enough = 100
	if third := s.longest[2].took; s.n >= enough && third > 0 {
		for _, t := range s.longest[:2] {
			s.sum, s.squares = s.sum-t.weight*(t.took-third), s.squares-t.weight*(t.took*t.took-third*third)
		}
	}
	return s
}

func (s series) mean() float64 { return s.sum / s.weight }

// uncertainty returns the variance of the mean.
func (s series) uncertainty() float64 {
	return max(0, s.squares/s.weight-s.mean()*s.mean()) / float64(s.n-1)
}

// less returns the sum with so much taken from each timing, or zero if that leaves nothing.
func (s series) less(overhead float64) float64 { return max(0, s.sum-overhead*s.weight) }
