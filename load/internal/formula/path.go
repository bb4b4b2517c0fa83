package formula

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load/internal/syntax"
)

// step is one part of a path: a name, with any arguments, or else an index.
type step struct {
	node  ast.Node
	name  string
	args  []ast.Node
	index ast.Node
}

// steps splits a path, and reports false if it does not start with a name.
func steps(node ast.Node) ([]step, bool) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return []step{{node: n, name: strings.TrimPrefix(n.Value, "$")}}, true
	case *ast.ChainNode:
		return steps(n.Node)
	case *ast.CallNode:
		path, ok := steps(n.Callee)
		if ok = ok && path[len(path)-1].index == nil && path[len(path)-1].args == nil; ok {
			path[len(path)-1].args = n.Arguments
		}
		return path, ok
	case *ast.MemberNode:
		path, ok := steps(n.Node)
		if name, named := n.Property.(*ast.StringNode); named {
			return append(path, step{node: name, name: name.Value}), ok
		}
		return append(path, step{node: n, index: n.Property}), ok
	}
	return nil, false
}

func spell(path []step) string {
	var text strings.Builder
	for i, s := range path {
		if s.index != nil {
			text.WriteString("[" + s.index.String() + "]")
			continue
		}
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(s.name)
		if len(s.args) > 0 {
			args := make([]string, len(s.args))
			for j, arg := range s.args {
				args[j] = arg.String()
			}
			text.WriteString("(" + strings.Join(args, ", ") + ")")
		}
	}
	return text.String()
}

func (c *compiler) path(node ast.Node, want Kind) (Value, bool) {
	path, ok := steps(node)
	if !ok {
		return c.refuse(node, "a member of anything but a name")
	}
	path[0].name = c.asWritten(path[0])
	return c.walk(path, want)
}

func (c *compiler) walk(path []step, want Kind) (Value, bool) {
	first, rest, wantFirst := path[0], path[1:], want
	if len(rest) > 0 {
		wantFirst = Other
	}
	v, err := Value{}, ErrUndefined
	var ofFact error
	if c.Fact != nil {
		if v, err = c.Fact(first.name, spell(path[:1]), spell(path)); err != nil && !errors.Is(err, ErrUndefined) {
			ofFact, err = err, ErrUndefined
		}
	}
	if len(first.args) == 0 && err != nil {
		v, err = c.Local(first.name, wantFirst)
	}
	if m, ok := Find(Members(c.Agent), first.name); ok && errors.Is(err, ErrUndefined) {
		if ofFact != nil && (m.IsMethod() && !c.Exposed(c.Agent, m.Name) || !m.IsMethod() && len(first.args) > 0) {
			return c.fail(first.node, "%w", ofFact)
		}
		v, err, rest = stored(c.Agent, place{}), nil, path
	}
	if errors.Is(err, ErrUndefined) || err == nil && v.Opaque && len(rest) > 0 {
		v, err = c.Missing(spell(path), want)
		rest = nil
	}
	if errors.Is(err, ErrUndefined) && ofFact != nil {
		err = ofFact
	}
	if errors.Is(err, ErrUndefined) {
		names := slices.Concat(c.Names(), Names(c.visible(c.Agent)), functions, added)
		return c.fail(first.node, "no field, variable, constant, condition or input %s; %s", syntax.Quote(first.name),
			near.Remedy(first.name, names, "declare it, or have the game export or register it"))
	} else if err != nil {
		return c.fail(first.node, "%w", err)
	}
	for _, s := range rest {
		var ok bool
		if v, ok = c.member(v, s); !ok {
			return v, false
		}
	}
	return v, true
}

// standIn asks the scope for what an operation on an opaque value would give.
func (c *compiler) standIn(n ast.Node, operation string, want Kind) (Value, bool) {
	v, err := c.Missing(operation, want)
	if errors.Is(err, ErrUndefined) {
		return c.fail(n, "cannot work out %s without the game; have the game register it as a condition or an input", syntax.Quote(operation))
	} else if err != nil {
		return c.fail(n, "%w", err)
	}
	return v, true
}

// visible returns a type's fields, and those of its methods that may be called.
func (c *compiler) visible(t reflect.Type) []Member {
	if t == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(Members(t)), func(m Member) bool { return m.IsMethod() && !c.Exposed(t, m.Name) })
}

func (c *compiler) member(v Value, s step) (Value, bool) {
	if v = v.follow(); v.is(reflect.Map) {
		return c.refuse(s.node, "looking in a map")
	}
	if s.index != nil {
		index, ok := c.compile(s.index, Int)
		if !ok {
			return index, false
		}
		if !v.is(reflect.Slice, reflect.Array) || index.Kind != Int {
			return c.fail(s.node, "cannot index %s with %s; index a list with a whole number", v.Describe(), index.Describe())
		}
		return v.element(index.Int), true
	}
	var list []Member
	if v.Type != nil {
		list = Members(v.Type)
	}
	m, ok := Find(list, s.name)
	switch {
	case !ok:
		return c.fail(s.node, "%s has no field %s; %s", v.Describe(), syntax.Quote(s.name), near.Remedy(s.name, Names(c.visible(v.Type)), "use one that the game exports"))
	case m.IsMethod() && !c.Exposed(v.Type, m.Name):
		return c.fail(s.node, "%s is a method, which might change something; if it does not, have the game call load.Methods[%v](registry, %q)", m.Name, v.Type, m.method.Name)
	case !m.IsMethod() && len(s.args) > 0:
		return c.fail(s.node, "%s is a field, and takes no arguments; remove the brackets after it", m.Name)
	case !m.IsMethod():
		return v.field(m.Field.Index), true
	case len(m.Arguments) == 1 && len(s.args) != 1:
		return c.fail(s.node, "%s takes 1 argument, and is given %d; give it one, in brackets", m.Name, len(s.args))
	case len(s.args) != len(m.Arguments):
		return c.fail(s.node, "%s takes %d arguments, and is given %d; give it that many, in brackets", m.Name, len(m.Arguments), len(s.args))
	}
	args := make([]Value, len(s.args))
	for i, arg := range s.args {
		taken := Value{Kind: KindOf(m.Arguments[i]), Type: m.Arguments[i]}
		if args[i], ok = c.compile(arg, taken.Kind); !ok {
			return Value{}, false
		}
		if args[i] = coerce(args[i], taken); args[i].Store(taken.Type) == nil {
			return c.fail(arg, "%s cannot take %s; give it %s", m.Name, args[i].Describe(), taken.Describe())
		}
	}
	return v.call(m, args), true
}
