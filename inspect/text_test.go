package inspect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestTimesAndNumbersAreRoundedForPeople(t *testing.T) {
	w := watch(t, bt.Invert(brain.Action("think", func(c *context) brain.Status {
		c.Report(0, brain.Record{Kind: brain.Measured, Label: "range", Input: 999.75, Value: 0.12345})
		c.Report(0, brain.Record{Kind: brain.Scored})
		c.Report(0, brain.Record{Kind: brain.Noted, Text: "16.666666ms, 1.983333334s, 1m29.983333334s, 1h0m0.016666666s"})
		return brain.Running
	})))
	w.Step()
	assert.Contains(t, w.why("think").String(), "17ms, 1.983s, 1m29.983s, 1h0m0.017s")
	assert.Contains(t, w.why("think").String(), "gave 0.123 for an input of 999.75")
}
