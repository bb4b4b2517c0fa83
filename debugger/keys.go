package debugger

import (
	"fmt"
	"hash/fnv"
	"maps"
	"strconv"
	"sync"
	"weak"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/match"
)

// keyring gives the nodes of one agent's outlines the keys by which a page selects
// them and sets breakpoints. A node keeps its key for as long as it matches from
// one outline to the next, and no other node of the next takes it over.
type keyring struct {
	mu     sync.Mutex
	known  map[weak.Pointer[brain.Outline]][]string // for as long as any frame has the outline
	latest *brain.Outline
}

// of returns the keys of an outline's nodes.
func (k *keyring) of(o *brain.Outline) []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if keys := k.known[weak.Make(o)]; keys != nil {
		return keys
	}
	return k.add(o, false)
}

// Observe follows the agent from one outline to the next.
func (k *keyring) Observe(r brain.Record) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if r.Outline != k.latest && k.known[weak.Make(r.Outline)] == nil {
		k.add(r.Outline, r.Kind != brain.Synced)
	}
	k.latest = r.Outline
}

// add gives keys to an outline that follows the latest, and may have grown from it by a guest.
func (k *keyring) add(o *brain.Outline, grown bool) []string {
	keys, taken := make([]string, len(o.Nodes)), map[string]bool{}
	if k.latest == nil {
		k.known = map[weak.Pointer[brain.Outline]][]string{}
	} else {
		old := k.known[weak.Make(k.latest)]
		for _, key := range old {
			taken[key] = true
		}
		if grown && len(keys) > len(old) {
			copy(keys, old)
		} else {
			for id, was := range match.Nodes(o, k.latest) {
				if was >= 0 {
					keys[id] = old[was]
				}
			}
		}
	}
	// A new key depends on what the node is, so one that is taken out and put back has its own again.
	contents, twins := match.Contents(o), map[string]int{}
	for id := range keys {
		if keys[id] != "" {
			continue
		}
		n, what := &o.Nodes[id], strconv.FormatUint(contents[id], 36)
		if n.Name != "" {
			what = n.Name
		}
		if id > 0 {
			what = keys[n.Parent] + " " + what
		}
		for ; keys[id] == "" || taken[keys[id]]; twins[what]++ {
			h := fnv.New64a()
			fmt.Fprintln(h, what, twins[what])
			keys[id] = strconv.FormatUint(h.Sum64(), 36)
		}
		taken[keys[id]] = true
	}
	maps.DeleteFunc(k.known, func(old weak.Pointer[brain.Outline], _ []string) bool { return old.Value() == nil })
	k.known[weak.Make(o)], k.latest = keys, o
	return keys
}
