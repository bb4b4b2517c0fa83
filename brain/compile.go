package brain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/brain/internal/compile"
	"github.com/wits/wits/brain/internal/state"
)

// maxMistakes is how many mistakes Compile spells out.
const maxMistakes = 200

// Definition is a compiled behaviour. It never changes, so any number of agents
// and goroutines can share it.
type Definition[A any] struct {
	_    [0]*A
	core definition
}

// definition is a Definition for any type of agent.
type definition struct {
	prog      run.Program // first, for definitionOf
	scopes    []*scope    // for each node
	outline   Outline
	named     map[string][]int32
	globals   *scope
	variables []*variable // as in outline.Variables
	// soleListener is the root's Hear, if no other node has one and no reaction may have to come first.
	soleListener func(*core, Event) bool
	// schema is made when it is first needed.
	schema func() *state.Schema
	// pristine is the state of a new brain, made when it is first needed.
	pristine func() *run.State
	// blank returns the core of a new Context, which a callback can be given.
	blank func() *core
}

// Compile checks a behaviour and turns it into a definition. It reports every
// mistake at once, each as an [*Error].
//
// The variables declare the blackboard keys that callbacks or the game use,
// which Compile cannot see: a [Key], or [Key.Is] to give it a first value.
// Nodes and task fields that take a key declare it themselves.
//
// A definition can have 250,000 nodes and a million conditions, nested 1,000 deep.
func Compile[A any](root Behaviour[A], variables ...Variable) (*Definition[A], error) {
	d, b := new(Definition[A]), new(Builder[A])
	d.core.blank = func() *core { return &new(Context[A]).core }
	b.core.begin(&d.core, variables)
	b.Add(root)
	if err := b.core.finish(); err != nil {
		return nil, err
	}
	return d, nil
}

func (b *builder) begin(d *definition, variables []Variable) {
	d.globals = new(scope)
	*b = builder{draft: run.Draft{Node: -1}, def: d, scope: d.globals, building: compile.Building{}}
	b.declareGlobals(variables)
}

// finish completes the definition once its nodes are built.
func (b *builder) finish() error {
	d := b.def
	d.prog.Entry = b.draft.Entry
	d.indexNames()
	b.finishTimes()
	b.placeGlobals()
	b.checker().Slots(&b.draft)
	b.draft.Warnings = append(compile.IndexEvents(&b.draft, &d.prog), b.draft.Warnings...)
	d.outline.countOccurrences()
	if len(b.mistakes) > 0 {
		return b.failure()
	}

	d.prog.Outline, d.prog.Visible = &d.outline, d.visible
	d.prog.TakeError = func(s *run.State) error { return coreOf(s).takeFaults() }
	for _, v := range d.variables {
		d.prog.Cells = append(d.prog.Cells, v.slot)
	}
	types.Finish(&b.draft, &d.prog)
	if d.prog.ListenerCount == 1 && d.prog.Reacts == nil {
		d.soleListener = recast[func(*core, Event) bool](d.prog.Callbacks[0].Hear)
	}
	d.schema = sync.OnceValue(func() *state.Schema { return schemaOf(&d.prog, &d.outline) })
	d.pristine = sync.OnceValue(func() *run.State {
		var c core
		c.init(d, 0)
		return &c.s
	})
	if e := d.prog.Entry; e != nil {
		e.Holds, e.Replace = holds, d.replace
	}
	for _, warning := range b.draft.Warnings {
		b.warnings = append(b.warnings, remark{warning.Node, errors.New(warning.Text), warning.Source})
	}
	for _, w := range inOrder(b.warnings) {
		placed := d.outline.errorAt(int(w.node), w.err)
		placed.Source = cmp.Or(w.source, placed.Source)
		d.outline.Warnings = append(d.outline.Warnings, placed)
	}
	return nil
}

// Outline describes the definition.
func (d *Definition[A]) Outline() *Outline { return &d.core.outline }

// New returns a brain for one agent. Brains with the same seed that are given
// the same calls do the same things, on every platform.
func (d *Definition[A]) New(seed uint64) *Brain[A] {
	m := new(Brain[A])
	m.c.core.init(&d.core, seed)
	return m
}

func (c *core) init(d *definition, seed uint64) {
	c.def, c.s = d, run.State{Mem: d.prog.Alloc(1), Prog: &d.prog, Rand: uint64(*NewRand(seed))}
	d.prog.Init(c.s.Mem)
	c.s.Recount()
}

func (d *definition) indexNames() {
	d.named = map[string][]int32{}
	for id := range d.outline.Nodes {
		if name := d.outline.Nodes[id].Name; name != "" {
			d.named[name] = append(d.named[name], int32(id))
		}
	}
}

func (b *builder) failure() error {
	var errs []error
	for i, m := range inOrder(b.mistakes) {
		if i == maxMistakes {
			errs = append(errs, &Error{Err: fmt.Errorf("and %d more mistakes", len(b.mistakes)-i)})
			break
		}
		errs = append(errs, b.def.outline.errorAt(int(m.node), m.err))
	}
	return join(errs)
}

func inOrder(remarks []remark) []remark {
	slices.SortStableFunc(remarks, func(a, b remark) int { return cmp.Compare(a.node, b.node) })
	return remarks
}
