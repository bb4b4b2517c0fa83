package load

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// Stub makes the registry stand in for whatever a file uses that it lacks, so
// that a file can be checked, drawn and run with no game. It returns r.
//
//   - An action takes any parameters, and succeeds on its second frame.
//   - A hook or an effect does nothing.
//   - A composite or a decorator runs its children as a sequence.
//   - A condition, an input, a field of the agent or a list of targets is a
//     variable of its name, such as "sees player" or "target.hp", whose type is
//     inferred from its uses. It reads as zero until [brain.Brain.SetVariable]
//     sets it.
//   - A type is text, and a shared variable is the brain's own.
//
// A name gets a warning if it looks like a misspelt keyword or subtree, or is
// another library's name for a keyword.
func (r *Registry[A]) Stub() *Registry[A] {
	r.core.stubs = true
	return r
}

// withoutGame reports whether stubs or a catalogue stand in for the game's own code.
func (r *registry) withoutGame() bool { return r.stubs || r.imported != nil }

// stubEntry stands in for a name that takes any parameters.
func (l *loader) stubEntry(name string, role role) *entry {
	e := standIn(&entryInfo{Name: name, Role: role, open: true})
	return &e
}

func standIn(described *entryInfo) entry {
	return entry{
		name: described.Name, role: described.Role, described: described,
		effect: func(arguments) func(*erased.Context) { return func(*erased.Context) {} },
		behaviour: func(args arguments, children []erased.Behaviour) erased.Behaviour {
			return erased.BuildFunc(func(b *erased.Builder) (n erased.Node) {
				if described.Role == roleAction {
					n = b.Inline(brain.Task("", &stubTask{}))
				} else {
					n = stubHost(b, children)
				}
				if described.doubt != "" {
					b.Warnf("%q is taken for one of the game's names; did you mean %q?", described.Name, described.doubt)
				}
				n.Kind, n.Params = string(described.Role), args.shown
				return n
			})
		},
	}
}

type stubTask struct{ waited bool }

func (t *stubTask) Update(*erased.Context) brain.Status {
	if t.waited {
		return brain.Success
	}
	t.waited = true
	return brain.Running
}

// stubHost is not a [bt.Sequence], whose warnings would be wrong of the game's own node.
func stubHost(b *erased.Builder, behaviours []erased.Behaviour) erased.Node {
	if len(behaviours) == 0 {
		return b.Inline(bt.Sequence[erased.Agent]())
	}
	children := make([]brain.Child, len(behaviours))
	for i, behaviour := range behaviours {
		children[i] = b.Add(behaviour)
	}
	return erased.Node{Update: func(c *erased.Context) brain.Status {
		for _, child := range children[max(slices.Index(children, c.Current()), 0):] {
			if status := c.Run(child); status != brain.Success {
				return status
			}
		}
		return brain.Success
	}}
}

func (l *loader) stubVariable(name string) *variable {
	// A variable of the file may have the name of a field or a condition.
	for l.doc.sections[variables].index[name] != nil || l.variables[name] != nil {
		name += "?"
	}
	if l.stubVariables[name] == nil {
		l.stubVariables[name] = &variable{name: name, stub: true, inference: new(inference)}
	}
	return l.stubVariables[name]
}

// typedStub returns a stub variable, and gives it the named type unless it has one.
func (l *loader) typedStub(name, typeName string) *variable {
	v := l.stubVariable(name)
	v.firm = cmp.Or(v.firm, l.types[typeName])
	return v
}

func (l *loader) stubCondition(name string, call *syntax.Call) erased.Condition {
	v := l.typedStub(name, "bool")
	if !l.insist(l.site.at, v, l.types["bool"]) {
		return neverHolds()
	}
	key := keyOf[bool](l.keyOf(v))
	return tested(name, call, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(key)
		return func(c *erased.Context) bool { return key.Get(c) }
	})
}

func (l *loader) stubDeclarations() (declarations []brain.Variable) {
	for _, name := range sortedKeys(l.stubVariables) {
		if v := l.stubVariables[name]; v.used {
			declarations = append(declarations, l.keyOf(v))
		}
	}
	return declarations
}

// stubType returns a type of the game's, or a list of one, that is not registered.
func (l *loader) stubType(name string) *varType {
	itemName, isList := strings.CutPrefix(name, listOf)
	if l.stubTypes[itemName] == nil {
		l.stubTypes[itemName] = l.types["text"].renamed(itemName, true)
	}
	if isList {
		return l.stubTypes[itemName].list
	}
	return l.stubTypes[itemName]
}

// renamed returns a distinct type, with its list, that is stored as t is.
func (t *varType) renamed(name string, opaque bool) *varType {
	item, list := *t, *t.list
	item.name, item.opaque, item.list = name, opaque, &list
	list.name, list.opaque, list.item = listOf+name, opaque, &item
	return &item
}

// stubArguments checks the arguments of a name that is stood in for.
func (l *loader) stubArguments(e *entryInfo, n *syntax.Node) (args arguments) {
	show := func(name string, value *syntax.Node) {
		args.shown = append(args.shown, brain.Param{Name: name, Value: l.spell(value)})
	}
	if !e.open {
		l.eachParameter(e.Name, n, fieldNames(e.Parameters), func(i int) bool { return e.Parameters[i].Required }, func(i int, value *syntax.Node) {
			show(e.Parameters[i].Name, value)
			l.checkOutput(value, e.Parameters[i].Name, e.Parameters[i].Key)
			l.checkField(e.Parameters[i], value)
		})
		return args
	}
	if n.Kind != syntax.Map {
		n = syntax.NewMap(n.Pos).Put("value", n)
	}
	for _, p := range l.named(n, "parameters") {
		show(p.Key.Text, p.Value)
		l.checkValue(p.Value, "", true)
	}
	return args
}

func (l *loader) checkField(f fieldInfo, n *syntax.Node) {
	if !f.Key {
		l.checkValue(n, f.Type, f.Bindable)
	} else if v := l.variable(n); v != nil && l.insist(n.Pos, v, l.catalogued(n.Pos, f.Type)) {
		l.read(v)
		l.write(v)
	}
}

// catalogued is typeFor for a type of the catalogue.
func (l *loader) catalogued(at syntax.Pos, name string) *varType {
	if l.types[name] == nil {
		l.errorf(at, "files cannot have variables of type %s; have the game register it with load.Type", name)
	}
	return l.types[name]
}

// stubValue reads a literal of a type that is stood in for.
func (l *loader) stubValue(n *syntax.Node, typeName string, to reflect.Value) {
	if l.checkValue(n, typeName, false); to.Kind() == reflect.String {
		to.SetString(l.spell(n))
	} else if to.Type() == reflect.TypeFor[[]string]() {
		l.each(n, func(item *syntax.Node) { to.Set(reflect.Append(to, reflect.ValueOf(l.spell(item)))) })
	}
}

// checkValue checks a value against a type of the catalogue. One that is not there takes anything.
func (l *loader) checkValue(n *syntax.Node, typeName string, bindable bool) {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return
	}
	defer l.descend(n.Pos)()
	l.spend(n.Pos, 1)
	t := l.imported.typeNamed(typeName)
	text, bound := reference(n)
	if !bound && !t.Text && (t.Kind == "list" || t.Kind == "object") {
		n = splitAtSemicolons(n, t.Kind == "list")
	}
	switch plain := l.types[t.Kind]; {
	case plain != nil && (bound || !t.Text) && bindable:
		l.literalOrBound(n, reflect.New(t.storage(plain.goType)).Elem())
	case plain != nil && (bound || !t.Text):
		l.literal(n, reflect.New(t.storage(plain.goType)).Elem())
	case bound:
		l.checkBound(n, text, t, bindable)
	case t.Text && n.Kind == syntax.Scalar, t.Nullable && n.Kind == syntax.Null:
	case t.Kind == "any" || t.Kind == "list" && n.Kind == syntax.List || t.Kind == "map" && n.Kind == syntax.Map:
		for _, item := range n.Items {
			l.checkField(fieldInfo{Type: t.Item, Key: t.Keys, Bindable: t.Kind == "any"}, item)
		}
		for _, p := range n.Pairs {
			l.checkField(fieldInfo{Type: t.Item, Key: t.Keys, Bindable: t.Kind == "any"}, p.Value)
		}
	case t.Kind == "object" && n.Kind == syntax.Map:
		l.stubArguments(&entryInfo{Name: t.Name, Parameters: t.parameters()}, n)
	case t.Kind == "object" && n.Kind == syntax.List && len(n.Items) == len(t.parameters()):
		for i, f := range t.parameters() {
			l.checkField(f, n.Items[i])
		}
	default:
		l.errorf(n.Pos, "%s is not of type %s; give that", n.Describe(), t.Name)
	}
}

func (l *loader) checkBound(n *syntax.Node, text string, t typeInfo, bindable bool) {
	v := l.boundTo(n)
	switch {
	case v != nil && !bindable:
		l.errorf(n.Pos, "%s can change as the brain runs, and this value is fixed when the file loads; give a literal or a constant", n.Describe())
	case v != nil && t.Kind == "any":
		// There is no telling which of the two the game does.
		l.read(v)
		l.write(v)
	case v != nil:
		l.insist(n.Pos, v, l.catalogued(n.Pos, t.Name))
		l.read(v)
	default:
		var uses usage
		l.formula(n, text, formula.Unknown, &uses)
		uses.declare(l)
	}
}

var bracketed = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]`)

// stubField returns the variable that stands in for a path from the agent or from a variable.
func (l *loader) stubField(path string) (*variable, error) {
	if l.imported == nil {
		if !l.stubs {
			return nil, formula.ErrUndefined
		}
		return l.stubVariable(path), nil
	}
	bare := path
	for bracketed.MatchString(bare) {
		bare = bracketed.ReplaceAllStringFunc(bare, func(group string) string { return map[byte]string{'[': ".#"}[group[0]] })
	}
	steps := strings.Split(bare, ".")
	t := typeInfo{Kind: "object", Fields: l.imported.Agent}
	if b := l.scope.find(steps[0]); b != nil && b.variable != nil {
		t, steps = l.imported.typeNamed(l.typeOf(b.variable).name), steps[1:]
	} else if steps[0] == "len" && bare != path || strings.Contains(bare, " in ") {
		return l.stubVariable(path), nil
	}
	for _, step := range steps {
		names := fieldNames(t.Fields)
		switch i := indexFolded(names, step); {
		case i >= 0:
			t = l.imported.typeNamed(t.Fields[i].Type)
		case step == "#" && t.Kind == "list":
			t = l.imported.typeNamed(t.Item)
		case t.Kind == "any" || l.stubs:
			return l.stubVariable(path), nil
		case t.Name == "":
			return nil, formula.ErrUndefined
		default:
			return nil, fmt.Errorf("the type %s has no field %q; %s", t.Name, step, l.suggest(step, names, "use one that the game exports"))
		}
	}
	if t.Text {
		return l.stubVariable(path), nil
	}
	return l.typedStub(path, t.Kind), nil
}
