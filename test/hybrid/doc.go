// Package hybrid has only tests: those that need all five paradigms at once.
// They build random nestings of tasks, trees, machines, reasoners and planners,
// and check the lifecycle, rollback, saves and reloads on them.
package hybrid
