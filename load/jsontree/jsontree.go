// Package jsontree reads behaviour trees that are written as nested JSON nodes,
// each with a NodeType:
//
//	{"Tree": {"Root": {"NodeType": "Selector", "ChildNodes": [
//	  {"NodeType": "Task", "TaskType": "MoveTo", "NodeName": "Chase", "TaskData": {"Speed": 2}},
//	  {"NodeType": "Task", "NodeName": "Patrol"}
//	]}}}
//
// A task is one that the game has registered, and TaskData gives its parameters:
//
//	reg := load.NewRegistry[*Guard]()
//	load.Task(reg, "MoveTo", &MoveTo{})
//	reg.Action("Patrol", patrol)
//
//	def, err := reg.Load(os.DirFS("trees"), "guard.json", jsontree.Format())
//
// The types of node are listed in docs/json-trees.md.
package jsontree

import (
	"strings"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

// Format returns the format, to pass to [load.Registry.Load] or a [load.Reader].
// It takes a JSON object that has the key "Tree" and not the key "wits".
func Format() load.Format { return load.Format{Claims: claims, Translate: translate} }

func claims(file syntax.File) bool {
	text, _ := syntax.Decode(file.Label, file.Data) // whatever is wrong with it is wrong in any format
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !strings.Contains(strings.ToLower(text), "tree") {
		return false
	}
	root, _ := syntax.Parse(file)
	return root != nil && root.Get("Tree") != nil && root.Get("wits") == nil
}

func translate(file syntax.File) (*syntax.Node, error) {
	root, err := syntax.Parse(file)
	if err != nil {
		return nil, err
	}
	t := new(translator)
	top := t.fields(root, "the file", "Tree", "$schema")["Tree"]
	if top != nil {
		top = t.fields(top, `"Tree"`, "Root")["Root"]
	}
	if top == nil {
		t.Errorf(root.Pos, `the file has no tree; write {"Tree": {"Root": {"NodeType": ...}}}`)
		return nil, t.Err()
	}
	return syntax.NewMap(root.Pos).Put("wits", syntax.NewScalar(root.Pos, "1")).Put("brain", t.node(top)), t.Err()
}

type translator struct{ syntax.Mistakes }

// fields returns the values of an object by its known keys, which can be in any
// letter case. One that is null counts as left out.
func (t *translator) fields(n *syntax.Node, what string, known ...string) map[string]*syntax.Node {
	if n.Kind != syntax.Map {
		t.Errorf(n.Pos, "%s is %s; give an object, with the key %q", what, n.Describe(), known[0])
	}
	values, seen := map[string]*syntax.Node{}, map[string]bool{}
	for _, p := range n.Pairs {
		if t.Full() {
			break
		}
		key := ""
		for _, name := range known {
			if syntax.Fold(name) == syntax.Fold(p.Key.Text) {
				key = name
			}
		}
		switch {
		case key == "":
			t.Errorf(p.Key.Pos, "%s has no key %s; %s", what, p.Key.Describe(), near.Remedy(p.Key.Text, known, "use one of "+strings.Join(known, ", ")))
		case seen[key]:
			t.Errorf(p.Key.Pos, "the key %s is given twice; remove one", p.Key.Describe())
		case p.Value.Kind != syntax.Null:
			values[key] = p.Value
		}
		seen[key] = true
	}
	return values
}
