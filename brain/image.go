package brain

import (
	"slices"
	"time"
	"unsafe"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
)

// image is a brain's state in terms that outlive its definition. It is taken
// from memory or read from a save, and then written to a save or planted in a
// definition.
type image struct {
	from *plan // nil if it was read from a save

	fingerprint uint64
	frame       int64
	now         time.Duration
	random      uint64
	pauses      uint16

	// nodes are those that have state, and their ancestors, in preorder.
	nodes       []imageNode
	variables   []imageSlot
	queue, held []imageEvent
}

type imageNode struct {
	phase
	unnamed bool
	steers  bool
	shape   uint32
	parent  int32 // an index into the image's nodes, or -1
	node    int32 // in the definition that it was taken from, if it was
	id      identity
	twin    *twin // nil if it is matched by its id
	step    string
	slots   []imageSlot
}

// imageSlot has either a slot and its address, or a place in a save.
type imageSlot struct {
	name  string
	slot  *planSlot
	at    unsafe.Pointer
	saved document.Reader

	group    uint32 // the key of its twins, or zero if it is matched by its name
	likeness likeness
}

type imageEvent struct {
	name          string
	private       bool
	scope, by, on identity
	value         any
	saved         *document.Reader // in place of value
}

// imageOf returns an image that refers to the memory of s. One for a reload describes
// every node in it, and has some extra ones, where one for a save is kept short.
func (p *plan) imageOf(s *run.State, forReload bool, extra ...int32) *image {
	im := &image{from: p, fingerprint: p.fingerprint, frame: s.Frame, now: s.Now, random: s.Rand, pauses: s.Pauses}
	wanted := slices.Clone(s.Marks(0))
	want := func(id int32) {
		for ; id >= 0 && !wanted.Has(id); id = p.prog.Nodes[id].Parent {
			wanted.Set(id)
		}
	}
	// What refers to a node has only its identity, which may not be enough to find it by.
	refer := func(id int32) {
		if id > 0 && id < p.end() && (forReload || p.nodes[id].movable) {
			want(id)
		}
	}
	for _, slot := range p.slots {
		if (slot.hasChildren || slot.Owner != run.Blackboard && !wanted.Has(slot.Owner)) && slot.matters(s) {
			if want(slot.Owner); slot.hasChildren {
				slot.Type.Rewrite(s.At(slot.Offset), childType, func(child unsafe.Pointer) { refer(*(*int32)(child)) })
			}
		}
	}
	queue, held := mailOf(s)
	for _, e := range queue {
		refer(e.Scope)
	}
	for _, h := range held {
		extra = append(extra, h.Scope, h.By, h.On)
	}
	for _, id := range extra {
		refer(id)
	}
	im.nodes = make([]imageNode, 0, 8)
	for id := wanted.Next(0, p.end()); id >= 0; id = wanted.Next(id+1, p.end()) {
		parent := int32(len(im.nodes)) - 1
		for parent >= 0 && !p.prog.Within(id, im.nodes[parent].node) {
			parent = im.nodes[parent].parent
		}
		n, phase := &p.nodes[id], phaseOf(s, id)
		im.nodes = append(im.nodes, imageNode{
			phase: phase, parent: parent, node: id, id: n.id, step: n.step, unnamed: p.outline.Nodes[id].Name == "",
			steers: n.steers && phase.started(), shape: n.shape, slots: imageSlots(n.owned, s),
		})
		if n.described || forReload && id > 0 {
			im.nodes[len(im.nodes)-1].twin = &n.twin
		}
	}
	im.variables = imageSlots(p.variables, s)

	for _, e := range queue {
		im.queue = append(im.queue, p.imageEvent(e))
	}
	for _, h := range held {
		e := p.imageEvent(h.Offer)
		e.by, e.on = p.nodes[h.By].id, p.nodes[h.On].id
		im.held = append(im.held, e)
	}
	return im
}

// matters leaves out, beside the dead, what a node remembers if that is nothing yet.
func (s *planSlot) matters(in *run.State) bool {
	if s.Life == run.Lasting && s.variable == nil {
		return s.hash(in.At(s.Offset)) != s.freshHash
	}
	return s.live(in)
}

func imageSlots(slots []*planSlot, s *run.State) (live []imageSlot) {
	for _, slot := range slots {
		if slot.matters(s) {
			live = append(live, imageSlot{name: slot.Name, slot: slot, at: s.At(slot.Offset), group: slot.group, likeness: slot.likeness})
		}
	}
	return live
}

func (p *plan) imageEvent(o run.Offer) imageEvent {
	e := imageEvent{name: o.Name, value: o.Value, private: o.Private}
	if o.Scope != run.Everywhere {
		e.scope = p.nodes[o.Scope].id
	}
	return e
}

// describes reports whether any of its nodes is matched among its twins.
func (im *image) describes() bool {
	return slices.ContainsFunc(im.nodes, func(n imageNode) bool { return n.twin != nil })
}

// parentID returns the identity of a node's parent, or zero if that is not known.
func (im *image) parentID(n *imageNode) identity {
	if n.parent < 0 {
		return 0
	}
	return im.nodes[n.parent].id
}

// path returns the path of one of the image's nodes, as [Outline.Path] would
// have, but only the end of one that is very long.
func (im *image) path(i int32) string {
	const most = 400
	var steps []string
	for at, size := i, 0; at >= 0; at = im.nodes[at].parent {
		n := &im.nodes[at]
		if size += len(n.step) + 1; size > most {
			return joinPath(append(steps, "…"), false)
		}
		steps = append(steps, n.step)
	}
	return joinPath(steps, i > 0 && im.nodes[0].unnamed)
}
