package zone

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// tagHeader is a record's owner, a slash, and what makes the write unique.
	tagHeader = "Wits-Owner"
	// keepRemovals is how long the empty message that replaces a record stays.
	keepRemovals = "1h"
	// maxConflicts is how often a refusal that reading does not explain is taken for a passing one.
	maxConflicts = 20
)

func ownerOf(h nats.Header) string {
	owner, _, _ := strings.Cut(h.Get(tagHeader), "/")
	return owner
}

// commit tries writes to different subjects until each has landed or failed for good,
// and then acts on that. It reports false if the session has ended first.
func (s *session) commit(writes []*write) bool {
	var began, told time.Time
	for left := writes; len(left) > 0; {
		if !s.awaitLease() {
			return false
		}
		if began.IsZero() {
			began, told = time.Now(), time.Now()
		} else if left[0].kind == events && time.Since(began) > s.retryEvents {
			for _, w := range left {
				w.err = fmt.Errorf("events for it were not acknowledged in %v, and may be lost", s.retryEvents)
			}
			break
		}
		var err error
		if left, err = s.try(left); err == nil {
			break
		}
		if time.Since(told) > s.options.Lease {
			told = time.Now()
			s.fail(left[0].id, fmt.Errorf("its write, and %d more, are being tried again: %w", len(left)-1, err))
		}
		pause(s.ctx, retryWait)
	}
	for _, w := range writes {
		s.settle(w)
	}
	return true
}

// try publishes some writes together, and returns those whose fate is not known, and why.
func (s *session) try(writes []*write) (left []*write, why error) {
	futures := make([]jetstream.PubAckFuture, len(writes))
	errs := make([]error, len(writes))
	for i, w := range writes {
		futures[i], errs[i] = s.js.PublishMsgAsync(s.message(w))
	}
	unreadable := false
	for i, w := range writes {
		err := errs[i]
		if err == nil {
			select {
			case ack := <-futures[i].Ok():
				w.revision = ack.Sequence
				continue
			case err = <-futures[i].Err():
			case <-s.ctx.Done():
				return slices.Concat(left, writes[i:]), s.ctx.Err()
			}
		}
		if errors.Is(err, nats.ErrMaxPayload) || codeOf(err) == jetstream.JSErrCodeStreamMessageExceedsMaximum {
			w.err = fmt.Errorf("a write of %d bytes is dropped: %w", len(w.data), err)
			continue
		}
		if w.cause == Spawned && !w.unanswered && storeIsFull(err) { // trying again would hold up every checkpoint
			w.err = fmt.Errorf("it is not spawned, since the stream of agents is full: %w", err)
			continue
		}
		w.unanswered = w.unanswered || codeOf(err) == 0
		if conflicts(err) && !unreadable {
			decided, unread := s.resolve(w, err)
			if unreadable = unread != nil; decided {
				continue
			}
		}
		left, why = append(left, w), err
	}
	return left, why
}

// storeIsFull reports whether a write was refused for a stream's limit of messages or bytes.
func storeIsFull(err error) bool {
	const storeFailed = 10077 // which a faulty disk also gives
	return codeOf(err) == storeFailed && strings.Contains(err.Error(), "maximum ")
}

func (s *session) message(w *write) *nats.Msg {
	if w.tag == "" {
		if w.tag = s.key + "/" + strconv.FormatUint(s.serial.Add(1), 36); w.kind == release {
			w.tag = "/" + w.tag
		}
	}
	if w.kind == events {
		return &nats.Msg{Subject: s.event + w.id, Data: w.data, Header: nats.Header{jetstream.MsgIDHeader: {w.tag}}}
	}
	header := nats.Header{tagHeader: {w.tag}, jetstream.ExpectedLastSubjSeqHeader: {strconv.FormatUint(w.revision, 10)}}
	if w.kind == removal {
		header.Set(jetstream.MsgTTLHeader, keepRemovals)
	}
	return &nats.Msg{Subject: s.agent + w.id, Data: w.data, Header: header}
}

// resolve reads the record that a write has conflicted with, which may be an earlier try of the
// same write whose answer was lost. It reports whether that decides the write's fate.
func (s *session) resolve(w *write, conflict error) (decided bool, err error) {
	ctx, cancel := s.ask()
	defer cancel()
	last, err := s.agents.GetLastMsgForSubject(ctx, s.agent+w.id)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		last, err = new(jetstream.RawStreamMsg), nil
	}
	switch {
	case err != nil:
		return false, err
	case last.Header.Get(tagHeader) == w.tag:
		w.revision = last.Sequence
		return true, nil
	case w.cause == Spawned && len(last.Data) == 0: // the id has been used, and is free again
		w.revision = last.Sequence
		return false, nil
	case last.Sequence <= w.revision:
		// The other write is still being replicated, or the read was stale, or else the record has been purged.
		if codeOf(conflict) == jetstream.JSErrCodeStreamWrongLastSequence {
			w.conflicts++
		}
		if w.conflicts < maxConflicts {
			return false, nil
		}
	}
	w.err = errLost
	return true, nil
}

// settle acts on a write that has landed or failed.
func (s *session) settle(w *write) {
	lost := errors.Is(w.err, errLost)
	switch {
	case lost && w.cause == Spawned:
		s.fail(w.id, ErrExists)
	case lost:
		w.lost.Store(true)
	case w.err != nil:
		s.fail(w.id, w.err)
	case w.kind == checkpoint:
		s.counts.checkpoints.Add(1)
	}
	switch {
	case w.kind == checkpoint:
		w.queued.Store(false)
	case w.kind == claim && w.err == nil:
		s.arrivals.push(w)
	case w.kind == claim:
		s.arriving.Add(-1)
	}
}
