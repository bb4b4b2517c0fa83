// Package compile has the parts of compiling that need neither the agent's type nor the
// blackboard: reading a task by reflection, checking slots, and indexing nodes and events.
package compile

import (
	"reflect"
	"strings"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Types are those of package brain that this one must recognise.
type Types struct {
	Timer    *value.Type
	Variable reflect.Type
	// Public has the type of package brain that each of package run stands for.
	Public map[reflect.Type]reflect.Type
}

// Reporter is told of the mistakes and the warnings of the node being built.
type Reporter interface {
	Errorf(format string, args ...any)
	Warnf(format string, args ...any)
}

// Checker checks the parts of a definition.
type Checker struct {
	*Types
	Reporter
}

// Reference is a behaviour that is a pointer.
type Reference struct {
	of reflect.Type
	at uintptr
}

// Building is the set of behaviours on the way down from the root.
type Building map[Reference]bool

// Enter adds a behaviour that is about to be built, or reports why it cannot be.
func (building Building) Enter(b Reporter, behaviour any) (ref Reference, ok bool) {
	v := reflect.ValueOf(behaviour)
	if kind := v.Kind(); behaviour == nil || (kind == reflect.Pointer || kind == reflect.Func) && v.IsNil() {
		b.Errorf("the behaviour is nil; give one, or remove it")
		return ref, false
	}
	if v.Kind() == reflect.Pointer {
		if ref = (Reference{v.Type(), v.Pointer()}); building[ref] {
			b.Errorf("the behaviour contains itself; loop with a transition or a repeat")
			return ref, false
		}
		building[ref] = true
	}
	return ref, true
}

// WarnOfUnits warns of durations such as that of Wait(2). Going by the settings
// covers every kind of node, and the fields of the game's tasks.
func WarnOfUnits(b Reporter, name, setting string) {
	if !strings.HasSuffix(setting, "ns") && !strings.HasSuffix(setting, "µs") {
		return
	}
	if d, err := time.ParseDuration(setting); err == nil && run.LacksUnit(d) {
		b.Warnf("its %s of %v %s", name, d, run.UnitRemedy)
	}
}

// Enrol completes the Info of the node being built, whose callbacks are in place, and puts
// it in the sets of nodes that the engine walks. A stateless one has no per-run slot and no scope.
func (b Checker) Enrol(d *run.Draft, p *run.Program, window, stateless bool) {
	id, info, n := d.Node, d.Self(), &p.Callbacks[d.Node]
	if window && info.NeverSucceeds && info.NeverFails {
		b.Warnf("it is a window that never finishes, so only a forced transition, a timeout or Stop can end it; put Commit around each move instead")
	}
	info.Starts, info.Windowed = n.Start != nil, info.Windowed || window
	info.Bare = stateless && !window && n.Start == nil && n.End == nil && n.Unwind == nil &&
		n.Suspend == nil && n.Resume == nil && n.Hear == nil
	if parent := p.Nodes[id].Parent; parent >= 0 && info.Windowed {
		d.Infos[parent].Windowed = true
	}
	if window {
		p.Windows.Add(id)
	}
	if n.Hear != nil {
		p.Listeners.Add(id)
		p.ListenerCount++
	}
	if info.Vigilant {
		p.Vigilant.Add(id)
	}
	if info.React != nil {
		p.Reacts.Add(id)
	}
	if _, ok := info.Shortcut.(run.Router); ok {
		p.Routers.Add(id)
	}
	if info.PollsSuspended {
		p.PollsSuspended.Add(id)
	}
	if site := info.Site; site != nil {
		p.Sites, p.Nodes[id].Site = append(p.Sites, site), site
		for _, mask := range [...]*run.Mask{&p.Guests, &p.Listeners, &p.PollsSuspended, &p.Reacts} {
			mask.Add(id)
		}
		p.ListenerCount += 2 // as good as many
	}
}

// Finish completes a program whose draft has no mistakes.
func (t *Types) Finish(d *run.Draft, p *run.Program) {
	p.Slots = d.Slots
	p.LayOut(t.Timer)
	p.Latches, p.Purposes = d.Infos[0].Latches, map[int32]*run.Purpose{}
	for id, info := range d.Infos {
		if info.Reaction && !info.Windowed {
			p.Unbarred.Add(int32(id))
		}
		if info.Purpose != nil {
			p.Purposes[int32(id)] = info.Purpose
		}
	}
	for _, finish := range d.Finish {
		finish(p)
	}
}
