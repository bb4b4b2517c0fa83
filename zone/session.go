package zone

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"
)

// link is what a zone's frames share with its goroutines, over all its sessions.
type link struct {
	*store
	options Options
	errs    errorList
	counts  counts
	began   time.Time
	updated atomic.Int64            // when the game last called, since began
	latest  atomic.Pointer[session] // which frames take up
}

func (l *link) touch() { l.updated.Store(int64(time.Since(l.began))) }

// attended reports whether the game's loop is running. A zone whose loop hangs must lose its lease.
func (l *link) attended() bool {
	return time.Since(l.began)-time.Duration(l.updated.Load()) < l.options.Lease/2
}

// fail records an agent's error for Update to return.
func (l *link) fail(id string, err error) {
	l.counts.errors.Add(1)
	l.errs.add(&Error{id, err})
}

// serve runs a session, and another whenever one ends, until the context does or the connection is closed.
func (l *link) serve(ctx context.Context, s *session) {
	defer l.js.CleanupPublisher()
	for s != nil {
		s.run()
		for s = nil; s == nil && !l.conn.IsClosed() && pause(ctx, retryWait); {
			if l.attended() {
				asking, cancel := context.WithTimeout(ctx, l.patience)
				s, _ = l.newSession(asking, ctx) // until there is one, Update says ErrCutOff
				cancel()
			}
		}
	}
}

// session is one life of a zone: a lease, and all that is done under it. Records name
// their owner by its key. Once another zone has ended the lease, nothing of the session
// is used again, just as if the process had died.
type session struct {
	*link
	key    string // the zone's name, a dot and a random word
	ctx    context.Context
	end    context.CancelFunc
	tasks  sync.WaitGroup
	lease  tenure
	offers offers
	mail   mailbox

	writes   queue // from frames to the network
	arrivals queue // claims that are stored, on their way to frames
	serial   atomic.Uint64
	// These count what is under way, from when it is asked for until it is done with.
	arriving, leaving, sending, unsettled atomic.Int64
	oldest                                atomic.Int64 // when the writes in progress were queued, since began; or zero
}

// newSession gets a lease within one context, for a session that lasts no longer than another.
func (l *link) newSession(asking, life context.Context) (*session, error) {
	s := &session{link: l, key: l.options.Name + "." + rand.Text()[:12]}
	s.writes.ready = make(chan struct{}, 1)
	last, err := l.lastSequence(asking, l.events)
	if err != nil {
		return nil, err
	}
	s.mail.base, s.mail.front = last, last
	if s.offers.sub, err = l.conn.QueueSubscribeSync(l.offer+l.options.Name, "zones"); err != nil {
		return nil, err
	}
	if err := s.renew(asking); err != nil {
		_ = s.offers.sub.Unsubscribe() // it fails only if the connection is closed
		return nil, err
	}
	s.unsettled.Store(1) // until it accepts no more offers
	s.ctx, s.end = context.WithCancel(life)
	l.latest.Store(s)
	return s, nil
}

// run returns when the session has ended.
func (s *session) run() {
	for _, task := range []func(){s.keepLease, s.watchLeases, s.writeAll, s.acceptOffers, s.readEvents} {
		s.tasks.Go(task)
	}
	s.tasks.Wait()
}

// ask returns the context for one request.
func (s *session) ask() (context.Context, context.CancelFunc) {
	return context.WithTimeout(s.ctx, s.patience)
}

// reserve counts n more things under way, unless that would overfill their queue.
// An empty one takes any batch, since a zone with a longer queue would offer it again and again.
func (s *session) reserve(count *atomic.Int64, n int) bool {
	if count.Add(int64(n)) > int64(max(s.options.Queue, n)) {
		count.Add(int64(-n))
		return false
	}
	return true
}

// queue carries writes between goroutines. What is put in it has been reserved, or is one for each agent.
type queue struct {
	mu    sync.Mutex
	items []*write
	ready chan struct{} // nil if the taker polls
}

func (q *queue) push(writes ...*write) {
	q.mu.Lock()
	q.items = append(q.items, writes...)
	q.mu.Unlock()
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// take returns up to so many writes.
func (q *queue) take(most int) []*write {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := min(most, len(q.items))
	taken := q.items[:n:n]
	if q.items = q.items[n:]; len(q.items) == 0 {
		q.items = nil
	}
	return taken
}
