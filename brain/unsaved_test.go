package brain_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
)

func TestWhatIsNotASaveRefusesToBeMarshalled(t *testing.T) {
	for want, state := range map[string]any{
		"a Brain has no JSON form":   stepping(t, idling()).Brain,
		"a Board has no JSON form":   boardOf(t),
		"a Snapshot stays in memory": brain.Snapshot{},
	} {
		_, err := json.Marshal(struct{ State any }{state})
		assert.ErrorContains(t, err, want)
	}
}
