package zone

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// store is what a realm has in NATS.
type store struct {
	conn *nats.Conn
	js   jetstream.JetStream
	// agents has one message for each id, as a key-value bucket would. It is a plain stream because
	// a bucket's client cannot write in batches or with headers, and reads from replicas that may lag.
	agents, events       jetstream.Stream
	leases               jetstream.KeyValue
	leaseStream          jetstream.Stream
	agent, event, offer  string // the subjects, less their last tokens
	lease                string
	maxRecord, maxEvents int           // in bytes, for one message
	retryEvents          time.Duration // for how long a repeat is sure to be recognised
	patience             time.Duration
	chores               sync.WaitGroup // what only Close waits for
}

const (
	// keepEvents is how long an event waits for an agent that no zone has.
	keepEvents = time.Hour
	// envelope is room for a message's headers, and for what an offer adds to a record.
	envelope = 2 << 10
	// maxRefusal is how much of a reason travels with a refused agent.
	maxRefusal = 1 << 10
)

// openStore creates what the realm lacks. What it has is left as it is, so an operator can tune it.
func openStore(ctx context.Context, conn *nats.Conn, o *Options) (*store, error) {
	js, err := jetstream.New(conn, jetstream.WithPublishAsyncTimeout(o.patience()), jetstream.WithPublishAsyncMaxPending(o.Queue+4*batch))
	if err != nil {
		return nil, err
	}
	name, subject := "wits_"+o.Realm, "wits."+o.Realm
	s := &store{
		conn: conn, js: js, patience: o.patience(),
		agent: subject + ".agent.", event: subject + ".event.", offer: subject + ".offer.", lease: "$KV." + name + "_leases.",
	}
	stream := func(config jetstream.StreamConfig) (jetstream.Stream, error) {
		stream, err := js.Stream(ctx, config.Name)
		if config.Replicas = o.Replicas; errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = js.CreateStream(ctx, config)
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("NATS gives no answer about the stream %s; check its permissions, and that most of its cluster is up: %w", config.Name, err)
		} else if err != nil {
			return nil, fmt.Errorf("cannot open the stream %s, which needs NATS 2.11 or later with JetStream: %w", config.Name, err)
		}
		return stream, nil
	}
	if s.agents, err = stream(jetstream.StreamConfig{
		Name: name + "_agents", Subjects: []string{s.agent + "*"}, MaxMsgsPerSubject: 1, AllowMsgTTL: true, Discard: jetstream.DiscardNew,
	}); err != nil {
		return nil, err
	}
	if c := s.agents.CachedInfo().Config; c.MaxAge > 0 || c.Discard == jetstream.DiscardOld && (c.MaxBytes > 0 || c.MaxMsgs > 0) {
		return nil, fmt.Errorf("the stream %s would drop agents' records; give it no maximum age, and have it discard new messages when it is full", c.Name)
	}
	if s.events, err = stream(jetstream.StreamConfig{Name: name + "_events", Subjects: []string{s.event + "*"}, MaxAge: keepEvents, Discard: jetstream.DiscardNew}); err != nil {
		return nil, err
	}
	if s.leases, err = js.KeyValue(ctx, name+"_leases"); errors.Is(err, jetstream.ErrBucketNotFound) {
		s.leases, err = js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name + "_leases", Replicas: o.Replicas})
	}
	if err == nil {
		s.leaseStream, err = js.Stream(ctx, "KV_"+name+"_leases")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the bucket %s_leases: %w", name, err)
	}
	s.maxRecord, s.maxEvents = s.limit(s.agents), s.limit(s.events)
	s.retryEvents = s.events.CachedInfo().Config.Duplicates / 2
	return s, nil
}

func (s *store) limit(stream jetstream.Stream) int {
	most := int(s.conn.MaxPayload())
	if own := int(stream.CachedInfo().Config.MaxMsgSize); own > 0 {
		most = min(most, own)
	}
	return most - envelope
}

// checkSize refuses a record that NATS would.
func (s *store) checkSize(data []byte) error {
	if len(data) > s.maxRecord {
		return fmt.Errorf("it takes %d bytes, and the limit is %d; keep large data elsewhere, or raise the server's max_payload", len(data), s.maxRecord)
	}
	return nil
}

// lastSequence returns the place of the last message that a stream has had.
func (s *store) lastSequence(ctx context.Context, of jetstream.Stream) (uint64, error) {
	// Stream.Info would write to what other goroutines read.
	now, err := s.js.Stream(ctx, of.CachedInfo().Config.Name)
	if err != nil {
		return 0, err
	}
	return now.CachedInfo().State.LastSeq, nil
}

// visitor is given a stream's messages in order.
type visitor func(jetstream.Msg, *jetstream.MsgMetadata)

// forever is the end of a read that waits for new messages.
const forever = ^uint64(0)

// read visits each message after one place, up to another or until the context ends, whatever
// becomes of the connection. An ordered consumer nearly does that, but cannot be cancelled while
// it reconnects, and notices a lost message only when another follows.
func (s *store) read(ctx context.Context, stream jetstream.Stream, after, end uint64, visit visitor) {
	for after < end && ctx.Err() == nil {
		if s.consume(ctx, stream, &after, end, visit) {
			return
		}
		pause(ctx, retryWait)
	}
}

// consume is one try at a read, and reports whether it got to the end.
func (s *store) consume(ctx context.Context, stream jetstream.Stream, after *uint64, end uint64, visit visitor) bool {
	asking, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	consumer, err := stream.CreateConsumer(asking, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: *after + 1,
		AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 10 * time.Second,
	})
	if err != nil {
		return false
	}
	defer s.chores.Go(func() { s.discard(stream, consumer.CachedInfo().Name) })
	messages, err := consumer.Messages()
	if err != nil {
		return false
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for count := uint64(0); *after < end; {
		msg, err := messages.Next(jetstream.NextMaxWait(time.Second))
		if errors.Is(err, nats.ErrTimeout) {
			asking, cancel := context.WithTimeout(ctx, s.patience)
			info, err := consumer.Info(asking)
			cancel()
			if caughtUp := err == nil && info.NumPending == 0 && info.Delivered.Consumer == count; !caughtUp || end != forever {
				return caughtUp
			}
			continue
		}
		if err != nil {
			return false
		}
		meta, err := msg.Metadata()
		if count++; err != nil || meta.Sequence.Consumer != count {
			return false
		}
		if meta.Sequence.Stream > *after { // in case a replica that lags begins earlier than it was asked to
			*after = meta.Sequence.Stream
			visit(msg, meta)
		}
	}
	return true
}

// discard deletes a consumer. If that fails, the server does once it is inactive.
func (s *store) discard(stream jetstream.Stream, consumer string) {
	ctx, cancel := context.WithTimeout(context.Background(), s.patience)
	defer cancel()
	_ = stream.DeleteConsumer(ctx, consumer)
}

// retryWait is the time between tries of what has failed.
const retryWait = 50 * time.Millisecond

// pause waits, and reports whether the context is still going.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
