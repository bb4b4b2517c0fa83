package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/examples/megaera/arena"
	"github.com/wits/wits/load"
	"github.com/wits/wits/playtest"
)

var stubs = playtest.Game[struct{}]{Registry: func() *load.Registry[struct{}] { return load.NewRegistry[struct{}]().Stub() }}

func TestHerTestFilesPassWithStubs(t *testing.T) { playtest.Check(t, stubs, "*.test.yaml") }

func TestHerTestFilesPassWithHerRealMoves(t *testing.T) {
	playtest.Check(t, playtest.Game[*Boss]{Registry: registry, Tick: func(b *Boss, _ time.Duration) { b.Target = b.Position.Plus(arena.Vec{X: b.Distance}) }}, "*.test.yaml")
}

func TestHerFileIsProved(t *testing.T) {
	path := os.Getenv("XP")
	test, err := playtest.Load(stubs, load.Reader{FS: os.DirFS(filepath.Dir(path))}, filepath.Base(path))
	require.NoError(t, err)
	ctx, stop := context.WithTimeout(context.Background(), 25*time.Second)
	defer stop()
	found, err := test.Explore(ctx, 0, nil)
	require.NoError(t, err)
	t.Log(found.States, found.Skipped, found.Depth)
	assert.True(t, found.Complete, found.Gaps)
	assert.Empty(t, found.Findings)
	assert.Empty(t, found.Unreached)
}
