package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// The reasons in this file come from one page and its own outline, so they can
// be given after the brain has moved to another definition.

func (m mark) reason(cause Cause, text string, because ...Reason) Reason {
	p := m.page
	return Reason{cause, text, m.entry().label, p.outline.Path(m.node()), p.frame, p.time, because, p.record(m.i)}
}

func (m mark) name() string { return mention(m.page.outline, m.node()) }

func (m mark) isEdge() bool { return isEdge(m.page.outline, m.entry()) }

// remark returns a record's text as the end of a sentence.
func (m mark) remark() string {
	if text := m.entry().text; text != "" {
		return ": " + tidy(text)
	}
	return ""
}

// answers explains some Tested records, each combined condition by its parts.
func answers(tests []mark) []Reason {
	var reasons []Reason
	for _, t := range tests {
		e, parts := t.entry(), len(reasons)
		for parts > 0 && reasons[parts-1].Label != e.label && strings.Contains(e.label, reasons[parts-1].Label) {
			parts--
		}
		text := quote(e.label) + " was false"
		if e.status == brain.Success {
			text = quote(e.label) + " was true"
		}
		reasons = append(reasons[:parts], t.reason(Condition, text+t.remark(), slices.Clone(reasons[parts:])...))
	}
	return reasons
}

// grounds explains the tests and the holds that came just before a decision.
func (m mark) grounds() []Reason {
	e, entries := m.entry(), m.page.entries
	var holds []Reason
	i := m.i
	for ; i > 0 && entries[i-1].kind == brain.Held; i-- {
		holds = append(holds, mark{m.page, i - 1}.hold())
	}
	var tests []mark
	for j := i - 1; j >= 0 && entries[j].kind == brain.Tested && entries[j].node == entries[i-1].node; j-- {
		tests = append(tests, mark{m.page, j})
	}
	slices.Reverse(tests)
	// A host that tests for all its children may have been asking about another.
	edge := m.isEdge()
	return append(slices.DeleteFunc(answers(tests), func(r Reason) bool {
		mine := r.Record.Node == int(e.node) || edge && r.Record.Node == int(e.other)
		return !mine && !strings.Contains(e.label, r.Label) && !strings.Contains(e.text, r.Label)
	}), holds...)
}

func (m mark) hold() Reason {
	if window := int(m.entry().other); window != m.node() {
		return m.reason(Window, m.name()+" is held by the open window "+mention(m.page.outline, window))
	}
	return m.reason(Window, m.name()+" is an open window, and is held until it ends")
}

// edgeTitle returns how a sentence refers to an edge.
func edgeTitle(o *brain.Outline, from, to int, e brain.Edge) string {
	text := "the transition from " + mention(o, from) + " to " + mention(o, to)
	switch {
	case e.To == 0:
		text = "the handler of " + mention(o, from)
	case e.From == 0:
		text = "the transition from any state to " + mention(o, to)
	}
	if label := edgeLabel(e); label != "" {
		text += " (" + label + ")"
	}
	return text
}

// decision explains a Chosen or a Declined.
func (m mark) decision() Reason {
	o, e := m.page.outline, m.entry()
	because := m.grounds()
	from, to, edge, ok := edgeOf(o, *e)
	switch {
	case ok && e.kind == brain.Chosen:
		return m.reason(Transition, edgeTitle(o, from, to, edge)+" was taken"+m.remark(), append(m.event(), because...)...)
	case ok:
		return m.reason(Transition, edgeTitle(o, from, to, edge)+" was not taken"+m.remark(), append(m.event(), because...)...)
	case e.kind == brain.Chosen:
		return m.reason(Choice, m.name()+" was chosen"+m.remark(), because...)
	}
	return m.reason(Choice, m.name()+" was passed over"+m.remark(), because...)
}

// contest explains the Chosen that started a run by the scores of that decision,
// the best rival's first. It has nothing to say of a choice with no score.
func (m mark) contest() []Reason {
	nodes := m.page.outline.Nodes
	scored, declined := map[int]mark{}, map[int]mark{}
	for at := (mark{m.page, m.i - 1}); at.i >= 0; at.i-- {
		node, kind := at.node(), at.entry().kind
		if nodes[node].Parent != nodes[m.node()].Parent {
			continue
		}
		if kind == brain.Chosen { // an earlier decision in the same frame
			break
		}
		if kind == brain.Scored && !scored[node].known() {
			scored[node] = at
		} else if kind == brain.Declined && !declined[node].known() {
			declined[node] = at
		}
	}
	own := scored[m.node()]
	if !own.known() {
		return nil
	}
	because := own.scores()
	because = because[len(because)-1:]
	delete(scored, m.node())
	rivals := slices.SortedFunc(maps.Values(scored), func(a, b mark) int {
		return cmp.Or(cmp.Compare(b.entry().value, a.entry().value), a.node()-b.node())
	})
	for _, rival := range rivals[:min(len(rivals), maxListed)] {
		text := "it beat " + rival.name() + ", which scored " + number(rival.entry().value)
		if why := declined[rival.node()]; why.known() && !why.entry().outscored {
			text += why.remark()
		}
		because = append(because, rival.reason(Score, text))
	}
	return []Reason{m.reason(Choice, "this run of "+m.name()+" began when it was chosen"+m.remark(), because...)}
}

// verdict explains a Declined that a node made about itself or its child.
func (m mark) verdict() Reason {
	return m.reason(Choice, tidy(m.entry().text), append(m.event(), m.grounds()...)...)
}

// delivering reports whether someone has yet to take the last event sent.
func (m mark) delivering() bool {
	for _, e := range m.page.entries[m.i:] {
		if e.kind == brain.Taken || e.kind == brain.Sent {
			return e.kind == brain.Taken
		}
	}
	return false
}

// event explains the event that was last sent, unless it has been dealt with.
func (m mark) event() []Reason {
	sent := m.back(func(e *entry) bool { return e.kind == brain.Sent || e.kind == brain.Dropped })
	if !sent.known() || sent.entry().kind != brain.Sent {
		return nil
	}
	if taken := m.back(func(e *entry) bool { return e.kind == brain.Taken }); taken.after(sent) && !m.delivering() {
		return nil
	}
	e := sent.entry()
	text := "the event " + quote(e.label) + " was sent"
	if e.text != "" {
		text += ", with " + printable(e.text)
	}
	return []Reason{sent.reason(Event, text)}
}

// scores explains the Scored records of a page up to m, each by its measures.
func (m mark) scores() []Reason {
	var reasons []Reason
	var previous mark
	for _, scored := range m.alike() {
		e := scored.entry()
		r := scored.reason(Score, scored.name()+" scored "+number(e.value))
		if e.label != "" {
			r.Text += " for " + printable(e.label)
		}
		r.Text += scored.remark()
		last := scored.back(func(f *entry) bool { return f.kind == brain.Measured && f.node == e.node })
		for _, measured := range last.alike() {
			if measured.after(previous) {
				r.Because = append(r.Because, measured.measure(e.value == 0))
			}
		}
		reasons, previous = append(reasons, r), scored
	}
	return reasons
}

func (m mark) measure(vetoed bool) Reason {
	e := m.entry()
	text := quote(e.label) + " gave " + number(e.value) + " for an input of " + number(e.input)
	if vetoed && e.value == 0 {
		text += ", which vetoes"
	}
	return m.reason(Measure, text+m.remark())
}

// notes explains the Noted records of a page up to m.
func (m mark) notes() (reasons []Reason) {
	for _, noted := range m.alike() {
		if e := noted.entry(); e.text != "" {
			reasons = append(reasons, noted.reason(Note, noted.name()+" notes: "+tidy(strings.TrimPrefix(e.label+": "+e.text, ": "))))
		}
	}
	return reasons
}

// choice returns the Chosen that brought about a Started, or the zero mark. A
// transition also starts the nodes above its target, and those that a history
// stands for.
func (m mark) choice() mark {
	o, node := m.page.outline, m.node()
	found := m.back(func(e *entry) bool {
		target := int(e.node)
		switch {
		case e.kind == brain.Started || e.kind == brain.Present:
			return target == node
		case e.kind != brain.Chosen:
			return false
		}
		_, _, edge, isEdge := edgeOf(o, *e)
		if !isEdge {
			return target == node
		}
		restored := o.Nodes[target].Role == brain.RoleHistory && o.Nodes[node].Role.IsState() && within(o, o.Nodes[node].Parent, o.Nodes[target].Parent)
		return edge.To != 0 && (within(o, target, node) || restored)
	})
	if found.known() && found.entry().kind == brain.Chosen {
		return found
	}
	return mark{}
}
