package brain

import "github.com/wits/wits/internal/run"

// Generic code is compiled in the game's package, where a function of package
// run can be inlined only if a package that the game imports has inlined it too.
// Every game imports this one, so it inlines those that Update and Send need.
var _ = func(s *run.State) {
	s.SetRunning(0)
	_, _ = s.Running(0), s.Offer()
	run.RouteFor(s.Prog.Routes.From(s), Signal{}.name).Ops[0].Mark(s)
}
