package bt

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// No node here looks at the agent, so each is written once for any, and the
// exported functions only convert. They describe a node by a struct, since a
// closure would be compiled again wherever its maker was inlined.

// addAll adds the children of a composite.
func addAll(b *erased.Builder, behaviours []erased.Behaviour) []brain.Child {
	if len(behaviours) == 0 {
		b.Errorf("it has no children; give it at least one, or remove it")
	}
	children := make([]brain.Child, len(behaviours))
	for i, behaviour := range behaviours {
		children[i] = b.Add(behaviour)
	}
	return children
}

// entering reports whether a decorator has yet to run its child in this run.
// Unlike Context.Running, it counts a child that a hold keeps waiting.
func entering(c *erased.Context, child brain.Child) bool {
	return !run.Of(c).Running(int32(child))
}

// polling is the IdleFor of a node that tests a condition in every frame.
func polling(c *erased.Context) time.Duration {
	return run.Of(c).Restless("it tests a condition in every frame", "")
}

// decline tells observers why the current node refuses its child or cuts it off.
func decline(c *erased.Context, why string) {
	if c.Observed() {
		c.Report(0, brain.Record{Kind: brain.Declined, Text: why})
	}
}

func durationParam(b *erased.Builder, name string, d time.Duration) brain.Param {
	if d < 0 {
		b.Errorf("the %s is %v; give zero or more", name, d)
	}
	return brain.Param{Name: name, Value: d.String()}
}

type (
	duration = erased.Setting[time.Duration]
	count    = erased.Setting[int]
)

// durationOf compiles a node's duration, and describes it.
func durationOf(b *erased.Builder, name string, d duration) (*duration, []brain.Param) {
	if d.Varies {
		return d.Compile(b), []brain.Param{{Name: name, Value: d.Amount.String()}}
	}
	return &d, []brain.Param{durationParam(b, name, d.Fixed)}
}

func countParam(b *erased.Builder, name string, n int, endless string) brain.Param {
	if n < 0 || n > math.MaxInt32 {
		b.Errorf("the number of %s is %d; give 0 to %d, or %s", name, n, math.MaxInt32, endless)
	}
	return brain.Param{Name: name, Value: strconv.Itoa(n)}
}

func formatFloat(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func finished(status brain.Status) bool { return status == brain.Success || status == brain.Failure }

func opposite(result brain.Status) brain.Status { return brain.Success + brain.Failure - result }

// patched reports whether the state being checked comes from another definition.
func patched(c *erased.Context) bool { return run.Of(c).Flags&run.Patched != 0 }

// checkOneRuns refuses a state in which more than one of the children runs.
func checkOneRuns(c *erased.Context, children []brain.Child) error {
	n := 0
	for _, child := range children {
		if !entering(c, child) {
			n++
		}
	}
	if n > 1 {
		return fmt.Errorf("%d of its children are running, and it runs one at a time", n)
	}
	return nil
}

// checkCount refuses a count that is past most, unless a patch has lowered that.
func checkCount(c *erased.Context, count *int32, most int32) error {
	if patched(c) {
		*count = min(*count, most)
	}
	if *count < 0 || *count > most {
		return fmt.Errorf("its count is %d, and can only be 0 to %d", *count, most)
	}
	return nil
}

// checkResult refuses a stored result that is neither zero nor a result.
func checkResult(result brain.Status) error {
	if result != 0 && !finished(result) {
		return fmt.Errorf("it has kept %v as a result, which is neither success nor failure", result)
	}
	return nil
}
