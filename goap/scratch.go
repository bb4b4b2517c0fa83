package goap

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/internal/erased"
)

// scratch is one agent's working memory. It is not state: losing it between
// frames changes nothing that the planner does.
type scratch struct {
	values, trial []int64 // by fact, and then those of any targets
	costs         []float64
	found         route
	view          *model.View // nil if the domain has no targets
	ranked        []candidate
	goalResult    brain.Status       // what a goal's node returns when it is next run
	works         []*model.Workspace // of the searches in progress, at most one for a goal
	notes         *notes             // made when first observed
	past          *model.PastCourses // made when first restored into a search
}

func (p *planner) scratchOf(c *erased.Context) *scratch {
	at := p.scratch.Get(c)
	if *at == nil {
		n := len(p.Schema)
		both := make([]int64, 2*n)
		*at = &scratch{values: both[:n:n], trial: both[n:], ranked: make([]candidate, 0, len(p.Goals)), view: p.NewView(p.slots)}
	}
	return *at
}

// work returns the workspace of a goal's search, or nil.
func (s *scratch) work(goal int) *model.Workspace {
	for _, w := range s.works {
		if w.Course.Goal == goal {
			return w
		}
	}
	return nil
}

// release gives back the workspace of a goal's search, if it has one.
func (p *planner) release(s *scratch, goal int) {
	for i, w := range s.works {
		if last := len(s.works) - 1; w.Course.Goal == goal {
			s.works[i] = s.works[last]
			s.works[last], s.works = nil, s.works[:last]
			if s.past != nil && w.Paused {
				s.past.Add(&w.Course)
			}
			p.pool.Put(w)
			return
		}
	}
}
