package brain

import "github.com/wits/wits/internal/run"

// Generic code is compiled in the game's package, where a function of package
// run can be inlined only if a package that the game imports has inlined it too.
// Every game imports this one, so it inlines those that every frame needs.
var _ = func(s *run.State) {
	s.SetRunning(0)
	s.ClearRunning(0)
	s.Drain()
	s.Spend(s.Allowance(), s.Running(0) || s.Started(0) || s.Suspended(0) || s.Forced(0))
	_, _, _, _ = s.At(0), s.Offer(), s.Next(0, 0), s.Last(0, 0)
	_, _, _ = s.Elapsed(0), s.Zero(0), s.Marks(0).Next(0, 0)
}
