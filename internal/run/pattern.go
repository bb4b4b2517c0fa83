package run

import "strings"

// Prefix returns what a listener's pattern, such as "hit" or "hit.*", asks an
// event to begin with. That is empty for "*". It reports false for a pattern
// that has a * anywhere else.
func Prefix(pattern string) (prefix string, ok bool) {
	if prefix = strings.TrimSuffix(strings.TrimSuffix(pattern, ".*"), "."); prefix == "*" {
		return "", true
	}
	return prefix, !strings.Contains(prefix, "*")
}

// PatternRemedy ends a mistake about a pattern that [Prefix] refuses.
const PatternRemedy = `use "*" alone, or after the last dot`

// Continues reports whether prefix is empty, or is event up to one of its dots.
func Continues(prefix, event string) bool {
	return prefix == "" || len(prefix) < len(event) && event[len(prefix)] == '.' && event[:len(prefix)] == prefix
}
