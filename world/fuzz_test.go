package world_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/world"
)

func withSum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(data), crc32.ChecksumIEEE(data))
}

// FuzzSave adds the checksum itself, so that changed bytes reach the parser and the parts.
func FuzzSave(f *testing.F) {
	g := newGame(f, 2).play(6)
	for _, parts := range [][]world.Part{g.parts, g.parts[:1], g.parts[1:2], g.parts[2:], g.parts[4:]} {
		data, err := g.of(parts...).saved().MarshalBinary()
		require.NoError(f, err)
		f.Add(data[:len(data)-crc32.Size])
	}
	f.Add([]byte("wits world\n\x01\x01a\x00\x00\x01a\x00\x00"))
	f.Add([]byte("wits world\n\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var save, again world.Save
		_, _ = again.UnmarshalBinary(data), again.UnmarshalJSON(data) // neither may panic
		if save.UnmarshalBinary(withSum(data)) != nil {
			require.Zero(t, save)
			return
		}
		written, err := save.MarshalBinary()
		require.NoError(t, errors.Join(err, again.UnmarshalBinary(written)))
		require.Equal(t, save, again)

		g := newGame(t, 2).play(1)
		defer g.pool.Close()
		sum := g.sum()
		if g.Load(save) != nil {
			require.Equal(t, sum, g.sum(), "a Load that failed changed the world")
		}
		sum = g.sum()
		if _, err := g.Migrate(save); err != nil {
			require.Equal(t, sum, g.sum(), "a Migrate that failed changed the world")
		}
		sum = g.sum()
		require.NoError(t, g.Load(g.saved()))
		require.Equal(t, sum, g.sum())
	})
}
