package syntax

import (
	"regexp"
	"slices"
	"strings"
)

// xmlProlog matches what can come before the top element of XML.
const xmlProlog = `^(?s:\s|<\?.*?\?>|<!--.*?-->|<!.*?>)*`

// otherFormats are those of other tools, each with what all of its files match.
var otherFormats = []struct {
	name     string
	patterns []string
}{
	{"SCXML", []string{xmlProlog + `<(\w+:)?scxml[\s/>]`}},
	{"behaviac", []string{xmlProlog + `<(behavior|Behavior)[\s/>]|^\s*\{\s*"behavior"\s*:\s*\{`}},
	{"XState", []string{`\bcreateMachine\s*[(<]|\bMachine\s*\(\s*\{|['"]xstate['"]`}},
	{"XState", []string{`^\s*\{`, `\bstates['"]?\s*:\s*\{`, `\b(initial|id|type)['"]?\s*:`}},
	{"mistreevous", []string{`(?i)^(?s:\s|/\*.*?\*/)*root\s*(\[[^\]]*\]\s*)?(\w+\(.*\)\s*)*\{`}},
	{"mistreevous", []string{`['"]mistreevous['"]|\x60\s*root\s*\{`}},
	{"mistreevous", []string{`^\s*[\[{]`, `\btype['"]?\s*:\s*['"]root['"]`}},
	{"gdx-ai", []string{`^(\s|#.*\n)*((import|subtree)\s+[\w?]+\s*:\s*"|root *(#.*)?\n(\s*\n)*[ \t]+[\w($#])`}},
}

var behavior3 = []*regexp.Regexp{regexp.MustCompile(`^\s*[\[{]`), regexp.MustCompile(`(?i)"nodes"\s*:`), regexp.MustCompile(`(?i)"root"\s*:`)}

// LooksLikeBehavior3 reports whether a file has what all of that format's have, even if it is broken.
func LooksLikeBehavior3(file File) bool {
	text, _ := Decode(file.Label, file.Data) // what cannot be decoded looks like nothing
	return !slices.ContainsFunc(behavior3, func(pattern *regexp.Regexp) bool { return !pattern.MatchString(text) })
}

// OtherFormat returns an error if a file that could not be read looks like the
// work of another tool, so that nobody follows advice on mending it line by line.
func OtherFormat(file File) error {
	text, _ := Decode(file.Label, file.Data) // what cannot be decoded looks like nothing
	lacks := func(pattern string) bool { return !regexp.MustCompile(pattern).MatchString(text) }
	if !strings.HasPrefix(strings.TrimSpace(text), "<") && !lacks(`(?im)(^|[{,]\s*)['"]?(wits|brain)['"]?\s*:`) {
		return nil
	}
	if LooksLikeBehavior3(file) {
		return Pos{file.Label, 1, 1}.Errorf("this looks like behavior3; pass behavior3.Format() to the loader, or convert it to YAML")
	}
	for _, format := range otherFormats {
		if !slices.ContainsFunc(format.patterns, lacks) {
			return Pos{file.Label, 1, 1}.Errorf("this looks like %s, which wits does not read; write the brain again in YAML, as docs/file-format.md describes", format.name)
		}
	}
	return nil
}
