package state

import (
	"slices"
	"sync"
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
	// describes says that some of its nodes are matched among their twins.
	describes bool
	// listed has the groups of twins whose likenesses have been written to a save.
	listed map[groupIn]bool

	// The lists of all its nodes lie in these.
	slots      []imageSlot
	twins      []twin
	likenesses []likeness
	wanted     run.Marks // the nodes of the definition that it is to have

	touched byte // keeps the compiler from dropping the loads
}

// A crowd makes an image for each member in turn, so their memory is used again.
var images = sync.Pool{New: func() any { return new(image) }}

func newImage() *image { return images.Get().(*image) }

// release ends the use of an image and those of its guests.
func (im *image) release() {
	for _, guests := range im.guests {
		for _, guest := range guests {
			guest.release()
		}
	}
	*im = image{
		nodes: emptied(im.nodes), guests: cleared(im.guests), listed: cleared(im.listed),
		slots: emptied(im.slots), twins: emptied(im.twins), likenesses: im.likenesses[:0], wanted: im.wanted[:0],
	}
	images.Put(im)
}

// emptied returns a list's array for use again, with nothing in it that refers to a brain.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// cleared does the same for a map, unless it is so large that it would be slow to clear each time.
func cleared[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > 8 {
		return nil
	}
	if len(m) > 0 {
		clear(m)
	}
	return m
}

// extend adds a zero item to a list whose spare room is zero, and returns it.
func extend[T any](list *[]T) *T {
	n := len(*list)
	*list = slices.Grow(*list, 1)[:n+1]
	return &(*list)[n]
}

type imageNode struct {
	phase
	unnamed        bool
	tracksChildren bool
	shape          uint32
	parent         int32 // an index into the image's nodes, or -1
	node           int32 // in the definition that it was taken from, if it was
	id             identity
	twin           *twin  // nil if it is matched by its id
	step           []byte // if it was read from a save
	slots          []imageSlot
}

// imageSlot has either a slot and its value, or a place in a save.
type imageSlot struct {
	key   []byte // see [slotInfo]
	slot  *slotInfo
	at    value.Ref
	saved document.Reader

	group    uint32 // the key of its twins, or zero if it is matched by its name
	place    uint32 // in a save's list of timers, from 1
	likeness likeness

	match *slotInfo // in the definition that it is being restored to, if any
}

// name returns the name of a slot of a node, or of the blackboard.
func (s *imageSlot) name(owner int32) string {
	if owner == run.Blackboard {
		return "$" + string(s.key)
	}
	return string(s.key)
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
	im := newImage()
	im.touched = s.TouchWhole()
	im.from, im.at, im.fingerprint = sc, s.Location(), sc.fingerprint
	im.frame, im.now, im.random, im.pauses = s.Frame, s.Now, s.Rand, s.Pauses
	im.wanted = append(im.wanted, s.Marks(0)...)
	wanted := im.wanted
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
	for _, slot := range sc.unimplied {
		if (slot.hasChildren || !wanted.Has(slot.Owner)) && slot.matters(s) {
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
	for id := wanted.Next(0, sc.end()); id >= 0; id = wanted.Next(id+1, sc.end()) {
		parent := int32(len(im.nodes)) - 1
		for parent >= 0 && !sc.prog.Within(id, im.nodes[parent].node) {
			parent = im.nodes[parent].parent
		}
		info, n := &sc.nodes[id], extend(&im.nodes)
		n.phase, n.parent, n.node, n.id, n.unnamed = phaseOf(s, id), parent, id, info.id, info.unnamed
		n.tracksChildren, n.shape, n.slots = info.tracksChildren && n.started(), info.shape, im.addSlots(info.owned, s)
		if guests[id] != nil {
			im.guests = with(im.guests, int32(len(im.nodes))-1, guests[id])
		}
		if info.described || forReload && id > 0 {
			n.twin, im.describes = &info.twin, true
		}
	}
	im.variables = im.addSlots(sc.variables, s)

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
		v := in.Ref(s.Slot)
		return !v.Identical(s.fresh) && hashValue(v) != s.freshHash
	}
	return s.live(in)
}

// addSlots returns those of some slots that matter.
func (im *image) addSlots(slots []*slotInfo, s *run.State) []imageSlot {
	first := len(im.slots)
	for _, slot := range slots {
		if slot.matters(s) {
			to := extend(&im.slots)
			to.key, to.slot, to.at, to.group, to.likeness = slot.key, slot, s.Ref(slot.Slot), slot.group, slot.likeness
		}
	}
	return im.slots[first:]
}

func (sc *Schema) imageEvent(o run.Offer) imageEvent {
	e := imageEvent{name: o.Name, value: o.Value, private: o.Private}
	if o.Scope != run.Everywhere {
		e.scope = sc.nodes[o.Scope].id
	}
	return e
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
	if im.from == nil {
		return im.joinSteps(i, func(n *imageNode) string { return string(n.step) })
	}
	known := &im.from.nodes[im.nodes[i].node].path
	if known.Load() == nil {
		path := im.joinSteps(i, func(n *imageNode) string { return im.from.def.Nodes[n.node].Step })
		known.Store(&path)
	}
	return *known.Load()
}

func (im *image) joinSteps(i int32, stepOf func(*imageNode) string) string {
	const most = 400
	var steps []string
	for at, size := i, 0; at >= 0; at = im.nodes[at].parent {
		step := stepOf(&im.nodes[at])
		if size += len(step) + 1; size > most {
			return JoinPath(append(steps, "…"), false)
		}
		steps = append(steps, step)
	}
	return JoinPath(steps, i > 0 && im.nodes[0].unnamed)
}
