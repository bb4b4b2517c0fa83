// Package near finds the name that a misspelt one was meant to be.
package near

import (
	"strconv"
	"strings"
)

// longest is the length past which a name is not worth comparing.
const longest = 100

// Nearest returns the candidate that is closest to name, if any is close enough
// to be a slip of the fingers. Case is ignored, and of equals the first in
// sorted order wins, so the order of the candidates does not matter.
func Nearest(name string, candidates []string) (best string, ok bool) {
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return "", false
	}
	least := min(3, (len(typed)+2)/3, len(typed)-1)
	for _, candidate := range candidates {
		meant := []rune(strings.ToLower(candidate))
		if candidate == name || max(len(typed)-len(meant), len(meant)-len(typed)) > least {
			continue
		}
		if d := distance(typed, meant); d < least || d == least && (!ok || candidate < best) {
			best, least, ok = candidate, d, true
		}
	}
	return best, ok
}

// Remedy returns `did you mean "x"?` if there is a near candidate, and otherwise
// the fallback.
func Remedy(name string, candidates []string, fallback string) string {
	if best, ok := Nearest(name, candidates); ok {
		return "did you mean " + strconv.Quote(best) + "?"
	}
	return fallback
}

// distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, last, row = last, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := last[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, last[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
