package claim

import (
	"strconv"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Behaviour is what [Token], [Item] and [Chosen] return: a behaviour with settings to
// change. Its methods change it and return it.
type Behaviour[A any] struct {
	_    [0]*A // forbids a conversion to another agent's
	spec spec
}

// spec is a Behaviour for any type of agent and of item.
type spec struct {
	pool             pool
	wants            want
	key              erased.Key // of the item
	child, meanwhile erased.Behaviour
	priority         int
	priorityFrom     *erased.Count
	name             *brain.Key[string]

	waits, hasMeanwhile, yields, consumes bool
}

type want uint8

const (
	aToken want = iota
	anyItem
	chosenItem
)

// Token holds one of a pool's tokens while it runs child, and gives child's result.
// If none is free, or child would refuse, it fails. The token goes back when the run
// ends, in whatever way.
//
// In a crowd's frame the claim is decided at the frame's end, so it keeps running and
// child starts at the next update. Under a reactive selector that is running a later
// branch, it fails until it has won such a decision, so that the losers go on undisturbed.
func Token[A any](pool Tokens, child brain.Behaviour[A]) *Behaviour[A] {
	return &Behaviour[A]{spec: spec{pool: pool.pool, child: erased.BehaviourOf(child)}}
}

// Item is [Token] for the oldest free item of a pool. It sets a key to the item just
// before child starts, and leaves it set. If the item is removed, its next update
// aborts child, whatever windows that has open, and fails.
func Item[A any, T comparable](pool Items[T], into brain.Key[T], child brain.Behaviour[A]) *Behaviour[A] {
	return &Behaviour[A]{spec: spec{pool: pool.pool, wants: anyItem, key: erased.KeyOf(into), child: erased.BehaviourOf(child)}}
}

// Chosen is [Item] for the one item that a key names when the run starts. It fails,
// even with Wait, if the key is not set or the pool does not have the item.
func Chosen[A any, T comparable](pool Items[T], item brain.Key[T], child brain.Behaviour[A]) *Behaviour[A] {
	return &Behaviour[A]{spec: spec{pool: pool.pool, wants: chosenItem, key: erased.KeyOf(item), child: erased.BehaviourOf(child)}}
}

// Wait has it keep running until it is served, instead of failing. While it is
// suspended it is passed over, and keeps its place.
func (b *Behaviour[A]) Wait() *Behaviour[A] {
	b.spec.waits = true
	return b
}

// Meanwhile has it [Behaviour.Wait], and run a behaviour while it does. That starts
// again on the frame after it finishes. It is aborted when the claim is served, or
// once any window that it has open has closed.
func (b *Behaviour[A]) Meanwhile(behaviour brain.Behaviour[A]) *Behaviour[A] {
	b.spec.waits, b.spec.hasMeanwhile, b.spec.meanwhile = true, true, erased.BehaviourOf(behaviour)
	return b
}

// Priority has it served before the claims of a lower one. It takes nothing from
// a holder. The default is 0.
func (b *Behaviour[A]) Priority(priority int) *Behaviour[A] {
	b.spec.priority, b.spec.priorityFrom = priority, nil
	return b
}

// PriorityFrom is Priority for a number that is read when it makes its claim.
func (b *Behaviour[A]) PriorityFrom(priority brain.Amount[A, int]) *Behaviour[A] {
	amount := erased.AmountOf(priority)
	b.spec.priority, b.spec.priorityFrom = 0, &amount
	return b
}

// Yield has it give up what it holds while it is suspended. On resuming it claims
// again, from its old place in the queue, and fails or waits as at first. The child
// stays suspended until then, and starts afresh if the item is not the same.
func (b *Behaviour[A]) Yield() *Behaviour[A] {
	b.spec.yields = true
	return b
}

// Consume takes the item out of the pool when child succeeds, as from a queue of jobs.
func (b *Behaviour[A]) Consume() *Behaviour[A] {
	b.spec.consumes = true
	return b
}

// As gives the variable that has the agent's name, by which explanations tell others
// who is in their way. Without one, a member of a crowd goes by its handle.
func (b *Behaviour[A]) As(name brain.Key[string]) *Behaviour[A] {
	b.spec.name = &name
	return b
}

// Build implements [brain.Behaviour].
func (b *Behaviour[A]) Build(builder *brain.Builder[A]) brain.Node[A] {
	return erased.TypedNode[A](b.spec.build(erased.BuilderOf(builder)))
}

func (p spec) build(b *erased.Builder) erased.Node {
	d := run.DraftOf(b)
	p.declare(b)
	n := &node{spec: p, id: d.Node, poolName: p.pool.String()}
	if p.priorityFrom != nil {
		n.readPriority = p.priorityFrom.Reader(b)
	}
	n.body = b.Add(p.child)
	n.asksChild = p.wants != anyItem || !d.RefusesByKey(int32(n.body))
	if p.hasMeanwhile {
		n.standby = b.Add(p.meanwhile)
	}
	// A patch that changes the pool or the key loses this slot, and check then refuses the run.
	n.state = run.ReserveFor[state](d, run.PerRun, "claim on "+n.poolName+p.keyText())
	n.bid = run.ReserveFor[bid](d, run.Lasting, "bid")
	n.shut = run.ReserveFor[bool](d, run.Scratch, "shut")
	d.OnRejoin(n.rejoin)
	d.Finish = append(d.Finish, func(prog *run.Program) { n.findLaterBranches(d, prog) })
	watchForDeadlock(d, n)

	built := erased.Node{
		Kind: "claim", Params: p.params(),
		Update: n.update, End: n.end, Suspend: n.suspend, Resume: n.resume, Refuses: n.refuses, Check: n.check, IdleFor: n.idleFor,
	}
	child := d.InfoOf(int32(n.body))
	run.Claim(d, built.Update, run.Claims{
		Shortcut:      run.Gate{StayedShut: n.shut, ByKey: p.wants == chosenItem},
		NeverSucceeds: child.NeverSucceeds, Finishes: child.Finishes,
	})
	return built
}

// declare declares the variables, and reports the mistakes.
func (p *spec) declare(b *erased.Builder) {
	switch def := p.pool.def; {
	case def == nil:
		b.Errorf("%w", errZeroPool)
	case p.poolLacksType():
		b.Errorf("the key %q is of type %v, and the items of %q are of type %v; give them one type", p.key, p.key.Type(), p.pool, def.item)
	default:
		b.Writes(def.key.Declared)
	}
	switch p.wants {
	case anyItem:
		if b.Writes(p.key.Declared); p.key.Key != nil && p.key.Shared() {
			b.Errorf("the key %q is shared, so every holder would put its item in the same place; make it with NewKey", p.key)
		}
	case chosenItem:
		b.Reads(p.key.Declared)
	case aToken:
		if p.consumes {
			b.Errorf("only an item can be consumed; leave that out, or use a pool of items")
		}
	}
	if p.name != nil {
		if b.Reads(*p.name); !p.name.IsZero() && erased.KeyOf(*p.name).Shared() {
			b.Errorf("the key %q is shared, so every holder would have the same name; make it with NewKey", p.name)
		}
	}
}

func (p *spec) poolLacksType() bool { return p.key.Key != nil && p.key.Type() != p.pool.def.item }

func (p *spec) keyText() string {
	return [...]string{"", " into " + p.key.String(), " of " + p.key.String()}[p.wants]
}

func (p *spec) params() (params []brain.Param) {
	add := func(name, value string, isSet bool) {
		if isSet {
			params = append(params, brain.Param{Name: name, Value: value})
		}
	}
	add("pool", p.pool.String(), true)
	add("into", "$"+p.key.String(), p.wants == anyItem)
	add("item", "$"+p.key.String(), p.wants == chosenItem)
	add("wait", "true", p.waits)
	if add("priority", strconv.Itoa(p.priority), p.priority != 0); p.priorityFrom != nil {
		add("priority", p.priorityFrom.String(), true)
	}
	add("yield", "true", p.yields)
	if add("consume", "true", p.consumes); p.name != nil {
		add("as", "$"+p.name.String(), true)
	}
	return params
}
