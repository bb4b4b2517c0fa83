package formula

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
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

// spelling is the text of an expression. It gives the names that [joinWords]
// made their spaces back.
type spelling []rune

func (text spelling) Visit(node *ast.Node) {
	name, ok := (*node).(*ast.IdentifierNode)
	if !ok {
		return
	}
	from := min(name.Location().From, len(text))
	written := string(text[from:min(from+utf8.RuneCountInString(name.Value), len(text))])
	if strings.ReplaceAll(written, " ", "_") == name.Value {
		name.Value = written
	}
}
