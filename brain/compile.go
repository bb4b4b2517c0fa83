package brain

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wits/wits/internal/run"
)

// maxMistakes is how many mistakes Compile spells out.
const maxMistakes = 200

// Definition is a compiled behaviour. It never changes, so any number of agents
// and goroutines can share it.
type Definition[A any] struct {
	nodes     []node[A]
	prog      run.Program
	outline   Outline
	named     map[string][]int32
	globals   *scope
	variables []*variable // as in outline.Variables
	listeners int
	// soleListener is the root's Hear, if no other node has one.
	soleListener func(*Context[A], Event) bool
	latches      bool // the root stays running when it has finished
	saving       lazyPlan
}

// node holds a Node's callbacks.
type node[A any] struct {
	update func(*Context[A]) Status
	start  func(*Context[A])
	end    func(*Context[A], Status)
	last   int32 // its last descendant, or itself
	fresh  bool  // it has per-run slots
	refs   bool  // some of which hold pointers
	test   bool  // see run.Claims
	scope  *scope

	unwind, suspend, resume func(*Context[A])
	hear                    func(*Context[A], Event) bool
	check                   func(*Context[A]) error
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
	d := &Definition[A]{globals: new(scope)}
	b := &Builder[A]{draft: run.Draft{Node: -1}, def: d, scope: d.globals, building: map[reference]bool{}}
	b.declareGlobals(variables)
	b.Add(root)
	b.placeGlobals()
	b.checkSlots()
	d.outline.countOccurrences()
	if len(b.mistakes) > 0 {
		return nil, b.failure()
	}

	d.prog.Slots = b.draft.Slots
	d.prog.LayOut(d.listeners)
	d.prog.Drain = func(s *run.State) { (*Context[A])(unsafe.Pointer(s)).drain() }
	d.prog.Finish = func(s *run.State, status uint8) uint8 {
		return uint8((*Context[A])(unsafe.Pointer(s)).finish(s.Node, &d.nodes[s.Node], Status(status)))
	}
	d.prog.Forced = func(s *run.State, id int32) bool {
		return (*Context[A])(unsafe.Pointer(s)).ext.overrides.Results[int(id)] != 0
	}
	d.latches = b.draft.Infos[0].Latches
	if d.listeners == 1 {
		d.soleListener = d.nodes[0].hear
	}
	d.attachSlots()
	d.indexNames()
	for _, finish := range b.draft.Finish {
		finish(&d.prog)
	}
	for _, w := range inOrder(b.warnings) {
		d.outline.Warnings = append(d.outline.Warnings, d.outline.errorAt(int(w.node), w.err))
	}
	return d, nil
}

// Outline describes the definition.
func (d *Definition[A]) Outline() *Outline { return &d.outline }

// New returns a brain for one agent. Brains with the same seed that are given
// the same calls do the same things, on every platform.
func (d *Definition[A]) New(seed uint64) *Brain[A] {
	m := &Brain[A]{c: Context[A]{def: d}}
	m.c.s = run.State{Mem: d.prog.Alloc(1), Prog: &d.prog, Rand: uint64(*NewRand(seed))}
	d.prog.Init(m.c.s.Mem)
	return m
}

func (d *Definition[A]) indexNames() {
	d.named = map[string][]int32{}
	for id := range d.outline.Nodes {
		if name := d.outline.Nodes[id].Name; name != "" {
			d.named[name] = append(d.named[name], int32(id))
		}
	}
}

func (b *Builder[A]) failure() error {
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
