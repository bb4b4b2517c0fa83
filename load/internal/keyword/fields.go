package keyword

import (
	"slices"
	"strings"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load/internal/syntax"
)

// Fields are the values of a mapping, by the keys of its form. One that is
// missing or empty is nil, and has been reported if that is a mistake.
type Fields map[string]*syntax.Node

// First returns the first of some keys that is given, or nothing.
func (f Fields) First(keys ...string) string {
	if i := slices.IndexFunc(keys, func(key string) bool { return f[key] != nil }); i >= 0 {
		return keys[i]
	}
	return ""
}

// Reporter takes mistakes.
type Reporter interface {
	Errorf(at syntax.Pos, format string, args ...any)
}

// ReadFields checks a mapping against its form. Messages call it what.
func ReadFields(r Reporter, n *syntax.Node, what string, known Form) Fields {
	f, keys := Fields{}, known.Keys()
	switch {
	case n == nil:
		return f
	case n.Kind == syntax.Scalar, n.Kind == syntax.List:
		r.Errorf(n.Pos, "%s is %s here; give a mapping, and %s", what, n.Describe(), syntax.OneOf(keys))
		return f
	}
	var meant []string
	for count, p := range n.Pairs {
		i := syntax.IndexFolded(keys, p.Key.Text)
		switch {
		case count > syntax.MaxMistakes:
			return f
		case i < 0 && syntax.Fold(p.Key.Text) == "about":
		case i < 0:
			stray := p.Key.Text
			if slices.Contains(keys, "go to") && slices.Contains(targetWords, syntax.Fold(stray)) {
				stray = "goto"
			}
			nearest, _ := near.Nearest(stray, keys)
			meant = append(meant, nearest)
			r.Errorf(p.Key.Pos, "%s has no key %s; %s", what, p.Key.Describe(), strayRemedy(stray, keys))
		case slices.ContainsFunc(n.Pairs[:count], func(q syntax.Pair) bool { return syntax.IndexFolded(keys, q.Key.Text) == i }):
			r.Errorf(p.Key.Pos, "the key %s is given twice; remove one, or begin a new item with \"- \"", p.Key.Describe())
		case p.Value.Kind != syntax.Null:
			f[keys[i]] = p.Value
		case known[i].Required || !emptiable(known[i].Shape):
			meant = append(meant, keys[i])
			r.Errorf(p.Key.Pos, "%s has no value; give one, indented beneath it if it is on later lines", p.Key.Describe())
		}
	}
	for _, k := range known {
		if k.Required && f[k.Key] == nil && !slices.Contains(meant, k.Key) {
			r.Errorf(n.Pos, "%s needs the key %q; add it", what, k.Key)
		}
	}
	return f
}

// emptiable reports whether a shape is a collection, which may have had all of
// its items commented out.
func emptiable(s Shape) bool {
	return slices.Contains([]Shape{"constants", "variables", "named conditions", "subtrees", "patches", "transitions", "considerations", Effects, Anything}, s)
}

// targetWords are what other formats call a transition's "go to".
var targetWords = []string{"to", "target", "next", "dst"}

func strayRemedy(key string, keys []string) string {
	if name, _, glued := strings.Cut(key, ":"); glued && syntax.IndexFolded(keys, name) >= 0 {
		return "put a space after the colon"
	}
	if syntax.Fold(key) == "cooldown" && slices.Contains(keys, "gives") {
		return `use "retry after" or "back off" for a wait after a failure`
	}
	if word := Behaviours[syntax.Fold(key)]; word != nil && word.Wraps {
		return near.Remedy(key, keys, "it wraps a behaviour, so put this one beneath it")
	} else if word != nil {
		if slices.Contains(keys, "do") {
			return near.Remedy(key, keys, `put a behaviour under "do", or begin a new item with "- "`)
		}
		return near.Remedy(key, keys, `check its indentation, or begin a new item with "- "`)
	}
	if slices.Contains(keys, "job") {
		return near.Remedy(key, keys, `put the request's parameters under "with", or `+syntax.OneOf(keys))
	}
	return near.Remedy(key, keys, syntax.OneOf(keys))
}

// ReadEntries returns the named things in a mapping, or in a list of mappings,
// which keeps their order safe from tools that sort keys.
func ReadEntries(r Reporter, n *syntax.Node, what string) (entries []syntax.Pair) {
	seen := map[string]*syntax.Node{}
	for _, item := range syntax.OneOrMany(n) {
		if item.Kind == syntax.Scalar && n.Kind == syntax.List {
			item = syntax.NewMap(item.Pos).Put(item.Text, syntax.NewNull(item.Pos))
		}
		if item.Kind != syntax.Map {
			r.Errorf(item.Pos, "the %s are %s here; give a mapping, with each under its name", what, item.Describe())
		}
		for _, p := range item.Pairs {
			switch first := seen[p.Key.Text]; {
			case first != nil:
				r.Errorf(p.Key.Pos, "%s is given twice among the %s, first on line %d; rename or remove one", p.Key.Describe(), what, first.Line)
			case strings.TrimSpace(p.Key.Text) == "" || p.Key.Text[0] == '$':
				r.Errorf(p.Key.Pos, "%s cannot name one of the %s; give a name, with no leading $", p.Key.Describe(), what)
			default:
				seen[p.Key.Text], entries = p.Key, append(entries, p)
			}
		}
	}
	return entries
}
