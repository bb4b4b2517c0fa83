package zone

import (
	"context"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// keepRead is how many messages a mailbox keeps once they are read, for agents that arrive a little behind.
	keepRead = 1 << 14
	// keepBytes is how much they may take. With those that are unread, it is twice that.
	keepBytes = 32 << 20
)

// mailbox follows the realm's stream of events. Every zone reads all of it, and each agent knows how
// far it has heard. So events need no routing, and an agent that arrives picks up just where it was.
type mailbox struct {
	mu      sync.Mutex
	letters []letter // all that come after base, so far
	base    uint64
	size    int    // of their data
	read    int    // how many of them frames have had
	front   uint64 // the furthest place that has been fetched
	behind  uint64 // how many the server had left after the last
	restart context.CancelFunc
}

// letter is a message of events for one agent.
type letter struct {
	place uint64
	to    string
	data  []byte
}

// placeAfter returns how far the stream has been covered by the first n letters.
func (m *mailbox) placeAfter(n int) uint64 {
	if n == 0 {
		return m.base
	}
	return m.letters[n-1].place
}

// places returns how far frames have read, and the furthest place that has been fetched.
func (m *mailbox) places() (read, front uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.placeAfter(m.read), m.front
}

// rewind has every letter after a place read again. It reports whether they must first be fetched again.
func (m *mailbox) rewind(place uint64) (fetching bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if place >= m.base {
		m.read = sort.Search(m.read, func(i int) bool { return m.letters[i].place > place })
		return false
	}
	if m.letters, m.base, m.read, m.size = nil, place, 0, 0; m.restart != nil {
		m.restart()
	}
	return true
}

// unread returns the letters that frames have not had.
func (m *mailbox) unread() []letter {
	m.mu.Lock()
	defer m.mu.Unlock()
	unread := slices.Clone(m.letters[m.read:])
	old := 0
	for ; len(m.letters)-old > keepRead || m.size > keepBytes; old++ {
		m.size -= len(m.letters[old].data)
	}
	m.base = m.placeAfter(old)
	clear(m.letters[:old]) // or the array would keep their data
	m.letters = m.letters[old:]
	m.read = len(m.letters)
	return unread
}

// lag returns how many messages frames have yet to read.
func (m *mailbox) lag() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return int64(m.behind) + int64(len(m.letters)-m.read)
}

// add takes the next letter of a fetch, and reports false if too many are unread.
func (m *mailbox) add(fetch context.Context, l letter, behind uint64, most int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.letters)-m.read >= most || m.size >= 2*keepBytes {
		return false
	}
	if fetch.Err() == nil { // or else there has been a rewind
		m.letters, m.front, m.behind = append(m.letters, l), max(m.front, l.place), behind
		m.size += len(l.data)
	}
	return true
}

// readEvents fills the mailbox. While that is full, events wait in the stream.
func (s *session) readEvents() {
	for m := &s.mail; s.ctx.Err() == nil; {
		fetch, cancel := context.WithCancel(s.ctx)
		m.mu.Lock()
		after := m.placeAfter(len(m.letters))
		m.restart = cancel
		m.mu.Unlock()
		s.read(fetch, s.events, after, forever, func(msg jetstream.Msg, meta *jetstream.MsgMetadata) {
			l := letter{meta.Sequence.Stream, strings.TrimPrefix(msg.Subject(), s.event), msg.Data()}
			for !m.add(fetch, l, meta.NumPending, s.options.Queue) {
				if !pause(fetch, retryWait/10) {
					return
				}
			}
		})
		cancel()
	}
}
