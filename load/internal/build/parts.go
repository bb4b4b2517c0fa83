package build

import (
	"time"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/tree"
)

// parts is a node as a row of package keyword reads it.
type parts struct {
	*builder
	*tree.Node
}

func (p parts) key(key string) string {
	if key == keyword.Own {
		return p.Word.Name()
	}
	return key
}

func (p parts) part(key string) *tree.Node { return p.Part(p.key(key)) }

// each builds the parts under a key.
func each[T any](p parts, key string, build func(*tree.Node) T) (list []T) {
	for _, part := range p.All(p.key(key)) {
		list = append(list, build(part))
	}
	return list
}

func (p parts) Has(key string) bool                    { return p.Fields[p.key(key)] != nil }
func (p parts) Child(key string) erased.Behaviour      { return p.behaviour(p.part(key)) }
func (p parts) Children(key string) []erased.Behaviour { return each(p, key, p.behaviour) }
func (p parts) Condition(key string) erased.Condition  { return p.condition(p.part(key)) }
func (p parts) Variable(key string) erased.Key         { return keyOf(p.part(key).Variable) }
func (p parts) Text(key string) string                 { return tree.LiteralOr(p.part(key), "") }
func (p parts) Flag(key string) bool                   { return tree.LiteralOr(p.part(key), false) }
func (p parts) Count(key string) int                   { return tree.LiteralOr(p.part(key), 1) }
func (p parts) Endless(key string) bool                { return p.part(key).Shape == keyword.Endless }
func (p parts) Number(key string) float64              { return tree.LiteralOr(p.part(key), 1.0) }
func (p parts) Duration(key string) time.Duration      { return tree.LiteralOr(p.part(key), time.Second) }

// choice returns the place of a word among [keyword.WordsOf].
func (p parts) choice(key string) int { return tree.LiteralOr(p.part(key), 0) }

func (p parts) Texts(key string) []string {
	return each(p, key, func(n *tree.Node) string { return tree.LiteralOr(n, "") })
}

func (p parts) Effects(key string) func(*erased.Context) {
	effects := each(p, key, p.effect)
	return func(c *erased.Context) {
		for _, effect := range effects {
			effect(c)
		}
	}
}

func (p parts) Items(key string) []keyword.Parts {
	return each(p, key, func(n *tree.Node) keyword.Parts { return parts{p.builder, n} })
}

func (p parts) Durations(key string) (least, most time.Duration) {
	span := tree.LiteralOr(p.part(key), [2]time.Duration{})
	return span[0], span[1]
}
