package state

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

var writers = sync.Pool{New: func() any { return new(document.Writer) }}

// saver writes an image that was taken from memory.
type saver struct {
	value.Encoder
	*image
	next     int32 // of the nodes
	outdated bool  // see [run.Extra]
	given    value.Codecs
	// describes says that some node has twins. Matching those starts from their ancestors' ids.
	describes bool
	listed    map[groupIn]bool // the groups whose likenesses have been written
}

// Save returns a state as a document.
func (sc *Schema) Save(s *run.State, given value.Codecs) (document.Document, error) {
	w := writers.Get().(*document.Writer)
	defer writers.Put(w)
	w.Reset()
	if err := write(w, sc.imageOf(s, false), given, s.Extra != nil && s.Extra.Outdated); err != nil {
		return nil, err
	}
	doc, err := w.Document()
	if err != nil {
		return nil, fmt.Errorf("the state cannot be saved: %w; keep large data outside the brain", err)
	}
	return doc, nil
}

// write writes the image of a brain, a board or a guest.
func write(w *document.Writer, im *image, given value.Codecs, outdated bool) error {
	codecs, err := im.from.codecs(given, nil)
	if err != nil {
		return err
	}
	s := saver{Encoder: value.Encoder{Out: w, Codecs: codecs}, image: im, given: given, outdated: outdated, describes: im.describes()}
	if w.Object(); im.name == "" {
		w.Text("format").Text(s.from.format())
		w.Text("version").Uint(document.Version)
	} else if w.Text("name").Text(im.name); im.outdated {
		w.Text("outdated").Bool(true)
	}
	w.Text("definition").Uint(s.fingerprint)
	if s.from.format() == brainFormat && im.name == "" {
		w.Text("frame").Int(s.frame)
		w.Text("now").Int(int64(s.now))
		w.Text("random").Uint(s.random)
	}
	if s.pauses > 0 && im.name == "" {
		w.Text("pauses").Uint(uint64(s.pauses))
	}
	if len(s.nodes) > 0 {
		w.Text("root")
		if err := s.node(); err != nil {
			return err
		}
	}
	defer w.End()
	return cmp.Or(s.slots("variables", s.variables), s.events("held", s.held), s.events("queue", s.queue), s.events("delayed", s.delayed))
}

func (s *saver) node() error {
	w, at := s.Out, s.next
	n := &s.nodes[at]
	s.next++
	w.Object()
	if n.unnamed {
		w.Text("kind").Text(n.step)
	} else {
		w.Text("name").Text(n.step)
	}
	if n.running || len(n.slots) > 0 || s.guests[at] != nil || s.describes {
		w.Text("id").Uint(uint64(n.id))
	}
	if n.twin != nil {
		s.twin(n.parent, n.twin)
	}
	s.timers(n)
	if n.tracksChildren {
		w.Text("shape").Uint(uint64(n.shape))
	}
	if n.waiting {
		w.Text("status").Text("waiting")
	} else if n.running {
		w.Text("status").Text("running")
	}
	if n.suspended {
		w.Text("suspended").Bool(true)
	}
	if err := s.slots("slots", n.slots); err != nil {
		return err
	}
	if s.guests[at] != nil {
		w.Text("guests").List()
		for _, guest := range s.guests[at] {
			if err := write(w, guest, s.given, s.outdated); err != nil {
				return s.from.def.ErrorAt(n.node, err)
			}
		}
		w.End()
	}
	more := func() bool { return int(s.next) < len(s.nodes) && s.nodes[s.next].parent == at }
	if more() {
		w.Text("children").List()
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
	if w.Text("group").Uint(uint64(t.group)); t.place != 0 {
		w.Text("place").Uint(uint64(t.place))
	}
	if at := (groupIn{parent, t.group}); !s.listed[at] {
		w.Text("twins").List()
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
	if !slices.ContainsFunc(n.slots, func(slot imageSlot) bool { return slot.group != 0 }) {
		return
	}
	w.Text("timers").List()
	for _, slot := range n.slots {
		if slot.group != 0 {
			w.List()
			w.Text(slot.name)
			w.Uint(uint64(slot.group))
			w.Uint(uint64(slot.likeness))
			w.End()
		}
	}
	w.End()
}

func (s *saver) slots(key string, slots []imageSlot) error {
	opened := false
	for _, from := range slots {
		slot := from.slot
		if slot.Type.Size() == 0 {
			continue
		}
		if !opened {
			s.Out.Text(key).Object()
			opened = true
		}
		if slot.Owner == run.Blackboard {
			s.Out.Text(slot.Name[len("$"):])
		} else {
			s.Out.Text(slot.Name)
		}
		if err := s.slot(slot, from.at); err != nil {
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
	s.Out.Text("value")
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
