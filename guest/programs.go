package guest

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
)

// programs is a [Library] for any type of agent, and a [run.Library].
type programs struct {
	mu       sync.RWMutex
	byName   map[string]*run.Program
	removals atomic.Uint32 // counts the calls of put that have taken one out
	changes  atomic.Uint32
}

// put gives a name a program, or none if that is nil.
func (l *programs) put(name string, prog *run.Program) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.changes.Add(1)
	if old := l.byName[name]; old != nil {
		old.Entry.Outdated.Store(true)
	}
	if delete(l.byName, name); prog == nil {
		l.removals.Add(1)
		return
	}
	if l.byName == nil {
		l.byName = map[string]*run.Program{}
	}
	l.byName[name] = prog
}

func (l *programs) Find(name string) *run.Program {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.byName[name]
}

func (l *programs) Changes() uint32 { return l.changes.Load() }

func (l *programs) names() []string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Sorted(maps.Keys(l.byName))
}

func (l *programs) Missing(name string) error {
	// A brain may meet this in every frame, so a large library is not searched.
	const mostSearched = 256
	remedy := "add it first"
	l.mu.RLock()
	defer l.mu.RUnlock()
	if len(l.byName) <= mostSearched {
		remedy = near.Remedy(name, slices.Collect(maps.Keys(l.byName)), remedy)
	}
	return fmt.Errorf("cannot run %.80q: %w; %s", name, ErrMissing, remedy)
}
