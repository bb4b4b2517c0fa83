package brain

import (
	"fmt"
	"maps"

	"github.com/wits/wits/brain/internal/show"
	"github.com/wits/wits/internal/run"
)

// Overrides switch parts of one brain off or on, for a debugger or a test. They
// are not part of its state, so snapshots and saves leave them out.
type Overrides struct {
	// Results gives nodes, by their index in [Brain.Outline], the Success or Failure
	// that they return instead of running. One that is running is aborted when
	// its host next runs it.
	Results map[int]Status
	// Conditions gives conditions, by name, the answer that they give. A name such as
	// "within" covers "within(range: 2)", unless that has an answer of its own.
	Conditions map[string]bool
}

// Override replaces the brain's overrides. The zero Overrides lifts them all.
func (m *Brain[A]) Override(o Overrides) error { return m.c.core.Override(o) }

func (c *core) Override(o Overrides) error {
	if err := c.ready("Override"); err != nil {
		return err
	}
	outline := c.outline()
	var results map[int]run.Status
	if o.Results != nil {
		results = map[int]run.Status{}
	}
	for id, status := range o.Results {
		results[id] = run.Status(status)
		if id < 0 || id >= len(outline.Nodes) {
			return fmt.Errorf("brain: Override: there is no node %d; the outline has %d", id, len(outline.Nodes))
		}
		if own := c.def.prog.Callbacks; id < len(own) && own[id].Update == nil || id >= len(own) && c.unfolding().Callbacks(id).Update == nil {
			return outline.errorAt(id, fmt.Errorf("this %s has no result to override; override its behaviour or a condition", outline.Nodes[id].Kind))
		}
		if status != Success && status != Failure {
			return outline.errorAt(id, fmt.Errorf("cannot override the result with %v; use Success or Failure", status))
		}
	}
	c.extend().conditions = maps.Clone(o.Conditions)
	if c.s.Extra.Results = results; c.ext().unfolding != nil {
		c.unfolding().ForgetOverrides()
	}
	if c.s.Flags &^= run.Overridden; len(o.Results)+len(o.Conditions) > 0 || c.s.Extra.Guide != nil {
		c.s.Flags |= run.Overridden
	}
	c.notify(&Record{Kind: Overridden})
	c.reportOverrides()
	return nil
}

func (c *core) reportOverrides() {
	show.Overrides(c.s.Extra.Results, c.ext().conditions, func(node int, condition string, answer run.Status) {
		c.notify(&Record{Kind: Overridden, Node: node, Label: condition, Status: Status(answer)})
	})
}

// Overrides returns a copy of the brain's overrides, which follow their nodes
// through a reload.
func (m *Brain[A]) Overrides() Overrides { return m.c.core.Overrides() }

func (c *core) Overrides() Overrides {
	if c.ext() == nil {
		return Overrides{}
	}
	o := Overrides{Conditions: maps.Clone(c.ext().conditions)}
	if c.s.Extra.Results != nil {
		o.Results = map[int]Status{}
	}
	for id, status := range c.s.Extra.Results {
		o.Results[id] = Status(status)
	}
	return o
}
