package brain

import (
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Generic code is compiled again in each package that uses it. So the work is written
// once, on types that have no agent, and the generic types only convert.
//
// Invariant: a Context is its core and then its agent, a core begins with its run.State,
// a Definition is its definition, which begins with its run.Program, and a Node is laid
// out as a built is. A pointer is widened only if it came from the wider type: a core that
// callbacks are given is always that of a Context of their definition's agent. Tests check the layouts.

// An agent of any alignment must begin where the core ends. If not, this overflows.
const _ = -(unsafe.Sizeof(core{}) % 8)

func coreOf(s *run.State) *core { return (*core)(unsafe.Pointer(s)) }

// definitionOf takes the program of a brain or a guest, and not that of a board.
func definitionOf(prog *run.Program) *definition { return (*definition)(unsafe.Pointer(prog)) }

// agentOf returns the agent of a core's Context.
func agentOf[A any](c *core) A { return (*Context[A])(unsafe.Pointer(c)).Agent }

// pointer is agentOf for an agent that is known only to be a pointer.
func (c *core) pointer() *run.Agent {
	return (*struct {
		core
		agent *run.Agent
	})(unsafe.Pointer(c)).agent
}

func erase[A any](n *Node[A]) *built { return (*built)(unsafe.Pointer(n)) }

// Definition returns what the brain runs.
func (m *Brain[A]) Definition() *Definition[A] {
	return (*Definition[A])(unsafe.Pointer(m.c.core.def))
}

// recast returns a function as an F, which must differ from its own type only as
// [run.As] allows.
func recast[F, From any](f From) F { return run.As[F](run.Erase(f)) }

// editInPlace calls the function that was given to [Key.Edit] with a value of the key's type.
func editInPlace(edit run.Func, v value.Ref) { run.As[func(unsafe.Pointer)](edit)(v.Address()) }
