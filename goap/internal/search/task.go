package search

import "math"

// A Task is a goal and the actions that can matter to it. It never changes, so
// goroutines may share it.
//
// A state is a row of words: first a bit for each test, then a word for each
// counter. Other variables need no word, since setting one fixes all its tests.
type Task struct {
	model    []Action
	actions  []int // the model's number for each op
	ops      []op
	useless  []int // ops that no cheapest plan needs, kept to explain why there is none
	tests    []Cond
	counters []counter
	words    int
	goal     []literal
	makers   [][]int32        // by literal, the ops that may make it true
	users    [][]int32        // by literal, the ops that need it
	ready    conjunctionIndex // the ops' preconditions
	reached  block            // the goal
	marks    landmarks
	oneWord  *oneWord // nil unless the task is small
	fixed    prices
	adds     bool // whether a plan could overflow a variable
}

// An op is an action, compiled to work on packed states.
type op struct {
	pre     []literal
	makes   []literal
	patches []patch
	adds    []addition
}

// A patch replaces some bits of one word.
type patch struct {
	word      int
	mask, set uint64
}

type addition struct {
	counter *counter
	delta   int64
}

// A counter is a tested variable that some op adds to. Its value is kept within
// [floor, ceiling], beyond which no test could ever tell values apart: that
// makes the search finite when the counter moves only one way.
type counter struct {
	variable, word int
	tests          []int
	floor, ceiling int64
	rises, falls   bool
}

func (c *counter) clamp(x int64) int64 { return min(max(x, c.floor), c.ceiling) }

// Compile prepares the search for goal. It keeps actions, which must not change.
func Compile(actions []Action, goal []Cond) *Task {
	t := &Task{model: actions}
	useful := relevant(actions, goal, breaksGoal(actions, goal))
	for a, keep := range relevant(actions, goal, nil) {
		if !keep {
			continue
		}
		if !useful[a] {
			t.useless = append(t.useless, len(t.actions))
		}
		t.actions = append(t.actions, a)
	}
	c := compiler{Task: t, bits: map[Cond]int{}, testsOf: map[int][]int{}, counterOf: map[int]int{}}
	t.goal = c.literals(goal)
	t.ops = make([]op, len(t.actions))
	pres := make([][]literal, len(t.ops))
	costs := make([]float64, len(t.ops))
	for i, a := range t.actions {
		pres[i], costs[i] = c.literals(actions[a].Pre), actions[a].Cost
		t.ops[i].pre = pres[i]
	}
	t.words = max(1, (len(t.tests)+63)/64)
	c.findCounters()
	c.link()
	t.ready = newConjunctionIndex(pres)
	t.reached = newConjunctionIndex([][]literal{t.goal})[0]
	t.marks = findLandmarks(t, costs)
	t.oneWord = newOneWord(t)
	t.fixed.set(t, costs)
	return t
}

// Actions returns, in order, the numbers of the actions that can matter to the
// goal. The caller must not change them.
func (t *Task) Actions() []int { return t.actions }

// Fingerprint hashes all that decides whether a plan exists: what the tests
// and counters make of values, and which costs, as for Begin, are finite.
func (t *Task) Fingerprint(seed uint64, values []int64, costs []float64) uint64 {
	h := seed
	for i := range t.tests {
		h = mix(h, t.tests[i].flag(values[t.tests[i].Var]))
	}
	for i := range t.counters {
		h = mix(h, uint64(t.counters[i].clamp(values[t.counters[i].variable])))
	}
	for i, cost := range costs {
		if math.IsInf(cost, 1) {
			h = mix(h, uint64(i)+1)
		}
	}
	return h
}

func (t *Task) cond(l literal) Cond {
	c := t.tests[l.bit()]
	c.Not = l.negative()
	return c
}

type compiler struct {
	*Task
	bits      map[Cond]int
	testsOf   map[int][]int
	counterOf map[int]int
}

func (c *compiler) literals(conds []Cond) []literal {
	list := make([]literal, len(conds))
	for i, cond := range conds {
		if cond.Not {
			list[i], cond.Not = 1, false
		}
		bit, ok := c.bits[cond]
		if !ok {
			bit = len(c.tests)
			c.bits[cond] = bit
			c.tests = append(c.tests, cond)
			c.testsOf[cond.Var] = append(c.testsOf[cond.Var], bit)
		}
		list[i] += literal(2 * bit)
	}
	return list
}

func (c *compiler) findCounters() {
	for _, a := range c.actions {
		for _, e := range c.model[a].Effects {
			c.adds = c.adds || e.Add
			if !e.Add || len(c.testsOf[e.Var]) == 0 {
				continue
			}
			if _, ok := c.counterOf[e.Var]; !ok {
				c.counterOf[e.Var] = len(c.counters)
				c.counters = append(c.counters, counter{variable: e.Var, word: c.words, tests: c.testsOf[e.Var]})
				c.words++
			}
			n := &c.counters[c.counterOf[e.Var]]
			n.rises, n.falls = n.rises || e.Value > 0, n.falls || e.Value < 0
		}
	}
	for i := range c.counters {
		c.bound(&c.counters[i])
	}
}

func (c *compiler) bound(n *counter) {
	n.floor, n.ceiling = math.MinInt64, math.MaxInt64
	var least, most int64
	for _, bit := range n.tests {
		for _, edge := range []int64{c.tests[bit].Lo, c.tests[bit].Hi} {
			if edge != math.MinInt64 && edge != math.MaxInt64 {
				least, most = min(least, edge), max(most, edge)
			}
		}
		if c.tests[bit].Lo == math.MaxInt64 || c.tests[bit].Hi == math.MinInt64 {
			return
		}
	}
	if !n.falls {
		n.ceiling = most + 1
	}
	if !n.rises {
		n.floor = least - 1
	}
}

// link works out what each op does to a state, and who makes and uses each literal.
func (c *compiler) link() {
	c.makers = make([][]int32, 2*len(c.tests))
	c.users = make([][]int32, 2*len(c.tests))
	for i := range c.ops {
		for _, l := range c.ops[i].pre {
			c.users[l] = append(c.users[l], int32(i))
		}
	}
	wanted := make([]bool, len(c.users))
	for l, users := range c.users {
		wanted[l] = len(users) > 0
	}
	for _, l := range c.goal {
		wanted[l] = true
	}
	for i, a := range c.actions {
		o := &c.ops[i]
		for _, e := range c.model[a].Effects {
			c.lower(o, e)
			for _, bit := range c.testsOf[e.Var] {
				for l := literal(2 * bit); l.bit() == bit; l++ {
					if wanted[l] && e.mayMeet(c.cond(l)) {
						o.makes = append(o.makes, l)
						c.makers[l] = append(c.makers[l], int32(i))
					}
				}
			}
		}
	}
}

func (c *compiler) lower(o *op, e Effect) {
	if i, ok := c.counterOf[e.Var]; ok {
		n := &c.counters[i]
		if e.Add {
			o.adds = append(o.adds, addition{n, e.Value})
			return
		}
		o.patch(n.word, ^uint64(0), uint64(n.clamp(e.Value)))
	}
	for _, bit := range c.testsOf[e.Var] {
		o.patch(bit>>6, 1<<(bit&63), c.tests[bit].flag(e.Value)<<(bit&63))
	}
}

func (o *op) patch(word int, mask, set uint64) {
	for i := len(o.patches) - 1; i >= 0; i-- {
		if p := &o.patches[i]; p.word == word {
			p.mask, p.set = p.mask|mask, p.set|set
			return
		}
	}
	o.patches = append(o.patches, patch{word, mask, set})
}

// flag is 1 if x lies in [c.Lo, c.Hi], and otherwise 0.
func (c *Cond) flag(x int64) uint64 {
	if uint64(x-c.Lo) <= uint64(c.Hi-c.Lo) {
		return 1
	}
	return 0
}
