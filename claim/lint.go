package claim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/internal/run"
)

// claims are those of one definition, in the order in which their Builds ended.
type claims struct{ nodes []*node }

// watchForDeadlock has a node checked against the definition's other claims.
func watchForDeadlock(d *run.Draft, n *node) {
	// The list lies beneath whatever the hosts leave and take back, so it lasts to the end.
	var all *claims
	if len(d.Enclosing) > 0 {
		all, _ = d.Enclosing[0].(*claims)
	}
	if all == nil {
		all = new(claims)
		d.Enclosing = slices.Insert(d.Enclosing, 0, any(all))
		d.Finish = append(d.Finish, func(prog *run.Program) { all.warnOfDeadlocks(d, prog) })
	}
	all.nodes = append(all.nodes, n)
}

// warnOfDeadlocks looks for a cycle among the pools, each held while the next is waited for.
func (all *claims) warnOfDeadlocks(d *run.Draft, prog *run.Program) {
	slices.SortFunc(all.nodes, func(a, b *node) int { return int(a.id - b.id) })
	next := map[string][]string{}
	for _, n := range all.nodes {
		for _, outer := range all.heldDuring(n, d, prog) {
			held := outer.poolName
			if outer.wants != aToken && n.chooses(outer.pool, outer.key.String()) {
				d.Warnings = append(d.Warnings, run.Warning{Node: n.id, Text: fmt.Sprintf("it claims the item in %q, which the agent holds already, "+
					"so it is never served; leave it out, or in a reasoner, make it the option's whole behaviour", n.key)})
				continue
			}
			if !n.waits || slices.Contains(next[held], n.poolName) {
				continue
			}
			next[held] = append(next[held], n.poolName)
			if way := route(next, n.poolName, held, map[string]bool{}); way != nil {
				d.Warnings = append(d.Warnings, run.Warning{Node: n.id, Text: deadlock(way)})
			}
		}
	}
}

// within returns the claims among the nodes in [from, to).
func (all *claims) within(from, to int32) []*node {
	place := func(id int32) int {
		i, _ := slices.BinarySearchFunc(all.nodes, id, func(n *node, id int32) int { return int(n.id - id) })
		return i
	}
	return all.nodes[place(from):place(to)]
}

// heldDuring returns the claims that an agent may hold while a node runs: those round
// it, and those that stay held while it runs as a reaction.
func (all *claims) heldDuring(n *node, d *run.Draft, prog *run.Program) (held []*node) {
	for id := n.id; id > 0; id = prog.Nodes[id].Parent {
		host := prog.Nodes[id].Parent
		if outer := all.within(host, host+1); len(outer) > 0 && int32(outer[0].body) == id {
			held = append(held, outer[0])
		}
		for other := host + 1; d.Infos[id].Reaction && other < prog.Nodes[host].End; other = prog.Nodes[other].End {
			for _, suspended := range all.within(other, prog.Nodes[other].End) {
				if !d.Infos[other].Reaction && !suspended.yields {
					held = append(held, suspended)
				}
			}
		}
	}
	return held
}

// route returns the pools on a way from one to another, both included, or nil.
func route(next map[string][]string, from, to string, seen map[string]bool) []string {
	if from == to {
		return []string{to}
	}
	seen[from] = true
	for _, pool := range next[from] {
		if seen[pool] {
			continue
		}
		if rest := route(next, pool, to, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

func deadlock(way []string) string {
	if len(way) == 1 {
		return fmt.Sprintf("it waits for %q while the agent holds a claim on that pool, so if every holder does, they wait for ever; "+
			"let it fail instead, use two pools, or have a claim that is suspended yield", way[0])
	}
	for i, pool := range way {
		way[i] = strconv.Quote(pool)
	}
	return fmt.Sprintf("it waits for %s while the agent holds %s, and elsewhere they are claimed in the order %s, so agents can wait "+
		"for each other for ever; claim them in one order everywhere, or let one fail instead", way[0], way[len(way)-1], strings.Join(way, ", "))
}
