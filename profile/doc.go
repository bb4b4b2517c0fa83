// Package profile says where the time of a frame went, node by node, at a cost low
// enough for production. It also finds the runs that have lasted too long.
//
//	p, err := profile.New(profile.Options{})
//
//	err = profile.Update(p, guards, dt) // each frame, in place of guards.Update(dt)
//
//	fmt.Print(p.Profile())
//
// [Frame] does the same for brains that are in no crowd. Sampling changes no call, draw
// or checksum. A [Profile] can be printed as a table or written for "go tool pprof".
//
// [Timed] has brains note when their runs begin, for [Lasted] and [Stuck].
//
// See docs/profiling.md.
package profile
