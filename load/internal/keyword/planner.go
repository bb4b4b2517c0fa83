package keyword

var plannerForms = map[Shape]Form{
	"planner": {
		need("facts", "facts"), need("actions", "actions"), need("goals", "goals"),
		may("fallback", Behaviour), may("margin", Number), may("slice", Count), may("finishes", Flag),
	},
	"fact": {
		may("sense", Condition), may("value", Name), may("values", Names), may("holds", Name), may("for each", Variable), may("in", Name),
	},
	"action": {
		do, may("needs", Clauses), may("gives", Clauses), may("cost", Input), may("if", "conditions"),
		may("retry after", Duration), may("back off", "two durations"), may("for each", Variable), may("in", Name), may("where", Filters),
	},
	"goal": {
		need("wants", Clauses), may("priority", Count), may("score", Input), may("if", "conditions"), may("budget", Count), may("within", Number),
		may("back off", "two durations"),
	},
}
