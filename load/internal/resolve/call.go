package resolve

import (
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// call is a mapping or a name that stands for a behaviour, a condition or an effect.
type call struct {
	// word is the keyword. It is nil for a name of the game's or the file's.
	word *keyword.Keyword
	head *syntax.Node // the keyword or the name, as written
	// fields has a name's parameters under "with", as the long form does.
	fields keyword.Fields
}

// readCall finds the key that says what a mapping is, and checks the others. Named lists
// the keys that can go beside a name, and common those that can go beside anything.
func (r resolver) readCall(n *syntax.Node, what string, words keyword.Table, named, common keyword.Form) (call, bool) {
	r.Spend(n.Pos, eval.CostOfNode+len(n.Pairs))
	if n.Kind == syntax.Scalar {
		head := &syntax.Node{Pos: n.Pos, Kind: syntax.Scalar, Text: strings.TrimSpace(n.Text), BuiltIn: n.BuiltIn}
		return call{head: head, fields: keyword.Fields{}}, true
	}
	at := r.head(n, words)
	if at < 0 {
		if n.Kind == syntax.Map && len(n.Pairs) > 0 {
			r.Errorf(n.Pos, "nothing here says which %s it is; add a keyword or a name beside %s", what, n.Pairs[0].Key.Describe())
		} else {
			r.Errorf(n.Pos, "the %s is %s; give a name, or a mapping that has a keyword", what, n.Describe())
		}
		return call{}, false
	}
	p := n.Pairs[at]
	c := call{head: p.Key, word: r.word(n, p.Key.Text, words)}
	if c.word != nil {
		c.fields = keyword.ReadFields(r.Env, n, syntax.Quote(c.word.Name()), slices.Concat(c.word.Form, common))
		return c, true
	}
	if word := words[syntax.Fold(p.Key.Text)]; word != nil && !r.Defines(p.Key.Text) && p.Value.Kind != syntax.Map && p.Value.Kind != syntax.Null && missingKey(n, word) != "" {
		r.Warnf(p.Key.Pos, "%s is taken for one of the game's names, since the keyword needs %q as well; add that, or write \"run\" before the name", p.Key.Describe(), missingKey(n, word))
	}
	rest := &syntax.Node{Pos: n.Pos, Kind: syntax.Map, Pairs: slices.Delete(slices.Clone(n.Pairs), at, at+1)}
	if !r.Defines(p.Key.Text) && !r.Game.Stubs {
		// It may be a keyword misspelt, whose other keys are right.
		rest.Pairs = slices.DeleteFunc(rest.Pairs, func(q syntax.Pair) bool { return syntax.Fold(q.Key.Text) != "do" || len(named) == 0 })
	}
	c.fields = keyword.ReadFields(r.Env, rest, p.Key.Describe(), slices.Concat(named, common))
	if p.Value.Kind != syntax.Null {
		c.fields["with"] = p.Value
	}
	return c, true
}

// word returns the keyword that a key of a mapping is. One that is not in its usual spelling,
// or that the first release lacked, gives way to a name that is spelt just so.
func (r resolver) word(n *syntax.Node, key string, words keyword.Table) *keyword.Keyword {
	word := words[syntax.Fold(key)]
	switch {
	case word == nil, r.Defines(key) && (word.Added || key != word.Name()):
		return nil
	case word.Added && r.Game.Stubs && r.Game.Imported == nil && !fitsOnlyKeyword(n, key, word):
		return nil
	}
	return word
}

// fitsOnlyKeyword tells a keyword from a name of the game's, where nothing says what
// those are. A name has no other keys than its companions, and its value is its parameters.
func fitsOnlyKeyword(n *syntax.Node, key string, word *keyword.Keyword) bool {
	if slices.ContainsFunc(n.Pairs, func(p syntax.Pair) bool { return p.Key.Text != key && !companions[syntax.Fold(p.Key.Text)] }) {
		return true
	}
	return missingKey(n, word) == "" && (word.Form[0].Shape != keyword.Name && word.Form[0].Shape != keyword.JobName || n.Get(key).Kind == syntax.Scalar)
}

// missingKey returns the first key that a keyword needs and a mapping lacks, or nothing.
func missingKey(n *syntax.Node, word *keyword.Keyword) string {
	for _, f := range word.Form {
		if f.Required && !slices.ContainsFunc(n.Pairs, func(p syntax.Pair) bool { return syntax.Fold(p.Key.Text) == syntax.Fold(f.Key) }) {
			return f.Key
		}
	}
	return ""
}

// head returns the place of the key that says what a mapping is, or -1. That is the first
// keyword, or else the first known name, or else the first key that only a name could be.
func (r resolver) head(n *syntax.Node, words keyword.Table) int {
	for _, is := range []func(key string) bool{
		func(key string) bool { return r.word(n, key, words) != nil },
		func(key string) bool { return r.Defines(key) && !companions[key] },
		func(key string) bool { return !companions[syntax.Fold(key)] },
		r.Defines,
	} {
		if i := slices.IndexFunc(n.Pairs, func(p syntax.Pair) bool { return is(p.Key.Text) }); i >= 0 {
			return i
		}
	}
	return -1
}

// companions are the keys that go beside a name.
var companions = map[string]bool{"name": true, "about": true, "do": true, "variables": true, "with": true}
