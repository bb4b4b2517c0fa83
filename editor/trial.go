package editor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
	"github.com/wits/wits/playtest"
)

// The editor may share a process with a game, so it does less than the command would.
const (
	maxStates   = 1_000_000
	maxReplayed = 100_000 // frames
	maxSearched = 20_000  // files and folders, for tests
)

var testName = regexp.MustCompile(`(?i)\.test\.(ya?ml|json)$`)

type testsRequest struct {
	// Mentioning keeps only the tests that have this name in them, if it is given.
	Mentioning string
}

// tests lists the folder's test files that are of this brain, or that cannot be read.
func (e *Editor) tests(_ context.Context, r testsRequest) ([]string, error) {
	// An expression can spell a space as an underscore.
	mention, err := regexp.Compile(`(^|[^\pL\pN_])` + strings.ReplaceAll(regexp.QuoteMeta(r.Mentioning), " ", "[ _]") + `($|[^\pL\pN_])`)
	if err != nil {
		return nil, err
	}
	mentions := func(name string) bool {
		data, _, _ := e.folder.read(name) // what cannot be read mentions nothing
		text, _ := decode(data)
		return mention.MatchString(text)
	}
	reader, main, found, met := e.folder.reader(nil), e.main(), []string{}, 0
	err = fs.WalkDir(reader.FS, ".", func(name string, entry fs.DirEntry, unreadable error) error {
		switch met++; {
		case met > maxSearched:
			return fs.SkipAll
		case unreadable != nil, entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case testName.MatchString(name):
			of := main
			if f, err := playtest.Read(reader, name); err == nil {
				of, _ = f.Brain()
			}
			if of == main && (r.Mentioning == "" || mentions(name)) {
				found = append(found, name)
			}
		}
		return nil
	})
	return found, err
}

type trialRequest struct {
	Drafts drafts
	Test   string
}

// outcome is what came of running or exploring a test.
type outcome struct {
	// Summary begins with "Not" if nothing failed and yet nothing is shown to hold. The page colours it by that.
	Summary  string    `json:"summary"`
	Failures []failure `json:"failures,omitempty"`
	Notes    []string  `json:"notes,omitempty"`
}

type failure struct {
	Source string `json:"source"`
	Text   string `json:"text"`
	Detail string `json:"detail"`
	// Replay is what the page sends back to see it.
	Replay replay `json:"replay"`
}

// replay is a run of a test, or of a counterexample that takes its place.
type replay struct {
	Drafts drafts `json:"drafts,omitempty"`
	Test   string `json:"test"`
	Seed   string `json:"seed,omitempty"`
	// Frames is how many to run, or zero for the test's length.
	Frames int64 `json:"frames,omitempty"`
}

func (e *Editor) loadTest(r trialRequest) (*playtest.Test, error) {
	return playtest.Load(playtest.Game[standIn]{Registry: e.game.standIns}, e.folder.reader(r.Drafts), r.Test)
}

func (e *Editor) test(ctx context.Context, r trialRequest) (o outcome, err error) {
	t, err := e.loadTest(r)
	if err != nil {
		return o, err
	}
	report, err := t.Run(ctx, nil)
	if err != nil {
		return o, err
	}
	switch {
	case report.Failures != nil:
		o.Summary = "Failed: " + plural(len(report.Failures), "failure") + " in"
	case report.Claims == 0:
		o.Summary = "Nothing to test:"
	default:
		o.Summary = "Passed:"
	}
	o.Summary += fmt.Sprintf(" %s, %s", plural(report.Claims, "claim"), plural(report.Seeds, "seed"))
	for _, f := range report.Failures {
		text := fmt.Sprintf("at %v, with seed %d: %s", f.Time, f.Seed, f.Text)
		o.Failures = append(o.Failures, failure{f.Source, text, f.Why, replay{Test: r.Test, Seed: fmt.Sprint(f.Seed), Frames: f.Frame}})
	}
	for _, note := range report.Notes {
		o.Notes = append(o.Notes, note.Error())
	}
	return o, nil
}

func (e *Editor) explore(ctx context.Context, r trialRequest) (o outcome, err error) {
	t, err := e.loadTest(r)
	if err != nil {
		return o, err
	}
	x, err := t.Explore(ctx, maxStates, nil)
	if err != nil {
		return o, err
	}
	switch states := plural(x.States, "state"); {
	case x.Findings != nil:
		o.Summary = fmt.Sprintf("Broken: %s in %s", plural(len(x.Findings), "violation"), states)
	case x.Proved:
		o.Summary = "Proved, in all " + states
	case x.Complete && x.Claims == 0:
		o.Summary = "Nothing to prove, and no fault in all " + states
	case x.Complete:
		o.Summary = fmt.Sprintf("Not proved: %s never began, in all %s", plural(x.Idle, "rule"), states)
	default:
		o.Summary = fmt.Sprintf("Not proved: no violation in %s, to a depth of %d", states, x.Depth)
	}
	const name = "counterexample.test.yaml" // it is never written
	of, _ := t.File().Brain()
	for _, f := range x.Findings {
		o.Failures = append(o.Failures, failure{f.Source, f.Text, strings.Join(f.Steps, "\n"), replay{Drafts: drafts{name: string(f.Counterexample(of))}, Test: name}})
	}
	o.Notes = x.Gaps
	for _, id := range x.Unreached {
		o.Notes = append(o.Notes, "not reached: "+t.Outline().Path(id))
	}
	for _, note := range x.Notes {
		o.Notes = append(o.Notes, note.Error())
	}
	for _, assumed := range x.Assumed {
		o.Notes = append(o.Notes, "assumed: "+assumed)
	}
	return o, nil
}

// show records a run, puts it on the debugger's list in place of the last, and returns its name there.
func (e *Editor) show(ctx context.Context, r replay) (string, error) {
	recording, err := record(ctx, e.game.standIns(), e.folder.reader(r.Drafts), r)
	if err != nil {
		return "", err
	}
	name := "replay of " + path.Base(r.Test)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.replay.Detach()
	e.replay = e.debugger.Show(name, recording)
	return name, nil
}

func record(ctx context.Context, registry *load.Registry[standIn], reader load.Reader, r replay) (*inspect.Recording, error) {
	file, err := playtest.Read(reader, r.Test)
	if err != nil {
		return nil, err
	}
	playtest.TimeStubs(file, registry)
	name, subtree := file.Brain()
	doc, _ := reader.Read(name) // compiling repeats the mistakes
	def, err := compile(registry, doc, subtree)
	if err != nil {
		return nil, err
	}
	s, err := file.Scenario(def.Outline(), playtest.Flags{Seed: r.Seed})
	if err != nil {
		return nil, err
	}
	if r.Frames > 0 {
		s.Length = time.Duration(r.Frames) * s.DT
	}
	if s.Length/s.DT > maxReplayed {
		return nil, errors.New("the run is longer than 100,000 frames; shorten it, or record it with wits run")
	}
	mind, recorder := def.New(s.Seed), inspect.NewRecorder(0)
	mind.Observe(recorder)
	player := playtest.NewPlayer(s, mind, standIn{})
	// A fault is in the recording, and may be what it is to show.
	for _ = player.CatchUp(); player.Now < s.Length && ctx.Err() == nil; {
		_, _ = player.Advance()
	}
	return recorder.Recording(), ctx.Err()
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
