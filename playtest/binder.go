package playtest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/load"
)

// binder ties what was written to a brain, and collects the mistakes.
type binder struct {
	mistakes
	outline            *brain.Outline
	variables, actions index
	found              map[string][]int32
	// game is nil for a scenario that is played with stubs alone.
	game *reach
}

// index finds the things that have a name.
type index struct {
	names []string
	of    map[string][]int
}

func (x *index) add(name string, i int) {
	if x.of[name] == nil {
		x.names = append(x.names, name)
	}
	x.of[name] = append(x.of[name], i)
}

func newBinder(o *brain.Outline, game *reach) *binder {
	b := &binder{outline: o, game: game, found: map[string][]int32{}}
	b.variables.of, b.actions.of = map[string][]int{}, map[string][]int{}
	for i, v := range o.Variables {
		if v.Scope < 0 {
			b.variables.add(v.Name, i)
		}
	}
	for i, v := range o.Variables {
		if same := b.variables.of[v.Name]; v.Scope >= 0 && (same == nil || o.Variables[same[0]].Scope >= 0) {
			b.variables.add(v.Name, i)
		}
	}
	for i, n := range o.Nodes {
		if n.Name != "" && len(n.Children) == 0 && !n.Role.IsState() && n.Role != brain.RoleHistory && n.Role != brain.RoleGoal {
			b.actions.add(n.Name, i)
		}
		// A condition goes by its name alone too, whatever its parameters.
		if name, _, called := strings.Cut(n.Name, "("); called && n.Role == brain.RoleCondition && strings.HasSuffix(n.Name, ")") {
			b.actions.add(name, i)
		}
	}
	return b
}

func (b *binder) lookUp(x index, what string, name load.Value) []int {
	switch {
	case isScalar(name) && x.of[text(name)] != nil:
		return x.of[text(name)]
	case x.names == nil:
		b.ok(name.Errorf("no %s %q, nor any other in this brain; remove it", what, text(name)))
	case !b.full():
		_, err := name.Among(what, x.names)
		b.ok(err)
	}
	return nil
}

// find returns the nodes that a name or a path means, or nil after a mistake.
func (b *binder) find(written load.Value) []int32 {
	var name string
	if !b.ok(written.Decode(&name)) || b.found[name] != nil || b.full() {
		return b.found[name]
	}
	nodes, err := guide.Find(b.outline, name)
	if b.found[name] = nodes; err != nil {
		b.ok(written.Errorf("%w", err))
	}
	return nodes
}

// checkTimes checks that each time is for one of the game's actions that the brain runs. A real
// action keeps its own time, so that one file can serve with stubs and without.
func (b *binder) checkTimes(times []stubTime) {
	callees, isReal := index{of: map[string][]int{}}, b.game != nil && b.game.real
	for id := range b.outline.Nodes {
		if n := &b.outline.Nodes[id]; isReal || n.Kind == "action" {
			callees.add(guide.Callee(n), id)
		}
	}
	for _, t := range times {
		switch named := b.actions.of[t.name]; {
		case named == nil || callees.of[t.name] != nil:
			b.lookUp(callees, "action", t.written)
		case guide.Callee(&b.outline.Nodes[named[0]]) != t.name:
			b.ok(t.written.Errorf("%q is a name for the game's action %q; give the time to that", t.name, guide.Callee(&b.outline.Nodes[named[0]])))
		default:
			b.ok(t.written.Errorf("%q is no action of the game's, so it has no stub to time; remove it", t.name))
		}
	}
}

// change sets whichever variables of one name exist at the time, or else something of the game's.
type change struct {
	name    string
	written load.Value
	values  map[int]any // by variable; nil clears it
	// ofGame is set in place of values. InOverrides says that it changes no state, but an override.
	ofGame      func(*subject) error
	inOverrides bool
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// sameField reports whether two names are spellings of one field, as MaxHP and max_hp are.
func sameField(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

// variableFor returns a name as the brain spells it. One stub stands in for a field, however that is written.
func (b *binder) variableFor(name string) string {
	if b.variables.of[name] == nil && !b.full() && (b.game == nil || !b.game.has(name)) {
		if i := slices.IndexFunc(b.variables.names, func(own string) bool { return sameField(own, name) }); i >= 0 {
			return b.variables.names[i]
		}
	}
	return name
}

// change clears the variable if no value is given.
func (b *binder) change(name, value load.Value, items ...load.Value) change {
	c := change{name: b.variableFor(text(name)), written: name, values: map[int]any{}}
	if b.variables.of[c.name] == nil && b.game != nil && b.game.change(b, &c, value) {
		return c
	}
	known := b.variables
	if known.of[c.name] == nil && b.game != nil {
		known.names = slices.Concat(known.names, b.game.names())
	}
	variables := known.of[c.name]
	if variables == nil {
		variables = b.lookUp(known, "variable", name)
	}
	for _, i := range variables {
		if c.values[i] = nil; given(value) {
			typed := reflect.New(b.outline.Variables[i].Type)
			if list := typed.Elem(); list.Kind() == reflect.Slice && len(items) > 1 { // a flag's "a;b"
				list.Set(reflect.MakeSlice(list.Type(), len(items), len(items)))
				for j, item := range items {
					b.ok(item.Decode(list.Index(j).Addr().Interface()))
				}
			} else if !b.ok(value.Decode(typed.Interface())) {
				break
			}
			c.values[i] = typed.Elem().Interface()
		}
	}
	return c
}
