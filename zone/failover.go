package zone

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// straysKey is in the bucket like a lease that never goes away. Whoever finds it due
	// looks for records that no lease accounts for.
	straysKey = "strays"
	// straysEvery is how often that is, in leases.
	straysEvery = 6
)

// sighting is a revision of another's lease, and when it was first seen.
type sighting struct {
	lease
	revision uint64
	since    time.Time
}

func nameOf(key string) string {
	name, _, _ := strings.Cut(key, ".")
	return name
}

// watchLeases takes over from the sessions that have stopped renewing.
func (s *session) watchLeases() {
	var seen map[string]sighting
	for joined := time.Now(); s.awaitLease(); pause(s.ctx, s.options.beat()) {
		now, err := s.readLeases(seen)
		if err != nil {
			continue
		}
		seen = now
		for key := range seen {
			if s.holds() && s.due(key, seen, joined) {
				s.takeOver(key, seen)
			}
		}
	}
}

func (s *session) readLeases(before map[string]sighting) (map[string]sighting, error) {
	ctx, cancel := s.ask()
	defer cancel()
	info, err := s.leaseStream.Info(ctx, jetstream.WithSubjectFilter(">"))
	if err != nil {
		return nil, err
	}
	seen := map[string]sighting{}
	for subject := range info.State.Subjects {
		key := strings.TrimPrefix(subject, s.store.lease)
		ctx, cancel := s.ask()
		value, err := s.leases.Get(ctx, key)
		cancel()
		switch {
		case errors.Is(err, jetstream.ErrKeyNotFound):
		case err != nil:
			return nil, err
		case value.Revision() == before[key].revision:
			seen[key] = before[key]
		default:
			seen[key] = sighting{s.decodeLease(value.Value()), value.Revision(), time.Now()}
		}
	}
	if _, ok := seen[straysKey]; !ok {
		seen[straysKey] = sighting{since: time.Now()}
	}
	return seen, nil
}

// due reports whether it is this zone's turn to act on a key.
func (s *session) due(key string, seen map[string]sighting, joined time.Time) bool {
	it := seen[key]
	wait := it.Wait
	if key != straysKey && nameOf(key) != s.options.Name {
		// A zone of the same name goes first, and when a whole realm starts it has time to appear.
		if time.Since(joined) < s.options.Lease {
			return false
		}
		for other, namesake := range seen {
			if other != key && nameOf(other) == nameOf(key) && !namesake.Ended {
				wait = it.Wait + s.options.Lease
			}
		}
	}
	return key != s.key && time.Since(it.since) >= wait && time.Since(s.lease.span.Load().steady) >= wait
}

// takeOver ends a lease and takes its records, if no other zone is first. The key is left to
// fall due once more, in case this zone dies meanwhile or a late write of the dead one's lands.
func (s *session) takeOver(key string, seen map[string]sighting) {
	next := lease{Wait: s.options.Lease, Ended: true, Swept: true}
	if key == straysKey {
		next = lease{Wait: straysEvery * s.options.Lease}
	}
	ctx, cancel := s.ask()
	defer cancel()
	if _, err := s.leases.Update(ctx, key, next.encode(), seen[key].revision); err != nil {
		return
	}
	end, err := s.lastSequence(ctx, s.agents)
	if err != nil {
		return
	}
	if s.sweep(key, end, seen); seen[key].Swept {
		ctx, cancel := s.ask()
		defer cancel()
		_ = s.leaseStream.Purge(ctx, jetstream.WithPurgeSubject(s.store.lease+key)) // or else it falls due again
	}
}

// sweep claims the records of a session that has ended, or for [straysKey] those that are set aside.
func (s *session) sweep(key string, end uint64, seen map[string]sighting) {
	var claims []*write
	flush := func() {
		for !s.reserve(&s.arriving, len(claims)) {
			if !pause(s.ctx, retryWait) {
				return
			}
		}
		s.commit(claims)
		claims = nil
	}
	strangers := map[string]bool{}
	s.read(s.ctx, s.agents, 0, end, func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
		owner := ownerOf(msg.Headers())
		_, leased := seen[owner]
		if mine := owner == key || key == straysKey && !leased; !mine || len(msg.Data()) == 0 {
			return
		}
		id := strings.TrimPrefix(msg.Subject(), s.agent)
		_, err := decodeRecord(msg.Data())
		if err = errors.Join(err, s.checkSize(msg.Data()), checkName("its id", id)); err != nil {
			s.setAside(id, err)
			return
		}
		if owner != key && owner != "" {
			strangers[owner] = true
			return
		}
		w := &write{kind: claim, cause: Recovered, peer: nameOf(owner), data: msg.Data(), entry: &entry{id: id, revision: meta.Sequence.Stream}}
		if claims = append(claims, w); len(claims) == min(batch, s.options.Queue) {
			flush()
		}
	})
	flush()
	for owner := range strangers {
		// This fails if the owner has joined since the leases were read, which no read could prove.
		ctx, cancel := s.ask()
		_, _ = s.leases.Create(ctx, owner, lease{Ended: true}.encode())
		cancel()
	}
}

func (l *link) setAside(id string, why error) {
	l.counts.setAside.Add(1)
	l.fail(id, fmt.Errorf("%w at %s%s: %w", ErrSetAside, l.agent, id, why))
}
