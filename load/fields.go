package load

import (
	"slices"
	"strings"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load/internal/syntax"
)

// fields are the values of a mapping, by the keys of its form. One that is
// missing or empty is nil, and has been reported if that is a mistake, so
// whatever reads a node takes nil in silence.
type fields map[string]*syntax.Node

type reporter interface {
	errorf(at syntax.Pos, format string, args ...any)
}

// readFields checks a mapping, called what, against its form.
func readFields(r reporter, n *syntax.Node, what string, known form) fields {
	f := fields{}
	keys := make([]string, len(known))
	for i := range known {
		keys[i] = known[i].key
	}
	switch {
	case n == nil:
		return f
	case n.Kind == syntax.Scalar, n.Kind == syntax.List:
		r.errorf(n.Pos, "%s is %s here; give a mapping, and %s", what, n.Describe(), oneOf(keys))
		return f
	}
	var meant []string
	for count, p := range n.Pairs {
		i := indexFolded(keys, p.Key.Text)
		switch {
		case count > maxMistakes:
			return f
		case i < 0 && syntax.Fold(p.Key.Text) == "about":
		case i < 0:
			stray := p.Key.Text
			if slices.Contains(keys, "go to") && slices.Contains(targetWords, syntax.Fold(stray)) {
				stray = "goto"
			}
			nearest, _ := near.Nearest(stray, keys)
			meant = append(meant, nearest)
			r.errorf(p.Key.Pos, "%s has no key %s; %s", what, p.Key.Describe(), strayRemedy(stray, keys))
		case slices.ContainsFunc(n.Pairs[:count], func(q syntax.Pair) bool { return indexFolded(keys, q.Key.Text) == i }):
			r.errorf(p.Key.Pos, "the key %s is given twice; remove one, or begin a new item with \"- \"", p.Key.Describe())
		case p.Value.Kind != syntax.Null:
			f[keys[i]] = p.Value
		case known[i].required || !emptiable(known[i].shape):
			meant = append(meant, keys[i])
			r.errorf(p.Key.Pos, "%s has no value; give one, indented beneath it if it is on later lines", p.Key.Describe())
		}
	}
	for _, k := range known {
		if k.required && f[k.key] == nil && !slices.Contains(meant, k.key) {
			r.errorf(n.Pos, "%s needs the key %q; add it", what, k.key)
		}
	}
	return f
}

// emptiable reports whether a shape is a collection, which may have had all of
// its items commented out.
func emptiable(s shape) bool {
	return slices.Contains([]shape{"constants", "variables", "named conditions", "subtrees", "transitions", "considerations", effects, anything}, s)
}

// targetWords are what other formats call a transition's "go to".
var targetWords = []string{"to", "target", "next", "dst"}

func strayRemedy(key string, keys []string) string {
	if name, _, glued := strings.Cut(key, ":"); glued && indexFolded(keys, name) >= 0 {
		return "put a space after the colon"
	}
	if behaviourWords[syntax.Fold(key)] != nil {
		if slices.Contains(keys, "do") {
			return near.Remedy(key, keys, `put a behaviour under "do", or begin a new item with "- "`)
		}
		return near.Remedy(key, keys, `check its indentation, or begin a new item with "- "`)
	}
	return near.Remedy(key, keys, oneOf(keys))
}

func indexFolded(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = syntax.Fold(name)
	return slices.IndexFunc(names, func(other string) bool { return syntax.Fold(other) == name })
}

// readEntries returns the named things in a mapping, or in a list of mappings,
// which keeps their order safe from tools that sort keys.
func readEntries(r reporter, n *syntax.Node, what string) (entries []syntax.Pair) {
	seen := map[string]*syntax.Node{}
	for _, item := range oneOrMany(n) {
		if item.Kind == syntax.Scalar && n.Kind == syntax.List {
			item = syntax.NewMap(item.Pos).Put(item.Text, syntax.NewNull(item.Pos))
		}
		if item.Kind != syntax.Map {
			r.errorf(item.Pos, "the %s are %s here; give a mapping, with each under its name", what, item.Describe())
		}
		for _, p := range item.Pairs {
			switch first := seen[p.Key.Text]; {
			case first != nil:
				r.errorf(p.Key.Pos, "%s is given twice among the %s, first on line %d; rename or remove one", p.Key.Describe(), what, first.Line)
			case strings.TrimSpace(p.Key.Text) == "" || p.Key.Text[0] == '$':
				r.errorf(p.Key.Pos, "%s cannot name one of the %s; give a name, with no leading $", p.Key.Describe(), what)
			default:
				seen[p.Key.Text], entries = p.Key, append(entries, p)
			}
		}
	}
	return entries
}

func oneOrMany(n *syntax.Node) []*syntax.Node {
	switch {
	case n == nil || n.Kind == syntax.Null:
		return nil
	case n.Kind == syntax.List:
		return n.Items
	}
	return []*syntax.Node{n}
}

func (l *loader) fields(n *syntax.Node, what string, s shape) fields {
	if n != nil {
		l.spend(n.Pos, costOfNode+costOfText(n))
	}
	return readFields(l, n, what, forms[s])
}

func (l *loader) named(n *syntax.Node, what string) []syntax.Pair {
	if n != nil {
		l.spend(n.Pos, len(n.Items)+len(n.Pairs)+costOfText(n))
	}
	return readEntries(l, n, what)
}

// each visits a value, or each item if it is a list, through any constants.
func (l *loader) each(n *syntax.Node, visit func(*syntax.Node)) {
	n, leave := l.follow(n)
	defer leave()
	for _, item := range oneOrMany(n) {
		l.spend(item.Pos, 1)
		visit(item)
	}
}

// call is a mapping or a name that stands for a behaviour, a condition or an effect.
type call struct {
	// word is the keyword. It is nil for a name of the game's or the file's.
	word *keyword
	head *syntax.Node // the keyword or the name, as written
	// fields has a name's parameters under "with", as the long form does.
	fields fields
}

// readCall finds the key that says what a mapping is, and checks the others. A
// name can have the keys of named, and anything those of common.
func (l *loader) readCall(n *syntax.Node, what string, words vocabulary, named, common form) (call, bool) {
	l.spend(n.Pos, costOfNode+len(n.Pairs))
	if n.Kind == syntax.Scalar {
		return call{head: syntax.NewScalar(n.Pos, strings.TrimSpace(n.Text)), fields: fields{}}, true
	}
	at := l.head(n, words)
	if at < 0 {
		if n.Kind == syntax.Map && len(n.Pairs) > 0 {
			l.errorf(n.Pos, "nothing here says which %s it is; add a keyword or a name beside %s", what, n.Pairs[0].Key.Describe())
		} else {
			l.errorf(n.Pos, "the %s is %s; give a name, or a mapping that has a keyword", what, n.Describe())
		}
		return call{}, false
	}
	p := n.Pairs[at]
	c := call{head: p.Key, word: l.keyword(p.Key.Text, words)}
	if c.word != nil {
		c.fields = readFields(l, n, syntax.Quote(c.word.name()), slices.Concat(c.word.form, common))
		return c, true
	}
	rest := &syntax.Node{Pos: n.Pos, Kind: syntax.Map, Pairs: slices.Delete(slices.Clone(n.Pairs), at, at+1)}
	if !l.defines(p.Key.Text) && !l.stubs {
		// It may be a keyword misspelt, whose other keys are right.
		rest.Pairs = slices.DeleteFunc(rest.Pairs, func(q syntax.Pair) bool { return syntax.Fold(q.Key.Text) != "do" || len(named) == 0 })
	}
	c.fields = readFields(l, rest, p.Key.Describe(), slices.Concat(named, common))
	if p.Value.Kind != syntax.Null {
		c.fields["with"] = p.Value
	}
	return c, true
}

// keyword returns the keyword that a key is. One that is not in its usual
// spelling gives way to a name that is spelt just so.
func (l *loader) keyword(key string, words vocabulary) *keyword {
	word := words[syntax.Fold(key)]
	if word != nil && key != word.name() && l.defines(key) {
		return nil
	}
	return word
}

func (l *loader) defines(name string) bool {
	return l.entries[name] != nil || l.doc.sections[subtrees].index[name] != nil || l.doc.sections[conditions].index[name] != nil
}

// head returns the place of the first keyword, or else of the first known name,
// or else of the first key that only a name could be, or else -1.
func (l *loader) head(n *syntax.Node, words vocabulary) int {
	for _, is := range []func(key string) bool{
		func(key string) bool { return l.keyword(key, words) != nil },
		func(key string) bool { return l.defines(key) && !companions[key] },
		func(key string) bool { return !companions[syntax.Fold(key)] },
		func(key string) bool { return l.defines(key) },
	} {
		if i := slices.IndexFunc(n.Pairs, func(p syntax.Pair) bool { return is(p.Key.Text) }); i >= 0 {
			return i
		}
	}
	return -1
}

// companions are the keys that go beside a name.
var companions = map[string]bool{"name": true, "about": true, "do": true, "variables": true, "with": true}
