package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClaimsHoldOnlyForTheFunctionThatTheyWereMadeOf(t *testing.T) {
	d := &Draft{Infos: []*Info{{}}}
	returning := func(n int) func() int { return func() int { return n } }
	original, replacement := returning(1), returning(2)
	Claim(d, original, Claims{Test: true})
	d.Self().Settle(Erase(original))
	assert.True(t, d.Self().Test)
	d.Self().Settle(Erase(replacement))
	assert.False(t, d.Self().Test)
}
