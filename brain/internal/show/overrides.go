package show

import (
	"maps"
	"slices"

	"github.com/wits/wits/internal/run"
)

// Overrides tells each forced result, and then each forced condition, in order.
func Overrides(results map[int]run.Status, conditions map[string]bool, tell func(node int, condition string, answer run.Status)) {
	if len(results)+len(conditions) == 0 {
		return // a rollback comes here, and must not allocate
	}
	for _, node := range slices.Sorted(maps.Keys(results)) {
		tell(node, "", results[node])
	}
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		answer := run.Failure
		if conditions[name] {
			answer = run.Success
		}
		if name != "" { // no condition lacks a name
			tell(0, name, answer)
		}
	}
}
