package profile

import (
	"math"
	"math/rand/v2"
)

const (
	// burstSize is how many neighbours are sampled together. Code that runs once in a
	// thousand updates has left the processor's caches and branch predictors, and the first
	// nodes of a brain would be charged for that. So a burst also comes after a quarter
	// as many brains that are sampled only to warm those up.
	burstSize = 64
	// maxBurst is how many places a burst may span to find so many, where most are asleep or empty.
	maxBurst = 8192
	// maxPicks bounds the memory of a frame's probes.
	maxPicks = 4096
)

// A picker decides which brains are sampled. It sees those of successive frames as one
// sequence, cuts that into stretches, and picks a burst at random in each. So each
// brain's frame has a known chance, and no rhythm in the game can keep step with the picks.
type picker struct {
	rand  rand.PCG // its own, so that it draws nothing from a brain's
	fixed int      // Options.Every
	pace  pace
	// absent is the share of the places lately picked that had no brain to run.
	absent average

	// These describe the present stretch. Its places count from the next frame's first brain.
	brains      int // in the frame in which it began
	every       int // how many bursts it has room for
	first, size int // of the one picked
	end         int
	// Of two stretches in a row, one has whole samples and the other detailed ones.
	whole, second bool
}

// A pick says how a brain is to be sampled.
type pick struct {
	// weight is how many brains it stands for, or zero if it only warms up.
	weight int
	// whole says to leave it on the fast path, and time only whole calls.
	whole bool
}

// frame calls sample for some of the n brains of a frame, in order. It may call it
// again for one of them, to warm up. That reports whether the brain is there to run.
func (p *picker) frame(n int, sample func(i int, how pick) (there bool)) {
	if n == 0 {
		return
	}
	if n/2 > p.brains || n < p.brains/2 || p.brains == 0 {
		p.begin(0, n) // the stretch was cut for another number
	}
	for {
		visited, absent := 0.0, 0.0
		for i := max(0, p.first-p.size/4); p.first < n && i < min(n, p.first+p.size); i++ {
			how := pick{p.every, p.whole}
			if i < p.first {
				how.weight = 0
			}
			if visited++; !sample(i, how) {
				absent++
			}
		}
		if visited > 0 {
			p.absent = average{p.absent.sum/2 + absent, p.absent.n/2 + visited}
		}
		if p.end > n {
			break
		}
		p.begin(p.end, n)
	}
	p.first, p.end = p.first-n, p.end-n
}

// begin starts a stretch at a place in a frame of n brains.
func (p *picker) begin(at, n int) {
	density := (p.absent.n - p.absent.sum + 1) / (p.absent.n + 1)
	running := int(math.Ceil(float64(n) * density))
	if p.every = p.fixed; p.every == 0 {
		p.every = p.pace.every(running)
	}
	p.every = max(p.every, (running+maxPicks-1)/maxPicks)
	p.brains, p.size = n, min(n, int(min(burstSize/density, maxBurst)), math.MaxInt32/2/p.every)
	p.first, p.end = at+p.below(p.every)*p.size, at+p.every*p.size
	if p.second {
		p.whole = !p.whole
	} else {
		p.whole = p.below(2) == 0
	}
	p.second = !p.second
}

func (p *picker) below(n int) int { return int(p.rand.Uint64() % uint64(n)) }

// pace finds the rate of sampling that a game can afford, from the latest samples.
type pace struct {
	// Both are nanoseconds for a brain that is picked, whether or not it then runs.
	work average // its own
	cost average // what a detailed sample adds
}

type average struct{ sum, n float64 }

func (a *average) add(x float64) {
	const kept = 1 - 1.0/1024
	a.sum, a.n = a.sum*kept+x, a.n*kept+1
}

func (p *pace) add(probe *probe) {
	clock := float64(probe.clock) / float64(max(1, probe.calls))
	if probe.whole {
		p.work.add(max(0, probe.took()-float64(probe.clock)))
	} else {
		p.cost.add(readingsPerSpan * clock * float64(len(probe.spans)))
	}
}

// every returns how rarely to sample in frames of n brains.
func (p *pace) every(n int) int {
	const (
		share    = 0.006 // of the brains' own time; with adding up and the harm to caches, it comes to about 2%
		free     = 1000  // nanoseconds in a frame, however short that is
		attached = 100   // nanoseconds for a probe, even on a brain that is not due
		rarest   = 4000
	)
	if p.work.n == 0 || p.cost.n == 0 {
		return max(1, min(n/(2*burstSize), rarest))
	}
	// Half of the samples are detailed, and warming up adds a quarter.
	all := float64(n) * 1.25 * (attached + p.cost.sum/p.cost.n/2)
	budget := max(free, share*float64(n)*p.work.sum/p.work.n)
	return int(min(math.Ceil(all/budget), rarest))
}
