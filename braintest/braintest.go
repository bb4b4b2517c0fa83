// Package braintest helps to test behaviours. It has leaves that follow a
// script, a log of the calls that they get, and a stepper of frames:
//
//	log := new(braintest.Log[*Guard])
//	s := braintest.New(t, guard, bt.ReactiveSequence(log.If("safe", "SF"), log.Leaf("walk", "R")))
//	s.Step()
//	log.Take() // test safe, start walk, update walk
//	s.Step()
//	log.Take() // test safe, abort walk
package braintest

import (
	"slices"
	"testing"
	"time"

	"github.com/wits/wits/brain"
)

// Stepper drives one brain, and fails the test if a call returns an error.
type Stepper[A any] struct {
	Brain *brain.Brain[A]
	Agent A
	// Delta is the dt of each frame. It starts as 100 ms.
	Delta time.Duration

	t testing.TB
}

// New compiles a behaviour and returns a stepper for a brain of it, seeded with 1.
// The definition's warnings go to the test's log.
func New[A any](t testing.TB, agent A, root brain.Behaviour[A], variables ...brain.Variable) *Stepper[A] {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	if err != nil {
		t.Fatalf("Compile: %v", err)
	}
	for _, warning := range def.Outline().Warnings {
		t.Logf("warning: %v", warning)
	}
	return &Stepper[A]{Brain: def.New(1), Agent: agent, Delta: 100 * time.Millisecond, t: t}
}

// Step runs one frame, and returns the root's status.
func (s *Stepper[A]) Step() brain.Status {
	s.t.Helper()
	status, err := s.Brain.Update(s.Agent, s.Delta)
	s.check("Update", err)
	return status
}

// Steps runs n frames, and returns a letter for the status of each: R for
// Running, S for Success, F for Failure and A for Aborted.
func (s *Stepper[A]) Steps(n int) string {
	s.t.Helper()
	results := make([]byte, n)
	for i := range results {
		results[i] = letters[s.Step()]
	}
	return string(results)
}

// Send sends an event.
func (s *Stepper[A]) Send(name string) {
	s.t.Helper()
	s.check("Send", s.Brain.Send(s.Agent, name))
}

// Share gives the brain a new board, in place of any others, and returns it. The
// variables are as for [brain.NewBoard].
func (s *Stepper[A]) Share(variables ...brain.Variable) *brain.Board {
	s.t.Helper()
	board, err := brain.NewBoard(variables...)
	s.check("Share", err)
	s.check("Share", s.Brain.Share(board))
	return board
}

// Running reports whether any state or other node of that name is running. It
// fails the test if none has the name, so a misspelt one cannot pass for false.
func (s *Stepper[A]) Running(name string) bool {
	s.t.Helper()
	nodes := s.Brain.Definition().Outline().Nodes
	if name == "" || !slices.ContainsFunc(nodes, func(n brain.NodeInfo) bool { return n.Name == name }) {
		s.t.Fatalf("Running: no node is called %q; give the name of a state, a task or a Named behaviour", name)
	}
	return s.Brain.Running(name)
}

// Stop stops the brain.
func (s *Stepper[A]) Stop() {
	s.t.Helper()
	s.check("Stop", s.Brain.Stop(s.Agent))
}

func (s *Stepper[A]) check(method string, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%s: %v", method, err)
	}
}
