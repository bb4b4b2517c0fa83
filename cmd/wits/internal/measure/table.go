package measure

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Table returns the lines of a table that has a row for each of the summary's.
func (s Summary) Table() []string {
	frozen := slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Suspended > 0 })
	cells := [][]string{{"", "picks", "a run", "share", "time", "in runs", "suspended"}}
	for i, r := range s.Rows {
		if i > 0 && r.Kind == "action" && s.Rows[i-1].Kind != "action" {
			cells = append(cells, nil)
		}
		cells = append(cells, []string{
			strings.Repeat("  ", r.Depth) + r.Kind + " " + r.Name, fmt.Sprint(r.Picks), fmt.Sprintf("%.2f", float64(r.Picks)/float64(s.Runs)),
			percent(100 * r.Share), percent(100 * r.Time), percent(100 * float64(r.Runs) / float64(s.Runs)), percent(100 * r.Suspended),
		})
	}
	for i, row := range cells {
		if row != nil && !frozen {
			cells[i] = row[:len(row)-1]
		}
	}
	return align(cells)
}

func percent(x float64) string { return fmt.Sprintf("%.1f%%", x) }

// align pads the cells of a table, to the left in the first column and to the right in the rest.
func align(cells [][]string) (lines []string) {
	widths := make([]int, len(cells[0]))
	for _, row := range cells {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range cells {
		var line strings.Builder
		for i, cell := range row {
			if i == 0 {
				fmt.Fprintf(&line, "%-*s", widths[i], cell)
			} else {
				fmt.Fprintf(&line, "  %*s", widths[i], cell)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}
