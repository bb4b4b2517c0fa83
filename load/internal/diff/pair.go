package diff

import (
	"hash/maphash"
	"slices"

	"github.com/wits/wits/load/internal/canon"
	"github.com/wits/wits/load/internal/syntax"
)

// maxCandidates bounds the pairs of one list's leftovers whose likeness is worked out.
const maxCandidates = 10_000

// contents returns a hash of all that is in an item, apart from its own name.
func (d *differ) contents(it *canon.Item) uint64 {
	sum, known := d.sums[it]
	if known {
		return sum
	}
	sum = maphash.String(d.seed, it.Kind)
	for _, s := range it.Settings {
		sum += maphash.Comparable(d.seed, [2]string{syntax.Fold(s.Key), s.Value})
	}
	for _, part := range it.Items {
		sum = maphash.Comparable(d.seed, identity{sum + d.contents(part), part.Key + "\x00" + part.Name})
	}
	d.sums[it] = sum
	return sum
}

type identity struct {
	contents uint64
	name     string
}

// pair returns, for each item of a list, the place that it had in the old one, or -1.
func (d *differ) pair(old, now []*canon.Item) []int {
	from, taken := slices.Repeat([]int{-1}, len(now)), make([]bool, len(old))
	whole := func(it *canon.Item) (identity, bool) { return identity{d.contents(it), it.Name}, true }
	same := func(i, j int) bool { return d.contents(old[i]) == d.contents(now[j]) && old[i].Name == now[j].Name }
	// The ends go first, so that one of several like items can be added without the rest seeming to move.
	start := 0
	for ; start < min(len(old), len(now)) && same(start, start); start++ {
		from[start], taken[start] = start, true
	}
	for i, j := len(old)-1, len(now)-1; min(i, j) >= start && same(i, j); i, j = i-1, j-1 {
		from[j], taken[i] = i, true
	}
	for _, key := range []func(*canon.Item) (identity, bool){
		whole,
		func(it *canon.Item) (identity, bool) { return identity{name: it.Name}, it.Name != "" },
		func(it *canon.Item) (identity, bool) {
			return identity{contents: d.contents(it)}, it.Kind != "variable" && it.Kind != "constant"
		},
	} {
		waiting := map[identity][]int{}
		for i, it := range old {
			if k, ok := key(it); ok && !taken[i] {
				waiting[k] = append(waiting[k], i)
			}
		}
		for j, it := range now {
			if k, ok := key(it); ok && from[j] < 0 && len(waiting[k]) > 0 {
				from[j], taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
			}
		}
	}
	d.pairByLikeness(old, now, from, taken)
	return from
}

// pairByLikeness pairs the leftovers, the most alike first.
func (d *differ) pairByLikeness(old, now []*canon.Item, from []int, taken []bool) {
	type candidate struct{ i, j, likeness int }
	var candidates []candidate
	tried := 0
	for j := range now {
		for i := 0; from[j] < 0 && i < len(old) && tried < maxCandidates; i++ {
			if taken[i] {
				continue
			}
			tried++
			likeness := 2 * d.likeness(old[i], now[j])
			// A behaviour in the place of another is a change to it, however unlike they are.
			if i == j && (likeness > 0 || len(old) == len(now) && isBehaviour(now[j])) {
				likeness++
			}
			if likeness > 0 {
				candidates = append(candidates, candidate{i, j, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.likeness - a.likeness })
	for _, c := range candidates {
		if !taken[c.i] && from[c.j] < 0 {
			from[c.j], taken[c.i] = c.i, true
		}
	}
}

// likeness counts what two items have in common. Things that go by their names must share most of themselves.
func (d *differ) likeness(a, b *canon.Item) (count int) {
	if d.inside(a, b) != nil || d.inside(b, a) != nil {
		return 3
	}
	for _, s := range a.Settings {
		if b.Get(s.Key).Value == s.Value {
			count++
		}
	}
	parts := map[uint64]bool{}
	for _, part := range a.Items {
		parts[d.contents(part)] = true
	}
	for _, part := range b.Items {
		if parts[d.contents(part)] {
			count++
		}
	}
	switch size := max(len(a.Settings)+len(a.Items), len(b.Settings)+len(b.Items)); {
	case !isBehaviour(a) && a.Name != "":
		if 2*count <= size || a.Kind == "variable" || a.Kind == "constant" {
			return 0
		}
	case a.Kind == b.Kind && a.Kind != "transition":
		count++
	}
	return count
}

// inside returns the child of one behaviour that is all of another, if there is one.
func (d *differ) inside(inner, outer *canon.Item) *canon.Item {
	if i := slices.IndexFunc(outer.Items, func(it *canon.Item) bool { return d.contents(it) == d.contents(inner) }); i >= 0 && isBehaviour(inner) {
		return outer.Items[i]
	}
	return nil
}
