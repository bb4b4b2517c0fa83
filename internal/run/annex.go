package run

// Annexed is a pointer to the value of a board's variable that needs more than its
// value, as a pool of claims does.
type Annexed interface {
	// NewAnnex is called once for each board, on the value that lives there.
	NewAnnex(name string) Annex
	// Check refuses a value that the variable could not have had.
	Check() error
}

// Annex is what a board keeps beside such a variable. It is not state.
type Annex interface {
	// Restored says that the value has been replaced, by a Restore or a Load.
	Restored()
	// Name returns the variable's.
	Name() string
}

// AnnexesOf returns those of a *brain.Board, with nil for each variable that has none. Package brain sets it.
var AnnexesOf func(board any) []Annex

// AnnexKey is what every [Key] also is.
type AnnexKey interface {
	// Annex returns that of the variable on a brain.Blackboard, and the State of the brain if
	// that is in the middle of a call. If no board has the variable it returns nil, after
	// a fault that has missing for its cause, unless that is nil.
	Annex(on any, missing error) (Annex, *State)
}
