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

// Matches reports whether an event is a [Prefix], or continues it.
func Matches(prefix, event string) bool { return prefix == event || Continues(prefix, event) }

// Continues reports whether prefix is empty, or is event up to one of its dots.
func Continues(prefix, event string) bool {
	return prefix == "" || len(prefix) < len(event) && event[len(prefix)] == '.' && event[:len(prefix)] == prefix
}

// Prefixes is a set of what events are, or begin with up to a dot.
type Prefixes map[string]bool

// Match reports whether the set has the event or one of its prefixes.
func (p Prefixes) Match(event string) (found bool) {
	eachPrefix(event, func(prefix string) { found = found || p[prefix] })
	return found
}

// AddAll adds an event and all its prefixes.
func (p Prefixes) AddAll(event string) { eachPrefix(event, func(prefix string) { p[prefix] = true }) }

// eachPrefix visits an event and its prefixes, down to the empty one.
func eachPrefix(event string, visit func(string)) {
	for visit(event); event != ""; visit(event) {
		event = event[:max(0, strings.LastIndexByte(event, '.'))]
	}
}
