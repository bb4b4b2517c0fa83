package state

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// The texts that most saves have.
var (
	childrenName   = document.NameOf("children")
	definitionName = document.NameOf("definition")
	formatName     = document.NameOf("format")
	frameName      = document.NameOf("frame")
	groupName      = document.NameOf("group")
	idName         = document.NameOf("id")
	kindName       = document.NameOf("kind")
	nameName       = document.NameOf("name")
	nowName        = document.NameOf("now")
	randomName     = document.NameOf("random")
	rootName       = document.NameOf("root")
	runningName    = document.NameOf("running")
	shapeName      = document.NameOf("shape")
	slotsName      = document.NameOf("slots")
	statusName     = document.NameOf("status")
	timersName     = document.NameOf("timers")
	twinsName      = document.NameOf("twins")
	valueName      = document.NameOf("value")
	variablesName  = document.NameOf("variables")
	versionName    = document.NameOf("version")
)

// saver writes images that were taken from memory.
type saver struct {
	value.Encoder
	codecs   codecSet
	outdated bool // see [run.Extra]

	*image       // the brain's, or the guest's that is being written
	next   int32 // of its nodes
}

var savers = sync.Pool{New: func() any {
	s := &saver{Encoder: value.Encoder{Out: new(document.Writer)}}
	s.codecs.child.Save = func(dst, src value.Ref) (err error) {
		*value.Pointer[identity](dst), err = s.from.identityOf(int32(src.Int()))
		return err
	}
	return s
}}

// Save returns a state as a document.
func (sc *Schema) Save(state *run.State, given value.Codecs) (document.Document, error) {
	s := savers.Get().(*saver)
	defer savers.Put(s)
	if err := s.codecs.use(sc, given); err != nil {
		return nil, err
	}
	s.Out.Reset()
	s.Codecs, s.outdated = s.codecs.all, state.Extra != nil && state.Extra.Outdated
	im := sc.imageOf(state, false)
	defer im.release()
	if err := s.write(im); err != nil {
		return nil, err
	}
	doc, err := s.Out.Document()
	if err != nil {
		return nil, fmt.Errorf("the state cannot be saved: %w; keep large data outside the brain", err)
	}
	return doc, nil
}

// write writes the image of a brain, a board or a guest.
func (s *saver) write(im *image) error {
	w, host, next := s.Out, s.image, s.next
	s.image, s.next = im, 0
	defer func() { s.image, s.next = host, next }()
	if w.Object(); im.name == "" {
		w.Name(formatName).Text(s.from.format())
		w.Name(versionName).Uint(document.Version)
	} else if w.Name(nameName).Text(im.name); im.outdated {
		w.Text("outdated").Bool(true)
	}
	w.Name(definitionName).Uint(s.fingerprint)
	if s.from.format() == brainFormat && im.name == "" {
		w.Name(frameName).Int(s.frame)
		w.Name(nowName).Int(int64(s.now))
		w.Name(randomName).Uint(s.random)
	}
	if s.pauses > 0 && im.name == "" {
		w.Text("pauses").Uint(uint64(s.pauses))
	}
	if len(s.nodes) > 0 {
		w.Name(rootName)
		if err := s.node(); err != nil {
			return err
		}
	}
	defer w.End()
	return cmp.Or(s.slots(variablesName, s.variables), s.events("held", s.held), s.events("queue", s.queue), s.events("delayed", s.delayed))
}

func (s *saver) node() error {
	w, at := s.Out, s.next
	n := &s.nodes[at]
	s.next++
	w.Object()
	if step := s.from.nodes[n.node].step; n.unnamed {
		w.Name(kindName).Name(step)
	} else {
		w.Name(nameName).Name(step)
	}
	// Matching twins starts from their ancestors' ids.
	if n.running || len(n.slots) > 0 || s.guests[at] != nil || s.describes {
		w.Name(idName).Uint(uint64(n.id))
	}
	if n.twin != nil {
		s.twin(n.parent, n.twin)
	}
	s.timers(n)
	if n.tracksChildren {
		w.Name(shapeName).Uint(uint64(n.shape))
	}
	if n.waiting {
		w.Name(statusName).Text("waiting")
	} else if n.running {
		w.Name(statusName).Name(runningName)
	}
	if n.suspended {
		w.Text("suspended").Bool(true)
	}
	if err := s.slots(slotsName, n.slots); err != nil {
		return err
	}
	if s.guests[at] != nil {
		w.Text("guests").List()
		for _, guest := range s.guests[at] {
			if err := s.write(guest); err != nil {
				return s.from.def.ErrorAt(n.node, err)
			}
		}
		w.End()
	}
	more := func() bool { return int(s.next) < len(s.nodes) && s.nodes[s.next].parent == at }
	if more() {
		w.Name(childrenName).List()
		for more() {
			if err := s.node(); err != nil {
				return err
			}
		}
		w.End()
	}
	w.End()
	return nil
}

// twin writes what tells a node from its twins.
func (s *saver) twin(parent int32, t *twin) {
	w := s.Out
	if w.Name(groupName).Uint(uint64(t.group)); t.place != 0 {
		w.Text("place").Uint(uint64(t.place))
	}
	if at := (groupIn{parent, t.group}); !s.listed[at] {
		w.Name(twinsName).List()
		for _, l := range t.likenesses {
			w.Uint(uint64(l))
		}
		if w.End(); len(t.likenesses) > 1 {
			s.listed = with(s.listed, at, true)
		}
	}
}

// timers writes what tells a node's slots from their twins.
func (s *saver) timers(n *imageNode) {
	w := s.Out
	opened := false
	for i := range n.slots {
		if slot := n.slots[i].slot; slot.group != 0 {
			if !opened {
				w.Name(timersName).List()
				opened = true
			}
			w.List()
			w.Name(slot.saved)
			w.Uint(uint64(slot.group))
			w.Uint(uint64(slot.likeness))
			w.End()
		}
	}
	if opened {
		w.End()
	}
}

func (s *saver) slots(key document.Name, slots []imageSlot) error {
	opened := false
	for i := range slots {
		slot := slots[i].slot
		if slot.Type.Bytes() == 0 {
			continue
		}
		if !opened {
			s.Out.Name(key).Object()
			opened = true
		}
		s.Out.Name(slot.saved)
		if err := s.slot(slot, slots[i].at); err != nil {
			return s.from.errorIn(slot, err)
		}
	}
	if opened {
		s.Out.End()
	}
	return nil
}

func (s *saver) slot(slot *slotInfo, at value.Ref) *value.Error {
	switch {
	case !slot.Variable && s.outdated:
		return at.EncodeOutdated(&s.Encoder, slot.fresh)
	case !slot.Variable:
		return at.Encode(&s.Encoder, slot.fresh)
	case !*isSet(at):
		s.Out.Null()
		return nil
	}
	s.Out.Object()
	s.Out.Name(valueName)
	defer s.Out.End()
	return valueIn(at).Encode(&s.Encoder, valueIn(slot.fresh))
}

func (s *saver) events(key string, events []imageEvent) error {
	if len(events) == 0 {
		return nil
	}
	w := s.Out
	w.Text(key).List()
	for i := range events {
		e := &events[i]
		w.Object()
		w.Text("name").Text(e.name)
		if e.value != nil {
			w.Text("value")
			if err := value.RefTo(&e.value).Encode(&s.Encoder, value.Ref{}); err != nil {
				return fmt.Errorf("the event %q: value%s: %w", e.name, err.Field, err.Err)
			}
		}
		if e.scope != 0 {
			w.Text("scope").Uint(uint64(e.scope))
		}
		if e.private {
			w.Text("private").Bool(true)
		}
		if e.by != 0 {
			w.Text("by").Uint(uint64(e.by))
			w.Text("on").Uint(uint64(e.on))
		}
		if e.kept {
			w.Text("kept").Bool(true)
		}
		if e.order != 0 {
			w.Text("order").Uint(uint64(e.order))
		}
		if e.due != 0 {
			w.Text("due").Int(int64(e.due))
		}
		w.End()
	}
	w.End()
	return nil
}
