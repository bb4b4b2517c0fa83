// Package behavior3 reads the behaviour trees of the behavior3 editor, which behavior3go
// and behavior3js run: an exported tree or project, or the editor's own .b3 file.
//
// The game registers its nodes under the names that they have in the editor,
// and a node's properties are its parameters:
//
//	reg := load.NewRegistry[*Monster]()
//	load.Task(reg, "MoveTo", &MoveTo{Speed: 1})
//	reg.If("IsHurt", (*Monster).IsHurt)
//
//	def, err := reg.Load(os.DirFS("trees"), "monster.b3", behavior3.Format())
//
// The trees of a project become subtrees, named by their titles, and the selected
// one is the brain. docs/behavior3.md lists the nodes and the differences.
package behavior3

import (
	"path"
	"strings"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

// Format returns the format, to pass to [load.Registry.Load] or a [load.Reader]. It takes
// any file whose name ends in .b3, and JSON that holds trees with the keys "root" and "nodes".
func Format() load.Format { return load.Format{Claims: claims, Translate: translate} }

func claims(file syntax.File) bool {
	if strings.EqualFold(path.Ext(file.Name), ".b3") {
		return true
	}
	if !syntax.LooksLikeBehavior3(file) {
		return false
	}
	root, _ := parse(file)
	if root == nil {
		// Unless it is YAML in braces, it is claimed so that the mistake in its JSON is reported.
		root, _ = syntax.Parse(file)
		return root == nil || root.Get("wits") == nil
	}
	project := projectIn(root)
	return root.Get("wits") == nil && (project.Kind == syntax.List || project.Get("trees") != nil || project.Get("nodes") != nil)
}

// parse reads a file as JSON, whatever it is called.
func parse(file syntax.File) (*syntax.Node, error) {
	file.Name += ".json"
	return syntax.Parse(file)
}

// projectIn returns what the editor would export of a file.
func projectIn(root *syntax.Node) *syntax.Node {
	if data := root.Get("data"); data != nil && root.Get("nodes") == nil && root.Get("trees") == nil {
		return data
	}
	return root
}

func translate(file syntax.File) (*syntax.Node, error) {
	root, err := parse(file)
	if err != nil {
		return nil, err
	}
	p := &project{byID: map[string]*tree{}, declared: map[string]node{}, described: map[string]bool{}}
	selected := p.read(projectIn(root))
	if p.Err() != nil {
		return nil, p.Err()
	}
	return p.translate(root.Pos, selected), p.Err()
}
