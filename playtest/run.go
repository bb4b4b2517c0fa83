package playtest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/load"
)

// The limits on what a run reports.
const maxFailures, maxExplained = 200, 4

// Report is what came of running a test.
type Report struct {
	// Seeds is how many were run, and Claims how many were looked at in each.
	Seeds, Claims int
	// Failures has each claim that failed and each fault, as it first did, and each rule that nothing would ever begin.
	Failures []Failure
	// Notes are about what the runs did not put to the test. See [ErrLeftToExploring].
	Notes []*brain.Error
}

// Failure is a claim that failed, or a fault.
type Failure struct {
	// Source is the place of the claim or of the node at fault, as in "witch.test.yaml:11:22".
	Source string
	Text   string
	// Seed is the first with which it failed, and Seeds is with how many it did.
	Seed  uint64
	Seeds int
	Frame int64
	Time  time.Duration
	// Why says what the brain was doing in that frame, and why. It has several lines.
	Why string
}

// String returns the place, the seed, the time and what failed, and beneath that why.
func (f Failure) String() string {
	seeds := fmt.Sprint("seed ", f.Seed)
	if f.Seeds > 1 {
		seeds += fmt.Sprintf(" and %d more", f.Seeds-1)
	}
	why := strings.ReplaceAll("\n"+strings.TrimSuffix(f.Why, "\n"), "\n", "\n    ")
	return fmt.Sprintf("%s: %s, at %v (frame %d): %s%s", f.Source, seeds, f.Time, f.Frame, f.Text, strings.TrimRight(why, " \n"))
}

// TB is the part of [testing.TB] that [Check] uses.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Check runs the test files that match some patterns, as for [filepath.Glob], and fails
// t for each mistake and each failure. A pattern that matches nothing is a mistake.
func Check[A any](t TB, g Game[A], patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Errorf("%v", errors.Join(fmt.Errorf("playtest: no file matches %q", pattern), err))
		}
		for _, path := range paths {
			test, err := Load(g, load.Reader{FS: disk{}, Formats: g.Formats}, filepath.ToSlash(path))
			if err != nil {
				t.Errorf("%v", err)
				continue
			}
			report, _ := test.Run(context.Background(), nil)
			for _, f := range report.Failures {
				t.Errorf("%v", f)
			}
			for _, note := range report.Notes {
				t.Logf("%v", note)
			}
		}
	}
}

// disk has every file, by its path from the working folder.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }

// Run plays the steps with each seed, and looks at the claims after each frame and each event.
// It adds what ran to coverage, unless that is nil. Its error is the context's.
func (t *Test) Run(ctx context.Context, coverage *inspect.Coverage) (*Report, error) {
	report := &Report{Seeds: t.seeds, Claims: len(t.never) + len(t.expects)}
	t.claims.forget()
	undrawn := map[string]int{} // the seeds that left each outcome waiting, by its source
	for i := range t.seeds {
		r := &trial{Test: t, ctx: ctx, report: report, seed: t.scenario.Seed + uint64(i), failed: map[string]bool{}, reported: make([]bool, len(t.never))}
		if r.play(coverage); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, w := range r.player.script.Waiting {
			undrawn[w.Source]++
		}
	}
	t.conclude(report, undrawn)
	return report, nil
}

// conclude adds what only all the runs together show.
func (t *Test) conclude(report *Report, undrawn map[string]int) {
	if report.Claims+len(t.reachable) == 0 {
		report.Notes = append(report.Notes, t.file.whole.Errorf(`the test claims nothing, so only a fault could fail it; add "never", "whenever", or a step with "expect"`))
	}
	for _, rule := range t.claims.idleRules() {
		if len(t.space.inputs)+len(t.space.events) > 0 {
			report.Notes = append(report.Notes, rule.Errorf("no step began this rule, so %w tests it", ErrLeftToExploring))
			continue
		}
		report.Failures = append(report.Failures, Failure{
			Source: sourceOf(rule), Text: "nothing began the rule " + flow(rule) + ", so it shows nothing; add a step that does",
			Seed: t.scenario.Seed, Seeds: t.seeds, Frame: t.frames(), Time: time.Duration(t.frames()) * t.scenario.DT,
		})
	}
	report.Notes = append(report.Notes, t.claims.doubts(false)...)
	for _, s := range t.scenario.steps {
		for _, d := range s.draws {
			if undrawn[d.Source] >= t.seeds {
				report.Notes = append(report.Notes, &brain.Error{Source: d.Source, Err: errors.New("no draw took this outcome; choose it for the node that draws, before that does")})
			}
		}
	}
	for _, c := range t.reachable {
		report.Notes = append(report.Notes, c.written.Errorf("%w shows that %s is always reachable", ErrLeftToExploring, flow(c.written)))
	}
}

// trial is one run of a test.
type trial struct {
	*Test
	ctx    context.Context
	report *Report
	seed   uint64
	failed map[string]bool

	actor    *actor
	player   *Player
	view     view
	recorder *inspect.Recorder
	// open are the steps whose claims are being looked at for a time.
	open []awaited
	// overtime says that the run is past its length, and goes on only to see out the rules that have begun.
	overtime bool
	// doubt says why a search for what is reachable gave no answer.
	doubt string
	// reported says which of the claims in never have failed in this run, so that each is described once.
	reported []bool
}

// awaited is a step that was done at some time.
type awaited struct {
	*step
	since time.Duration
}

// played is the [moment] of a run.
type played struct{ at *guide.Moment }

func (m played) Running(name string) bool   { return m.at.Running(name) }
func (m played) Suspended(name string) bool { return m.at.Suspended(name) }
func (m played) Started(name string) bool   { return m.at.Began(name) }
func (m played) Event() string              { return m.at.Event }
func (m played) Delta() time.Duration       { return m.at.Delta }

func (r *trial) play(coverage *inspect.Coverage) {
	r.actor, r.recorder = r.start(r.seed), inspect.NewRecorder(2)
	r.player = &Player{Scenario: r.scenario, subject: r.actor.subject, looks: r.look, sending: func() { r.claims.beforeEvent(&r.view) }}
	r.view = view{moment: played{&r.player.attach().Moment}, memory: r.claims.newMemory(), holds: r.actor.holds, reaches: r.reaches}
	observers := append(r.actor.mind.Observers(), r.recorder)
	if coverage != nil {
		observers = append(observers, coverage.Observer())
	}
	r.actor.mind.Observe(observers...)
	defer func() {
		if cause := recover(); cause != nil {
			r.faults(fmt.Errorf("panic: %v", cause))
		}
	}()
	r.claims.closeRules(false)
	r.faults(r.player.CatchUp())
	r.advanceWhile(func() bool { return r.player.Frame < r.frames() || len(r.open) > 0 })
	r.overtime = true
	r.claims.closeRules(true)
	r.advanceWhile(r.view.memory.waits)
}

func (r *trial) advanceWhile(more func() bool) {
	for more() && r.ctx.Err() == nil {
		_, err := r.player.Advance()
		r.faults(err)
	}
}

// look is called after each frame and event, and with each step that has been done.
func (r *trial) look(done *step) {
	if done != nil {
		if s := (awaited{done, r.player.Now}); r.expects[s.source] != nil && !r.settles(s) {
			r.open = append(r.open, s)
		}
		return
	}
	for i, c := range r.never {
		switch {
		case r.overtime && i < len(r.file.keys.Never), !c.holds(&r.view), r.reported[i]:
		case i < len(r.file.keys.Never):
			r.reported[i] = true
			r.fail(c, "%s is never to hold, and it does", flow(c.written))
		default:
			r.reported[i] = true
			r.fail(c, "the rule %s is broken", flow(c.written))
		}
	}
	r.open = slices.DeleteFunc(r.open, r.settles)
	r.claims.remember(&r.view)
}

// settles looks at the claim of a step, and reports whether it has now passed or failed.
func (r *trial) settles(s awaited) bool {
	c := r.expects[s.source]
	r.doubt = ""
	// A time that is no whole number of frames is rounded so that the claim is the harder to meet.
	left, within := s.lasts-(r.player.Now-s.since), given(s.keys.Within)
	over := left <= 0 || within && left < r.scenario.DT
	if within && !over && r.player.unseen {
		return false // it would be an answer to what the brain has yet to notice
	}
	holds := r.view.answers(c, within && !over)
	switch {
	case r.doubt != "":
		r.fail(c, "there is no telling whether %s holds, since the search was not complete: %s", flow(c.written), r.doubt)
	case holds:
		return over || !given(s.keys.For)
	case given(s.keys.For):
		r.fail(c, "expected %s for %v from %v", flow(c.written), s.lasts, s.at)
	case !over:
		return false
	case within && s.lasts%r.scenario.DT != 0:
		r.fail(c, "expected %s within %v of %v, and the next frame is too late", flow(c.written), s.lasts, s.at)
	case within:
		r.fail(c, "expected %s within %v of %v", flow(c.written), s.lasts, s.at)
	default:
		r.fail(c, "expected %s", flow(c.written))
	}
	return true
}

func (r *trial) faults(err error) {
	for _, e := range split(err) {
		source, text := e.Source, (&brain.Error{Path: e.Path, Err: e.Err}).Error()
		if source == "" {
			source = sourceOf(r.file.keys.Brain)
		}
		r.record(source, "fault: "+text, nil)
	}
}

func (r *trial) fail(c *claim, format string, args ...any) {
	r.record(sourceOf(c.written), fmt.Sprintf(format, args...), c.nodes)
}

func (r *trial) record(source, text string, about []int32) {
	if r.failed[source+text] || len(r.failed) >= maxFailures {
		return
	}
	r.failed[source+text] = true
	failures := &r.report.Failures
	if i := slices.IndexFunc(*failures, func(f Failure) bool { return f.Source == source && f.Text == text }); i >= 0 {
		(*failures)[i].Seeds++
	} else if len(*failures) < maxFailures {
		*failures = append(*failures, Failure{source, text, r.seed, 1, r.player.Frame, r.player.Now, r.why(about)})
	}
}

// why explains the nodes that a claim names, those that are running first, or else what the brain is doing.
func (r *trial) why(about []int32) string {
	m, err := r.recorder.Recording().At(r.player.Frame)
	if err != nil || r.player.Frame == 0 && len(m.Doing()) == 0 {
		return "nothing is running yet, since a step at 0s comes before the first frame"
	}
	var out strings.Builder
	var values []string
	for i, v := range m.Outline.Variables {
		if text, ok := m.Variable(i); ok {
			values = append(values, v.Name+" = "+text)
		}
	}
	if values != nil {
		fmt.Fprintln(&out, "set:", strings.Join(values, ", "))
	}
	var nodes, idle []int
	for _, id := range about {
		if status, frame := m.Status(int(id)); status == brain.Running || status != 0 && frame == m.Frame {
			nodes = append(nodes, int(id))
		} else {
			idle = append(idle, int(id))
		}
	}
	for _, id := range m.Doing() {
		fmt.Fprintln(&out, map[bool]string{false: "doing:", true: "suspended:"}[m.Suspended(id)], m.Outline.Path(id))
	}
	if nodes = append(nodes, idle...); nodes == nil {
		nodes = m.Doing()
	}
	for i, id := range nodes[:min(len(nodes), maxExplained)] {
		if !slices.Contains(nodes[:i], id) {
			fmt.Fprint(&out, m.Why(id))
		}
	}
	return out.String()
}
