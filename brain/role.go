package brain

import "strconv"

// Role says what part a node plays, so that a tool need not know the kinds of any
// paradigm. It changes nothing that a brain does. The zero Role is that of an
// ordinary behaviour, and a tool should take one that it does not know for that.
type Role uint8

const (
	// RoleState is a state of a machine. Of the states among its children one is
	// active at a time, starting with the first unless an [Edge] is Initial. Its
	// other children are the behaviours that it runs.
	RoleState Role = iota + 1
	// RoleParallel is a state whose child states are all active at once.
	RoleParallel
	// RoleHistory is never active. An edge to it leads back to the states that were
	// last active beneath its parent.
	RoleHistory
	// RoleCondition is a leaf that only answers a question, by its result.
	RoleCondition
	// RoleOption is one of the alternatives that its host chooses among, usually by score.
	RoleOption
	// RoleStep is a thing to do that is not chosen for itself: a step of a plan, or
	// what its host falls back on.
	RoleStep
	// RoleGoal does no work. It runs beside the steps, for as long as it is pursued.
	RoleGoal
)

var roleNames = [...]string{"behaviour", "state", "parallel", "history", "condition", "option", "step", "goal"}

// String returns the role in lower case, as in "state".
func (r Role) String() string {
	if int(r) >= len(roleNames) {
		return "Role(" + strconv.Itoa(int(r)) + ")"
	}
	return roleNames[r]
}

// IsState reports whether the role is that of a state which can be active:
// [RoleState] or [RoleParallel].
func (r Role) IsState() bool { return r == RoleState || r == RoleParallel }
