package claim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/claim/internal/ledger"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// maxItems is how many items a pool can have. Removing one takes time in proportion to it.
const maxItems = 1 << 20

var (
	errTooMany = fmt.Errorf("a pool can have %d items; remove some, or use several pools", maxItems)
	errUnequal = errors.New("an item is not equal to itself, as with a NaN; use an id")
)

func negative(n int) error { return fmt.Errorf("the number of tokens is %d; give zero or more", n) }

// tokenPool is the value of the variable of a pool of Tokens.
type tokenPool struct{ Ledger ledger.Ledger }

func (p *tokenPool) NewAnnex(name string) run.Annex { return newKeeper(name, &p.Ledger, nil) }

func (p *tokenPool) Check() error {
	if p.Ledger.Size < 0 {
		return negative(p.Ledger.Size)
	}
	return p.Ledger.Check(false)
}

func (p tokenPool) String() string { return summary(&p.Ledger) }

// itemPool is the value of the variable of a pool of Items.
type itemPool[T comparable] struct {
	Ledger ledger.Ledger
	Items  []T `wits:"reuse"` // one for each of the ledger's
}

func (p *itemPool[T]) NewAnnex(name string) run.Annex {
	return newKeeper(name, &p.Ledger, &typedItems[T]{pool: p, of: value.For[T](), list: value.RefTo(&p.Items), ids: map[T]uint64{}})
}

func (p *itemPool[T]) Check() error {
	seen := make(map[T]bool, len(p.Items))
	for _, item := range p.Items {
		if seen[item] {
			return fmt.Errorf("the item %v is there twice; give each once", item)
		}
		if seen[item] = true; !seen[item] {
			return errUnequal
		}
	}
	if len(p.Items) > maxItems {
		return errTooMany
	}
	if len(p.Items) != len(p.Ledger.Items) {
		return errors.New("its counts do not match its items")
	}
	return p.Ledger.Check(true)
}

func (p itemPool[T]) String() string { return summary(&p.Ledger) }

func hashOf(item value.Ref) uint64 {
	var h value.Hash
	item.AddTo(&h)
	return h.Sum()
}

// summary is how a pool is shown among the variables.
func summary(l *ledger.Ledger) string {
	return fmt.Sprintf("%d of %d held, %d waiting", l.Held, l.Size, l.Waiting)
}

// items are the values of a pool's items, with their type erased.
type items interface {
	// id returns that of an item in the ledger, or zero.
	id(item value.Ref) uint64
	at(position int) value.Ref
	add(item value.Ref, id uint64)
	drop(position int)
	// reindex follows a change of the whole pool.
	reindex()
}

type typedItems[T comparable] struct {
	pool *itemPool[T]
	of   *value.Type
	list value.Ref
	ids  map[T]uint64
	next T // the item of a change that is made at once
}

// spare returns a place for the item of a change, so that it need not go on the heap.
func (t *typedItems[T]) spare(s *run.State) value.Ref {
	if postponing(s) {
		return s.Lane.Writes.Spare(t.of)
	}
	return value.RefTo(&t.next)
}

func (t *typedItems[T]) id(item value.Ref) uint64 { return t.ids[*value.Pointer[T](item)] }

func (t *typedItems[T]) at(position int) value.Ref { return t.list.Item(position) }

func (t *typedItems[T]) add(item value.Ref, id uint64) {
	v := *value.Pointer[T](item)
	t.pool.Items, t.ids[v] = append(t.pool.Items, v), id
}

func (t *typedItems[T]) drop(position int) {
	delete(t.ids, t.pool.Items[position])
	t.pool.Items = slices.Delete(t.pool.Items, position, position+1)
}

func (t *typedItems[T]) reindex() {
	clear(t.ids)
	for i, item := range t.pool.Items {
		t.ids[item] = t.pool.Ledger.Items[i].ID
	}
}
