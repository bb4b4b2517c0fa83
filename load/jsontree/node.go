package jsontree

import (
	"slices"

	"github.com/wits/wits/load/internal/syntax"
)

// The keywords of the built-in types of node.
var (
	builtIn = map[string]string{
		"Sequence": "sequence", "Selector": "selector", "Parallel": "parallel",
		"ReactiveSequence": "reactive sequence", "ReactiveSelector": "reactive selector",
		"RandomSequence": "random sequence", "RandomSelector": "random selector",
		"Inverter": "invert", "Succeeder": "succeed", "Repeater": "forever", "RepeatUntilFail": "until failure",
	}
	decorators = []string{"invert", "succeed", "forever", "until failure"}
)

// keywordOf returns the keyword of a folded type of node, or nothing for one of the game's.
func keywordOf(kind string) string {
	for name, keyword := range builtIn {
		if syntax.Fold(name) == kind {
			return keyword
		}
	}
	return ""
}

// node is one object of the tree.
type node struct {
	syntax.Pos
	kind, name, task *syntax.Node // scalars, or nil
	data             *syntax.Node
	children         *syntax.Node // a list, translated
}

func (t *translator) node(object *syntax.Node) *syntax.Node {
	f := t.fields(object, "a node", "NodeType", "NodeName", "TaskType", "TaskData", "ChildNodes")
	n := node{Pos: object.Pos, kind: t.text(f, "NodeType"), name: t.text(f, "NodeName"), task: t.text(f, "TaskType"), children: syntax.NewList(object.Pos)}
	if data := f["TaskData"]; data != nil && data.Kind != syntax.Map {
		t.Errorf(data.Pos, "TaskData is %s; give an object, with each parameter under its name", data.Describe())
	} else if data != nil && data.Pairs != nil {
		n.data = data
	}
	if list := f["ChildNodes"]; list != nil && list.Kind != syntax.List {
		t.Errorf(list.Pos, "ChildNodes is %s; give a list, in square brackets", list.Describe())
		return placeholder(n.Pos)
	} else if list != nil {
		for _, child := range list.Items {
			n.children.Items = append(n.children.Items, t.node(child))
		}
	}
	if n.kind == nil {
		if object.Kind == syntax.Map && (f["NodeType"] == nil || f["NodeType"].Kind == syntax.Scalar) {
			t.Errorf(n.Pos, `the node has no NodeType; give one, such as "Task" or "Sequence"`)
		}
		return placeholder(n.Pos)
	}
	out := t.behaviour(n)
	if n.name != nil {
		out.Pairs = append(syntax.NewMap(n.Pos).Put("name", n.name).Pairs, out.Pairs...)
	}
	return out
}

// text returns a value that is a name, or nil if it is left out, empty or wrong.
func (t *translator) text(f map[string]*syntax.Node, key string) *syntax.Node {
	switch n := f[key]; {
	case n == nil || n.Kind == syntax.Scalar && n.Text == "":
	case n.Kind != syntax.Scalar:
		t.Errorf(n.Pos, "%s is %s; give a name, in quotation marks", key, n.Describe())
	default:
		return syntax.NewText(n.Pos, n.Text)
	}
	return nil
}

// placeholder stands where there was a mistake, so that loading can find more.
func placeholder(at syntax.Pos) *syntax.Node {
	return syntax.NewMap(at).Put("check", syntax.NewScalar(at, "true"))
}

func (t *translator) behaviour(n node) *syntax.Node {
	kind, count, out := syntax.Fold(n.kind.Text), len(n.children.Items), syntax.NewMap(n.Pos)
	keyword := keywordOf(kind)
	leaf := kind == "task" || kind == "condition"
	switch {
	case leaf && count > 0:
		t.Errorf(n.Pos, "a %s has no ChildNodes; put them under a Sequence or a Selector", kind)
	case leaf && n.task == nil && n.name == nil:
		t.Errorf(n.Pos, "nothing says which %s it is; give it a TaskType or a NodeName", kind)
	case leaf:
		return n.registered(kind)
	case n.task != nil:
		t.Errorf(n.task.Pos, `only a Task or a Condition has a TaskType, and this is %s; remove it`, n.kind.Describe())
	case count == 0:
		t.Errorf(n.Pos, `%s has no ChildNodes; give it some, or for a leaf write "NodeType": "Task"`, n.kind.Describe())
	case slices.Contains(decorators, keyword) && count > 1:
		t.Errorf(n.Pos, "%s has %d ChildNodes; give it one, such as a Sequence", n.kind.Describe(), count)
	case kind == "repeater" && n.data != nil:
		if times := t.fields(n.data, "a Repeater's TaskData", "Count")["Count"]; times != nil {
			// A repeater goes on whatever its child gives.
			return out.Put("repeat", times).Put("do", syntax.NewMap(n.Pos).Put("succeed", n.children.Items[0]))
		}
		return out.Put("forever", n.children.Items[0])
	case keyword == "":
		n.task, n.kind.BuiltIn = n.kind, builtIn
		return n.registered("task").Put("do", n.children)
	case n.data != nil:
		t.Errorf(n.data.Pos, "%s has no parameters; remove its TaskData", n.kind.Describe())
	case slices.Contains(decorators, keyword):
		return out.Put(keyword, n.children.Items[0])
	default:
		return out.Put(keyword, n.children)
	}
	return placeholder(n.Pos)
}

// registered returns a use of the game's node, in the long form that no keyword can be taken for.
func (n node) registered(kind string) *syntax.Node {
	out, id := syntax.NewMap(n.Pos), n.task
	if id == nil {
		id = n.name
	}
	switch {
	case kind == "condition" && n.data == nil:
		return out.Put("check", id).Put("with", syntax.NewMap(n.Pos))
	case kind == "condition":
		return out.Put("check", id).Put("with", n.data)
	case n.data == nil:
		return out.Put("run", id)
	}
	return out.Put("run", id).Put("with", n.data)
}
