package behavior3_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// aim is a node as someone might first port it.
type aim struct {
	Target   brain.Key[int]
	Fallback brain.Key[int] `load:",optional"`
	skillID  int
}

func (a *aim) Update(*brain.Context[*Monster]) brain.Status {
	if a.skillID++; a.Fallback.IsZero() {
		return brain.Success
	}
	return brain.Failure
}

func aimRegistry() *load.Registry[*Monster] {
	reg := load.NewRegistry[*Monster]()
	load.Task(reg, "Aim", &aim{})
	load.Variable(reg, brain.NewKey[int]("enemy"))
	return reg
}

func compileAim(reg *load.Registry[*Monster], properties string) (*brain.Definition[*Monster], error) {
	doc, _ := read("t.json", tree(leaf("Aim", `"properties":{`+properties+`}`)))
	return reg.Compile(doc)
}

func TestAKeyThatIsLeftBlankIsLeftOut(t *testing.T) {
	const blank = `"target":"enemy","fallback":""`
	for properties, want := range map[string]brain.Status{blank: brain.Success, `"target":"enemy","fallback":"enemy"`: brain.Failure} {
		def, err := compileAim(aimRegistry(), properties)
		require.NoError(t, err)
		status, err := def.New(1).Update(&Monster{}, 0)
		require.NoError(t, err)
		assert.Equal(t, want, status, properties)
	}

	catalogue, err := aimRegistry().Catalogue()
	require.NoError(t, err)
	for _, reg := range []*load.Registry[*Monster]{aimRegistry(), load.NewRegistry[*Monster]().Import(catalogue)} {
		_, err = compileAim(reg, blank)
		require.NoError(t, err)
		_, err = compileAim(reg, `"target":""`)
		assert.ErrorContains(t, err, `the parameter "target" is empty; name a variable, or have the game tag the field load:",optional"`)
	}
}

func TestMistakesInPortingANodeSayWhatTheGameMustDo(t *testing.T) {
	for properties, want := range map[string]string{
		`"target":"enemy","skill_id":7`: `"Aim" has no parameter "skill_id"; remove it, or have the game export the field skillID`,
		`"target":"home"`:               `no variable "home"; declare it under "variables", or have the game register it with load.Variable`,
	} {
		_, err := compileAim(aimRegistry(), properties)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "\n", "it is the only mistake")
	}
}
