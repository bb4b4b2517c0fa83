package editor

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
)

// frame is the time of each of a preview's frames, as in "wits debug".
const frame = 100 * time.Millisecond

// compilation gives the definition of a draft.
type compilation func() (*brain.Definition[standIn], error)

// preview runs the last draft that loaded, in real time. The nil preview does nothing.
type preview struct {
	// next is compiled at the start of a frame, so that of many quick edits only the last is.
	next   atomic.Pointer[compilation]
	afresh atomic.Bool
	cancel context.CancelFunc
	done   chan struct{}
	mind   *brain.Brain[standIn]
	// given are the inputs that the page has set, by name. They outlast a restart, as a game's would.
	given map[string]any
}

func startPreview(d *debugger.Debugger) *preview {
	ctx, cancel := context.WithCancel(context.Background())
	p := &preview{cancel: cancel, done: make(chan struct{})}
	debugger.Attach(d, "preview", func() (*brain.Brain[standIn], standIn) { return p.mind, standIn{} }).Watch()
	go func() {
		defer close(p.done)
		ticker := time.NewTicker(frame)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				p.step(d)
			}
		}
	}()
	return p
}

// step runs a frame. The debugger's log has any faults.
func (p *preview) step(d *debugger.Debugger) {
	if next := p.next.Swap(nil); next != nil {
		switch def, err := (*next)(); {
		case err != nil: // the file has no brain, or the subtree needs what a caller gives it
		case p.mind == nil:
			p.mind, p.given = def.New(1), map[string]any{}
		default:
			_, _ = p.mind.Reload(standIn{}, def)
		}
	}
	if p.afresh.Swap(false) && p.mind != nil {
		p.mind = p.mind.Definition().New(1)
		for i, name := range p.inputs {
			_ = p.mind.SetVariable(i, p.given[name]) // an edit may have changed its type
		}
	}
	before := map[string]any{}
	for i, name := range p.inputs {
		before[name], _ = p.mind.Variable(i)
	}
	proceed := d.Proceed() // which carries out what the page has asked for
	for i, name := range p.inputs {
		if now, _ := p.mind.Variable(i); !reflect.DeepEqual(now, before[name]) {
			p.given[name] = now
		}
	}
	if proceed && p.mind != nil {
		_, _ = p.mind.Update(standIn{}, frame)
	}
}

// inputs yields the index and the name of each variable that the file gives no first value.
func (p *preview) inputs(yield func(int, string) bool) {
	if p.mind == nil {
		return
	}
	for i, v := range p.mind.Outline().Variables {
		if v.Scope < 0 && v.First == nil && !yield(i, v.Name) {
			return
		}
	}
}

func (p *preview) adopt(next compilation) {
	if p != nil {
		p.next.Store(&next)
	}
}

func (p *preview) stop() {
	if p != nil {
		p.cancel()
		<-p.done
	}
}

func (e *Editor) restart(context.Context, struct{}) (struct{}, error) {
	if e.preview == nil {
		return struct{}{}, errors.New("the game runs this brain, so only the game can restart it")
	}
	e.preview.afresh.Store(true)
	return struct{}{}, nil
}
