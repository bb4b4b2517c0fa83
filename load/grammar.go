package load

import (
	"github.com/wits/wits/internal/grammar"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
)

func init() { grammar.Describe = describeGrammar }

func describeGrammar() grammar.Grammar {
	fields := func(form keyword.Form) (all []grammar.Field) {
		for _, f := range form {
			all = append(all, grammar.Field{Key: f.Key, Shape: string(f.Shape), Required: f.Required})
		}
		return all
	}
	words := func(table keyword.Table) (all []grammar.Word) {
		for _, w := range table.All() {
			all = append(all, grammar.Word{Help: w.Help, Form: fields(w.Form), Also: w.Also, Yields: w.Added, Wraps: w.Wraps})
		}
		return all
	}
	tables := map[keyword.Shape]keyword.Table{
		keyword.Behaviour: keyword.Behaviours, keyword.Condition: keyword.ConditionWords, keyword.Effect: keyword.EffectWords, "curve": keyword.Curves,
	}
	name := func(s keyword.Shape) string { return string(s) }
	return grammar.Grammar{
		Words: byShape(tables, words), Forms: byShape(keyword.Forms, fields),
		Items: byShape(keyword.ItemOf, name), Entries: byShape(keyword.EntryOf, name),
		Choices: byShape(keyword.WordsOf, func(list []string) []string { return list }), Functions: formula.Functions(),
	}
}

func byShape[From, To any](table map[keyword.Shape]From, convert func(From) To) map[string]To {
	converted := map[string]To{}
	for shape, value := range table {
		converted[string(shape)] = convert(value)
	}
	return converted
}
