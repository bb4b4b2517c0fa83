package editor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/wits/wits/internal/seeded"
)

func TestAFileIsWrittenAsItWasRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var raw string
		for _, line := range rapid.SliceOf(rapid.SampledFrom([]string{"a: 1", "", "é😀", "  - b"})).Draw(t, "lines") {
			raw += line + rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\r\r\n", " "}).Draw(t, "ending")
		}
		mark := rapid.SampledFrom([]string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")
		data, err := encodingOf([]byte(mark)).NewEncoder().Bytes([]byte("wits: 1 " + raw))
		require.NoError(t, err)
		text, err := decode(data)
		require.NoError(t, err)
		assert.True(t, strings.HasPrefix(text, "wits") && !strings.Contains(text, "\r"))
		assert.Equal(t, data, encode(text, data))
	})
}

func TestANewLineEndsAsTheOneBefore(t *testing.T) {
	assert.Equal(t, "new\r\na\r\nnew\r\nb\nnew\n", string(encode("new\na\nnew\nb\nnew\n", []byte("a\r\nb\n"))))
}

func TestAnotherEncodingIsRefusedRatherThanSpoilt(t *testing.T) {
	for _, data := range []string{"caf\xe9", "\xff\xfea\x00b", "\xff\xfe\x00\xd8a\x00"} {
		_, err := decode([]byte(data))
		assert.ErrorContains(t, err, "save it as UTF-8")
	}
}
