package load_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
)

func TestOnlyNamedMethodsCanBeCalled(t *testing.T) {
	r := load.NewRegistry[*boss]()
	allowed := func(test string) bool {
		doc := read(t, "wits: 1\nbrain:\n  check: "+test)
		catalogue, err := r.Catalogue()
		require.NoError(t, err)
		ok := r.Check(doc) == nil
		assert.Equal(t, ok, load.NewRegistry[struct{}]().Import(catalogue).Check(doc) == nil, "the catalogue agrees on %s", test)
		return ok
	}
	const deep = `target.string == "orc"`
	assert.False(t, allowed("hurt"))
	load.Methods[*boss](r, "Hurt")
	assert.True(t, allowed("hurt"))
	assert.False(t, allowed("fire()"))
	assert.False(t, allowed(deep))
	load.Methods[foe](r, "String")
	assert.True(t, allowed(`target.string == "orc"`))

	load.Methods[boss](r, "HP")
	_, err := r.Catalogue()
	assert.ErrorContains(t, err, `no exported method "HP"`)
}
