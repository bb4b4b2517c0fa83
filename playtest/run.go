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
	// Failures has each claim that failed and each fault, as it first did.
	Failures []Failure
	// Notes are about claims that the runs did not put to the test.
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
	t.forgetRules()
	for i := range t.seeds {
		r := &trial{Test: t, ctx: ctx, report: report, seed: t.scenario.Seed + uint64(i), failed: map[string]bool{}}
		if r.play(coverage); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	report.Notes = t.idleRules()
	for _, c := range t.reachable {
		report.Notes = append(report.Notes, c.written.Errorf(`only exploring shows that %s is always reachable`, flow(c.written)))
	}
	return report, nil
}

func (t *Test) forgetRules() {
	for _, began := range t.began {
		*began = false
	}
}

func (t *Test) idleRules() (notes []*brain.Error) {
	for i, began := range t.began {
		if !*began {
			notes = append(notes, t.file.keys.Whenever[i].Errorf("nothing began this rule"))
		}
	}
	return notes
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
	open []*step
	// doubt says why a search for what is reachable gave no answer.
	doubt string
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
	r.player = &Player{Scenario: r.scenario, subject: r.actor.subject, looks: r.look}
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
	r.faults(r.player.CatchUp())
	for frames := r.frames(); r.player.Frame < frames && r.ctx.Err() == nil; {
		_, err := r.player.Advance()
		r.faults(err)
	}
}

// look is called after each frame and event, and with each step that has been done.
func (r *trial) look(done *step) {
	if done != nil {
		if r.expects[done.source] != nil && !r.settles(done) {
			r.open = append(r.open, done)
		}
		return
	}
	for i, c := range r.never {
		switch {
		case !c.holds(&r.view):
		case i < len(r.file.keys.Never):
			r.fail(c, "%s is never to hold, and it does", flow(c.written))
		default:
			r.fail(c, "the rule %s is broken", flow(c.written))
		}
	}
	r.open = slices.DeleteFunc(r.open, r.settles)
	r.claims.remember(&r.view)
}

// settles looks at the claim of a step, and reports whether it has now passed or failed.
func (r *trial) settles(s *step) bool {
	c := r.expects[s.source]
	r.doubt = ""
	holds, over := c.holds(&r.view), r.player.Now-s.at >= s.lasts
	switch {
	case r.doubt != "":
		r.fail(c, "there is no telling whether %s holds, since the search was not complete: %s", flow(c.written), r.doubt)
	case holds:
		return over || !given(s.keys.For)
	case given(s.keys.For):
		r.fail(c, "expected %s for %v from %v", flow(c.written), s.lasts, s.at)
	case !over:
		return false
	case given(s.keys.Within):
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
