package load_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

func TestAReasonersSteadinessInAFile(t *testing.T) {
	def := mustCompile(t, `brain:
  reasoner:
    back off: [1s, 30s]
    relative margin: 0.1
    margin lasts: true
    options:
      one: {do: idle, back off: [2s, 1m]}
      two: {do: idle, retry after: 1s}`)
	idles := brain.Action("idle", idle)
	twin, err := brain.Compile[*boss](utility.Reasoner(
		utility.NewOption("one", idles).BackOff(2*time.Second, time.Minute), utility.NewOption("two", idles).RetryAfter(time.Second),
	).BackOff(time.Second, 30*time.Second).RelativeMargin(0.1).MarginLasts())
	require.NoError(t, err)
	assert.Equal(t, outline(twin), outline(def))
	assert.Contains(t, outline(def), "2s to 1m0s")

	for option, want := range map[string]string{
		"back off: [1s, 2s], retry after: 1s": `"back off" takes the place of "retry after"`,
		"back off: [2s, 1s]":                  "the back-off is 2s to 1s",
		"back off: 1s":                        "b.yaml:2:",
	} {
		_, err := compile(registry(), "brain: {reasoner: {options: {one: {do: idle, "+option+"}}}}")
		assert.ErrorContains(t, err, want)
	}
}
