// Package playtest reads scenarios and tests, which are files that say what happens to a brain and
// what is claimed of it. The wits command runs them with stubs. A game runs the same files against
// its real registry and agent:
//
//	func TestBrains(t *testing.T) {
//		playtest.Check(t, playtest.Game[*Boss]{Registry: registry}, "brains/*.test.yaml")
//	}
//
// A tool can do more. [Load] gives a [Test], which can be run over its seeds or explored, and
// [Read] gives a scenario for a [Player] to take a brain through.
package playtest
