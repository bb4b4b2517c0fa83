package zone

import (
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func samples() (aRecord, someEvents, anOffer []byte) {
	aRecord = record{300, 7, []byte("data"), []byte("member")}.encode()
	someEvents = seal(event{"hit", []byte{1}}.appendTo(event{name: "miss"}.appendTo(begin(eventsMagic, 0))))
	return aRecord, someEvents, encodeOffer("north", []*write{{entry: &entry{id: "orc", revision: 9}, refusal: "no", data: []byte{2}}}, 0)
}

// Zones of different releases share a realm, so these bytes never change.
func TestTheFormatsAreFixed(t *testing.T) {
	aRecord, someEvents, anOffer := samples()
	assert.Equal(t, "77697473206167656e740a01ac02070464617461066d656d626572adaa290f", hex.EncodeToString(aRecord))
	assert.Equal(t, "77697473206576656e74730a01046d69737300036869740101a44ddc75", hex.EncodeToString(someEvents))
	assert.Equal(t, "77697473206f666665720a01056e6f727468036f726309026e6f01028734487a", hex.EncodeToString(anOffer))
}

func decodeAny(data []byte) (accepted int) {
	_, a := decodeRecord(data)
	_, b := decodeEvents(data)
	_, c := decodeOffer(data)
	for _, err := range []error{a, b, c} {
		if err == nil {
			accepted++
		}
	}
	return accepted
}

func TestEveryCutAndEveryChangedBitIsRefused(t *testing.T) {
	aRecord, someEvents, anOffer := samples()
	for _, data := range [][]byte{aRecord, someEvents, anOffer} {
		require.Equal(t, 1, decodeAny(data))
		for i := range 8 * len(data) {
			assert.Zero(t, decodeAny(data[:i/8]))
			data[i/8] ^= 1 << (i % 8)
			assert.Zero(t, decodeAny(data))
			data[i/8] ^= 1 << (i % 8)
		}
	}
}

// FuzzFields gets past the checksum, to the fields.
func FuzzFields(f *testing.F) {
	aRecord, someEvents, anOffer := samples()
	for _, data := range [][]byte{aRecord, someEvents, anOffer} {
		f.Add(data[strings.IndexByte(string(data), '\n')+2 : len(data)-4])
	}
	f.Add([]byte{0x80})
	f.Fuzz(func(t *testing.T, fields []byte) {
		message := func(magic string) []byte { return seal(append(begin(magic, 0), fields...)) }
		if r, err := decodeRecord(message(recordMagic)); err == nil {
			again, err := decodeRecord(r.encode())
			require.NoError(t, err)
			assert.Equal(t, r, again)
		}
		events, _ := decodeEvents(message(eventsMagic))
		assert.LessOrEqual(t, len(events), len(fields)/2)
		if claims, err := decodeOffer(message(offerMagic)); err == nil {
			for _, w := range claims {
				assert.NoError(t, checkName("", w.id))
			}
		}
	})
}

func TestErrorsAreBounded(t *testing.T) {
	var list errorList
	for range maxErrors + 5 {
		list.add(errLost)
	}
	first := errors.New("first")
	err := list.take(first)
	assert.ErrorIs(t, err, first)
	assert.ErrorContains(t, err, "and 5 more errors")
	assert.NoError(t, list.take(nil))
}
