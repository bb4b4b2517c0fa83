package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A comparison is a row of the main table. Its subject and its rival are the
// ends of two benchmarks' names.
type comparison struct {
	name, subject, rival string
	// Its target is to be so many times as fast, or to take at most so many times
	// as long. It may have neither.
	faster, atMost float64
}

var comparisons = []comparison{
	{name: "Tree/agents=1000", subject: "by=wits", rival: "by=hand", atMost: 4},
	{name: "Tree/agents=100000", subject: "by=wits", rival: "by=hand", atMost: 4},
	{name: "Tree/agents=100000", subject: "by=crowd", rival: "by=wits", atMost: 1},
	{name: "Tree/agents=100000", subject: "by=crowd", rival: "by=hand", atMost: 3.5},
	{name: "Idle", subject: "by=sleeping", rival: "by=awake", faster: 10},
	{name: "Machine/shape=flat", subject: "by=wits", rival: "by=looplab", faster: 20},
	{name: "Machine/shape=flat", subject: "by=wits", rival: "by=stateless"},
	{name: "Machine/shape=flat", subject: "by=wits", rival: "by=hand"},
	{name: "Machine/shape=flat", subject: "by=copied", rival: "by=wits", atMost: 1.3},
	{name: "Machine/shape=flat", subject: "by=resolved", rival: "by=wits", faster: 1.5},
	{name: "Machine/shape=nested", subject: "by=wits", rival: "by=stateless", faster: 25},
	{name: "Machine/shape=nested", subject: "by=wits", rival: "by=hand"},
	{name: "Score", subject: "by=wits", rival: "by=hand", atMost: 1},
	{name: "Plan/task=soldier", subject: "by=wits", rival: "by=dijkstra", faster: 5},
	{name: "Plan/task=craft", subject: "by=wits", rival: "by=dijkstra", faster: 5},
	{name: "Plan/task=gripper", subject: "by=wits", rival: "by=dijkstra", faster: 2.5},
	{name: "Plan/task=clutter", subject: "by=wits", rival: "by=dijkstra", faster: 1000},
	{name: "Plan/task=workshop", subject: "by=wits", rival: "by=grounded", faster: 3},
	{name: "Crowd", subject: "workers=2", rival: "workers=1", faster: 1.7},
	{name: "Profile", subject: "by=sampled", rival: "by=plain", atMost: 1.05},
	{name: "World", subject: "op=reload", rival: "op=frame", atMost: 10},
	{name: "World", subject: "op=save", rival: "op=frame", atMost: 15},
	{name: "World", subject: "op=load", rival: "op=frame", atMost: 30},
	{name: "Dynamic", subject: "by=dynamic", rival: "by=static", atMost: 2},
	{name: "Sliced", subject: "rollback=1", rival: "rollback=0", atMost: 3},
	{name: "Sliced", subject: "rollback=8", rival: "rollback=0"},
	{name: "Resume", subject: "nodes=3000", rival: "nodes=30", atMost: 1.5},
}

var bossOps = [][2]string{
	{"frame", "an `Update`"},
	{"observed", "the same, with an observer that counts records"},
	{"recorded", "the same, with an `inspect.Recorder`"},
	{"send", "a `Send` that leaves or enters the fight"},
	{"snapshot", "`Snapshot`, into one that is reused"},
	{"restore", "`Restore`"},
	{"save", "`Save` and `MarshalBinary`"},
	{"load", "`UnmarshalBinary` and `Load`"},
}

var growths = []struct {
	of    string
	usual int
	ops   []string
}{
	{"nodes", 300, []string{"compile", "spawn", "update"}},
	{"states", 100, []string{"compile", "spawn", "update"}},
	{"options", 16, []string{"compile", "spawn", "update"}},
	{"regions", 30, []string{"update"}},
	{"failing-children", 300, []string{"update"}},
	{"failing-options", 100, []string{"update"}},
	{"agents", 10_000, []string{"spawn", "update"}},
}

// tables returns the figures as Markdown.
func (r *results) tables(goVersion string) (string, error) {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }

	line("\nMeasured on %s with %s cores, %s/%s, %s. Each figure is the median of %d runs.\n",
		r.machine["cpu"], r.cores, r.machine["goos"], r.machine["goarch"], goVersion, len(r.runs["Score/by=wits"]))
	line("| Benchmark | Time | Allocations | Against | Its time | Ratio | Target |\n|---|--:|--:|---|--:|---|---|")
	for _, c := range comparisons {
		subject, rival := r.of(c.name+"/"+c.subject), r.of(c.name+"/"+c.rival)
		line("| `%s/%s` | %s | %d | `%s` | %s | %s | %s |",
			c.name, c.subject, duration(subject.ns), subject.allocs, c.rival, duration(rival.ns), ratio(subject.ns, rival.ns), c.verdict(subject.ns, rival.ns))
	}

	line("\nA member of `Idle` takes %s bytes in a crowd that sleeps, and %s in one that does not.",
		figure(r.of("Idle/by=sleeping").bytes), figure(r.of("Idle/by=awake").bytes))

	perSecond := 1e9 / max(1, r.of("Explore").ns)
	line("\n`Explore` visits %s states a second on one core. Its target is 200,000: %s.", figure(perSecond), map[bool]string{true: "met", false: "**missed**"}[perSecond >= 200_000])

	line("\n### A boss\n\n| `Boss/op=` | What is timed | Time | Allocations |\n|---|---|--:|--:|")
	for _, op := range bossOps {
		got := r.of("Boss/op=" + op[0])
		line("| `%s` | %s | %s | %d |", op[0], op[1], duration(got.ns), got.allocs)
	}

	line("\n### Growth\n\n| `Growth/op=` | Size | Time | At ten times the size | Ratio |\n|---|---|--:|--:|--:|")
	for _, g := range growths {
		for _, op := range g.ops {
			at := func(size int) float64 { return r.of(fmt.Sprintf("Growth/op=%s/%s=%d", op, g.of, size)).ns }
			small, large := at(g.usual), at(10*g.usual)
			line("| `%s` | %s %s | %s | %s | %.1f |", op, figure(float64(g.usual)), g.of, duration(small), duration(large), large/small)
		}
	}
	return r.complete(out.String())
}

var headlines = []struct{ work, subject, rival, against string }{
	{"a frame of 100,000 behaviour trees, on one core", "Tree/agents=100000/by=wits", "Tree/agents=100000/by=hand", "hand-written `if` and `switch`"},
	{"a frame of a million agents, most of them waiting", "Idle/by=sleeping", "Idle/by=awake", "updating them all"},
	{"an event and its transition", "Machine/shape=flat/by=wits", "Machine/shape=flat/by=looplab", "looplab/fsm"},
	{"a decision among 16 options", "Score/by=wits", "Score/by=hand", "scoring them by hand"},
	{"a plan of 17 steps", "Plan/task=gripper/by=wits", "Plan/task=gripper/by=dijkstra", "Dijkstra's algorithm"},
}

// headlines returns the README's table.
func (r *results) headlines() (string, error) {
	text := "\n| Work | Time | Against |\n|---|--:|---|\n"
	for _, h := range headlines {
		subject, rival := r.of(h.subject).ns, r.of(h.rival).ns
		text += fmt.Sprintf("| %s | %s | %s as %s |\n", h.work, duration(subject), ratio(subject, rival), h.against)
	}
	return r.complete(text)
}

func (c comparison) verdict(subject, rival float64) string {
	outcome := map[bool]string{true: "met", false: "**missed**"}
	switch {
	case c.faster > 0:
		return figure(c.faster) + "× as fast: " + outcome[subject*c.faster <= rival]
	case c.atMost > 0:
		return "at most " + figure(c.atMost) + "× as long: " + outcome[subject <= rival*c.atMost]
	}
	return ""
}

func ratio(subject, rival float64) string {
	if subject < rival {
		return figure(rival/subject) + "× as fast"
	}
	return figure(subject/rival) + "× as long"
}

func duration(ns float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return figure(ns) + " " + unit
		}
		ns /= 1000
	}
	return figure(ns) + " s"
}

// figure gives x to three significant digits, with commas between thousands.
func figure(x float64) string {
	if x < 999.5 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	unit := math.Pow10(int(math.Log10(x)) - 2)
	digits := strconv.FormatFloat(math.Round(x/unit)*unit, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
