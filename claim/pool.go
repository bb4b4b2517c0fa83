package claim

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Tokens names a pool of so many things that are all alike. Like a shared key it is
// only a name, and pools of one name are the same pool. The zero Tokens is invalid.
//
// The methods of a pool take a [*brain.Board] that has it, or a [*brain.Brain] or a
// [*brain.Context] that shares one. Using it on any other is a fault, which for a board is
// in [brain.Board.Err]. A callback in a crowd must pass its Context: it then sees the pool
// as it was when the frame began, and changes wait for the frame's end.
type Tokens struct{ pool }

// Items names a pool of distinct things, as [Tokens] does of alike ones. Items are
// told apart with ==. Ids suit best; a pointer needs a codec to be saved.
type Items[T comparable] struct{ pool }

// pool is what the two have in common.
type pool struct {
	def *poolDef `wits:"shared"`
}

type poolDef struct {
	key     erased.Key
	annex   run.AnnexKey
	item    *value.Type // nil for tokens
	missing error
}

var errZeroPool = errors.New("the pool is the zero value; make one with claim.NewTokens or claim.NewItems")

func newPool(key erased.Key, item *value.Type) pool {
	kind := "tokens"
	if item != nil {
		kind = "items of type " + item.String()
	}
	return pool{&poolDef{key, key.Key.(run.AnnexKey), item, fmt.Errorf(
		"no board has the pool %q, of %s; pass its Is to brain.NewBoard, and the board to Share, in one call with any others", key, kind)}}
}

// NewTokens returns the pool of tokens that has a name.
func NewTokens(name string) Tokens {
	return Tokens{newPool(erased.KeyOf(brain.NewSharedKey[tokenPool](name)), nil)}
}

// NewItems returns the pool of items that has a name.
func NewItems[T comparable](name string) Items[T] {
	return Items[T]{newPool(erased.KeyOf(brain.NewSharedKey[itemPool[T]](name)), value.For[T]())}
}

// Is declares the pool for [brain.NewBoard], with n tokens.
func (p Tokens) Is(n int) brain.Variable {
	return brain.NewSharedKey[tokenPool](p.String()).Is(tokenPool{ledger.Ledger{Size: n}})
}

// Is declares the pool for [brain.NewBoard], with the items that it has at first.
// A pool can have 1,048,576.
func (p Items[T]) Is(items ...T) brain.Variable {
	return brain.NewSharedKey[itemPool[T]](p.String()).Is(itemPool[T]{ledgerOf(value.RefTo(&items)), slices.Clone(items)})
}

func ledgerOf(items value.Ref) (l ledger.Ledger) {
	k := ledger.Clerk{Ledger: &l}
	for i := range items.Len() {
		k.Add(hashOf(items.Item(i)))
	}
	return l
}

// String returns the pool's name.
func (p pool) String() string {
	if p.def == nil {
		return ""
	}
	return p.def.key.String()
}

var zeroPool = NewTokens("").def

// on returns the pool's keeper, or nil after a fault, and the brain that is in a call, if any.
func (p pool) on(board brain.Blackboard) (*keeper, *run.State) {
	if p.def == nil {
		fault(board, errZeroPool)
		return nil, nil
	}
	annex, s := p.def.annex.Annex(board, p.def.missing)
	k, _ := annex.(*keeper)
	if k != nil {
		k.refresh(s)
	}
	if s != nil && s.Lane != nil {
		s.Lane.ReadBoard = true // a pool wakes only those that have a claim
	}
	return k, s
}

// fault reports a mistake as the use of a key would, by asking for a pool that no board can have.
func fault(on brain.Blackboard, err error) { zeroPool.annex.Annex(on, err) }

func (p pool) fault(on brain.Blackboard, err error) { fault(on, fmt.Errorf("the pool %q: %w", p, err)) }

func (p pool) count(on brain.Blackboard, phase ledger.Phase) int {
	if k, s := p.on(on); k != nil {
		return k.count(s, phase)
	}
	return 0
}

// Free returns how many more claims the pool could serve now.
func (p pool) Free(on brain.Blackboard) int {
	if k, s := p.on(on); k != nil {
		return max(0, k.Size-k.count(s, ledger.Holding))
	}
	return 0
}

// Held returns how many claims hold something.
func (p pool) Held(on brain.Blackboard) int { return p.count(on, ledger.Holding) }

// Waiting returns how many claims wait, those that are suspended included.
func (p pool) Waiting(on brain.Blackboard) int { return p.count(on, ledger.Waiting) }

// Holders returns the names of those that hold something, for people. See [Behaviour.As].
func (p pool) Holders(on brain.Blackboard) []string {
	if k, _ := p.on(on); k != nil {
		return k.holders(0, math.MaxInt)
	}
	return nil
}

// Set changes the number of tokens. If more than n are held, the holders keep them,
// and no claim is served until fewer are.
func (p Tokens) Set(on brain.Blackboard, n int) {
	if k, s := p.on(on); n < 0 {
		p.fault(on, negative(n))
	} else if k != nil {
		k.change(s, &change{verb: resizing, size: n}, value.Ref{})
	}
}

// Add puts items in the pool, after the rest. One that is there already stays as it is.
func (p Items[T]) Add(on brain.Blackboard, items ...T) {
	for _, item := range items {
		if same := item; same != item {
			p.fault(on, errUnequal)
		} else {
			p.change(on, adding, item)
		}
	}
}

// Remove takes an item out of the pool, if it is there. Its holder is aborted at its
// next update, and nobody else can have the item until then, even if it is added again.
func (p Items[T]) Remove(on brain.Blackboard, item T) { p.change(on, removing, item) }

// typed is pool.on for a method that handles items.
func (p Items[T]) typed(on brain.Blackboard) (*keeper, *typedItems[T], *run.State) {
	k, s := p.on(on)
	if k == nil {
		return nil, nil, nil
	}
	t, ok := k.items.(*typedItems[T])
	if !ok {
		p.fault(on, fmt.Errorf("its items are not of type %v; use the pool that NewItems returned", reflect.TypeFor[T]()))
		return nil, nil, nil
	}
	return k, t, s
}

func (p Items[T]) change(on brain.Blackboard, v verb, item T) {
	k, t, s := p.typed(on)
	switch {
	case k == nil:
	case v == adding && k.Size >= maxItems && t.ids[item] == 0:
		p.fault(on, errTooMany)
	default:
		spare := t.spare(s)
		*value.Pointer[T](spare) = item
		k.change(s, &change{verb: v}, spare)
	}
}

// All returns the items, free or not, oldest first. One that was removed while held is
// among them until its holder lets go. The slice is the pool's own, to read and not to keep.
func (p Items[T]) All(on brain.Blackboard) []T {
	if k, t, _ := p.typed(on); k != nil {
		return slices.Clip(t.pool.Items)
	}
	return nil
}

// IsFree reports whether an item is in the pool, and nobody holds it. To a Context,
// one that its own brain holds is free too.
func (p Items[T]) IsFree(on brain.Blackboard, item T) bool {
	k, t, s := p.typed(on)
	return k != nil && k.isFree(s, t.ids[item])
}

func (k *keeper) isFree(s *run.State, id uint64) bool {
	switch item, _ := k.Item(id); {
	case item == nil || item.Revoked:
		return false
	case !item.Held:
		return true
	case s == nil:
		return k.unswept && len(k.holders(id, 1)) == 0
	}
	mine := claimantOf(s, false)
	return mine != nil && slices.ContainsFunc(mine.tickets, func(at issued) bool {
		c := k.Find(at.ticket)
		return at.pool == k && c != nil && c.Phase == ledger.Holding && c.Item == id && k.ownerOf(at.ticket).brain == s
	})
}
