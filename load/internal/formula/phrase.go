package formula

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// reserved are the words of expr that are not among the keywords.
var reserved = []string{"startsWith", "endsWith", "matches", "let", "if", "else"}

// joinWords puts _ for the space between two words, neither of which is the
// language's own, so that expr reads "sees player" as one name.
func joinWords(text string) string {
	out, end := []byte(text), -1 // of the last token, if that was a word
	for _, span := range tokens.FindAllStringIndex(text, -1) {
		token := text[span[0]:span[1]]
		head, _, _ := strings.Cut(strings.TrimLeft(token, "$."), ".")
		// A lone _ stands for a duration.
		if !IsName(head) || token == "_" || slices.Contains(keywords, token) || slices.Contains(reserved, token) {
			end = -1
			continue
		}
		if end >= 0 && text[end:span[0]] == " " && strings.HasPrefix(token, head) {
			out[end] = '_'
		}
		end = span[1]
	}
	return string(out)
}

// asWritten returns the first name of a path with the spaces that [joinWords] took.
func (c *compiler) asWritten(first step) string {
	rest := c.text[min(first.node.Location().From, len(c.text)):]
	if len(rest) > 0 && rest[0] == '$' {
		rest = rest[1:]
	}
	written := string(rest[:min(utf8.RuneCountInString(first.name), len(rest))])
	if strings.ReplaceAll(written, " ", "_") != first.name {
		return first.name
	}
	return written
}
