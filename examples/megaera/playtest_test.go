package main

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
	"github.com/wits/wits/playtest"
)

var stubs = playtest.Game[struct{}]{Registry: func() *load.Registry[struct{}] { return load.NewRegistry[struct{}]().Stub() }}

func TestHerTestFilesPassWithStubs(t *testing.T) { playtest.Check(t, stubs, "*.test.yaml") }

func TestHerTestFilesPassWithHerRealMoves(t *testing.T) {
	playtest.Check(t, playtest.Game[*Boss]{Registry: registry, Tick: func(b *Boss, _ time.Duration) { b.Stamina = 100 }}, "*.test.yaml")
}

func TestHerFileIsProved(t *testing.T) {
	test, err := playtest.Load(stubs, load.Reader{FS: os.DirFS(".")}, "megaera.test.yaml")
	require.NoError(t, err)
	found, err := test.Explore(context.Background(), 0, nil)
	require.NoError(t, err)
	assert.True(t, found.Complete, found.Gaps)
	assert.Empty(t, found.Findings)
	assert.Empty(t, found.Unreached)
	assert.Empty(t, found.Notes)
}
