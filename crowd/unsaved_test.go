package crowd_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/crowd"
)

func TestWhatIsNotASaveRefusesToBeMarshalled(t *testing.T) {
	for want, state := range map[string]any{
		"a Crowd has no JSON form":   new(crowd.Crowd[*ant]),
		"a Snapshot stays in memory": crowd.Snapshot{},
	} {
		_, err := json.Marshal(struct{ State any }{state})
		assert.ErrorContains(t, err, want)
	}
}
