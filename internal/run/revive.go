package run

// A host may keep the result that an override gave its child, as a state keeps its
// behaviour's. This file lets a debugger take that back when it lifts the override.

// Revival is how a host forgets that a child has finished.
type Revival struct {
	Child  int32
	Forget func(*State)
}

// OnRevive has [Revive] call forget, as the child's host, while that is running
// and the child is not. There is no agent, and forget must run nothing.
func (d *Draft) OnRevive(child int32, forget func(*State)) {
	d.Finish = append(d.Finish, func(p *Program) { p.Revivals = append(p.Revivals, Revival{child, forget}) })
}

// Revive lets some nodes, by their indexes in the outline, be run again. Call it
// between frames, on a brain that has had overrides.
func Revive(s *State, nodes map[int]bool) {
	defer s.Switch(s.Home())
	EachRunning(s, func(s *State) {
		for _, r := range s.Prog.Revivals {
			host, index := s.Prog.Nodes[r.Child].Parent, int(r.Child)
			if s.Prog.Entry != nil {
				index = s.Extra.Tracer.Index(s, r.Child)
			}
			if was := s.Node; nodes[index] && s.Started(host) && !s.Running(r.Child) {
				s.Node = host
				r.Forget(s)
				s.Node = was
			}
		}
	})
}
