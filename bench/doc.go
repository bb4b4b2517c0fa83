// Package bench measures wits beside hand-written code and other libraries:
//
//	go test -run '^$' -bench .
//
// Before it is timed, each contender runs its workload from the start and must
// arrive at the workload's checksum. The contenders of one benchmark do the same
// work in an op, and wits is used through its public API.
//
// It is a module of its own, so that no game depends on the other libraries.
package bench
