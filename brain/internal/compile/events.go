package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
)

// maxHints bounds the searches for a near name in one program.
const maxHints = 50

// IndexEvents tells a program what its nodes listen for, and returns warnings of names that match nothing.
func IndexEvents(d *run.Draft, p *run.Program) []run.Warning {
	p.Prefixes = run.Prefixes{}
	var forced []run.Mention
	for _, m := range d.Events.Heard {
		if p.Prefixes[m.Name] = true; m.Forced {
			forced = append(forced, m)
		} else {
			p.Heard = append(p.Heard, m)
		}
		if m.Waits {
			p.Waits = append(p.Waits, m)
		}
	}
	for id, info := range d.Infos {
		if p.Listeners.Has(int32(id)) && !info.Selective {
			p.Prefixes[""], p.Heard = true, append(p.Heard, run.Mention{Node: int32(id)})
		}
	}
	byNode := func(a, b run.Mention) int { return int(a.Node - b.Node) }
	slices.SortFunc(p.Heard, byNode)
	all := slices.SortedStableFunc(slices.Values(slices.Concat(p.Heard, forced)), byNode)
	warnings := findKeepers(d, p, all)
	if p.Entry != nil { // whose host may send or hear anything
		p.Entry.Heard = all
		return warnings
	}
	return append(warnings, checkEvents(d, p)...)
}

// findKeepers tells each node that keeps events which of all the mentions are inside it.
func findKeepers(d *run.Draft, p *run.Program, all []run.Mention) (warnings []run.Warning) {
	from := func(id int32) int { return sort.Search(len(all), func(i int) bool { return all[i].Node >= id }) }
	for i, info := range d.Infos {
		k, id := info.Keeper, int32(i)
		if k == nil {
			continue
		}
		if p.Keepers == nil {
			p.Keepers = map[int32]*run.Keeper{}
		}
		p.Keepers[id], k.Inside = k, all[from(id):from(p.Nodes[id].End)]
		for _, event := range k.Events {
			if !slices.ContainsFunc(k.Inside, func(m run.Mention) bool { return run.Matches(event, m.Name) || run.Matches(m.Name, event) }) {
				text := fmt.Sprintf("it keeps %q, which nothing inside it listens for; correct the name, or keep it further out", cmp.Or(event, "*"))
				warnings = append(warnings, run.Warning{Node: id, Text: text})
			}
		}
	}
	return warnings
}

// checkEvents warns of events that are sent and never heard, and the reverse where
// all that may be sent is known.
func checkEvents(d *run.Draft, p *run.Program) (warnings []run.Warning) {
	warn := func(m run.Mention, format string, among run.Prefixes, remedy string) {
		if len(warnings) < maxHints {
			remedy = near.Remedy(m.Name, slices.Collect(maps.Keys(among)), remedy)
		}
		warnings = append(warnings, run.Warning{Node: m.Node, Source: m.Source, Text: fmt.Sprintf(format+"; %s", m.Name, remedy)})
	}
	sent := run.Prefixes{"": true}
	for _, m := range d.Events.Sent {
		if sent.AddAll(m.Name); !p.Prefixes.Match(m.Name) {
			warn(m, "it sends %q, which nothing in the brain listens for", p.Prefixes, "listen for it, or remove it")
		}
	}
	if d.Events.Game == nil || p.Sites != nil {
		return warnings
	}
	for _, event := range d.Events.Game {
		sent.AddAll(event)
	}
	for _, m := range d.Events.Heard {
		if fromMachine := strings.HasPrefix(m.Name+".", "done."); !sent[m.Name] && !fromMachine {
			warn(m, "it listens for %q, which neither the game nor the brain sends", sent, "have the game list it with Events")
		}
	}
	return warnings
}
