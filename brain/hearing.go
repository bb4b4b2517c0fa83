package brain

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

// maxHints bounds the searches for a near name in one definition.
const maxHints = 50

// hint suggests a name for an event that nothing listens for, or returns "".
func (d *definition) hint(event string) string {
	if d.heard.Match(event) {
		return ""
	}
	return near.Remedy(event, slices.Collect(maps.Keys(d.heard)), "")
}

// findKeepers tells each node that keeps events what is listened for inside it.
func (b *builder) findKeepers() {
	prog := &b.def.prog
	var all []run.Mention
	for i, info := range b.draft.Infos {
		k, id := info.Keeper, int32(i)
		if k == nil {
			continue
		}
		if prog.Keepers == nil {
			prog.Keepers, all = map[int32]*run.Keeper{}, slices.Clone(prog.Heard)
			all = append(all, slices.DeleteFunc(slices.Clone(b.draft.Events.Heard), func(m run.Mention) bool { return !m.Forced })...)
			slices.SortStableFunc(all, func(a, b run.Mention) int { return int(a.Node - b.Node) })
		}
		from := func(id int32) int { return sort.Search(len(all), func(i int) bool { return all[i].Node >= id }) }
		prog.Keepers[id], k.Inside = k, all[from(id):from(prog.Nodes[id].End)]
		for _, event := range k.Events {
			if !slices.ContainsFunc(k.Inside, func(m run.Mention) bool { return run.Matches(event, m.Name) || run.Matches(m.Name, event) }) {
				b.draft.Node = id
				b.Warnf("it keeps %q, which nothing inside it listens for; correct the name, or keep it further out", cmp.Or(event, "*"))
			}
		}
	}
}

// checkEvents warns of events that are sent and never heard, and the reverse
// where the game's own are known.
func (b *builder) checkEvents() {
	prog, events, heard := &b.def.prog, &b.draft.Events, run.Prefixes{}
	for _, m := range events.Heard {
		if heard[m.Name] = true; !m.Forced {
			prog.Heard = append(prog.Heard, m)
		}
		if m.Waits {
			b.def.waits = append(b.def.waits, m)
		}
	}
	for id, info := range b.draft.Infos {
		if prog.Listeners.Has(int32(id)) && !info.Selective {
			heard[""], prog.Heard = true, append(prog.Heard, run.Mention{Node: int32(id)})
		}
	}
	slices.SortFunc(prog.Heard, func(a, b run.Mention) int { return int(a.Node - b.Node) })
	b.def.heard = heard
	b.findKeepers()

	hints := 0
	warn := func(m run.Mention, format string, among run.Prefixes, remedy string) {
		if hints++; hints <= maxHints {
			remedy = near.Remedy(m.Name, slices.Collect(maps.Keys(among)), remedy)
		}
		b.warnings = append(b.warnings, remark{m.Node, fmt.Errorf(format+"; %s", m.Name, remedy), m.Source})
	}
	sent := run.Prefixes{"": true}
	for _, m := range events.Sent {
		if sent.AddAll(m.Name); !heard.Match(m.Name) {
			warn(m, "it sends %q, which nothing in the brain listens for", heard, "listen for it, or remove it")
		}
	}
	if events.Game == nil {
		return
	}
	for _, event := range events.Game {
		sent.AddAll(event)
	}
	for _, m := range events.Heard {
		if fromMachine := strings.HasPrefix(m.Name+".", "done."); !sent[m.Name] && !fromMachine {
			warn(m, "it listens for %q, which neither the game nor the brain sends", sent, "have the game list it with Events")
		}
	}
}
