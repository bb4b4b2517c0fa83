package load

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// variable is a blackboard variable under one name.
type variable struct {
	*inference
	name string
	// shared says that it lives on a board, which with no game it only stands for.
	shared bool
	key    brain.Variable // the game's own, if it registered one
	stub   bool
	used   bool
}

// inference is what is known of a variable's type. A firm type comes from a
// declaration or from the game, and a guess from a literal or an expression.
type inference struct {
	firm, guess *varType
	isList      bool
	// relied is the type that the first use in this pass was built with.
	relied *varType
}

// knowledge is what one pass leaves for the next.
type knowledge struct {
	inferences    []*inference // in order of declaration
	stubVariables map[string]*variable
	stubTypes     map[string]*varType
}

func (l *loader) forgetUses() {
	for _, inf := range l.inferences {
		inf.relied = nil
	}
	for _, v := range l.stubVariables {
		v.relied, v.used = nil, false
	}
}

func (l *loader) unsettled() bool {
	changed := func(inf *inference) bool { return inf.relied != nil && inf.relied != l.typeNow(inf) }
	for _, v := range l.stubVariables {
		if changed(v.inference) {
			return true
		}
	}
	return slices.ContainsFunc(l.inferences, changed)
}

func (l *loader) typeNow(inf *inference) *varType {
	if inf.isList {
		return cmp.Or(inf.firm, inf.guess, l.types["text"].list)
	}
	return cmp.Or(inf.firm, inf.guess, l.types["text"])
}

// typeOf returns a variable's type, to build with.
func (l *loader) typeOf(v *variable) *varType {
	t := l.typeNow(v.inference)
	v.relied = cmp.Or(v.relied, t)
	return t
}

func (l *loader) keyOf(v *variable) brain.Variable {
	if v.used = true; v.key != nil {
		return v.key
	}
	return l.typeOf(v).newKey(v.name, v.shared && !l.withoutGame()) // with no game, a scenario must be able to set it
}

func (l *loader) read(v *variable) brain.Variable {
	return note(&l.site.notes.reads, l.keyOf(v))
}

func (l *loader) write(v *variable) brain.Variable {
	return note(&l.site.notes.writes, l.keyOf(v))
}

func note(keys *[]brain.Variable, key brain.Variable) brain.Variable {
	*keys = append(*keys, key)
	return key
}

// insist gives a variable a type, and reports whether that is now its type.
func (l *loader) insist(at syntax.Pos, v *variable, t *varType) bool {
	if t == nil {
		return false
	}
	if v.firm = cmp.Or(v.firm, t); v.firm != t {
		l.errorf(at, "the variable %q is of type %s, and %s is needed here; use another variable", v.name, v.firm.name, t.name)
	}
	return v.firm == t
}

// hint guesses a variable's type. A guess of int gives way to one of number.
func (l *loader) hint(v *variable, t *varType) {
	if v.guess == nil || v.guess == l.types["int"] && t == l.types["number"] || v.guess == l.types[listOf+"int"] && t == l.types[listOf+"number"] {
		v.guess = t
	}
}

// relate makes the type of a what of gives for the type of b, and the other way
// round with back. Either gives nil if there is no such type.
func (l *loader) relate(at syntax.Pos, a, b *variable, of, back func(*varType) *varType) bool {
	for _, way := range [...]struct {
		to, from *variable
		convert  func(*varType) *varType
	}{{a, b, of}, {b, a, back}} {
		if from := way.from; from.firm != nil {
			way.to.firm = cmp.Or(way.to.firm, way.convert(from.firm))
		} else if from.guess != nil && way.convert(from.guess) != nil {
			l.hint(way.to, way.convert(from.guess))
		}
	}
	if l.typeOf(a) != of(l.typeOf(b)) {
		l.errorf(at, "%q is of type %s and %q is of type %s, which do not go together here; change one", a.name, l.typeOf(a).name, b.name, l.typeOf(b).name)
		return false
	}
	return true
}

func itself(t *varType) *varType   { return t }
func itemType(t *varType) *varType { return t.item }
func listType(t *varType) *varType { return t.list }

// typeFor returns the type of variable that holds a t, or reports that there is none.
func (l *loader) typeFor(at syntax.Pos, t reflect.Type) *varType {
	if l.typesOf[t] == nil {
		l.errorf(at, "files cannot have variables of type %v; have the game register it with load.Type", t)
	}
	return l.typesOf[t]
}

var kindNames = [...]string{formula.Bool: "bool", formula.Int: "int", formula.Float: "number", formula.Duration: "duration", formula.Text: "text", formula.Other: ""}

// typeOfKind returns nil for a kind that has no one type.
func (l *loader) typeOfKind(k formula.Kind) *varType {
	return l.types[kindNames[k]]
}

// typeNamed returns the type that a declaration names, or nil.
func (l *loader) typeNamed(n *syntax.Node) *varType {
	name := l.text(n)
	if t := l.types[name]; t != nil || name == "" {
		return t
	}
	names := sortedKeys(l.types)
	if i := indexFolded(names, name); i >= 0 {
		return l.types[names[i]]
	}
	if l.stubs {
		return l.stubType(name)
	}
	names = slices.DeleteFunc(names, func(other string) bool { return strings.HasPrefix(other, listOf) != strings.HasPrefix(name, listOf) })
	l.errorf(n.Pos, "no type %q; %s", name, l.suggest(name, names, oneOf(names)))
	return nil
}

// guessType returns the type that a literal looks like, or nil.
func (l *loader) guessType(n *syntax.Node) *varType {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return nil
	}
	defer l.descend(n.Pos)()
	l.spend(n.Pos, 1)
	if text, ok := reference(n); ok {
		v, _ := l.formula(n, text, formula.Unknown, new(usage))
		return l.typeOfKind(v.Kind)
	}
	switch n.Kind {
	case syntax.Scalar:
		return l.typeOfKind(kindOfLiteral(n))
	case syntax.List:
		if len(n.Items) == 0 {
			return nil
		}
		items := &variable{inference: new(inference)}
		for _, item := range n.Items {
			if t := l.guessType(item); t != nil {
				l.hint(items, t)
			}
		}
		return l.typeNow(items.inference).list
	}
	return nil
}

func (l *loader) newVariable(name string) *variable {
	if l.declared == len(l.inferences) {
		l.inferences = append(l.inferences, new(inference))
	}
	l.declared++
	return &variable{name: name, inference: l.inferences[l.declared-1]}
}

// declaration reads how a variable is declared, and returns its first value, if any.
func (l *loader) declaration(v *variable, n *syntax.Node) (first *syntax.Node) {
	if n.Kind == syntax.Null {
		return nil
	}
	first, at := n, n.Pos
	// A mapping with other keys than these is a value.
	if n.Kind == syntax.Map && (n.Get("type") != nil || n.Get("value") != nil || n.Get("shared") != nil || v.firm == nil) {
		f := l.fields(n, "a variable's declaration", "declaration")
		if first = f["value"]; f["type"] != nil {
			l.insist(f["type"].Pos, v, l.typeNamed(f["type"]))
		}
		if l.flag(f["shared"]) {
			if at = f["shared"].Pos; v.key != nil && !v.shared {
				l.errorf(at, "the game has %q as each agent's own; remove \"shared\", or have the game make it with NewSharedKey", v.name)
				return nil
			}
			v.shared = true
		}
	}
	if v.shared && (first != nil || l.scope.outer != nil) {
		l.errorf(at, "a shared variable belongs to the game's board, so it has no first value and is not a subtree's own; remove one or the other")
		return nil
	}
	return first
}

// initial guesses a variable's type from its first value, and returns what
// makes the declaration once the type is known.
func (l *loader) initial(v *variable, first *syntax.Node) func() brain.Variable {
	if t := l.guessType(first); t != nil && !quotedNumber(first) {
		l.hint(v, t)
	}
	v.isList = v.isList || first != nil && first.Kind == syntax.List
	written := l.scope
	return func() brain.Variable {
		if first == nil {
			return l.keyOf(v)
		}
		outer := l.scope
		l.scope = written
		defer func() { l.scope = outer }()
		t := l.typeOf(v)
		return t.first(l.keyOf(v), l.valueOfType(first, t))
	}
}

// declareGlobals opens the outermost scope. What it returns is for the end of the pass.
func (l *loader) declareGlobals() func() []brain.Variable {
	global := &scope{names: map[string]*binding{}}
	l.scope, l.running = global, global
	for _, def := range l.doc.sections[constants].list {
		if l.variables[def.name.Text] != nil || def.value.Kind == syntax.Null {
			l.errorf(def.name.Pos, "the constant %s has no value, or has the name of one of the game's variables; give it a value and a name of its own", def.name.Describe())
			global.names[def.name.Text] = new(binding)
			continue
		}
		global.names[def.name.Text] = &binding{constant: def.value, scope: global, own: true}
	}
	var all []*variable
	for _, name := range sortedKeys(l.variables) {
		v := l.newVariable(name)
		v.key, v.firm, v.shared = l.variables[name].key, l.variables[name].firm, l.variables[name].shared
		global.names[name], all = &binding{variable: v}, append(all, v)
	}
	registered := len(all)
	firsts := map[*variable]func() brain.Variable{}
	for _, def := range l.doc.sections[variables].list {
		l.spend(def.name.Pos, costOfNode)
		name := def.name.Text
		if global.names[name] == nil {
			v := l.newVariable(name)
			global.names[name], all = &binding{variable: v, own: true}, append(all, v)
		}
		v := global.names[name].variable
		if first := l.declaration(v, def.value); first != nil {
			firsts[v] = l.initial(v, first)
		}
	}
	return func() (declarations []brain.Variable) {
		for i, v := range all {
			// One that is left for its readers to declare gets a warning if nothing writes it.
			if first := firsts[v]; first != nil {
				declarations = append(declarations, first())
			} else if i < registered || !v.used || v.shared || l.withoutGame() {
				declarations = append(declarations, l.keyOf(v))
			}
		}
		return declarations
	}
}

// variable returns the variable that n names, with or without a $, or nil.
func (l *loader) variable(n *syntax.Node) *variable {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return nil
	}
	name := strings.TrimPrefix(n.Text, "$")
	switch b := l.scope.find(name); {
	case n.Kind != syntax.Scalar || name == "":
		l.errorf(n.Pos, "a variable is needed here, not %s; write its name, as in $target", n.Describe())
	case b != nil && b.variable != nil:
		return l.inSight(n.Pos, b.variable)
	case b != nil && b.constant != nil:
		l.errorf(n.Pos, "%q is a constant, and a variable is needed here; declare it under \"variables\", or pass a variable for it", name)
	case b != nil:
	case l.stubs:
		return l.stubVariable(name)
	case l.agentHas(name):
		l.errorf(n.Pos, "%q is the agent's, which a file can only read; have the game register an effect that changes it, or declare a variable of another name", name)
	default:
		names := l.scope.list(func(b *binding) bool { return b.variable != nil })
		l.errorf(n.Pos, "no variable %q; %s", name, l.suggest(name, names, "declare it under \"variables\""))
	}
	return nil
}

// inSight returns v, unless the nodes being built would find another by its name.
func (l *loader) inSight(at syntax.Pos, v *variable) *variable {
	for s := l.running; s != nil; s = s.around {
		if b := s.names[v.name]; b != nil && b.variable == v {
			break
		} else if b != nil && b.variable != nil {
			l.errorf(at, "this is used in a subtree whose own variable %q hides the one that is meant; rename one", v.name)
			return nil
		}
	}
	return v
}

// boundTo returns the variable that a value is a reference to, or nil.
func (l *loader) boundTo(n *syntax.Node) *variable {
	n, leave := l.follow(n)
	defer leave()
	name, ok := reference(n)
	if !ok {
		return nil
	}
	if b := l.scope.find(name); b != nil {
		return l.inSight(n.Pos, b.variable)
	}
	if _, field := formula.Find(formula.Members(l.agent.body()), name); l.stubs && l.imported == nil && !field && l.entries[name] == nil && formula.IsName(name) {
		return l.stubVariable(name)
	}
	return nil
}
