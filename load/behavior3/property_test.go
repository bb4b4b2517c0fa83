package behavior3_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/keyword"
)

func TestAnyNameMeansTheGamesNode(t *testing.T) {
	awkward := append(keyword.Behaviours.Names(), "Name", "do", "about", "With", "true", "No", "null", "now", "in", "min", "len", "all", "not x", "1", "1s", "a.b", "a/b", "x < 1", "跑", "~", "x$")
	word := rapid.SampledFrom(awkward)
	rapid.Check(t, func(t *rapid.T) {
		name, title, category := word.Draw(t, "name"), word.Draw(t, "title"), rapid.SampledFrom([]string{"action", "condition"}).Draw(t, "category")
		use := leaf(name, `"category":`+quote(category))
		if rapid.Bool().Draw(t, "has a title") {
			use.more += `,"title":` + quote(word.Draw(t, "its title"))
		}
		if rapid.Bool().Draw(t, "has a property") {
			use.more += "," + with("text", quote(word.Draw(t, "text")))
		}
		text := project("main", titled("main", "Main", leaf("Sequence").over(leaf("sub"), use)), titled("sub", title, use))
		convert(t, "t.json", text)

		type properties struct{ Text string }
		reg := load.NewRegistry[*Monster]()
		if category == "action" {
			load.DoWith(reg, name, properties{}, func(c *brain.Context[*Monster], _ properties) { c.Agent.HP++ })
		} else {
			load.IfWith(reg, name, properties{}, func(c *brain.Context[*Monster], _ properties) bool { c.Agent.HP++; return true })
		}
		doc, _ := read("t.json", text)
		def, err := reg.Compile(doc)
		require.NoError(t, err)
		var m Monster
		_, err = def.New(1).Update(&m, 0)
		require.NoError(t, err)
		require.Equal(t, 2, m.HP)
	})
}
