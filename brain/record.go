package brain

import (
	"math"
	"strconv"
	"time"
)

// Record is one thing that a brain did. Each [Kind] says which fields it uses.
type Record struct {
	Kind   Kind
	Status Status
	// Outscored says of a Declined that the score of Node is the whole reason, so a
	// tool that shows the score can leave out the Text.
	Outscored bool

	Frame int64
	Time  time.Duration
	// Outline is as [Brain.Outline] gives it, and so may grow from one record to the next.
	Outline *Outline
	// Node and Other are indexes into Outline.Nodes, unless the Kind says otherwise.
	Node, Other  int
	Label, Text  string
	Input, Value float64
	// Plan is that of a Noted which reports one. See [Plan.Record].
	Plan Plan
}

// Restored reports whether the record is the Synced of a [Brain.Restore]. If so, of
// the records that came after the end of its Frame, only the first kept still stand.
func (r Record) Restored() (kept int, ok bool) {
	if ok = r.Kind == Synced && r.Label == "restored"; ok && r.Input >= 1 { // not NaN either
		kept = int(min(r.Input, math.MaxInt32))
	}
	return kept, ok
}

// Kind says what a [Record] is about.
type Kind uint8

const (
	// Synced says to forget what was known of the brain: it is newly observed,
	// or restored, loaded or reloaded. Present, Suspended, Written and Overridden
	// records follow, which give its state. After a Restore, Label is "restored" and Input is
	// the count that [Record.Restored] returns.
	Synced Kind = iota + 1
	// Present is a Node that was already running at a Synced.
	Present
	// FrameStarted opens an Update.
	FrameStarted
	// FrameEnded closes an Update, and has its Status.
	FrameEnded
	// Started is the start of a run of Node.
	Started
	// Ended is the end of a run of Node, with its Status.
	Ended
	// Suspended says that the run of Node is frozen.
	Suspended
	// Resumed says that the run of Node goes on.
	Resumed
	// Tested is the answer, as a Status, of the condition called Label. The parts
	// of a combined condition come before the whole.
	Tested
	// Held says that Node is not aborted because the window Other is open.
	Held
	// Chosen says that a host picked Node. Label is the way that it took, such
	// as an [Edge] from Other, and Text may say why.
	Chosen
	// Declined says that Node was passed over, or passed over its child. Text says
	// why. Label and Other are as for Chosen, or name what stood in the way. It has a
	// Status only if an override gave that result in place of a run.
	Declined
	// Scored is the score of Node, as Value. Label may name what it was scored for.
	Scored
	// Measured is a quantity of Node called Label, with the Input that it came
	// from and its Value, such as a consideration or a planner's fact.
	Measured
	// Noted is a remark on Node: Text, under the heading Label.
	Noted
	// Sent is the start of the delivery of the event Label, whose value reads as Text.
	Sent
	// Taken says that Node took the event Label.
	Taken
	// Dropped says that nobody took the event Label. If nothing ever listens for it,
	// Text may suggest a near name. If a node has missed it, by not waiting yet or by being
	// suspended, Text says so.
	Dropped
	// Written is a change to Outline.Variables[Other], which is called Label. Status
	// is Success if it is now set, to what reads as Text, and Failure if it is not.
	// What others have done to a [Board] is reported at the start of a frame.
	Written
	// Faulted is a fault at Node, with its message as Text.
	Faulted
	// Overridden with no Status says that the overrides are replaced. One follows for each
	// new one, as after a Synced, with the result of Node or the answer of the condition Label.
	Overridden
)

var kindNames = [...]string{
	"", "synced", "present", "frame started", "frame ended", "started", "ended", "suspended", "resumed", "tested",
	"held", "chosen", "declined", "scored", "measured", "noted", "sent", "taken", "dropped", "written", "faulted", "overridden",
}

// String returns the kind in lower case.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kindNames[k]
}
