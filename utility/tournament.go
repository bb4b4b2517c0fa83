package utility

// A candidate is an option or a target that has yet to be tried. One that scores
// zero is none.
type candidate struct {
	score       float64
	rank, index int
}

func (a *candidate) beats(b *candidate) bool {
	switch {
	case a.score == 0 || b.score == 0:
		return a.score > b.score
	case a.rank != b.rank:
		return a.rank > b.rank
	}
	return a.score > b.score || a.score == b.score && a.index < b.index
}

// A tournament is a tournament tree over a row of candidates. It finds the best,
// or draws one in proportion to the scores, in logarithmic time.
type tournament struct {
	row []candidate
	// Node 1 is the root, and the children of node i are 2i and 2i+1. The second
	// half are the leaves, one for each place in the row.
	nodes []subtree
}

type subtree struct {
	total       float64 // of the scores
	best, count int32   // the place of the best candidate, and how many there are
}

// reset empties the tournament, and gives it at least n places.
func (t *tournament) reset(n int) {
	size := 1
	for size < n {
		size *= 2
	}
	if cap(t.row) < size {
		t.row, t.nodes = make([]candidate, size), make([]subtree, 2*size)
	}
	t.row, t.nodes = t.row[:size], t.nodes[:2*size]
	clear(t.row)
	t.build()
}

// build makes the tree agree with the row, which the caller has filled.
func (t *tournament) build() {
	for place := range t.row {
		t.nodes[len(t.row)+place] = t.leaf(place)
	}
	for i := len(t.row) - 1; i > 0; i-- {
		t.nodes[i].best = t.winner(i)
		t.sum(i)
	}
}

// set replaces the candidate in a place.
func (t *tournament) set(place int, c candidate) {
	if t.row[place] == c {
		return
	}
	i := len(t.row) + place
	t.row[place] = c
	t.nodes[i] = t.leaf(place)
	contested := true // the best beneath the last node may have changed
	for i /= 2; i > 0; i /= 2 {
		if was := t.nodes[i].best; contested {
			t.nodes[i].best = t.winner(i)
			contested = t.nodes[i].best != was || int(was) == place
		}
		t.sum(i)
	}
}

func (t *tournament) leaf(place int) subtree {
	if score := t.row[place].score; score > 0 {
		return subtree{score, int32(place), 1}
	}
	return subtree{best: int32(place)}
}

func (t *tournament) winner(i int) int32 {
	left, right := t.nodes[2*i].best, t.nodes[2*i+1].best
	if t.row[right].beats(&t.row[left]) {
		return right
	}
	return left
}

func (t *tournament) sum(i int) {
	n, left, right := &t.nodes[i], &t.nodes[2*i], &t.nodes[2*i+1]
	n.total, n.count = left.total+right.total, left.count+right.count
}

func (t *tournament) len() int { return int(t.nodes[1].count) }

func (t *tournament) total() float64 { return t.nodes[1].total }

// best returns the best candidate, or none, and its place.
func (t *tournament) best() (candidate, int) {
	if t.len() == 0 {
		return candidate{}, -1
	}
	place := int(t.nodes[1].best)
	return t.row[place], place
}

// at returns the place of the first candidate at which the running total of the
// scores passes sum, or else that of the last. There must be some.
func (t *tournament) at(sum float64) int {
	i := 1
	for i < len(t.row) {
		if i *= 2; sum >= t.nodes[i].total && t.nodes[i+1].count > 0 {
			sum -= t.nodes[i].total
			i++
		}
	}
	return i - len(t.row)
}
