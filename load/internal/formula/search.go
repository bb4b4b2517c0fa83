package formula

import (
	"reflect"

	"github.com/expr-lang/expr/ast"
)

// in compiles a search of a list that is written out, a range, or a slice.
func (c *compiler) in(n *ast.BinaryNode) (Value, bool) {
	if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
		return c.among(n, []ast.Node{span.Left, span.Right}, []string{">=", "<="}, "and")
	}
	if list, ok := n.Right.(*ast.ArrayNode); ok {
		if len(list.Nodes) == 0 {
			return c.fail(list, "the list is empty, so nothing is in it; give it an item")
		}
		return c.among(n, list.Nodes, []string{"=="}, "or")
	}
	list, ok := c.compile(n.Right, Other)
	if !ok {
		return list, false
	}
	if list.Opaque {
		return c.standIn(n, n.String(), Bool)
	}
	if list = list.follow(); !list.is(reflect.Slice, reflect.Array) {
		return c.fail(n, "cannot look in %s; give a list", list.Describe())
	}
	sought, ok := c.compile(n.Left, KindOf(list.Type.Elem()))
	if !ok {
		return sought, false
	}
	// Each item takes the agent's place in the frame, so the search needs no memory.
	item := stored(list.Type.Elem(), place{})
	switch sought = coerce(sought, item); {
	case item.numeric() && sought.numeric() && item.Kind != sought.Kind || item.Kind == Float && sought.Kind == Float:
		a, b := comparands(item, sought)
		return search(list, a, b), true
	case item.Kind != sought.Kind:
	case item.Kind == Int || item.Kind == Duration:
		return search(list, item.Int, sought.Int), true
	case item.Kind == Text:
		return search(list, item.Text, sought.Text), true
	case item.is(reflect.Pointer) && item.Type == sought.Type:
		return search(list, item.at.pointer(), sought.at.pointer()), true
	}
	return c.fail(n, "cannot look for %s in %s; use values of like kinds", sought.Describe(), list.Describe())
}

// among compares the left operand with each item, and joins the answers.
func (c *compiler) among(n *ast.BinaryNode, items []ast.Node, ops []string, join string) (all Value, ok bool) {
	before := c.work
	l, r, ok := c.pair(n.Left, items[0], Unknown)
	c.work += (c.work - before) * (len(items) - 1)
	for i := 0; ok && i < len(items); i++ {
		if i > 0 {
			if r, ok = c.compile(items[i], l.Kind); !ok {
				break
			}
		}
		var one Value
		if one, ok = c.apply(items[i], ops[i%len(ops)], l, coerce(r, l)); ok && i > 0 {
			one = operate(join, all, one).from(all, one)
		}
		all = one
	}
	return all, ok
}
