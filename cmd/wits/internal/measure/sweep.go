package measure

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sweep is one measure of some rows, for each value of a constant or a variable.
type Sweep struct {
	// Of names the constant or the variable.
	Of     string
	Values Values
	// Measure is "share", "time", "picks" or "runs".
	Measure string
	// Summaries has one for each value.
	Summaries []Summary
	// Rows are those to show. Only their kinds, paths and names count.
	Rows []Row
	// Aim, unless it is nil, is a figure to look for.
	Aim *float64
}

// All returns each row that any of the summaries has.
func (s *Sweep) All() (rows []Row) {
	seen := map[[2]string]bool{}
	for _, summary := range s.Summaries {
		for _, r := range summary.Rows {
			if key := [2]string{r.Kind, r.Path}; !seen[key] {
				seen[key], rows = true, append(rows, r)
			}
		}
	}
	return rows
}

// Changing returns the rows whose figures are not all the same. It leaves out the actions,
// which mostly repeat the rest, unless there is nothing else.
func (s *Sweep) Changing() []Row {
	rows := slices.DeleteFunc(s.All(), func(r Row) bool { return s.spread(r) == 0 })
	if chosen := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Kind == "action" }); len(chosen) > 0 {
		return chosen
	}
	return rows
}

func (s *Sweep) spread(row Row) float64 {
	figures := s.figures(row)
	return slices.Max(figures) - slices.Min(figures)
}

// figures returns a row's measure for each value, as a percentage unless it is of picks.
func (s *Sweep) figures(row Row) []float64 {
	figures := make([]float64, len(s.Summaries))
	for i, summary := range s.Summaries {
		at := slices.IndexFunc(summary.Rows, func(r Row) bool { return r.Kind == row.Kind && r.Path == row.Path })
		if at < 0 {
			continue
		}
		switch r, runs := summary.Rows[at], float64(summary.Runs); s.Measure {
		case "picks":
			figures[i] = float64(r.Picks) / runs
		case "runs":
			figures[i] = 100 * float64(r.Runs) / runs
		case "time":
			figures[i] = 100 * r.Time
		default:
			figures[i] = 100 * r.Share
		}
	}
	return figures
}

func (s *Sweep) spell(figure float64) string {
	if s.Measure == "picks" {
		return fmt.Sprintf("%.2f", figure)
	}
	return percent(figure)
}

// Title says what the figures are.
func (s *Sweep) Title() string {
	return map[string]string{"share": "share of the picks", "time": "share of the time", "picks": "picks in a run", "runs": "runs in which it is picked"}[s.Measure]
}

// label returns a row's name, with as much more as tells it from the others.
func (s *Sweep) label(row Row) string {
	var alike []Row
	for _, r := range s.Rows {
		if r.Name == row.Name && r != row {
			alike = append(alike, r)
		}
	}
	switch {
	case alike == nil:
		return row.Name
	case row.Kind == "action" || !slices.ContainsFunc(alike, func(r Row) bool { return r.Kind == row.Kind }):
		return row.Kind + " " + row.Name
	}
	return row.Path
}

// cells has a heading, and then a row for each value.
func (s *Sweep) cells(spell func(float64) string) [][]string {
	cells := [][]string{{s.Of}}
	for _, text := range s.Values.Texts {
		cells = append(cells, []string{text})
	}
	for _, r := range s.Rows {
		cells[0] = append(cells[0], s.label(r))
		for i, figure := range s.figures(r) {
			cells[i+1] = append(cells[i+1], spell(figure))
		}
	}
	return cells
}

// Table returns the lines of a table that has a row for each value.
func (s *Sweep) Table() []string { return align(s.cells(s.spell)) }

// CSV is the table for a spreadsheet. Its percentages have no sign, and its durations are in seconds.
func (s *Sweep) CSV() []byte {
	cells := s.cells(func(x float64) string { return strconv.FormatFloat(x, 'f', 3, 64) })
	for i, x := range s.Values.numbers {
		cells[i+1][0] = Values{}.spell(x, 12)
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(cells) // a buffer cannot fail
	return out.Bytes()
}

// Crossings says, for each row, at about which values its figure is the aim.
func (s *Sweep) Crossings() (lines []string) {
	for _, r := range s.Rows {
		figures, aim := s.figures(r), *s.Aim
		var found []string
		for i, y := range figures {
			switch {
			case y == aim && (i == 0 || figures[i-1] != aim):
				found = append(found, s.Values.Texts[i])
			case i == 0 || (figures[i-1]-aim)*(y-aim) >= 0:
			case s.Values.numbers == nil:
				found = append(found, "between "+s.Values.Texts[i-1]+" and "+s.Values.Texts[i])
			default:
				from, to := s.Values.numbers[i-1], s.Values.numbers[i]
				found = append(found, "about "+s.Values.spell(from+(to-from)*(aim-figures[i-1])/(y-figures[i-1]), 3))
			}
		}
		if found == nil {
			lines = append(lines, fmt.Sprintf("%s is never %s: it goes from %s to %s", s.label(r), s.spell(aim), s.spell(slices.Min(figures)), s.spell(slices.Max(figures))))
		} else {
			lines = append(lines, fmt.Sprintf("%s is %s where %s is %s", s.label(r), s.spell(aim), s.Of, strings.Join(found, ", or ")))
		}
	}
	return lines
}
