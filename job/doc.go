// Package job lets a brain wait for slow work, such as finding a path or querying a
// database, while a pool of goroutines does it.
//
//	var findPath = job.New[Trip, []Point]("find path")
//	var path = brain.NewKey[[]Point]("path")
//
//	travel := bt.Sequence(job.Run(findPath, tripOf, path), walk)
//
//	pool, err := job.NewPool(job.Options{Workers: 4}, findPath.Handle(level.FindPath))
//	defer pool.Close()
//	mind.Share(pool.Board())
//
// The request is part of the brain, and the goroutine is not. After a Restore, a Load or a
// hand-off, work that the brain still wants is started again and the rest is cancelled,
// with no code in the game. A result enters a brain only during its update, and a
// rollback gets it on the same frame without doing the work twice.
package job
