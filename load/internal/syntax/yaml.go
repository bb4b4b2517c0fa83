package syntax

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

type yamlReader struct {
	file     string
	anchors  map[*yaml.Node]*anchor
	count    int
	deepest  int
	bangs    map[Pos]bool
	mistakes Mistakes
	limit    error
}

// anchor is a value that aliases may repeat. Its node is nil while it is being read.
type anchor struct {
	node         *Node
	size, height int
}

func parseYAML(file, text string) (*Node, error) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " "); strings.IndexAny(rest, "\u00a0\u3000") == 0 {
			return nil, Pos{file, i + 1, len(line) - len(rest) + 1}.Errorf("the line is indented with a non-breaking or wide space, which YAML takes for a letter; use plain spaces")
		}
	}
	for i, line := range lines {
		if before, _, ok := strings.Cut(line, ":\u00a0"); ok && !strings.ContainsAny(before, "#\"':") {
			return nil, Pos{file, i + 1, utf8.RuneCountInString(before) + 2}.Errorf("a non-breaking space follows the colon, and YAML takes it for a letter; use a plain space")
		}
	}
	if err := dropVersion(file, lines); err != nil {
		return nil, err
	}
	documents, err := decodeYAML(strings.Join(lines, "\n"))
	switch {
	case err != nil:
		return nil, explainYAML(file, lines, err)
	case len(documents) == 0:
		return NewNull(Pos{file, 1, 1}), nil
	case len(documents) > 1:
		return nil, Pos{file, documents[1].Line, documents[1].Column}.Errorf("a second YAML document begins here; remove the --- before it, or move it to a file and include that")
	}
	r := &yamlReader{file: file, anchors: map[*yaml.Node]*anchor{}, bangs: loneBangs(file, text)}
	root := r.value(documents[0], 0)
	if r.limit != nil {
		return nil, r.limit
	}
	if err := r.mistakes.Err(); err != nil {
		return nil, err
	}
	return root, nil
}

var versionDirective = regexp.MustCompile(`^%YAML\s+(\d+)\.\d+(\s+#.*)?$`)

// dropVersion blanks a %YAML directive, since the parser takes only 1.1. What
// 1.2 changed is the meaning of scalars, which a [Node] leaves as text.
func dropVersion(file string, lines []string) error {
	for i, line := range lines {
		switch found := versionDirective.FindStringSubmatch(line); {
		case found != nil && found[1] != "1":
			return Pos{file, i + 1, 1}.Errorf("this version of YAML is not known; write %%YAML 1.2, or remove the line")
		case found != nil:
			lines[i] = ""
		case line != "" && strings.IndexAny(strings.TrimSpace(line), "#%") != 0:
			return nil
		}
	}
	return nil
}

var (
	loneBang = regexp.MustCompile(`(?:&[\w-]+\s+)?(!)(?:\s|$)`)
	// rareBreaks are the other characters at which YAML begins a new line.
	rareBreaks   = strings.NewReplacer("\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge"}
)

// loneBangs returns where a value would begin if it had the ! of "! stunned".
// The parser takes that for an empty tag, and leaves no trace of it.
func loneBangs(file, text string) map[Pos]bool {
	if !strings.Contains(text, "!") {
		return nil
	}
	text = rareBreaks.Replace(text)
	lines, found := NewLines(file, text), map[Pos]bool{}
	for _, span := range loneBang.FindAllStringSubmatchIndex(text, -1) {
		found[lines.At(span[0])], found[lines.At(span[2])] = true, true
	}
	return found
}

// decodeYAML returns the first two documents that are not empty.
func decodeYAML(text string) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			documents = append(documents, root)
		}
	}
	return documents, nil
}

func (r *yamlReader) admit(at Pos, size, depth int) bool {
	r.count, r.deepest = r.count+size, max(r.deepest, depth)
	switch {
	case r.limit != nil:
	case r.count > MaxNodes:
		r.limit = tooMany(at)
	case depth > MaxDepth:
		r.limit = tooDeep(at)
	}
	return r.limit == nil
}

func (r *yamlReader) value(y *yaml.Node, depth int) *Node {
	n := NewNull(Pos{r.file, y.Line, y.Column})
	if y.Kind == yaml.AliasNode {
		if a := r.anchors[y.Alias]; a == nil || a.node == nil {
			r.mistakes.Errorf(n.Pos, "the alias *%s is inside what it stands for; loop with a transition or a repeat", y.Value)
		} else if r.admit(n.Pos, a.size, depth+a.height) {
			return a.node
		}
		return n
	}
	if y.Anchor != "" {
		a, count, deepest := new(anchor), r.count, r.deepest
		r.anchors[y], r.deepest = a, depth
		defer func() {
			*a = anchor{n, r.count - count, r.deepest - depth}
			r.deepest = max(r.deepest, deepest)
		}()
	}
	// Long text counts for more, since each alias of it is written out in full.
	if !r.admit(n.Pos, 1+len(y.Value)/64, depth) {
		return n
	}
	if r.bangs[n.Pos] || y.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, y.Tag) {
		delete(r.bangs, n.Pos) // a mapping begins where its first key does
		r.mistakes.Errorf(n.Pos, "%s", leadingBang)
	}
	switch {
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Items = append(n.Items, r.value(item, depth+1))
		}
	case y.Kind == yaml.MappingNode:
		r.mapping(n, y, depth)
	case y.Tag != "!!null":
		n.Kind, n.Text = Scalar, Compose(y.Value)
		n.Quoted = y.Style&^yaml.TaggedStyle != 0 || y.Style != 0 && y.Tag == "!!str"
		if y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			n.Text = strings.TrimRight(n.Text, "\n")
		}
	}
	return n
}

func (r *yamlReader) mapping(n *Node, y *yaml.Node, depth int) {
	n.Kind = Map
	var merges []merge
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, value := r.value(y.Content[i], depth+1), r.value(y.Content[i+1], depth+1)
		switch {
		case y.Content[i].Tag == "!!merge" && value.Kind == List:
			for _, item := range value.Items {
				merges = append(merges, merge{len(n.Pairs), item})
			}
		case y.Content[i].Tag == "!!merge":
			merges = append(merges, merge{len(n.Pairs), value})
		case key.Kind == Null && y.Content[i].Value != "":
			n.Pairs = append(n.Pairs, Pair{NewScalar(key.Pos, y.Content[i].Value), value})
		case key.Kind != Scalar:
			r.mistakes.Errorf(key.Pos, "the key is %s; give a name", key.Describe())
		case i > 0 && value.Kind == Null && splitNumber(y.Content[i-1], key):
			r.mistakes.Errorf(key.Pos, "%s", decimalComma)
		default:
			n.Pairs = append(n.Pairs, Pair{key, value})
		}
	}
	if merges != nil && r.limit == nil {
		n.Pairs = r.merged(n.Pairs, merges)
	}
}

// splitNumber reports whether a key is what follows the comma of {speed: 1,5}.
func splitNumber(before *yaml.Node, key *Node) bool {
	return strings.IndexAny(key.Text, digits) == 0 && before.Line == key.Line &&
		before.Column+utf8.RuneCountInString(before.Value)+1 == key.Column
}

// merge is a mapping that << brings in, after so many of the pairs written out.
type merge struct {
	after int
	from  *Node
}

// merged puts each key where it first appears, written out or merged, so that
// overriding a state does not move it. A pair that is written out wins over
// merged ones, and an earlier merge over a later one.
func (r *yamlReader) merged(own []Pair, merges []merge) (pairs []Pair) {
	written, placed := map[string]int{}, map[string]bool{}
	for i, p := range slices.Backward(own) {
		written[p.Key.Text] = i
	}
	place := func(p Pair) {
		if i, overridden := written[p.Key.Text]; overridden {
			p = own[i]
		}
		if !placed[p.Key.Text] {
			placed[p.Key.Text], pairs = true, append(pairs, p)
		}
	}
	for i := 0; i <= len(own); i++ {
		for ; len(merges) > 0 && merges[0].after == i; merges = merges[1:] {
			from := merges[0].from
			if from.Kind != Map {
				r.mistakes.Errorf(from.Pos, "<< merges mappings, and this is %s; give an alias of a mapping", from.Describe())
			}
			for _, p := range from.Pairs {
				place(p)
			}
		}
		if i < len(own) && written[own[i].Key.Text] == i {
			place(own[i])
		} else if i < len(own) {
			pairs = append(pairs, own[i]) // a duplicate, for its reader to report
		}
	}
	return pairs
}

const leadingBang = `YAML takes a leading ! for a tag; write "not" instead, or put the whole expression in quotation marks`

var (
	yamlPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	bang       = regexp.MustCompile(`[:\-\[,] +!`)
)

// explainYAML gives a parser's error its true line, and its likely cause.
func explainYAML(file string, lines []string, err error) error {
	problem, at := yamlPrefix.ReplaceAllString(err.Error(), ""), Pos{file, 1, 1}
	if m := yamlPrefix.FindStringSubmatch(err.Error()); m != nil && m[1] != "" {
		at.Line, _ = strconv.Atoi(m[1])
		at.Line = min(max(at.Line, 1), len(lines))
	}
	if strings.Contains(problem, "max depth") {
		return tooDeep(at)
	}
	// The parser often names the line where the enclosing block began. The
	// mistake is on the last line of the shortest start of the file that gives the same error.
	const affordable = 200_000
	if from := at.Line - 1; len(strings.Join(lines, "")) < affordable {
		at.Line = min(len(lines), from+1+sort.Search(len(lines)-from, func(i int) bool {
			_, again := decodeYAML(strings.Join(lines[:from+i+1], "\n") + "\n")
			return again != nil && again.Error() == err.Error()
		}))
	}
	line := lines[at.Line-1]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	at.Column = len(indent) + 1
	remedy := "check the indentation, brackets and quotation marks"
	switch found := bang.FindStringIndex(line); {
	case strings.Contains(indent, "\t"):
		at.Column = strings.Index(indent, "\t") + 1
		return at.Errorf("the line is indented with a tab, which YAML does not allow; use spaces")
	case strings.HasPrefix(line, "```"):
		return at.Errorf("%s", fence)
	case found != nil:
		at.Column = utf8.RuneCountInString(line[:found[1]])
		return at.Errorf("%s", leadingBang)
	case strings.Contains(problem, "mapping values are not allowed"):
		remedy = `check the indentation, and put a value that contains ": " in quotation marks`
	case strings.Contains(problem, "unknown anchor"):
		remedy = "define the anchor above, or put a value that begins with * in quotation marks"
	case strings.Contains(line, "\t"):
		remedy = "use spaces in place of tabs"
	}
	return at.Errorf("this is not YAML: %s; %s", Printable(problem), remedy)
}
