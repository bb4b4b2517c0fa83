package conformance_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
	"github.com/wits/wits/load/jsontree"
)

func TestTreesFromXML(t *testing.T) {
	cases(t, "trees", func(t *testing.T, data []byte) {
		var c treeCase
		require.NoError(t, json.Unmarshal(data, &c))
		def := c.load(t, []byte(c.XML))
		c.play(t, def)

		exported, err := btcpp.Export(def.Outline())
		require.NoError(t, err)
		c.play(t, c.load(t, exported))
	})
}

func TestScripts(t *testing.T) {
	cases(t, "scripts", func(t *testing.T, data []byte) {
		var c treeCase
		var leaves struct{ Results map[string]string }
		require.NoError(t, json.Unmarshal(data, &c))
		require.NoError(t, json.Unmarshal(data, &leaves))
		for name, results := range leaves.Results {
			c.Tree.Children = append(c.Tree.Children, treeNode{Node: "Action", Name: name, Results: results})
		}
		c.play(t, c.load(t, []byte(c.XML)))

		doc, err := load.Reader{FS: fstest.MapFS{"tree.xml": {Data: []byte(c.XML)}}, Formats: []load.Format{btcpp.Format()}}.Read("tree.xml")
		require.NoError(t, err)
		converted, err := doc.YAML()
		require.NoError(t, err)
		c.play(t, c.load(t, converted))
	})
}

// load reads a case's XML, or that as YAML. All of its leaves are Act or Cond, and only their
// names say what they give, so each is told that once the tree has been built.
func (c *treeCase) load(t *testing.T, xml []byte) *brain.Definition[*treeAgent] {
	t.Helper()
	var leaves []*treeNode
	newLeaf := func() *treeNode {
		leaves = append(leaves, new(treeNode))
		return leaves[len(leaves)-1]
	}
	reg := load.NewRegistry[*treeAgent]()
	reg.Behaviour("Act", xmlAction(newLeaf))
	reg.Condition(brain.BuildCondition("Cond", func(*brain.Builder[*treeAgent]) func(*brain.Context[*treeAgent]) bool {
		leaf := newLeaf()
		return func(c *brain.Context[*treeAgent]) bool {
			c.Agent.calls = append(c.Agent.calls, "test "+leaf.Name)
			return leaf.Results[c.Agent.frame] == 'S'
		}
	}))
	def, err := reg.Load(fstest.MapFS{"tree": {Data: xml}}, "tree", btcpp.Format())
	require.NoError(t, err)

	byName := map[string]treeNode{}
	for queue := []treeNode{c.Tree}; len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		byName[queue[0].Name] = queue[0]
	}
	for _, n := range def.Outline().Nodes {
		if kind := byName[n.Name].Node; kind == "Action" || kind == "Condition" {
			*leaves[0], leaves = byName[n.Name], leaves[1:]
		}
	}
	require.Empty(t, leaves)
	return def
}

type xmlAction func() *treeNode

func (newLeaf xmlAction) Build(*brain.Builder[*treeAgent]) brain.Node[*treeAgent] {
	leaf := newLeaf()
	task := func() *treeAction { return &treeAction{leaf.Name, leaf.Results} }
	return brain.Node[*treeAgent]{
		Kind:   "task",
		Start:  func(c *brain.Context[*treeAgent]) { task().Start(c) },
		Update: func(c *brain.Context[*treeAgent]) brain.Status { return task().Update(c) },
		End:    func(c *brain.Context[*treeAgent], how brain.Status) { task().End(c, how) },
	}
}

// caseFiles returns the folder of cases, or skips the test if that has nothing by a name.
func caseFiles(t *testing.T, name string) fs.FS {
	t.Helper()
	root := os.Getenv("WITS_CASES")
	if root == "" {
		t.Skip("WITS_CASES is not set")
	}
	if _, err := fs.Stat(os.DirFS(root), name); err != nil {
		t.Skipf("WITS_CASES has no %s", name)
	}
	return os.DirFS(root)
}

func stubs() *load.Registry[*treeAgent] { return load.NewRegistry[*treeAgent]().Stub() }

// TestXMLFiles loads real files, runs them, and checks that an export keeps every use of the game's nodes.
func TestXMLFiles(t *testing.T) {
	files := caseFiles(t, "xml")
	calls := func(def *brain.Definition[*treeAgent]) (list []string) {
		for _, n := range def.Outline().Nodes {
			if slices.Contains([]string{"action", "condition", "composite"}, n.Kind) {
				list = append(list, fmt.Sprint(n.Name, n.Params, n.Conditions, n.Children))
			}
		}
		return list
	}
	require.NoError(t, fs.WalkDir(files, "xml", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) != ".xml" {
			return err
		}
		t.Run(name, func(t *testing.T) {
			def, err := stubs().Load(files, name, btcpp.Format())
			require.NoError(t, err)
			_, err = def.New(1).Update(new(treeAgent), 0)
			require.NoError(t, err)

			exported, err := btcpp.Export(def.Outline())
			require.NoError(t, err)
			again, err := stubs().Load(fstest.MapFS{"again.xml": {Data: exported}}, "again.xml", btcpp.Format())
			require.NoError(t, err)
			assert.Equal(t, calls(def), calls(again))
			assert.Len(t, again.Outline().Nodes, len(def.Outline().Nodes))
		})
		return err
	}))
}

// TestGrootFiles loads people's own files, and checks that each draws the same as YAML.
func TestGrootFiles(t *testing.T) {
	const folder = "real/groot"
	files := caseFiles(t, folder)
	require.NoError(t, fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) != ".xml" {
			return err
		}
		t.Run(name, func(t *testing.T) {
			doc, err := load.Reader{FS: files, Formats: []load.Format{btcpp.Format()}}.Read(name)
			require.NoError(t, err)
			def, err := stubs().Compile(doc)
			require.NoError(t, err)
			converted, err := doc.YAML()
			require.NoError(t, err)
			again, err := stubs().Load(fstest.MapFS{"again.yaml": {Data: converted}}, "again.yaml")
			require.NoError(t, err)
			assert.Equal(t, inspect.Text(def.Outline()), inspect.Text(again.Outline()))
		})
		return err
	}))
}

func TestJSONTree(t *testing.T) {
	const name = "article-tree.json"
	def, err := stubs().Load(caseFiles(t, name), name, jsontree.Format())
	require.NoError(t, err)
	nodes := def.Outline().Nodes
	require.Len(t, nodes, 3)
	assert.Equal(t, []string{"selector", "Chase Player", "Patrol"}, []string{nodes[0].Label(), nodes[1].Label(), nodes[2].Label()})
	assert.Equal(t, []brain.Param{{Name: "run", Value: "MoveTo"}, {Name: "Location", Value: "SomeLocation"}, {Name: "AcceptanceRadius", Value: "100.0"}}, nodes[1].Params)
	exported, err := btcpp.Export(def.Outline())
	require.NoError(t, err)
	assert.Contains(t, string(exported), `<Action ID="MoveTo" name="Chase Player"`)
}
