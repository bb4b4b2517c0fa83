package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlaceReachesAnEmbeddedOrigin(t *testing.T) {
	option := new(struct{ Origin })
	assert.Empty(t, SourceOf(option.Origin))
	assert.Same(t, option, Place(option, "boss.yaml:14:11"))
	assert.Equal(t, "boss.yaml:14:11", SourceOf(option.Origin))
}
