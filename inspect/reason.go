package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// The reasons in this file are made from the records of one batch and its own outline,
// so they can still be given after a reload has changed the definition.

func (ref recordRef) reason(cause Cause, text string, because ...Reason) Reason {
	b := ref.batch
	return Reason{cause, text, ref.entry().label, b.outline.Path(ref.node()), b.frame, b.time, because, b.record(ref.i)}
}

func (ref recordRef) name() string { return mention(ref.batch.outline, ref.node()) }

func (ref recordRef) isEdge() bool { return isEdge(ref.batch.outline, ref.entry()) }

// textSuffix returns a record's text as the end of a sentence.
func (ref recordRef) textSuffix() string {
	if text := ref.entry().text; text != "" {
		return ": " + roundDurations(text)
	}
	return ""
}

// explainTests explains some Tested records, each combined condition by its parts.
func explainTests(tests []recordRef) []Reason {
	var reasons []Reason
	for _, t := range tests {
		e, parts := t.entry(), len(reasons)
		for parts > 0 && reasons[parts-1].Label != e.label && strings.Contains(e.label, reasons[parts-1].Label) {
			parts--
		}
		text := quote(e.label) + " was " + answer(e)
		reasons = append(reasons[:parts], t.reason(Condition, text+t.textSuffix(), slices.Clone(reasons[parts:])...))
	}
	return reasons
}

// evidence explains the tests and the holds that came just before a decision.
func (ref recordRef) evidence() []Reason {
	e, entries := ref.entry(), ref.batch.entries
	var holds []Reason
	i := ref.i
	for ; i > 0 && entries[i-1].kind == brain.Held; i-- {
		holds = append(holds, recordRef{ref.batch, i - 1}.hold())
	}
	var tests []recordRef
	for j := i - 1; j >= 0 && entries[j].kind == brain.Tested && entries[j].node == entries[i-1].node; j-- {
		tests = append(tests, recordRef{ref.batch, j})
	}
	slices.Reverse(tests)
	// A host that tests for all its children may have been asking about another.
	edge := ref.isEdge()
	return append(slices.DeleteFunc(explainTests(tests), func(r Reason) bool {
		mine := r.Record.Node == int(e.node) || edge && r.Record.Node == int(e.other)
		return !mine && !strings.Contains(e.label, r.Label) && !strings.Contains(e.text, r.Label)
	}), holds...)
}

func (ref recordRef) hold() Reason {
	if window := int(ref.entry().other); window != ref.node() {
		return ref.reason(Window, ref.name()+" is held by the open window "+mention(ref.batch.outline, window))
	}
	return ref.reason(Window, ref.name()+" is an open window, and is held until it ends")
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
func (ref recordRef) decision() Reason {
	o, e := ref.batch.outline, ref.entry()
	because := ref.evidence()
	from, to, edge, ok := edgeOf(o, *e)
	switch {
	case ok && e.kind == brain.Chosen:
		return ref.reason(Transition, edgeTitle(o, from, to, edge)+" was taken"+ref.textSuffix(), append(ref.event(), because...)...)
	case ok:
		return ref.reason(Transition, edgeTitle(o, from, to, edge)+" was not taken"+ref.textSuffix(), append(ref.event(), because...)...)
	case e.kind == brain.Chosen:
		return ref.reason(Choice, ref.name()+" was chosen"+ref.textSuffix(), because...)
	}
	return ref.reason(Choice, ref.name()+" was passed over"+ref.textSuffix(), because...)
}

// winningScores explains the Chosen that started a run by the scores of that decision,
// the best rival's first. It has nothing to say of a choice with no score.
func (ref recordRef) winningScores() []Reason {
	nodes := ref.batch.outline.Nodes
	scored, declined := map[int]recordRef{}, map[int]recordRef{}
	for at := (recordRef{ref.batch, ref.i - 1}); at.i >= 0; at.i-- {
		node, kind := at.node(), at.entry().kind
		if nodes[node].Parent != nodes[ref.node()].Parent {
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
	own := scored[ref.node()]
	if !own.known() {
		return nil
	}
	because := own.scores()
	because = because[len(because)-1:]
	delete(scored, ref.node())
	rivals := slices.SortedFunc(maps.Values(scored), func(a, b recordRef) int {
		return cmp.Or(cmp.Compare(b.entry().value, a.entry().value), a.node()-b.node())
	})
	for _, rival := range rivals[:min(len(rivals), maxListed)] {
		text := "it beat " + rival.name() + ", which scored " + number(rival.entry().value)
		if why := declined[rival.node()]; why.known() && !why.entry().outscored {
			text += why.textSuffix()
		}
		because = append(because, rival.reason(Score, text))
	}
	return []Reason{ref.reason(Choice, "this run of "+ref.name()+" began when it was chosen"+ref.textSuffix(), because...)}
}

// ownDecision explains a Declined that a node made about itself or its child.
func (ref recordRef) ownDecision() Reason {
	return ref.reason(Choice, roundDurations(ref.entry().text), append(ref.event(), ref.evidence()...)...)
}

// eventPending reports whether the last event sent is taken later in the batch.
func (ref recordRef) eventPending() bool {
	for _, e := range ref.batch.entries[ref.i:] {
		if e.kind == brain.Taken || e.kind == brain.Sent {
			return e.kind == brain.Taken
		}
	}
	return false
}

// event explains the event that was last sent, unless it has been dealt with.
func (ref recordRef) event() []Reason {
	sent := ref.findEarlier(func(e *entry) bool { return e.kind == brain.Sent || e.kind == brain.Dropped })
	if !sent.known() || sent.entry().kind != brain.Sent {
		return nil
	}
	if taken := ref.findEarlier(func(e *entry) bool { return e.kind == brain.Taken }); taken.after(sent) && !ref.eventPending() {
		return nil
	}
	e := sent.entry()
	text := "the event " + quote(e.label) + " was sent"
	if e.text != "" {
		text += ", with " + printable(e.text)
	}
	return []Reason{sent.reason(Event, text)}
}

// scores explains the Scored records of a batch up to ref, each by its measures.
func (ref recordRef) scores() []Reason {
	var reasons []Reason
	var previous recordRef
	for _, scored := range ref.sameKind() {
		e := scored.entry()
		r := scored.reason(Score, scored.name()+" scored "+number(e.value))
		if e.label != "" {
			r.Text += " for " + printable(e.label)
		}
		r.Text += scored.textSuffix()
		last := scored.findEarlier(func(f *entry) bool { return f.kind == brain.Measured && f.node == e.node })
		for _, measured := range last.sameKind() {
			if measured.after(previous) {
				r.Because = append(r.Because, measured.measure(e.value == 0))
			}
		}
		reasons, previous = append(reasons, r), scored
	}
	return reasons
}

func (ref recordRef) measure(vetoed bool) Reason {
	e := ref.entry()
	text := quote(e.label) + " gave " + number(e.value) + " for an input of " + number(e.input)
	if vetoed && e.value == 0 {
		text += ", which vetoes"
	}
	return ref.reason(Measure, text+ref.textSuffix())
}

// notes explains the Noted records of a batch up to ref.
func (ref recordRef) notes() (reasons []Reason) {
	for _, noted := range ref.sameKind() {
		if e := noted.entry(); e.text != "" {
			reasons = append(reasons, noted.reason(Note, noted.name()+" notes: "+roundDurations(strings.TrimPrefix(e.label+": "+e.text, ": "))))
		}
	}
	return reasons
}

// choice returns the Chosen that brought about a Started, or the zero recordRef. A
// transition also starts the nodes above its target, and those that a history
// stands for.
func (ref recordRef) choice() recordRef {
	o, node := ref.batch.outline, ref.node()
	found := ref.findEarlier(func(e *entry) bool {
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
	return recordRef{}
}
