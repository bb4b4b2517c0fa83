package build

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
)

func (p parts) Varies(key string) bool { return p.part(key).Shown != "" }

func (p parts) Time(key string) erased.Duration { return amount[time.Duration](p.builder, p.part(key)) }

func (p parts) Times(key string) erased.Count { return amount[int](p.builder, p.part(key)) }

// amount builds one that varies. The behaviour around it declares what it reads.
func amount[T ~int | ~int64](b *builder, n *tree.Node) brain.Amount[erased.Agent, T] {
	read := reader[T](b, n)
	return brain.BuildAmount(n.Shown, func(*erased.Builder) func(*erased.Context) T {
		return func(c *erased.Context) T { return T(read(c)) }
	})
}

// reader returns what works out a duration or a count, whether or not it varies.
func reader[T ~int | ~int64](b *builder, n *tree.Node) func(*erased.Context) int64 {
	switch {
	case n.Input != nil:
		return registry.OfContext(b.agent, n.Input.Int)
	case n.Shown != "":
		first, second := reader[T](b, n.Parts[0]), reader[T](b, n.Parts[1])
		return func(c *erased.Context) int64 {
			x, y := max(first(c), 0), max(second(c), 0)
			return int64(run.Between(run.Of(c), T(min(x, y)), T(max(x, y))))
		}
	case n.Literal.IsValid():
		fixed := n.Literal.Int()
		return func(*erased.Context) int64 { return fixed }
	}
	return func(*erased.Context) int64 { return 0 }
}
