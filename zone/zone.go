package zone

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.opentelemetry.io/otel/metric"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

// Zone runs a crowd as one part of a realm. Make one with [Join].
//
// It is for the goroutine that calls Update. The crowd's callbacks may also call Send,
// SendValue, HandOff, Handle, ID and All, and any goroutine may call the first two.
//
// To end an agent for good, remove it from the crowd. Members that the game spawns in the
// crowd itself have no id, and stay where they are.
type Zone struct {
	*link
	crowd   members
	game    Game
	codecs  []brain.Codec // the game's, and one for handles
	values  values
	metrics metric.Registration
	stop    context.CancelFunc
	stopped chan struct{}

	current atomic.Pointer[session] // whose agents the crowd has; nil once closed
	busy    bool
	byID    map[string]*agent
	seats   []*agent // by their handles' indexes
	frame   uint64
	round   round

	mu      sync.Mutex
	leavers []*agent
}

// members is a crowd of any type of agent.
type members interface {
	Update(time.Duration) error
	Spawn(seed uint64) (crowd.Handle, error)
	Has(crowd.Handle) bool
	Drop(crowd.Handle) error
	SendValue(to crowd.Handle, name string, value any) error
	SaveMember(crowd.Handle, ...brain.Codec) (crowd.Save, error)
	LoadMember(crowd.Handle, crowd.Save, ...brain.Codec) (brain.Report, error)
}

// agent is a member that has an id.
type agent struct {
	*entry
	handle crowd.Handle
	// heard is a place in the stream of events. The agent has had its own up to there, or
	// as far as the mailbox has been read if that is further, and no others.
	heard   uint64
	arrived uint64 // the frame
	target  string // where it is to be handed, or empty
}

// Join makes a crowd a zone of a realm, and creates the realm's streams if they are missing.
// If NATS does not answer, it asks again, for up to a minute. The context limits only the joining.
// The connection stays the game's to close, after the zone; give it nats.MaxReconnects(-1),
// so that it outlasts any outage.
//
// Call Update soon and often: a zone keeps its lease only while the game's loop runs.
func Join[A any](ctx context.Context, conn *nats.Conn, members *crowd.Crowd[A], game Game, options Options) (*Zone, error) {
	if conn == nil || members == nil || game == nil {
		return nil, failed("Join", errors.New("the connection, the crowd or the game is nil; pass all three"))
	}
	z, err := join(ctx, conn, members, game, options)
	return z, failed("Join", err)
}

func join(ctx context.Context, conn *nats.Conn, members members, game Game, options Options) (*Zone, error) {
	err := options.complete()
	if err != nil {
		return nil, err
	}
	options.Codecs = slices.Clone(options.Codecs)
	z := &Zone{link: &link{options: options, began: time.Now()}, crowd: members, game: game, byID: map[string]*agent{}, stopped: make(chan struct{})}
	z.codecs = append(slices.Clip(options.Codecs), brain.NewCodec("wits.Agent",
		func(h crowd.Handle) (string, error) { id, _ := z.ID(h); return id, nil },
		func(id string) (crowd.Handle, error) { h, _ := z.Handle(id); return h, nil }))
	z.values.board, _ = brain.NewBoard(valueKey) // the key is valid
	if _, err := z.values.board.Save(z.codecs...); err != nil {
		return nil, fmt.Errorf("Options.Codecs: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if z.store, err = untilAnswered(ctx, func(ctx context.Context) (*store, error) { return openStore(ctx, conn, &z.options) }); err != nil {
		return nil, err
	}
	if z.metrics, err = z.register(); err != nil {
		return nil, err
	}
	var life context.Context
	life, z.stop = context.WithCancel(context.Background())
	s, err := untilAnswered(ctx, func(ctx context.Context) (*session, error) { return z.newSession(ctx, life) })
	if err != nil {
		z.stop()
		return nil, errors.Join(fmt.Errorf("cannot get a lease: %w", err), z.metrics.Unregister())
	}
	z.current.Store(s)
	z.touch()
	go func() {
		defer close(z.stopped)
		z.serve(life, s)
	}()
	return z, nil
}

// untilAnswered repeats what gets no answer, or is told to wait. A cluster does
// both while it elects a leader, and when several zones create a realm together.
func untilAnswered[T any](ctx context.Context, ask func(context.Context) (T, error)) (T, error) {
	const (
		patience    = 3 * time.Second
		unavailable = 10008 // "JetStream system temporarily unavailable"
	)
	for {
		asking, cancel := context.WithTimeout(ctx, patience)
		answer, err := ask(asking)
		cancel()
		passing := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, jetstream.ErrNoStreamResponse) || codeOf(err) == unavailable
		if !passing || !pause(ctx, retryWait) {
			return answer, err
		}
	}
}

// accepting returns the session that takes what the game asks about an id.
func (z *Zone) accepting(id string) (*session, error) {
	switch s := z.current.Load(); {
	case s == nil:
		return nil, errClosed
	case s.ctx.Err() != nil:
		return nil, ErrCutOff
	default:
		return s, checkName("the id", id)
	}
}

// Spawn adds an agent to the realm, with the game's data and a brain of that seed. It arrives
// in this zone in a later Update, once it is stored. If the id is taken, that Update returns
// [ErrExists] instead, so a zone that restarts can spawn its agents without making doubles.
func (z *Zone) Spawn(id string, seed uint64, data []byte) error {
	s, err := z.accepting(id)
	if err != nil {
		return failed("Spawn", err)
	}
	if a := z.byID[id]; a != nil && z.present(s, a) {
		return &Error{id, ErrExists}
	}
	_, front := s.mail.places()
	data = record{heard: front, seed: seed, data: data}.encode()
	if err := z.checkSize(data); err != nil {
		return &Error{id, err}
	}
	if !s.reserve(&s.arriving, 1) {
		return &Error{id, fmt.Errorf("%w: %d agents wait to arrive; spawn it after an Update", ErrFull, z.options.Queue)}
	}
	s.enqueue(&write{kind: claim, cause: Spawned, entry: &entry{id: id}, data: data})
	return nil
}

// HandOff moves an agent to the zone of a name, with its brain, its interval and its waiting
// events. It leaves when Update is next between frames, unless hundreds are ahead of it, and
// its clock stands still until it arrives. Its claims are given up, and its jobs start again.
// A second call before it has left changes only where it goes.
//
// If the target is down or refuses, the agent arrives here again, and that Update returns
// [ErrRefused]. For a fifth of a lease after a target has failed to take an offer, HandOff
// returns that error itself, and the agent runs on.
func (z *Zone) HandOff(id, to string) error {
	s, err := z.accepting(id)
	if err == nil {
		err = checkName("the target", to)
	}
	if err != nil {
		return failed("HandOff", err)
	}
	if _, ok := z.Handle(id); !ok {
		return &Error{id, errNotHere}
	}
	if err := s.offers.blocked(to); err != nil {
		return &Error{id, err}
	}
	z.mu.Lock()
	defer z.mu.Unlock()
	a := z.byID[id]
	if a.target == "" {
		if !s.reserve(&s.leaving, 1) {
			return &Error{id, fmt.Errorf("%w: %d agents wait to leave; hand it off later", ErrFull, z.options.Queue)}
		}
		z.leavers = append(z.leavers, a)
	}
	a.target = to
	return nil
}

// Handle returns the handle of an agent, if it is in this zone.
func (z *Zone) Handle(id string) (crowd.Handle, bool) {
	if a := z.byID[id]; a != nil && z.crowd.Has(a.handle) {
		return a.handle, true
	}
	return 0, false
}

// ID returns the id of a member, if it has one.
func (z *Zone) ID(h crowd.Handle) (string, bool) {
	if i := h.Index(); i < len(z.seats) && z.seats[i] != nil && z.seats[i].handle == h && z.crowd.Has(h) {
		return z.seats[i].id, true
	}
	return "", false
}

// All returns an iterator over the agents in this zone, in the order of their handles' indexes.
func (z *Zone) All() iter.Seq2[string, crowd.Handle] {
	return func(yield func(string, crowd.Handle) bool) {
		for _, a := range z.seats {
			if a != nil && z.crowd.Has(a.handle) && !yield(a.id, a.handle) {
				return
			}
		}
	}
}
