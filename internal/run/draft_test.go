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
	Verify(d.Self(), original)
	assert.True(t, d.Self().Test)
	Verify(d.Self(), replacement)
	assert.False(t, d.Self().Test)
}
