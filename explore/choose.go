package explore

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/internal/run"
)

// maxOutcomes is how many values of one range are tried.
const maxOutcomes = 1000

// seeds are tried for what the game's own code draws. Their first draws lie one in each eighth of the range.
var seeds = func() (spread [8]int64) {
	for seed := int64(1); slices.Contains(spread[:], 0); seed++ {
		if eighth := brain.NewRand(uint64(seed)).IntN(len(spread)); spread[eighth] == 0 {
			spread[eighth] = seed
		}
	}
	return spread
}()

// chooser is the [run.Guide] of a search. One step is run again and again, and each time the
// chooser takes another way through the points at which there is a choice. An input is
// chosen only when it is read, so one that nothing looks at multiplies nothing.
type chooser struct {
	*world
	moment Moment

	// way has the choices of this run, of which the first so many have been met.
	way []choice
	met int
	// seed is the one that this run has chosen, or zero.
	seed int64

	// limits has the longest time on each stopwatch, or for nil the clock, that anything was seen to care about.
	limits map[*run.Slot]time.Duration
	oneWay oneWay
	// outgrown says that a limit has risen or a state is not one way, so that states have been taken for one that are not.
	outgrown bool
	// sampled says that this run has tried only some outcomes of a draw, and samplers has all that have.
	sampled  bool
	samplers run.Mask

	// notes, if it is not nil, is told of what is chosen.
	notes *Step
	// script, if it is not nil, takes the place of choosing: inputs stay as they are, and what it does not decide is drawn.
	script *guide.Script
}

type choice struct{ taken, of int }

// choose returns which of n ways to take.
func (c *chooser) choose(n int) int {
	if n == 1 {
		return 0
	}
	if c.met == len(c.way) {
		c.way = append(c.way, choice{0, n})
	}
	c.met++
	return min(c.way[c.met-1].taken, n-1)
}

// begin starts a run.
func (c *chooser) begin() {
	c.met, c.seed, c.sampled = 0, 0, false
	for _, in := range c.inputs {
		in.decided = c.script != nil
	}
	if c.state.Prog.Sites != nil { // the name of a guest is read with no Touch
		for _, in := range c.inputs {
			c.Touch(in.slot)
		}
	}
}

// advance moves on to the next way, and reports whether there is one.
func (c *chooser) advance() bool {
	for c.way = c.way[:c.met]; len(c.way) > 0; c.way = c.way[:len(c.way)-1] {
		if last := &c.way[len(c.way)-1]; last.taken+1 < last.of {
			last.taken++
			return true
		}
	}
	return false
}

func (c *chooser) Started(s *run.State, id int32) {
	if c.moment.at.Started(s, id); s.Prog.Entry == nil && c.outline.Nodes[id].Role != 0 {
		c.enter(id)
	}
}

func (c *chooser) Touch(cell *run.Slot) {
	for _, in := range c.inputs {
		if in.slot == cell && !in.decided {
			c.decide(in)
		}
	}
}

func (c *chooser) decide(in *input) {
	in.decided = true
	was := c.state.Home()
	n, present := len(in.cells), in.listed(c.state)
	if present < 0 {
		n++ // it can keep what the brain gave it
	}
	if i := c.choose(n); i < len(in.cells) && i != present {
		_ = c.state.Ref(in.slot).Copy(in.cells[i])
		if c.notes != nil {
			c.notes.Set = append(c.notes.Set, Setting{in.Name, in.Values[i]})
		}
	}
	c.state.Switch(was)
}

func (c *chooser) Timed(stopwatch *run.Slot, limit time.Duration) {
	if limit > c.limits[stopwatch] {
		c.limits[stopwatch], c.outgrown = limit, true
	}
}

func (c *chooser) Choose(s *run.State, d run.Draw) (outcome int64, ok bool) {
	if c.script != nil {
		return c.script.Choose(s, d)
	}
	node := guide.Node(s)
	switch d.Of {
	case run.DrawResult, run.DrawChance:
		if outcome = int64(run.Success); (d.Of == run.DrawChance || !c.reliable.Has(node)) && c.choose(2) == 1 {
			outcome = int64(run.Failure)
		}
	case run.DrawChild:
		outcome = int64(d.Among[c.choose(len(d.Among))])
	case run.DrawTime:
		outcome = c.within(node, d, int64(c.delta))
	case run.DrawCount:
		outcome = c.within(node, d, 1)
	case run.DrawSeed:
		if c.seed == 0 {
			c.seed = seeds[c.choose(len(seeds))]
		} else {
			c.seed += 1000
		}
		outcome = c.seed
		c.sample(node)
	}
	if c.notes != nil {
		c.note(int(node), d, outcome)
	}
	return outcome, true
}

// within chooses among the ends of a range, and the multiples of a step that lie between them.
func (c *chooser) within(node int32, d run.Draw, step int64) int64 {
	if d.Least == d.Most {
		return d.Least
	}
	first, last := d.Least/step, (d.Most-1)/step+1 // the ends stand in for these multiples
	stride := (last-first-1)/maxOutcomes + 1
	if stride > 1 {
		c.sample(node)
	}
	n := (last-first-1)/stride + 2
	switch i := int64(c.choose(int(n))); i {
	case 0:
		return d.Least
	case n - 1:
		return d.Most
	default:
		return (first + i*stride) * step
	}
}

func (c *chooser) sample(node int32) {
	c.sampled = true
	c.samplers.Add(node)
}

// note adds a draw to the notes. A stand-in succeeds unless it is told not to, so that needs none.
func (c *chooser) note(node int, d run.Draw, outcome int64) {
	draw := Draw{Node: node}
	switch d.Of {
	case run.DrawResult:
		if draw.Outcome = brain.Status(outcome); outcome == int64(run.Success) {
			draw.Outcome = succeeded{}
		}
	case run.DrawChance:
		draw.Outcome = brain.Status(outcome)
	case run.DrawChild:
		draw.Outcome = brain.Child(outcome)
	case run.DrawTime:
		draw.Outcome = time.Duration(outcome)
	case run.DrawCount:
		draw.Outcome = int(outcome)
	case run.DrawSeed:
		draw.Outcome = brain.Rand(outcome)
	}
	c.notes.Draws = append(c.notes.Draws, draw)
}

// succeeded is the outcome of a stand-in that did, until [needed] has been through the draws.
type succeeded struct{}

// needed leaves out the successes of stand-ins, unless the same node goes on to fail.
func needed(draws []Draw) (kept []Draw) {
	for i, d := range draws {
		if d.Outcome == (succeeded{}) {
			if !slices.Contains(draws[i:], Draw{d.Node, brain.Failure}) {
				continue
			}
			d.Outcome = brain.Success
		}
		kept = append(kept, d)
	}
	return kept
}

func (s *Step) decided() (all []guide.Decided) {
	for _, d := range s.Draws {
		all = append(all, guide.Decided{Nodes: []int32{int32(d.Node)}, Outcome: d.outcome})
	}
	return all
}

// outcome is [guide.Decided.Outcome].
func (d Draw) outcome(of run.Draw) (int64, bool) {
	switch o := d.Outcome.(type) {
	case brain.Status:
		return int64(o), (of.Of == run.DrawResult || of.Of == run.DrawChance) && (o == brain.Success || o == brain.Failure)
	case brain.Child:
		return int64(o), slices.Contains(of.Among, int32(o))
	case time.Duration:
		return min(max(int64(o), of.Least), of.Most), of.Of == run.DrawTime
	case int:
		return min(max(int64(o), of.Least), of.Most), of.Of == run.DrawCount
	case brain.Rand:
		return int64(o), of.Of == run.DrawSeed
	}
	return 0, false
}
