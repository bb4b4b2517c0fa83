package debugger

import (
	"sort"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// span is the frame in which a suspension began, and the one in which it ended.
type span [2]int64

type nodeOf struct {
	outline *brain.Outline
	node    int
}

// suspensions is an observer that collects when each node was suspended. Spans
// that are no more than minGap frames apart become one.
type suspensions struct {
	minGap int64
	spans  map[nodeOf][]span
	open   map[nodeOf]bool // those whose last span goes on
	frame  int64           // of the latest record
	// origins has, for each outline, the one that it grew from as guests were run.
	origins map[*brain.Outline]*brain.Outline
	origin  *brain.Outline // of the latest record
}

func newSuspensions(minGap int64) *suspensions {
	return &suspensions{minGap: minGap, spans: map[nodeOf][]span{}, open: map[nodeOf]bool{}, origins: map[*brain.Outline]*brain.Outline{}}
}

func (s *suspensions) Observe(r brain.Record) {
	if r.Kind == brain.Synced {
		for n := range s.open {
			s.close(n)
		}
	}
	if known := s.origins[r.Outline]; known != nil {
		s.origin = known
	} else if r.Kind == brain.Synced || s.origin == nil {
		s.origin = r.Outline
	}
	s.frame, s.origins[r.Outline] = r.Frame, s.origin
	switch n := (nodeOf{s.origin, r.Node}); r.Kind {
	case brain.Resumed, brain.Ended:
		s.close(n)
	case brain.Suspended:
		if spans := s.spans[n]; !s.open[n] && (spans == nil || r.Frame-spans[len(spans)-1][1] > s.minGap) {
			s.spans[n] = append(spans, span{r.Frame, r.Frame})
		}
		s.open[n] = true
	}
}

func (s *suspensions) close(n nodeOf) {
	if spans := s.spans[n]; s.open[n] {
		spans[len(spans)-1][1] = s.frame
		delete(s.open, n)
	}
}

// during returns the parts of a run that were suspended. Call it after the last record.
func (s *suspensions) during(run inspect.Run) (parts []span) {
	n := nodeOf{s.origins[run.Outline], run.Node}
	s.close(n)
	spans := s.spans[n]
	for _, whole := range spans[sort.Search(len(spans), func(i int) bool { return spans[i][1] > run.First }):] {
		if whole[0] >= run.Last {
			break
		}
		if part := (span{max(whole[0], run.First), min(whole[1], run.Last)}); part[0] < part[1] {
			parts = append(parts, part)
		}
	}
	return parts
}
