package utility

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/failed"
)

// A Score is how one option stands in a decision, or one of its targets.
type Score struct {
	// Option is the option's name. Target is the target that it is scored for, if
	// it has any: the one that wins, or else its best.
	Option, Target string
	Rank           int
	// Value is the score, without the margin. An option that is cooling down or
	// has failed still has one; an option that a condition vetoes is not scored.
	Value float64
	// Chosen marks the winner, and Why says in words why it won or lost. It also
	// points out an input that seems to lack a [Consideration.Range], in this
	// option or in the one whose score it lost to.
	Chosen bool
	Why    string
	// Readings are the considerations behind Value: those of the agent, and then
	// those of the target.
	Readings []Reading
	// Targets has a Score for each target of an option, as listed.
	Targets []Score

	cause   string // the condition, consideration or setting that Why turns on
	rival   int    // the node that Why mentions
	running bool   // it is of the run in progress
	picked  bool   // it is of the target that a new run would get
	fault   error
}

// A Reading is one consideration's part in a [Score].
type Reading struct {
	Name string
	// Input is in the game's own units. Output is what the curve made of it, before
	// Weight and before compensation.
	Input, Output, Weight float64
}

func (s *Score) explain(cause, format string, args ...any) {
	s.cause, s.Why = cause, fmt.Sprintf(format, args...)
}

func (s *Score) veto(condition string) { s.explain(condition, "vetoed: %q does not hold", condition) }

func (s *Score) backOff(k failed.Streak, left time.Duration) {
	s.explain("back off", "backs off for %v more, after failure %d in a row", left, k.Failures)
}

func (s *Score) fail(err error) {
	s.fault = err
	s.explain("fault", "%v", err)
}

func quote(name string) string { return strconv.Quote(name) }

// scoreAll scores every option in full, and says how each fared in the decision
// just made. It changes nothing.
func (r *reasoner) scoreAll(state *run.State, v *decision) []Score {
	scores := make([]Score, len(r.options))
	rand := state.Rand
	state.Rand = v.rand // so that inputs draw the numbers that they did before
	for i, e := range r.options {
		scores[i] = r.scoreOption(state, v, e)
	}
	state.Rand = rand
	for i, e := range r.options {
		s := &scores[i]
		var rival *entry
		if s.Why == "" {
			rival = r.explainOutcome(state, v, e, scores)
		}
		s.remarkOn(e, s.Readings)
		if rival != nil {
			s.remarkOn(rival, scores[rival.index].Readings)
		}
	}
	return scores
}

// remarkOn adds to Why those readings of an option, its own or its rival, that
// suggest a forgotten range.
func (s *Score) remarkOn(e *entry, readings []Reading) {
	for i, reading := range readings {
		switch remark := e.factors[i].remark(reading.Input); {
		case remark == "":
		case e.name == s.Option:
			s.Why += fmt.Sprintf(" (for %q, %s)", reading.Name, remark)
		default:
			s.Why += fmt.Sprintf(" (for %q in %q, %s)", reading.Name, e.name, remark)
		}
	}
}

// scoreOption gives a Why only to an option that is out.
func (r *reasoner) scoreOption(state *run.State, v *decision, e *entry) Score {
	s := Score{Option: e.name, Rank: e.rank}
	if state.Forced(int32(e.node)) {
		s.explain("override", "switched off by an override")
		return s
	}
	if cond := e.firstVeto(state); cond != nil {
		s.veto(cond.Name)
		return s
	}
	s.Rank = e.rankNow(state)
	w := worksheet{weight: e.weight.fixed}
	if e.dynamicWeight {
		if err := e.weigh(state, &w); err != nil {
			s.fail(err)
			return s
		}
	}
	for i := range e.own {
		e.note(&s, &w, e.factors[i].input.Read(state))
	}
	switch {
	case s.fault != nil:
		return s
	case e.targets == nil:
		s.running = e == v.running
		e.conclude(&s, &w)
	default:
		e.scoreTargets(state, v.constraints, &w, &s)
		s.adoptTarget(v.winner == e, v.kept)
	}
	switch {
	case v.cools(state, e) && e.backingOff(state) > e.cooling(state):
		s.backOff(*e.streak.In(state), e.backingOff(state))
	case v.cools(state, e):
		s.explain("cooldown", "cooling down for %v more", e.cooling(state))
	case v.failed(state, e) && e.sittingOut(state) == 0:
		s.explain("failure", "failed, and sits out while the others have their turn")
	case v.failed(state, e):
		s.explain("failure", "failed, and sits out for %v more", e.sittingOut(state))
	}
	return s
}

// note adds the next consideration's input to a score and to its worksheet.
func (e *entry) note(s *Score, w *worksheet, input float64) {
	i := len(s.Readings)
	f := &e.factors[i]
	reading := Reading{Name: f.name, Input: input, Weight: e.weightsOn(w)[i]}
	if w.inputs[i] = input; !math.IsNaN(input) {
		reading.Output = f.Output(input)
	} else if s.fault == nil {
		s.fail(badInput(f.name))
	}
	s.Readings = append(s.Readings, reading)
}

// conclude totals a score that has all its readings, and explains a zero.
func (e *entry) conclude(s *Score, w *worksheet) {
	if s.Value = e.total(w, new(row)); s.Value > 0 {
		return
	}
	i := slices.IndexFunc(s.Readings, func(r Reading) bool { return r.Output == 0 || r.Weight == 0 })
	switch {
	case w.weight == 0:
		s.explain("weight", "its weight is 0")
	case i < 0 || Combiner(e.formula.How) == Sum || Combiner(e.formula.How) == Maximum:
		s.explain("score", "scores 0")
	case s.Readings[i].Weight == 0:
		s.explain(s.Readings[i].Name, "vetoed by %q, whose weight is 0", s.Readings[i].Name)
	default:
		s.explain(s.Readings[i].Name, "vetoed by %q, whose input is %.6g", s.Readings[i].Name, s.Readings[i].Input)
	}
}

// scoreTargets gives an option's Score, which has its own Readings so far, one
// for each target.
func (e *entry) scoreTargets(state *run.State, b constraints, w *worksheet, of *Score) {
	for _, target := range e.targets.readAll(state, b) {
		s := Score{Option: e.name, Target: target.label, Rank: of.Rank, running: target.running, picked: target.picked}
		if target.veto >= 0 {
			if s.veto(e.targets.common().filters[target.veto]); target.takenBy != "" {
				s.Why = target.takenBy
			}
			of.Targets = append(of.Targets, s)
			continue
		}
		s.Readings = slices.Clone(of.Readings)
		for _, input := range target.inputs {
			e.note(&s, w, input)
		}
		if s.fault == nil {
			e.conclude(&s, w)
		} else if of.fault == nil {
			of.fault = badTarget(target.label, s.fault)
		}
		if left := target.streak.Left(e.retry, e.most, state.Now); left > 0 {
			s.backOff(target.streak, left)
		} else if target.sitsOut {
			s.explain("failure", "failed, and sits out")
		}
		of.Targets = append(of.Targets, s)
	}
}

// adoptTarget gives an option the score of its chosen target, or else of its best.
func (s *Score) adoptTarget(wins, kept bool) {
	var best *Score
	for i := range s.Targets {
		t := &s.Targets[i]
		if t.Why == "" && (!wins || kept && t.running || !kept && t.picked) && (best == nil || t.Value > best.Value) {
			best = t
		}
	}
	switch {
	case len(s.Targets) == 0:
		s.explain("targets", "has no targets")
		return
	case best == nil:
		best = &s.Targets[0]
		s.explain(best.cause, "every target is out (%s: %s)", best.Target, best.Why)
	}
	s.Target, s.Value, s.Readings, s.running = best.Target, best.Value, best.Readings, best.running
	for i := range s.Targets {
		switch t := &s.Targets[i]; {
		case t.Why != "":
		case t == best:
			t.Chosen, t.Why = wins, "is the option's target"
		case t.Value > best.Value:
			t.Why = "does not displace the running target"
		default:
			t.Why = "is no better than " + best.Target
		}
	}
}
