package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const page = "before\n" + beginMark + "stale\n" + endMark + "after\n"

// output has three runs of every benchmark that the tables need, with a median of 100 ns.
func output(t *testing.T) string {
	r, err := parse(strings.NewReader(""))
	require.NoError(t, err)
	_, err = r.tables("")
	require.ErrorContains(t, err, "no result for Boss/op=frame, ")
	text, seen := "goos: plan9\ngoarch: arm\ncpu: Abacus  \n", map[string]bool{}
	for _, name := range r.missing {
		if !seen[name] {
			seen[name] = true
			text += fmt.Sprintf("Benchmark%[1]s-4 \t 9 \t 100.0 ns/op \t 233.8 B/member \t 0 B/op \t 0 allocs/op\nBenchmark%[1]s-4 9 900 ns/op 5 ns/agent 8 B/op 1 allocs/op\n", name)
			text += fmt.Sprintf("Benchmark%s-4 9 40 ns/op 0 allocs/op\n", name)
		}
	}
	return text
}

func rewrite(t *testing.T, page, output string) (string, error) {
	path := filepath.Join(t.TempDir(), "page.md")
	require.NoError(t, os.WriteFile(path, []byte(page), 0o600))
	failure := run([]string{path}, strings.NewReader(output))
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text), failure
}

func TestTheMediansReplaceTheFigures(t *testing.T) {
	text, err := rewrite(t, page, output(t)+strings.Repeat("BenchmarkCrowd/workers=2-4 9 50 ns/op 8 B/op 3 allocs/op\n", 2)+"PASS\n")
	require.NoError(t, err)
	assert.Regexp(t, "(?s)^before\n.*\nafter\n$", text)
	assert.NotContains(t, text, "stale")
	assert.Contains(t, text, "Measured on Abacus with 4 cores, plan9/arm")
	assert.Contains(t, text, "median of 3 runs")
	assert.Contains(t, text, "takes 234 bytes")
	assert.Contains(t, text, "| `Crowd/workers=2` | 50 ns | 3 | `workers=1` | 100 ns | 2× as fast | 1.7× as fast: met |")
	assert.Contains(t, text, "| 1× as long | 1,000× as fast: **missed** |")
	assert.Contains(t, text, "| 1× as long | at most 4× as long: met |")
}

func TestASecondPageGetsTheHeadlines(t *testing.T) {
	paths := []string{filepath.Join(t.TempDir(), "page.md"), filepath.Join(t.TempDir(), "README.md")}
	for _, path := range paths {
		require.NoError(t, os.WriteFile(path, []byte(page), 0o600))
	}
	require.NoError(t, run(paths, strings.NewReader(output(t))))
	text, err := os.ReadFile(paths[1])
	require.NoError(t, err)
	assert.Contains(t, string(text), "| a plan of 17 steps | 100 ns | 1× as long as Dijkstra's algorithm |")
}

func TestBadInputLeavesThePageAlone(t *testing.T) {
	for _, c := range []struct{ page, output, want string }{
		{page, output(t) + "    --- FAIL: BenchmarkScore\n", "mend that first"},
		{page, strings.ReplaceAll(output(t), "Resume", "Other"), "no result for Resume/nodes=30, Resume/nodes=3000;"},
		{page, "BenchmarkScore 1 1.2.3 ns/op 0 allocs/op\n", "cannot read"},
		{"no marks\n", output(t), "no place for figures"},
	} {
		text, err := rewrite(t, c.page, c.output)
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, c.page, text)
	}
	assert.ErrorContains(t, run(nil, nil), "name one page")
}

func TestDurationsHaveThreeDigits(t *testing.T) {
	for ns, want := range map[float64]string{2.345678: "2.35 ns", 999.6: "1 µs", 45_678: "45.7 µs", 1.2e8: "120 ms", 2e9: "2 s"} {
		assert.Equal(t, want, duration(ns))
	}
	assert.Equal(t, "541,000", figure(540_567))
}
