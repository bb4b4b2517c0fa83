package value_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/wits/wits/internal/value"
)

func TestAListOfAnyTextsReadsBack(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("a1 ,\"'`\\[]{}*\nя")), 0, 5, -1)
	rapid.Check(t, func(t *rapid.T) {
		var texts, items []string
		for _, s := range rapid.SliceOfN(text, 0, 4).Draw(t, "texts") {
			texts, items = append(texts, s), append(items, value.Item(s))
		}
		got, ok := value.Items(value.List(items))
		assert.True(t, ok)
		assert.Equal(t, texts, got)
	})
}

func TestOnlyAListOfTextsHasItems(t *testing.T) {
	for _, list := range []string{"", "a", "[a", "a]", "[a, ]", "[, a]", "[[1, 2]]", "[{1 2}]", "[*game.Unit]", `["a,"b]`, `["a]`} {
		_, ok := value.Items(list)
		assert.False(t, ok, list)
	}
}
