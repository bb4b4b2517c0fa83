package brain

import (
	"encoding/binary"
	"iter"
	"strings"
)

// Plan is a planner's steps and its progress, for observers. It never changes, and
// plans that say the same are equal. The zero Plan is that of a record which reports
// none, and differs from a plan with no steps.
type Plan struct {
	// A string keeps a Record comparable. It has the goal and the count of steps done,
	// and then each step's node, the length of its name and the name. A number takes 4 bytes.
	packed string
}

// Step is one step of a [Plan].
type Step struct {
	Node Child  // the node that carries it out, or zero
	Name string // as people should see it
}

// NewPlan returns a plan towards a goal, which may be zero, whose first so many
// steps are done. It does not keep the slice.
func NewPlan(goal Child, done int, steps ...Step) Plan {
	size := 8
	for _, step := range steps {
		size += 8 + len(step.Name)
	}
	var packed strings.Builder
	packed.Grow(size)
	put := func(n int) { packed.Write(binary.LittleEndian.AppendUint32(make([]byte, 0, 4), uint32(n))) }
	put(int(goal))
	put(max(0, min(done, len(steps))))
	for _, step := range steps {
		put(int(step.Node))
		put(len(step.Name))
		packed.WriteString(step.Name)
	}
	return Plan{packed.String()}
}

func (p Plan) numberAt(offset int) int {
	if p.packed == "" {
		return 0
	}
	return int(int32(binary.LittleEndian.Uint32([]byte(p.packed[offset : offset+4]))))
}

// Goal returns the node of the goal, or zero.
func (p Plan) Goal() Child { return Child(p.numberAt(0)) }

// Done returns how many steps are done, from none to all. The next is in progress.
func (p Plan) Done() int { return p.numberAt(4) }

// Steps returns all the steps in order, including those that are done.
func (p Plan) Steps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for at := 8; at < len(p.packed); at += 8 + p.numberAt(at+4) {
			if !yield(Step{Child(p.numberAt(at)), p.packed[at+8:][:p.numberAt(at+4)]}) {
				return
			}
		}
	}
}

// Record returns the record by which a planner reports the plan. It is a [Noted] with
// the label "plan" and a Text such as "arm, [aim], fire". Its Other is the goal, its
// Input the number of steps done, and its Value the number of steps.
func (p Plan) Record() Record {
	var text strings.Builder
	count := 0
	for step := range p.Steps() {
		if count == 0 {
			text.Grow(len(p.packed))
		} else {
			text.WriteString(", ")
		}
		before, after := "", ""
		if count == p.Done() {
			before, after = "[", "]"
		}
		text.WriteString(before)
		text.WriteString(step.Name)
		text.WriteString(after)
		count++
	}
	return Record{Kind: Noted, Label: "plan", Text: text.String(), Other: int(p.Goal()), Input: float64(p.Done()), Value: float64(count), Plan: p}
}
