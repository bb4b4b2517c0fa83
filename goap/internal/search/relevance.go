package search

import "slices"

// breaksGoal marks the actions that break one of the goal's conditions for good, and
// so are in no plan.
func breaksGoal(actions []Action, goal []Cond) []bool {
	beyondRepair := map[int][]Cond{}
	for _, c := range goal {
		beyondRepair[c.Var] = append(beyondRepair[c.Var], c)
	}
	for _, a := range actions {
		for _, e := range a.Effects {
			if conds := beyondRepair[e.Var]; conds != nil {
				beyondRepair[e.Var] = slices.DeleteFunc(conds, e.mayMeet)
			}
		}
	}
	marks := make([]bool, len(actions))
	for i, a := range actions {
		marks[i] = slices.ContainsFunc(a.Effects, func(e Effect) bool { return !e.Add && len(beyondRepair[e.Var]) > 0 })
	}
	return marks
}

// relevant marks the actions, among those not banned, that can matter to goal.
// Taking the others out of a valid plan leaves a valid plan that costs no more.
func relevant(actions []Action, goal []Cond, banned []bool) []bool {
	type writer struct {
		action int
		effect Effect
	}
	writers := map[int][]writer{}
	counted := map[int]bool{}
	for i, a := range actions {
		if banned != nil && banned[i] {
			continue
		}
		for _, e := range a.Effects {
			writers[e.Var] = append(writers[e.Var], writer{i, e})
			counted[e.Var] = counted[e.Var] || e.Add
		}
	}

	kept := make([]bool, len(actions))
	wanted := map[Cond]bool{}
	for todo := append([]Cond(nil), goal...); len(todo) > 0; todo = todo[1:] {
		c := todo[0]
		if wanted[c] {
			continue
		}
		wanted[c] = true
		rest := writers[c.Var][:0]
		for _, w := range writers[c.Var] {
			switch {
			case kept[w.action]:
			// Setting a counter can help without meeting the condition, by
			// leaving less to add.
			case w.effect.mayMeet(c), !w.effect.Add && counted[c.Var]:
				kept[w.action] = true
				todo = append(todo, actions[w.action].Pre...)
			default:
				rest = append(rest, w)
			}
		}
		writers[c.Var] = rest
	}
	return kept
}
