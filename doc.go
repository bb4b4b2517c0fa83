// Package wits is game AI for Go: state machines, behaviour trees, utility
// reasoners and planners that nest in one another, and that can be interrupted,
// saved, rolled back, reloaded and explained.
//
// This package has no code. Start with these:
//
//   - [github.com/wits/wits/brain] compiles a behaviour and runs it for each agent.
//   - [github.com/wits/wits/fsm] and [github.com/wits/wits/hfsm] are state machines.
//   - [github.com/wits/wits/bt] is behaviour trees.
//   - [github.com/wits/wits/utility] chooses by score.
//   - [github.com/wits/wits/goap] plans.
//
// And then these:
//
//   - [github.com/wits/wits/crowd] updates thousands of agents a frame.
//   - [github.com/wits/wits/job] does slow work on goroutines.
//   - [github.com/wits/wits/claim] shares out tokens and items.
//   - [github.com/wits/wits/guest] runs behaviours that are chosen at run time.
//   - [github.com/wits/wits/world] snapshots and saves all of a game at once.
//   - [github.com/wits/wits/load] reads brains from files.
//   - [github.com/wits/wits/inspect] and [github.com/wits/wits/debugger] show why.
//   - [github.com/wits/wits/braintest] helps to test behaviours.
package wits
