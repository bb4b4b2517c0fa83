package crowd_test

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

// sample has a free seat, an interval, a queue and events.
func sample(t require.TestingT) *colony {
	c := newColony(t, compile(t, searching, friend), 4, options{Expansions: 1})
	c.ants[0].acc, c.ants[3].acc = 9, 9
	require.NoError(t, c.SetInterval(c.handles[2], 5))
	c.run(3)
	require.NoError(t, c.Remove(c.handles[1]))
	require.NoError(t, c.Send(c.handles[0], "plain"))
	require.NoError(t, c.SendValue(c.handles[2], "follow", c.handles[3]))
	return c
}

func TestVersionOneOfTheFormatIsFrozen(t *testing.T) {
	const name = "testdata/version1.crowd"
	c := sample(t)
	golden, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Equal(t, golden, c.bytes())
	loaded := newColony(t, c.Definition(), 0, options{Expansions: 1})
	require.NoError(t, loaded.loadBytes(golden))
	assert.Equal(t, c.checksum(), loaded.checksum())
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	c := sample(t)
	save, before := c.bytes(), c.checksum()
	for i := range save {
		require.Error(t, c.loadBytes(save[:i]))
		if i < len(save)-crc32.Size {
			require.Error(t, c.loadBytes(sealed(save[:i])))
		}
		changed := slices.Clone(save)
		changed[i] ^= 1
		require.Error(t, c.loadBytes(changed))
	}
	assert.Equal(t, before, c.checksum())
}

func TestAnUnsoundSaveIsRefusedWithItsPlace(t *testing.T) {
	c := sample(t)
	for body, want := range map[string]string{
		"\x02":                                          "version 2, and this release reads up to 1",
		"\x01\x00\xff\xff\x7f":                          "byte 16: the number of seats is 2097151, which is more than the rest can hold",
		"\x01\x00\x01\x00\x00":                          "byte 14: a generation is 0",
		"\x01\x00\x01\x01\x02\x02":                      "a phase is 2, not from 0 to 1",
		"\x01\x00\x01\x01\x00\x01\x00":                  "seat 0 is in the queue, but is free",
		"\x01\x00\x00\x00\x01\x00\x00\x00\x00":          "an event has no name",
		"\x01\x00\x00\x00\x00\x00":                      "there is more after the events",
		"\x01\x00\x00\x00\x01\x00\x01a\x01?":            `the event "a" for member 0#0: brain: cannot read the save`,
		"\x01\x00\x01\x01\x01\x00\x00\x00\x01?\x00\x00": "member 0#1: brain: cannot read the save",
	} {
		assert.ErrorContains(t, c.loadBytes(sealed([]byte("wits crowd\n"+body))), want)
	}
	assert.ErrorContains(t, c.loadBytes([]byte("{}")), "not a save of a crowd")
}

func FuzzLoad(f *testing.F) {
	save := sample(f).bytes()
	f.Add(save[:len(save)-crc32.Size])
	f.Add([]byte("wits crowd\n\x01\x00\x02\x01\x00\x07\x00\x00\x01\x00\x01a\x00"))
	f.Fuzz(func(t *testing.T, body []byte) {
		c := sample(t)
		before := c.checksum()
		if c.loadBytes(sealed(body)) != nil {
			require.Equal(t, before, c.checksum())
			return
		}
		again := sample(t)
		require.NoError(t, again.loadBytes(c.bytes()))
		require.Equal(t, c.checksum(), again.checksum())

		c.ants = make([]ant, len(body))
		if err := c.Update(tick); err != nil {
			require.ErrorContains(t, err, "overflows the clock")
		}
		_, err := c.Spawn(1)
		require.NoError(t, err)
		require.Len(t, c.members(), c.Len())
		require.NoError(t, again.loadBytes(c.bytes()))
	})
}
