package load

import (
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/syntax"
)

// Events lists events that the game's code sends, each by its whole name. Once
// any is listed, a brain gets a warning if it listens for one that is neither
// listed nor sent by its file.
func (r *Registry[A]) Events(names ...string) { r.core.addEvents(names) }

func (r *registry) addEvents(names []string) {
	for _, name := range names {
		if name == "" {
			r.wrong("Events: an event has no name; give one")
		}
		r.events = append(r.events, syntax.Compose(name))
	}
	slices.Sort(r.events)
	r.events = slices.Compact(r.events)
}

// amongEvents tells whatever definition a behaviour is compiled into of the game's events.
func (r *registry) amongEvents(root erased.Behaviour) erased.Behaviour {
	events := slices.Clone(r.events)
	return erased.BuildFunc(func(b *erased.Builder) erased.Node {
		known := &run.DraftOf(b).Events
		known.Game = append(known.Game, events...)
		return b.Inline(root)
	})
}
