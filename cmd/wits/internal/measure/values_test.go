package measure

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseValues(t *testing.T) {
	for in, want := range map[[2]string]string{
		{"0.1..0.5", "0.1"}: "0.1 0.2 0.3 0.4 0.5", {"-0.3..0.1", "0.1"}: "-0.3 -0.2 -0.1 0 0.1", {"0..1", "0.4"}: "0 0.4 0.8 1",
		{"0..50", ""}: "0 5 10 15 20 25 30 35 40 45 50", {"0..1s", "500ms"}: "0s 500ms 1s", {"low, high", ""}: "low high",
	} {
		v, err := ParseValues(in[0], in[1], false)
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(v.Texts, " "))
	}
	for in, says := range map[[2]string]string{
		{"a..b", ""}: "not a range", {"1..2s", ""}: "not a range", {"1..", ""}: "not a range", {"0..inf", ""}: "not a range", {"2..2", ""}: "does not rise",
		{"0..1", "0"}: "does not suit", {"1s..2s", "1"}: "does not suit", {"0..1", "1e-9"}: "more than 1000", {"1,2", "1"}: "no steps", {"1,,2", ""}: "empty",
	} {
		_, err := ParseValues(in[0], in[1], false)
		assert.ErrorContains(t, err, says, in)
	}
}

// Whatever values are taken can be laid out.
func FuzzSweep(f *testing.F) {
	for _, seed := range [][2]string{{"0..1", ""}, {"1s..2m", "7s"}, {"<a>,b&", ""}, {"3,1,2", ""}, {"5,1", ""}, {"0..1e-320", ""}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, step string) {
		values, err := ParseValues(text, step, false)
		if err != nil || len(values.Texts) > 50 {
			return
		}
		aim := 30.0
		s := &Sweep{Of: text, Values: values, Measure: "share", Aim: &aim}
		for i := range values.Texts {
			summary := Summary{Runs: 1}
			for j := range MaxLines + 1 {
				summary.Rows = append(summary.Rows, Row{Kind: "option", Path: fmt.Sprint(j), Name: step, Share: float64(i*j%5) / 5})
			}
			s.Summaries = append(s.Summaries, summary)
		}
		s.Rows = s.All()
		var plot struct {
			Lines []struct {
				Points string `xml:"points,attr"`
			} `xml:"polyline"`
		}
		require.NoError(t, xml.Unmarshal(s.SVG(""), &plot))
		require.Len(t, plot.Lines, MaxLines)
		assert.Regexp(t, `^[\d., ]+$`, plot.Lines[0].Points)
		assert.Len(t, s.Table(), 1+len(values.Texts))
		assert.Len(t, s.Crossings(), len(s.Rows))
	})
}
