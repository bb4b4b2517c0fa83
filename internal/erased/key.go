package erased

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Value stands for the type of a variable. A brain.Key of it has the type of the
// key that it came from, and serves to name and declare that, but not to get or set it.
type Value struct{}

// Key is a key of any type.
type Key struct {
	// Declared is the key for package brain.
	Declared brain.Key[Value]
	// Key is nil for the zero key, which Compile refuses.
	run.Key
}

// String returns the key's name.
func (k Key) String() string { return k.Declared.String() }
