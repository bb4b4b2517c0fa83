package near_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/internal/near"
)

func TestNearest(t *testing.T) {
	names := []string{"wave", "rod", "tail", "sequence", "волна", "cave", "x"}
	for typed, want := range map[string]string{
		"wavw": "wave", "WAVE": "wave", "tial": "tail", "sequnce": "sequence", "волга": "волна",
		"pave":                   "cave", // as near as "wave", and sorts first
		"parallel":               "",
		"y":                      "",
		"":                       "",
		strings.Repeat("a", 500): "",
	} {
		got, ok := near.Nearest(typed, names)
		assert.Equal(t, want, got, typed)
		assert.Equal(t, want != "", ok, typed)
	}
}

func TestRemedy(t *testing.T) {
	assert.Equal(t, `did you mean "wave"?`, near.Remedy("wavw", []string{"wave"}, "register it"))
	assert.Equal(t, "register it", near.Remedy("dance", []string{"wave"}, "register it"))
}
