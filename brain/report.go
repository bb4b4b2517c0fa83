package brain

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain/internal/state"
)

// Report says what became of a brain's state when it was moved to a changed
// definition. Nodes that had no state are not in it.
type Report struct {
	// Kept is what goes on as it was.
	Kept []Fate
	// Fresh is what could not be carried over, and variables that are new.
	Fresh []Fate
}

// Fate is what became of one node, variable or event.
type Fate struct {
	// Path is a node's path as it was before the change, "$" and a variable's
	// name, or "event " and an event's.
	Path string
	// Note says why it starts fresh, or how what was kept has changed.
	Note string
	// Running says that it was a run in progress. After Migrate, one that is
	// not kept has had no End, so the game may have something to clear up.
	Running bool
}

// String returns a line for each fate.
func (r Report) String() string {
	var text strings.Builder
	list := func(verdict string, fates []Fate) {
		for _, o := range fates {
			text.WriteString(verdict + o.Path)
			if o.Note != "" {
				text.WriteString(": " + o.Note)
			}
			text.WriteByte('\n')
		}
	}
	list("kept  ", r.Kept)
	list("fresh ", r.Fresh)
	return text.String()
}

func reportOf(r state.Report) Report { return Report{fatesOf(r.Kept), fatesOf(r.Fresh)} }

func fatesOf(list []state.Fate) []Fate {
	fates := slices.Grow([]Fate(nil), len(list))
	for _, fate := range list {
		fates = append(fates, Fate(fate))
	}
	return fates
}
