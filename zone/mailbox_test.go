package zone

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/wits/wits/internal/seeded"
)

// However fetches, reads and rewinds interleave, a read gives the letters that follow the place before it.
func TestAMailboxSkipsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, want := &mailbox{base: 100}, uint64(100)
		t.Repeat(map[string]func(*rapid.T){
			"fetch": func(t *rapid.T) {
				for range rapid.SampledFrom([]int{1, 2, 5, keepRead / 2}).Draw(t, "letters") {
					m.add(context.Background(), letter{place: m.placeAfter(len(m.letters)) + 1}, 0, keepRead)
				}
			},
			"read": func(t *rapid.T) {
				for _, l := range m.unread() {
					if want++; l.place != want {
						t.Fatalf("letter %d came in place of %d", l.place, want)
					}
				}
				require.LessOrEqual(t, len(m.letters), keepRead)
			},
			"rewind": func(t *rapid.T) {
				place := rapid.Uint64Range(0, want+3).Draw(t, "place")
				m.rewind(place)
				want = min(want, place)
			},
			"": func(t *rapid.T) {
				read, _ := m.places()
				require.Equal(t, want, read)
			},
		})
	})
}

func TestAMailboxOfLargeLettersIsBounded(t *testing.T) {
	m, data := new(mailbox), make([]byte, 1<<20)
	for range 3 {
		for m.add(t.Context(), letter{place: m.placeAfter(len(m.letters)) + 1, data: data}, 0, keepRead) {
			require.LessOrEqual(t, len(m.letters), 64)
		}
		require.NotEmpty(t, m.unread())
	}
	m.rewind(0)
	require.True(t, m.add(t.Context(), letter{place: 1, data: data}, 0, keepRead))
}
