package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wits/wits/internal/near"
)

// MaxGuestDepth is how deep guests can nest.
const MaxGuestDepth = 32

// ErrMissing is guest.ErrMissing.
var ErrMissing = errors.New("the library has no such behaviour")

// Entry is what a program has if it was compiled to be a guest.
type Entry struct {
	Name string
	// Heard is all that its nodes listen for, suspended or not.
	Heard []Mention

	// Package brain sets the next three.

	// Outline is the program's *brain.Outline.
	Outline any
	// Holds reports whether a guest of this program is running, or has any state at all.
	Holds func(*State, *Guest) bool
	// Replace reloads a guest of another program as one of this, and returns that. Its site
	// must be the current node.
	Replace func(*State, *Guest) *Guest

	self     Offset[*Guest]
	outdated atomic.Bool
}

// Library is a set of programs that have an [Entry], by name. It is safe for any
// number of goroutines, and the zero Library is empty.
type Library struct {
	mu       sync.RWMutex
	programs map[string]*Program
	removals atomic.Uint32
}

// Removals counts the programs that have been taken out.
func (l *Library) Removals() uint32 { return l.removals.Load() }

// Put gives a name a program, or none if that is nil.
func (l *Library) Put(name string, prog *Program) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.programs[name]; old != nil {
		old.Entry.outdated.Store(true)
	}
	if delete(l.programs, name); prog == nil {
		l.removals.Add(1)
		return
	}
	if l.programs == nil {
		l.programs = map[string]*Program{}
	}
	l.programs[name] = prog
}

// Find returns the program of a name, or nil.
func (l *Library) Find(name string) *Program {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.programs[name]
}

// Names returns them all, sorted.
func (l *Library) Names() []string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Sorted(maps.Keys(l.programs))
}

// Missing returns the error for a name that has no program.
func (l *Library) Missing(name string) error {
	// A brain may meet this in every frame, so a large library is not searched.
	const mostSearched = 256
	remedy := "add it first"
	l.mu.RLock()
	defer l.mu.RUnlock()
	if len(l.programs) <= mostSearched {
		remedy = near.Remedy(name, slices.Collect(maps.Keys(l.programs)), remedy)
	}
	return fmt.Errorf("cannot run %.80q: %w; %s", name, ErrMissing, remedy)
}
