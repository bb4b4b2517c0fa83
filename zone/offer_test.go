package zone

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// A game may name a zone for each dungeon that it opens, and never use the name again.
func TestOldFailuresOfTargetsAreForgotten(t *testing.T) {
	var o offers
	o.block("down", failure{ErrRefused, time.Now().Add(time.Hour)})
	for i := range 100 {
		o.block(fmt.Sprint("dungeon-", i), failure{ErrRefused, time.Now().Add(-time.Second)})
	}
	assert.Len(t, o.failed, 2)
	assert.Error(t, o.blocked("down"))
}
