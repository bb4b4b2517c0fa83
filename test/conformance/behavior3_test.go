package conformance_test

import (
	"encoding/json"
	"io/fs"
	"path"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/behavior3"
)

// TestBehavior3 plays each case as it is, and again after conversion to YAML.
func TestBehavior3(t *testing.T) {
	cases(t, "behavior3", func(t *testing.T, data []byte) {
		var c struct {
			treeCase
			Behavior3 json.RawMessage
			Results   map[string]string
		}
		require.NoError(t, json.Unmarshal(data, &c))

		type properties struct{ Leaf string }
		reg := load.NewRegistry[*treeAgent]()
		load.BehaviourWith(reg, "Act", properties{}, func(p properties) brain.Behaviour[*treeAgent] {
			return brain.Task(p.Leaf, &treeAction{p.Leaf, c.Results[p.Leaf]})
		})
		load.IfWith(reg, "Cond", properties{}, func(ctx *brain.Context[*treeAgent], p properties) bool {
			ctx.Agent.calls = append(ctx.Agent.calls, "test "+p.Leaf)
			return c.Results[p.Leaf][ctx.Agent.frame] == 'S'
		})
		direct, converted := loadBehavior3(t, reg, fstest.MapFS{"tree.json": {Data: c.Behavior3}}, "tree.json")
		c.play(t, direct)
		c.play(t, converted)
	})
}

// TestBehavior3Files loads real files, runs them, and checks that each draws the same as YAML.
func TestBehavior3Files(t *testing.T) {
	const folder = "real/behavior3"
	files := caseFiles(t, folder)
	require.NoError(t, fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, err error) error {
		if extension := path.Ext(name); extension != ".json" && extension != ".b3" {
			return err
		}
		t.Run(name, func(t *testing.T) {
			direct, converted := loadBehavior3(t, stubs(), files, name)
			_, err := direct.New(1).Update(new(treeAgent), 0)
			require.NoError(t, err)
			assert.Equal(t, inspect.Text(direct.Outline()), inspect.Text(converted.Outline()))
		})
		return err
	}))
}

// loadBehavior3 compiles a file, and the YAML that it converts to.
func loadBehavior3(t *testing.T, reg *load.Registry[*treeAgent], files fs.FS, name string) (direct, converted *brain.Definition[*treeAgent]) {
	t.Helper()
	doc, err := load.Reader{FS: files, Formats: []load.Format{behavior3.Format()}}.Read(name)
	require.NoError(t, err)
	direct, err = reg.Compile(doc)
	require.NoError(t, err)
	text, err := doc.YAML()
	require.NoError(t, err)
	converted, err = reg.Load(fstest.MapFS{"tree.yaml": {Data: text}}, "tree.yaml")
	require.NoError(t, err)
	return direct, converted
}
