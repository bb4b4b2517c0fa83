// Package claim shares scarce things among agents: attack tokens, flanking spots,
// beds, a queue of jobs.
//
//	attackers := claim.NewTokens("attackers")
//	def, err := brain.Compile(claim.Token(attackers, attack).Meanwhile(circle))
//
//	board, err := brain.NewBoard(attackers.Is(2))
//	err = wolves.Share(board)
//
// A pool has counted [Tokens] or distinct [Items]. It is a variable on a
// [brain.Board], so one definition can serve many worlds, one pool can serve any
// brains and crowds, and the board's snapshots, checksums and saves cover it.
//
// A claim lasts exactly as long as a run of [Token], [Item] or [Chosen]. Those who
// wait are served by priority, and then in the order in which they began to wait. The
// claims of a crowd's frame are decided at its end, so the workers make no difference.
package claim
