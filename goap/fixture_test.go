package goap_test

// Every test has this one type of agent, since each further one is slow to compile.
type agent = *Settler

// A fixture is what the tests add to the Settler of the examples.
type fixture struct {
	world world
	traveller
	calls []string // that a planner has made
	check func()   // called in place of the planner's Update, if set
	sum   int      // of all that it has done
}
