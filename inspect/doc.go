// Package inspect shows what a brain is made of, what it did, and why:
//
//	rec := inspect.NewRecorder(600) // the last ten seconds
//	mind.Observe(rec)
//	// ... the game runs ...
//	moment, err := rec.Recording().At(frame)
//	attack, err := inspect.Find(moment.Outline, "attack")
//	fmt.Print(moment.Why(attack))
//
// [Text], [Mermaid] and [DOT] draw a definition, and [Lint] lists what is
// suspicious in it. A [Recorder] keeps frames in memory, and a [Writer] puts
// them in a file for [Read]. Each frame of a [Recording] is a [Moment], which
// says why a node is running or why it is not. [Log] sends records to log/slog,
// and [Coverage] counts what ran over many runs.
//
// The package knows no paradigm. It reads a [brain.Outline] and
// [brain.Record] values, so a game's own nodes are drawn and explained too.
package inspect
