package job

import (
	"context"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/value"
)

// ErrLate is the cause of the fault when work misses the deadline of [Behaviour.After].
var ErrLate = async.ErrLate

// Kind names a sort of job, which turns a Req into a Res. Kinds of one name and the
// same types are the same kind. A definition has only the kind, and each [Pool] has its
// own way to do the work, so one definition can serve many worlds.
//
// Both types follow the rules of a variable: slices and maps are copied, and pointers
// are references. The request is saved with the brain.
type Kind[Req, Res any] struct {
	_    [0]func(Req) Res // forbids a conversion to a kind of other types
	name string
}

// New returns a kind of job. The name identifies it in saves.
func New[Req, Res any](name string) Kind[Req, Res] { return Kind[Req, Res]{name: name} }

// String returns the kind's name.
func (k Kind[Req, Res]) String() string { return k.name }

// Handler is how a [Pool] does one kind of job.
type Handler struct{ h async.Handler }

// Handle returns a handler that calls work on one of the pool's goroutines, with a copy
// of the request. Work must not touch a brain, or anything that the game is changing. It
// should return soon after ctx is cancelled, and be safe to do again, as after a Load.
func (k Kind[Req, Res]) Handle(work func(ctx context.Context, request Req) (Res, error)) Handler {
	h := async.Handler{Name: k.name, Request: value.For[Req](), Result: value.For[Res]()}
	if work != nil {
		h.Do = func(ctx context.Context, request, result value.Ref) (err error) {
			*value.Pointer[Res](result), err = work(ctx, *value.Pointer[Req](request))
			return err
		}
	}
	return Handler{h}
}

// Behaviour is a leaf that waits for a job. Make one with [Run].
type Behaviour[A any] struct {
	_    [0]*A // forbids a conversion to another agent's
	leaf async.Leaf
}

// Run returns a leaf that makes a request in its first update, and hands it to the first
// of the brain's pools that has the kind. In the first later update that finds the work
// done, it sets into and succeeds. With the zero Key for into, the result is dropped.
//
// It fails, and leaves into alone, if the work gives an error or panics, or if the pool
// is full or closed. An abort cancels the work's context. While the leaf is suspended the
// work goes on, and the result waits.
func Run[A, Req, Res any](kind Kind[Req, Res], request func(*brain.Context[A]) Req, into brain.Key[Res]) Behaviour[A] {
	leaf := async.Leaf{Name: kind.name, Request: value.For[Req](), Result: value.For[Res](), Into: erased.KeyOf(into)}
	if request != nil {
		leaf.Fill = func(c *erased.Context, to value.Ref) { *value.Pointer[Req](to) = request(erased.TypedContext[A](c)) }
	}
	return Behaviour[A]{leaf: leaf}
}

// After returns a copy whose result, or error, arrives a fixed number of the brain's
// updates after the request, and so on the same frame on every peer.
//
// If the work is not done by then, that update waits for it until deadline has passed,
// in real time, since the work was queued. Then the work is cancelled, the leaf fails, and
// the update returns [ErrLate], since other peers may have had the result.
func (j Behaviour[A]) After(frames int, deadline time.Duration) Behaviour[A] {
	j.leaf.Fixed, j.leaf.Frames, j.leaf.Deadline = true, frames, deadline
	return j
}

// Build implements [brain.Behaviour].
func (j Behaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return erased.TypedNode[A](j.leaf.Build(erased.BuilderOf(b)))
}
