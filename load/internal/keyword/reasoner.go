package keyword

var reasonerForms = map[Shape]Form{
	"reasoner": {
		need("options", "options"), may("margin", Number), may("min run", Duration), may("interval", Duration),
		may("near best", Number), may("retry after", Duration), may("fallback", Behaviour), may("finishes", Flag),
		may("relative margin", Number), may("margin lasts", Flag), may("back off", "two durations"),
	},
	"option": {
		do, may("consider", "considerations"), may("if", "conditions"), may("weight", Input), may("rank", Input), may("combine", "combiner"),
		may("cooldown", Time), may("min run", Duration), may("retry after", Duration), may("back off", "two durations"),
		may("for each", Variable), may("in", Name), may("where", Filters), may("claim", PoolName),
	},
	"consideration": {need("input", Input), may("name", Name), may("range", "range"), may("curve", "curve"), may("weight", Input)},
	"linear":        {may("slope", Number), may("intercept", Number)},
	"logistic":      {need("steepness", Number), need("midpoint", Number)},
	"bell":          {need("centre", Number), need("width", Number)},
}

// Curves are those of a consideration.
var Curves = table([]Keyword{
	{Help: "slope * x + intercept.", Form: Form{need("linear", "linear"), between}},
	{Help: "x to a power.", Form: Form{need("polynomial", Number), between}},
	{Help: "An S.", Form: Form{need("logistic", "logistic"), between}},
	{Help: "An S on its side.", Form: Form{need("logit", "logistic"), between}},
	{Help: "1 at the centre, falling away on both sides.", Form: Form{need("bell", "bell"), between}},
	{Help: "From 1, halved at the given x.", Form: Form{need("reciprocal", Number), between}},
	{Help: "0 below the threshold, and 1 from there on.", Form: Form{need("step", Number), between}},
	{Help: "Straight lines between points.", Form: Form{need("piecewise", "points"), between}},
	{Help: "Another curve, upside down.", Form: Form{need("inverse", "curve"), between}},
})
