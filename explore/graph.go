package explore

// graph has a node for each state that has had a turn, or waits for one.
type graph struct {
	keys []key
	// keeps says that the rest is needed.
	keeps bool
	// reaches has, for each node, a bit for each claim that some step from it satisfies. Until
	// all that can follow it is known, it has every bit.
	reaches []uint64
	edges   []edge
}

type edge struct{ from, to int32 }

func (g *graph) add(k key) int32 {
	if g.keys = append(g.keys, k); g.keeps {
		g.reaches = append(g.reaches, ^uint64(0))
	}
	return int32(len(g.keys) - 1)
}

func (g *graph) tried(node int32, reached uint64) {
	if g.keeps {
		g.reaches[node] = reached
	}
}

func (g *graph) link(from, to int32) {
	if g.keeps {
		g.edges = append(g.edges, edge{from, to})
	}
}

// spread gives each node the bits of all that it leads to.
func (g *graph) spread() {
	// The nodes with an edge to n are sources[begins[n]:begins[n+1]].
	begins, sources := make([]int, len(g.keys)+1), make([]int32, len(g.edges))
	for _, e := range g.edges {
		begins[e.to]++
	}
	for n := range g.keys {
		begins[n+1] += begins[n]
	}
	for _, e := range g.edges {
		begins[e.to]--
		sources[begins[e.to]] = e.from
	}
	var changed []int32
	for n, bits := range g.reaches {
		if bits != 0 {
			changed = append(changed, int32(n))
		}
	}
	for len(changed) > 0 {
		n := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, from := range sources[begins[n]:begins[n+1]] {
			if g.reaches[n]&^g.reaches[from] != 0 {
				g.reaches[from] |= g.reaches[n]
				changed = append(changed, from)
			}
		}
	}
}
