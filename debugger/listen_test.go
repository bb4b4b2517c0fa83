//go:build !js

package debugger

import (
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListen(t *testing.T) {
	d := New(Options{})
	for _, addr := range []string{"", ":0"} {
		s, err := Listen(addr, d)
		require.NoError(t, err)
		assert.Regexp(t, `^http://127\.0\.0\.1:\d+/$`, s.URL)
		response, err := http.Get(s.URL)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusOK, response.StatusCode)

		_, err = Listen(addressOf(s), d)
		assert.ErrorContains(t, err, "choose another address")
		require.NoError(t, s.Close())
	}
	_, err := Listen("6061", d)
	assert.ErrorContains(t, err, "as in :6061")
	_, err = Listen("", nil)
	assert.ErrorContains(t, err, "is nil")
}

func TestCloseFreesThePortAtOnce(t *testing.T) {
	for range 20 {
		first, err := Listen("", New(Options{}))
		require.NoError(t, err)
		require.NoError(t, first.Close())
		second, err := Listen(addressOf(first), New(Options{}))
		require.NoError(t, err)
		require.NoError(t, second.Close())
		require.NoError(t, second.Close())
	}
}

func TestEndlessPatience(t *testing.T) {
	s, err := Listen("", New(Options{Patience: math.MaxInt64}))
	require.NoError(t, err)
	defer s.Close()
	response, err := http.Get(s.URL)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, http.StatusOK, response.StatusCode)
}

func addressOf(s *Server) string { return strings.Trim(strings.TrimPrefix(s.URL, "http:"), "/") }
