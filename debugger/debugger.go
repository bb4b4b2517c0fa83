package debugger

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const defaultPatience = 5 * time.Second

// Options are a debugger's settings. The zero Options work.
type Options struct {
	// Frames is how far back an agent can be rewound. The default is 3,600.
	Frames int
	// Hosts are the names and addresses besides loopback at which the page may be
	// opened. See [Guard].
	Hosts []string
	// Patience is how long after a page was last heard from the game goes on, and
	// its agent is no longer observed. The default is 5 s.
	Patience time.Duration
}

// Debugger is an [http.Handler] for one game loop. Mount it at any path that ends
// in a slash, with or without [http.StripPrefix]. It is behind [Guard] already.
//
// Its methods are safe for any goroutine. The nil Debugger always proceeds and
// ignores what is attached, which suits a build that has it switched off.
type Debugger struct {
	options  Options
	handler  http.Handler
	outlines outlineCache

	// hasWork is set while Proceed has anything to do.
	hasWork atomic.Bool
	// revision rises whenever a page may have something new to show.
	revision    atomic.Int64
	watchedCopy []*Agent // Proceed's own copy of watched

	mu           sync.Mutex
	agents       []*Agent // in order of id; its elements are never overwritten
	detached     int      // how many of them are detached
	departed     []*Agent // detached ones that pages were showing
	lastID       int
	watched      []*Agent
	awaitingPage []*Agent // those whose breakpoints wait for a page
	jobs         []*job
	loadErrors   []loadError // its elements are never overwritten
	paused       bool
	steps        int // frames to let through while paused
	hit          *hit
	lastRequest  time.Time // by any page
	lastProceed  time.Time // when Proceed last did its work
}

// New returns a debugger with no agents.
func New(options Options) *Debugger {
	if options.Patience <= 0 {
		options.Patience = defaultPatience
	}
	d := &Debugger{options: options}
	d.handler = Guard(http.HandlerFunc(d.route), options.Hosts...)
	return d
}

// Proceed reports whether the game should run a frame now, which it should not
// while a page has it paused. Call it before each frame, and go on calling it
// while it returns false.
//
// It first makes the changes that pages have asked for, so call it from one
// goroutine, when no attached brain is in use. It never waits for a page, and
// with none open and no agent watched it costs one atomic load.
func (d *Debugger) Proceed() bool {
	if d == nil || !d.hasWork.Load() {
		return true
	}
	d.runJobs()

	d.mu.Lock()
	now := time.Now()
	d.lastProceed = now
	if !d.pageIsOpen(now) {
		d.resume()
	}
	d.watchedCopy = append(d.watchedCopy[:0], d.watched...)
	d.watched = slices.DeleteFunc(d.watched, func(a *Agent) bool { return !a.keepWatching(now) })
	proceed := !d.paused || d.steps > 0
	if d.steps > 0 {
		d.steps--
	}
	d.hasWork.Store(d.pageIsOpen(now) || len(d.watched)+len(d.jobs) > 0)
	d.mu.Unlock()

	for _, a := range d.watchedCopy {
		a.syncObserver()
	}
	clear(d.watchedCopy)
	return proceed
}

// loadError is why the latest version of a file is not the one that runs.
type loadError struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// ReportLoad tells pages how an attempt to load a file again has gone. They show
// an error, and that the last good version is running, until it is called for
// that name with nil.
func (d *Debugger) ReportLoad(name string, err error) {
	if d == nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.loadErrors = slices.DeleteFunc(slices.Clone(d.loadErrors), func(e loadError) bool { return e.Name == name })
	if err != nil {
		d.loadErrors = append(d.loadErrors, loadError{name, err.Error()})
	}
	d.revision.Add(1)
}

// pageIsOpen reports whether any page is open. The caller holds mu.
func (d *Debugger) pageIsOpen(now time.Time) bool { return now.Sub(d.lastRequest) < d.options.Patience }

// resume lets the game go on. The caller holds mu.
func (d *Debugger) resume() { d.paused, d.steps, d.hit = false, 0, nil }

// noteRequest notes that a page is open, and watches the agents with breakpoints again.
func (d *Debugger) noteRequest() {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if !d.hasWork.Swap(true) {
		d.lastProceed = now // an idle Proceed does not record its calls
	}
	d.lastRequest = now
	for _, a := range d.awaitingPage {
		a.watch()
	}
	d.awaitingPage = nil
}
