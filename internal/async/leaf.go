package async

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// maxFrames is the longest that a job can take by the count of frames: over four hours at 60 Hz.
const maxFrames = 1_000_000

// Leaf is job.Run for any type of agent, request and result.
type Leaf struct {
	Name            string
	Request, Result *value.Type
	// Fill sets the request, which is zero. It may leave slices and maps of the game's there.
	Fill func(c *erased.Context, request value.Ref)
	// Into gets the result, unless it is the zero Key.
	Into erased.Key
	// Fixed has the result arrive so many Frames after the request, within a Deadline.
	Fixed    bool
	Frames   int
	Deadline time.Duration
	// Stub makes a leaf that needs no pool, Request, Result or Fill. It succeeds on the
	// first frame on which a result could arrive, and sets Into to its zero value.
	Stub bool
}

// header is the slot that says what a run has asked for, apart from the request itself.
type header struct {
	Job     string // empty until it has asked
	Asked   int64  // the brain's frame
	Twin    int32  // tells apart the runs that asked for one job in one frame
	Refused bool   // by the pool's limit, at the end of a crowd's frame
}

// node is a Leaf in one place.
type node struct {
	Leaf
	header  run.SlotOf[header]
	request *run.Slot
}

// Build implements [brain.Behaviour].
func (l Leaf) Build(b *erased.Builder) erased.Node {
	l.check(b)
	built := erased.Node{Kind: "job", Name: l.Name}
	if l.Into.Key != nil {
		b.Writes(l.Into.Declared)
		built.Params = append(built.Params, brain.Param{Name: "into", Value: "$" + l.Into.String()})
	}
	if l.Fixed {
		built.Params = append(built.Params,
			brain.Param{Name: "frames", Value: strconv.Itoa(l.Frames)}, brain.Param{Name: "deadline", Value: l.Deadline.String()})
	}
	draft := run.DraftOf(b)
	if l.Stub || l.Request == nil {
		built.Update = l.stub(brain.Reserve[int](b, "frames"))
	} else {
		n := &node{Leaf: l, header: run.ReserveFor[header](draft, run.PerRun, "job")}
		n.request = draft.Reserve(l.Request, run.PerRun, "request")
		built.Update, built.End, built.Check, built.IdleFor = n.update, n.end, n.checkState, n.idleFor
		draft.OnCatchUp(n.catchUp)
		draft.OnRejoin(n.rejoin)
	}
	run.Claim(draft, built.Update, run.Claims{Finishes: true})
	return built
}

func (l Leaf) check(b *erased.Builder) {
	if l.Fixed && (l.Frames < 1 || l.Frames > maxFrames) {
		b.Errorf("the result is to arrive after %d frames; give 1 to %d", l.Frames, maxFrames)
	}
	if l.Fixed && l.Deadline <= 0 {
		b.Errorf("the deadline is %v; give the longest that the work may take, such as a second", l.Deadline)
	}
	switch {
	case l.Name == "":
		b.Errorf("the job has no name; make its kind with job.New, and give one")
	case l.Stub:
	case l.Fill == nil:
		b.Errorf("the function that makes the request is nil; give one")
	case l.Into.Key != nil && l.Into.Type() != l.Result:
		b.Errorf("the job gives %v, and the variable %q has type %v; use a variable of the job's type", l.Result, l.Into, l.Into.Type())
	default:
		if field, t := l.Request.Locate(isReference); t != nil {
			b.Warnf("request%s is a %v, through which a worker could read what the game is changing; "+
				"copy what the work needs into the request, and let the pool's handler hold what never changes", field, t)
		}
	}
}

func isReference(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t != reflect.TypeFor[*time.Location]()
}

func (l Leaf) stub(frames brain.Slot[erased.Agent, int]) func(*erased.Context) brain.Status {
	return func(c *erased.Context) brain.Status {
		if *frames.Get(c)++; *frames.Get(c) <= max(1, l.Frames) {
			return brain.Running
		}
		if run.StubResult(run.Of(c)) == run.Failure {
			return brain.Failure
		}
		if l.Into.Key != nil {
			l.Into.Write(run.Of(c), value.New(l.Into.Type()))
		}
		return brain.Success
	}
}

func (n *node) checkState(c *erased.Context) error {
	switch head := n.header.In(run.Of(c)); {
	case *head == header{}:
	case head.Job != n.Name:
		return fmt.Errorf("it asked for the job %q, and not %q", head.Job, n.Name)
	case head.Asked < 0 || head.Asked > c.Frame():
		return fmt.Errorf("it asked on frame %d, and the brain is at frame %d", head.Asked, c.Frame())
	}
	return nil
}

// rejoin starts the work that a run is waiting for. That was admitted when it asked, so
// the limit does not apply.
func (n *node) rejoin(s *run.State) {
	if head, h := n.header.In(s), handlerFor(s, n.Name); head.Job != "" && !head.Refused && n.suits(h) {
		n.resume(s, h)
	}
}

func (n *node) resume(s *run.State, h *handler) *ticket {
	client, life := clientOf(s)
	t := client.want(id{life, *n.header.In(s)}, h, s.Ref(n.request), s.Frame)
	client.admit(t, false, s.Frame)
	return t
}

func (n *node) suits(h *handler) bool {
	return h != nil && h.Request == n.Request && h.Result == n.Result
}

func (n *node) update(c *erased.Context) brain.Status {
	s := run.Of(c)
	head := n.header.In(s)
	if head.Job == "" {
		return n.ask(c, head)
	}
	if head.Refused {
		return refused(c)
	}
	client, life := clientOf(s)
	t := client.find(id{life, *head})
	if t == nil || !n.suits(t.handler) {
		h := n.handler(c)
		if h == nil {
			return brain.Failure
		}
		t = n.resume(s, h)
	}
	if !t.admitted || !n.arrives(t, s.Frame) {
		return brain.Running
	}
	switch err := t.attempt.err; {
	case errors.Is(err, ErrLate):
		c.Fault(fmt.Errorf("the job is not done %v after it was asked for, so it fails here and perhaps not on other peers: %w; "+
			"give it longer, or the pool more workers", n.Deadline, err))
		fallthrough
	case err != nil:
		return failure(c, "the job failed: %v", err)
	case n.Into.Key != nil:
		n.Into.Write(s, t.attempt.result)
	}
	return brain.Success
}

// arrives reports whether a job's outcome enters the brain on a frame.
func (n *node) arrives(t *ticket, frame int64) bool {
	n.setDue(t)
	t.start(frame)
	switch {
	case n.Fixed && frame < t.due:
	case n.Fixed:
		t.attempt.await(n.Deadline)
		return true
	case t.arrived > 0:
		return frame >= t.arrived
	case frame > t.seen && t.attempt.finished():
		t.seen, t.arrived = frame, frame
		return true
	}
	if t.seen = max(t.seen, frame); runtime.GOARCH == "wasm" {
		runtime.Gosched() // nothing there takes the one thread from a loop that never blocks
	}
	return false
}

func (n *node) setDue(t *ticket) {
	if t.due = 0; n.Fixed {
		t.due = t.Asked + int64(n.Frames)
	}
}

// ask makes the request.
func (n *node) ask(c *erased.Context, head *header) brain.Status {
	h := n.handler(c)
	if h == nil {
		return brain.Failure
	}
	s := run.Of(c)
	request := s.Ref(n.request)
	if n.Fill(c, request); n.Request.Deep {
		own, err := request.Clone()
		if err != nil {
			request.Zero()
			c.Fault(fmt.Errorf("the request: %w", err))
			return brain.Failure
		}
		request.Set(own)
	}
	client, life := clientOf(s)
	*head = header{Job: n.Name, Asked: s.Frame}
	for client.find(id{life, *head}) != nil {
		head.Twin++
	}
	t := client.want(id{life, *head}, h, request, s.Frame)
	if n.setDue(t); s.Lane != nil && s.Lane.Postponing {
		// Which members the limit refuses must not depend on which worker gets here first.
		s.Lane.Writes.Add(run.Change{Apply: admitLater, By: s, Variable: &application{client, t, head}})
	} else if !client.admit(t, true, s.Frame) {
		return refused(c)
	}
	return brain.Running
}

// application is a request that waits for the end of a crowd's frame.
type application struct {
	client *client
	ticket *ticket
	header *header
}

func admitLater(change *run.Change) {
	a := change.Variable.(*application)
	if slices.Contains(a.client.wanted, a.ticket) && !a.client.admit(a.ticket, true, change.By.Frame) {
		a.header.Refused = true
	}
}

func (n *node) end(c *erased.Context, result brain.Status) {
	s := run.Of(c)
	if head := n.header.In(s); head.Job != "" {
		client, life := clientOf(s)
		if t := client.find(id{life, *head}); t != nil {
			t.ended = s.Frame
			if client.release(t).cancel(); result == brain.Aborted && t.attempt != nil {
				t.attempt.waste()
			}
		}
	}
}

// handler returns the one that serves the leaf in a brain, or faults.
func (n *node) handler(c *erased.Context) *handler {
	switch h := handlerFor(run.Of(c), n.Name); {
	case h == nil:
		c.Fault(fmt.Errorf("no pool of this brain has the job %q; %s", n.Name, near.Remedy(n.Name, jobsOf(run.Of(c)),
			"pass its Handle to job.NewPool, and the pool's Board to Share, in one call with any other boards")))
	case !n.suits(h):
		c.Fault(fmt.Errorf("the job %q turns %v into %v here, but %v into %v in the pool; use one kind for both",
			n.Name, n.Request, n.Result, h.Request, h.Result))
	default:
		return h
	}
	return nil
}

func refused(c *erased.Context) brain.Status {
	return failure(c, "the queue is full: the pool had as many jobs pending as its Limit allows")
}

func failure(c *erased.Context, format string, args ...any) brain.Status {
	if c.Observed() {
		c.Report(0, brain.Record{Kind: brain.Declined, Text: fmt.Sprintf(format, args...)})
	}
	return brain.Failure
}
