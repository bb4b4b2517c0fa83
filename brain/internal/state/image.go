package state

import (
	"slices"
	"time"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// image is a brain's state in terms that outlive its definition. It is taken
// from memory or read from a save, and then written to a save or restored to a
// definition.
type image struct {
	from *Schema      // nil if it was read from a save
	at   run.Location // the memory that it was taken from, if it was

	// name is empty unless the image is of a guest, which has no clock or generator, and of
	// events only held ones. Outdated says that the library had another behaviour of that name.
	name     string
	outdated bool

	fingerprint uint64
	frame       int64
	now         time.Duration
	random      uint64
	pauses      uint16

	// nodes are those that have state, and their ancestors, in preorder.
	nodes                []imageNode
	guests               map[int32][]*image // by index into nodes, and then by name
	variables            []imageSlot
	queue, held, delayed []imageEvent
}

type imageNode struct {
	phase
	unnamed        bool
	tracksChildren bool
	shape          uint32
	parent         int32 // an index into the image's nodes, or -1
	node           int32 // in the definition that it was taken from, if it was
	id             identity
	twin           *twin // nil if it is matched by its id
	step           string
	slots          []imageSlot
}

// imageSlot has either a slot and its value, or a place in a save.
type imageSlot struct {
	name  string
	slot  *slotInfo
	at    value.Ref
	saved document.Reader

	group    uint32 // the key of its twins, or zero if it is matched by its name
	likeness likeness
}

type imageEvent struct {
	name          string
	private, kept bool
	scope, by, on identity
	due           time.Duration
	order         uint16 // among the held events of the whole brain, if any is in a guest
	value         any
	saved         *document.Reader // in place of value
}

// imageOf returns an image that refers to the memory of s. One for a reload describes
// every node in it, and has some extra ones, where one for a save is kept short.
func (sc *Schema) imageOf(s *run.State, forReload bool, extra ...int32) *image {
	im := &image{from: sc, at: s.Location(), fingerprint: sc.fingerprint, frame: s.Frame, now: s.Now, random: s.Rand, pauses: s.Pauses}
	wanted := slices.Clone(s.Marks(0))
	want := func(id int32) {
		for ; id >= 0 && !wanted.Has(id); id = sc.prog.Nodes[id].Parent {
			wanted.Set(id)
		}
	}
	// What refers to a node has only its identity, which may not be enough to find it by.
	refer := func(id int32) {
		if id > 0 && id < sc.end() && (forReload || sc.nodes[id].movable) {
			want(id)
		}
	}
	for _, slot := range sc.slots {
		if (slot.hasChildren || slot.Owner != run.Blackboard && !wanted.Has(slot.Owner)) && slot.matters(s) {
			if want(slot.Owner); slot.hasChildren {
				sc.eachChild(s.Ref(slot.Slot), func(child int32) int32 {
					refer(child)
					return child
				})
			}
		}
	}
	guests := sc.guestImages(s, forReload)
	for site := range guests {
		want(site)
	}
	queue, held, delayed := ownMail(s)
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
	for id := wanted.Next(0, sc.end()); id >= 0; id = wanted.Next(id+1, sc.end()) {
		parent := int32(len(im.nodes)) - 1
		for parent >= 0 && !sc.prog.Within(id, im.nodes[parent].node) {
			parent = im.nodes[parent].parent
		}
		n, phase := &sc.nodes[id], phaseOf(s, id)
		im.nodes = append(im.nodes, imageNode{
			phase: phase, parent: parent, node: id, id: n.id, step: sc.def.Nodes[id].Step, unnamed: sc.def.Nodes[id].Name == "",
			tracksChildren: n.tracksChildren && phase.started(), shape: n.shape, slots: imageSlots(n.owned, s),
		})
		if guests[id] != nil {
			im.guests = with(im.guests, int32(len(im.nodes))-1, guests[id])
		}
		if n.described || forReload && id > 0 {
			im.nodes[len(im.nodes)-1].twin = &n.twin
		}
	}
	im.variables = imageSlots(sc.variables, s)

	for _, e := range queue {
		im.queue = append(im.queue, sc.imageEvent(e.Offer))
	}
	for _, h := range held {
		e := sc.imageEvent(h.Offer)
		if e.by, e.kept, e.order = sc.nodes[h.By].id, h.On == run.Kept, uint16(h.Order); !e.kept {
			e.on = sc.nodes[h.On].id
		}
		im.held = append(im.held, e)
	}
	for _, d := range delayed {
		e := sc.imageEvent(d.Offer)
		e.due = d.Due
		im.delayed = append(im.delayed, e)
	}
	return im
}

// matters leaves out, beside the dead, what a node remembers if that is nothing yet.
func (s *slotInfo) matters(in *run.State) bool {
	if s.Life == run.Lasting && !s.Variable {
		return hashValue(in.Ref(s.Slot)) != s.freshHash
	}
	return s.live(in)
}

func imageSlots(slots []*slotInfo, s *run.State) (live []imageSlot) {
	for _, slot := range slots {
		if slot.matters(s) {
			live = append(live, imageSlot{name: slot.Name, slot: slot, at: s.Ref(slot.Slot), group: slot.group, likeness: slot.likeness})
		}
	}
	return live
}

func (sc *Schema) imageEvent(o run.Offer) imageEvent {
	e := imageEvent{name: o.Name, value: o.Value, private: o.Private}
	if o.Scope != run.Everywhere {
		e.scope = sc.nodes[o.Scope].id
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
			return JoinPath(append(steps, "…"), false)
		}
		steps = append(steps, n.step)
	}
	return JoinPath(steps, i > 0 && im.nodes[0].unnamed)
}
