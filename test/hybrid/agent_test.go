package hybrid

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

type (
	behaviour = brain.Behaviour[*agent]
	condition = brain.Condition[*agent]
	context   = brain.Context[*agent]
	mind      = brain.Brain[*agent]
)

// agent has no state that outlasts a step, so a brain can be rolled back alone.
type agent struct {
	world uint16 // what conditions, inputs and sensors read
	fuel  int    // for events and eventless transitions, so that they settle
	calls []string
	fuse  int    // the number of the call that panics, from 1
	audit *audit // nil if nobody is checking the lifecycle
}

func (a *agent) logf(format string, args ...any) {
	if a.calls = append(a.calls, fmt.Sprintf(format, args...)); len(a.calls) == a.fuse {
		panic(errFuse)
	}
}

var errFuse = errors.New("the fuse has blown")

func (a *agent) bit(n int) bool { return a.world>>n&1 == 1 }

// place is a behaviour or a state that reports its calls, and those around it.
type place struct {
	name  string
	above []string
}

func (p place) tell(c *context, call string) {
	c.Agent.logf("%s %s", call, p.name)
	if c.Agent.audit != nil {
		c.Agent.audit.note(p, call)
	}
}

// audit holds the runs that have started and not ended, and what they did wrong.
type audit struct {
	open     map[string]*openRun
	paused   bool
	breaches []string
}

type openRun struct {
	place
	suspended bool
}

func newAudit() *audit { return &audit{open: map[string]*openRun{}} }

func (a *audit) note(p place, call string) {
	if why := a.breach(p, call); why != "" {
		a.breaches = append(a.breaches, fmt.Sprintf("%s %s: %s", call, p.name, why))
	}
}

func (a *audit) breach(p place, call string) string {
	r := a.open[p.name]
	if call == "start" {
		a.open[p.name] = &openRun{place: p}
		if i := slices.IndexFunc(p.above, func(name string) bool { return a.open[name] == nil }); i >= 0 {
			return "it is inside " + p.above[i] + ", which is not running"
		}
	}
	switch {
	case (r == nil) != (call == "start"):
		return fmt.Sprintf("running is %v", r != nil)
	case strings.HasPrefix(call, "end"):
		delete(a.open, p.name)
		for _, other := range a.open {
			if slices.Contains(other.above, p.name) {
				return other.name + " is still running inside it"
			}
		}
	case call == "suspend", call == "resume":
		if r.suspended == (call == "suspend") {
			return "it has been told already"
		}
		r.suspended = !r.suspended
	case call == "update", call == "hear":
		frozen := func(name string) bool { return a.open[name] != nil && a.open[name].suspended }
		if a.paused || r.suspended || slices.ContainsFunc(p.above, frozen) {
			return "it is suspended"
		}
	}
	return ""
}

// watcher keeps its own account of which nodes run, from what a brain reports.
type watcher struct {
	running  map[int]bool
	breaches []string
}

func (w *watcher) Observe(r brain.Record) {
	n, sound := &r.Outline.Nodes[r.Node], true
	switch r.Kind {
	case brain.Synced:
		w.running = map[int]bool{}
	case brain.Started, brain.Present:
		sound = !w.running[r.Node] && (n.Parent < 0 || w.running[n.Parent])
		w.running[r.Node] = true
	case brain.Ended:
		sound = w.running[r.Node] && !slices.ContainsFunc(n.Children, func(child int) bool { return w.running[child] })
		delete(w.running, r.Node)
	}
	if !sound {
		w.breaches = append(w.breaches, fmt.Sprintf("%v %s out of turn", r.Kind, r.Outline.Path(r.Node)))
	}
}

func (w *watcher) active() (nodes []int) {
	for node := range w.running {
		nodes = append(nodes, node)
	}
	slices.Sort(nodes)
	return nodes
}
