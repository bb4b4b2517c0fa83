package inspect

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/wits/wits/brain"
)

// printable spells out what would break a line or drive a terminal.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		// Some scripts, and emoji, are spelt with the joiners.
		if unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

var escapeQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace

func quote(name string) string { return `"` + printable(escapeQuotes(name)) + `"` }

var longDuration = regexp.MustCompile(`\b((\d+h)?(\d+m)?\d+\.\d{4,}s|\d+\.\d{2,}ms)\b`)

// roundDurations returns a host's text with its times to the millisecond. Frames of a
// sixtieth of a second leave nine decimal places.
func roundDurations(text string) string {
	return printable(longDuration.ReplaceAllStringFunc(text, func(long string) string {
		if d, err := time.ParseDuration(long); err == nil && d >= time.Millisecond {
			return clock(d)
		}
		return long
	}))
}

// title returns a node's kind, and its name if it has one.
func title(n *brain.NodeInfo) string {
	if n.Name == "" {
		return printable(n.Kind)
	}
	return printable(n.Kind) + " " + quote(n.Name)
}

// mention returns how a sentence refers to a node.
func mention(o *brain.Outline, node int) string {
	n := &o.Nodes[node]
	if n.Name != "" {
		return quote(n.Name)
	}
	// A wrapper with no name is known by what it wraps.
	for inner := n; len(inner.Children) == 1 && !o.Nodes[inner.Children[0]].Role.IsState(); {
		if inner = &o.Nodes[inner.Children[0]]; inner.Name != "" {
			return "the " + printable(n.Kind) + " around " + quote(inner.Name)
		}
	}
	return "the " + printable(n.Kind)
}

func number(x float64) string {
	if math.Abs(x) >= 999.5 { // three figures would need an exponent
		return strconv.FormatFloat(x, 'g', 9, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func clock(d time.Duration) string { return d.Round(time.Millisecond).String() }
