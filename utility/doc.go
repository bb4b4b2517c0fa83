// Package utility chooses what an agent does by scoring its options.
//
//	near := utility.Consider("distance", (*Guard).Distance).Range(500, 0).Curve(utility.Logistic(8, 0.5))
//	health := utility.Consider("health", (*Guard).Health).Range(0, 100)
//
//	def, err := brain.Compile(utility.Reasoner(
//		utility.NewOption("attack", attack, near, health).If(hasAmmo),
//		utility.NewOption("flee", flee, near, health.Curve(utility.Linear(-1, 1))),
//		utility.NewOption("idle", idle).Weight(0.1),
//	).Margin(0.1))
//
// A [Consideration] reads one number and puts it through a [Curve]. An [Option]
// combines its considerations into a score, and has a behaviour of any kind. A
// [Reasoner] runs the best option, and changes to a better one as the world
// changes. [Targets] score an option once for each enemy or each piece of cover.
//
// A [Chooser] makes the same decisions with no brain, and gives every [Score] on
// request. In a brain, an observer is told every score and why each option lost.
//
// A decision gives the same result on every platform. It allocates nothing,
// but for buffers the first time that many options or targets fail.
package utility
