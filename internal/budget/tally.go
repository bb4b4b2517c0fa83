package budget

// A Tally counts work within one frame of a brain, across all of a node's runs in it.
// A host that starts a child again and again, as a reasoner does for each target,
// would otherwise multiply the child's limit by its own.
type Tally struct{ Frame, Count int64 }

// In returns the count for a frame.
func (t *Tally) In(frame int64) int64 {
	if t.Frame != frame {
		return 0
	}
	return max(0, t.Count)
}

// Add counts some work in a frame.
func (t *Tally) Add(frame int64, n int) { *t = Tally{frame, t.In(frame) + int64(n)} }
