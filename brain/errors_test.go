package brain_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
)

func TestFaultsComeFromTheCallThatMetThemAndTheFrameGoesOn(t *testing.T) {
	cause := errors.New("odd")
	s := stepping(t, oneByOne(brain.Do("grumble", func(c *impContext) {
		c.Fault(nil)
		for range c.Agent.count {
			c.Fault(cause)
		}
	})))
	s.Agent.count = 100
	status, err := s.Brain.Update(s.Agent, 0)
	assert.Equal(t, brain.Success, status)
	assert.ErrorIs(t, err, cause)
	assert.EqualError(t, err, strings.TrimSpace(strings.Repeat("grumble: odd\n", 16)))
	s.Agent.count = 0
	assert.Equal(t, brain.Success, s.Step())
}
