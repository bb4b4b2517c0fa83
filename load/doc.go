// Package load builds brains from YAML and JSON files, so that a designer can
// write and tune one without recompiling the game.
//
//	reg := load.NewRegistry[*Guard]()
//	load.Task(reg, "chase", &Chase{Speed: 1})
//	reg.Action("patrol", patrol)
//
//	def, err := reg.Load(os.DirFS("brains"), "guard.yaml")
//
// where guard.yaml is
//
//	wits: 1
//	brain:
//	  reactive selector:
//	    - guard: sees_player && hp > 0.3
//	      do:
//	        chase: {speed: 2}
//	    - patrol
//
// A [Registry] holds what the game offers to files. Their expressions can also
// read the agent's exported fields, and call its [Methods]. A file turns into the nodes
// that the Go API would give, under the names in the file.
//
// Loading reports every mistake at once, each as a [*brain.Error] with the
// file, line and column and the path in the brain.
//
// The format is described in docs/file-format.md. Package watch reloads a file
// when it is saved.
package load
