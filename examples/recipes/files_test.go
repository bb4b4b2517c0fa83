package recipes_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

func registry() *load.Registry[*Monster] {
	reg := load.NewRegistry[*Monster]()
	for _, text := range []string{"chants", "throws a fireball", "reels", "takes off", "roars", "bites", "circles", "plays the clip", "deals damage"} {
		reg.Do(text, say(text))
	}
	reg.Do("strike", strike)
	load.Tokens(reg, attackers)
	load.Variable(reg, victim)
	load.Targets(reg, "enemies", (*Monster).Enemies)
	load.TargetInput(reg, "threat", (*Monster).Threat)
	return reg
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestEachFileDoesWhatItsGoDoesAndIsInTheManual(t *testing.T) {
	page := read(t, "../../docs/recipes.md")
	for file, recipe := range map[string]struct {
		root Behaviour
		play func(*brain.Definition[*Monster]) []string
	}{
		"cast.yaml":      {cancellableCast(), kickTheCaster},
		"enrage.yaml":    {enrageTimer(), stallTheFight},
		"tokens.yaml":    {attackTokens(), stunAnAttacker},
		"animation.yaml": {animationEvents(), animate},
		"threat.yaml":    {threatTable(), pullAggro},
	} {
		t.Run(file, func(t *testing.T) {
			fromGo := compile(recipe.root)
			fromFile, err := registry().Load(os.DirFS("."), file)
			require.NoError(t, err)
			assert.Empty(t, fromGo.Outline().Warnings)
			assert.Empty(t, fromFile.Outline().Warnings)
			assert.Equal(t, recipe.play(fromGo), recipe.play(fromFile))
			assert.Contains(t, page, "```yaml\n"+read(t, file)+"```")
		})
	}
}
