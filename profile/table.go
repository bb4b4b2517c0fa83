package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

// String returns a table of the nodes, as a tree. Its figures are for an average frame.
func (p *Profile) String() string {
	depths := make([]int, len(p.Nodes))
	return p.table(p.Nodes, func(i int, n *Node) string {
		if n.Parent >= 0 {
			depths[i] = depths[n.Parent] + 1
		}
		return strings.Repeat("  ", depths[i]) + n.Label
	})
}

// Top returns a table of the n nodes that have the most time of their own, by their paths.
func (p *Profile) Top(n int) string {
	nodes := slices.Clone(p.Nodes)
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(b.Self, a.Self) })
	return p.table(nodes[:max(0, min(n, len(nodes)))], func(_ int, n *Node) string { return n.Path })
}

func (p *Profile) table(nodes []Node, name func(int, *Node) string) string {
	switch {
	case p.Frames == 0:
		return "no frames; run them with profile.Update or profile.Frame\n"
	case len(p.Nodes) == 0:
		return fmt.Sprintf("no samples in %s; run more, since only some of a brain's frames are sampled\n", counted(p.Frames, "frame"))
	}
	var out strings.Builder
	frames, all := float64(p.Frames), p.Nodes[0].Total
	perFrame := func(d time.Duration) string { return duration(float64(d) / frames) }
	share := func(d time.Duration) string { return fmt.Sprintf("%.1f%%", 100*float64(d)/float64(max(1, all))) }
	fmt.Fprintf(&out, "%s a frame, from %s\n", perFrame(all), p.basis())

	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "total\t\tself\t\tcalls\tstarts\tself/call\tsamples\t  node\n")
	for i := range nodes {
		n, each, note := &nodes[i], "-", ""
		if n.Calls > 0 {
			each = duration(float64(n.Self) / float64(n.Calls))
		}
		if n.Gone {
			note = " (gone)"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%d\t  %s%s\n", perFrame(n.Total), share(n.Total), perFrame(n.Self), share(n.Self),
			figure(float64(n.Calls)/frames), figure(float64(n.Starts)/frames), each, n.Samples, oneLine.Replace(name(i, n)), note)
	}
	_ = w.Flush() // a Builder takes everything
	return out.String()
}

// basis says what the figures are estimated from.
func (p *Profile) basis() string {
	return counted(p.Samples, "sample") + " in " + counted(p.Frames, "frame")
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// oneLine keeps a name, such as an expression written over several lines, in its cell.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ", "\v", " ", "\f", " ")

func duration(ns float64) string {
	if ns < 0.5 {
		return "0"
	}
	for _, unit := range []string{"ns", "µs", "ms"} {
		if ns < 999.5 {
			return figure(ns) + unit
		}
		ns /= 1000
	}
	return figure(ns) + "s"
}

// figure gives x to three significant digits, or as a whole number if it has more.
func figure(x float64) string {
	if x >= 999.5 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}
