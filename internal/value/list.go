package value

import (
	"strconv"
	"strings"
)

// Item returns text as an item of a [List]: as it is, or quoted as in Go if its
// ends would be unclear.
func Item(text string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsAny(text, `",[]{}*`) {
		return strconv.Quote(text)
	}
	return text
}

// List returns items as an outline shows them, as in `[1, north, "a, b"]`.
func List(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// Items returns the texts that a [List] was made of. It reports false unless
// each item is as [Item] would give it, which a nested list is not.
func Items(list string) (texts []string, ok bool) {
	rest, opened := strings.CutPrefix(list, "[")
	rest, closed := strings.CutSuffix(rest, "]")
	var items []string
	for rest != "" {
		item, err := strconv.QuotedPrefix(rest)
		text, _ := strconv.Unquote(item)
		if err != nil || rest[0] != '"' {
			item, _, _ = strings.Cut(rest, ", ")
			text = item
		}
		texts, items = append(texts, text), append(items, Item(text))
		rest = strings.TrimPrefix(rest[len(item):], ", ")
	}
	return texts, opened && closed && List(items) == list
}
