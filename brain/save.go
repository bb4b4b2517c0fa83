package brain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Save is all that a brain or a board holds, in a form that can leave the
// process. It has a compact binary form and a readable JSON one, each the same
// bytes on every platform and at most 64 MiB. A Save never changes, so it can be
// copied, and loaded any number of times.
type Save struct {
	doc document.Document
}

// What a save says that it is.
const (
	brainFormat = "wits brain"
	boardFormat = "wits board"
)

var errEmptySave = errors.New("the save is empty; get one from Save, or unmarshal one")

// Save returns the brain's state, between frames. The agent is the game's to
// save. What cannot be saved, such as a pointer that has no codec, is an error
// that names the node and the field.
func (m *Brain[A]) Save(codecs ...Codec) (Save, error) { return m.c.core.Save(codecs...) }

func (c *core) Save(codecs ...Codec) (Save, error) {
	if err := c.ready("Save"); err != nil {
		return Save{}, err
	}
	defer c.occupy()()
	save, err := c.def.plan().save(&c.s, codecs, c.outdated())
	return save, failed("Save", err)
}

// occupy keeps the game's codecs from using the brain, until the call that it returns.
func (c *core) occupy() (vacate func()) {
	c.s.Flags |= run.Busy
	return func() { c.s.Flags &^= run.Busy }
}

// MarshalBinary returns the binary form, which has a checksum of its own.
func (s Save) MarshalBinary() ([]byte, error) {
	if s.doc == nil {
		return nil, failed("MarshalBinary", errEmptySave)
	}
	return s.doc.Binary(), nil
}

// UnmarshalBinary reads the binary form. Data that is cut short, damaged, too
// large or from a newer version is an error, and leaves s as it was.
func (s *Save) UnmarshalBinary(data []byte) error { return s.accept(document.ParseBinary(data)) }

// MarshalJSON returns the JSON form, which is null for the zero Save.
func (s Save) MarshalJSON() ([]byte, error) {
	if s.doc == nil {
		return []byte("null"), nil
	}
	text, err := s.doc.JSON()
	if err != nil {
		return nil, fmt.Errorf("brain: cannot write the save as JSON: %w; use the binary form", err)
	}
	return text, nil
}

// UnmarshalJSON reads the JSON form. An error leaves s as it was, and so does null.
func (s *Save) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return s.accept(document.ParseJSON(data))
}

func (s *Save) accept(doc document.Document, err error) error {
	if err == nil {
		_, err = formatOf(doc)
	}
	if err != nil {
		return fmt.Errorf("brain: cannot read the save: %w", err)
	}
	s.doc = doc
	return nil
}

// formatOf returns what a document is a save of. It looks at nothing that a
// newer version might have changed.
func formatOf(doc document.Document) (string, error) {
	format, version := "", errors.New(`it has no "version"`)
	r := doc.Read()
	for ok := r.Object() == nil; ok && (format == "" || version != nil) && r.More(); {
		switch key, item := r.Text(), r.Skip(); string(key) {
		case "format":
			text, _ := item.Bytes() // anything else is no format
			format = string(text)
		case "version":
			var n uint64
			if n, version = item.Uint(math.MaxUint64); version != nil {
				version = fmt.Errorf(`"version": %w`, version)
			} else {
				version = document.CheckVersion(n)
			}
		}
	}
	if format != brainFormat && format != boardFormat {
		return "", fmt.Errorf(`it is not a save, which is an object whose "format" is %q or %q`, brainFormat, boardFormat)
	}
	return format, version
}

func (p *plan) format() string {
	if len(p.nodes) == 0 {
		return boardFormat
	}
	return brainFormat
}

var writers = sync.Pool{New: func() any { return new(document.Writer) }}

// saver writes an image that was taken from memory.
type saver struct {
	value.Encoder
	*image
	next     int32 // of the nodes
	outdated bool  // see extension
	// describes says that some node has twins. Matching those starts from their ancestors' ids.
	describes bool
	listed    map[groupIn]bool // the groups whose likenesses have been written
}

func (p *plan) save(s *run.State, given []Codec, outdated bool) (Save, error) {
	codecs, err := p.codecs(given, nil)
	if err != nil {
		return Save{}, err
	}
	w := writers.Get().(*document.Writer)
	defer writers.Put(w)
	w.Reset()
	sv := saver{Encoder: value.Encoder{Out: w, Codecs: codecs}, image: p.imageOf(s, false), outdated: outdated}
	sv.describes = sv.image.describes()
	if err := sv.write(); err != nil {
		return Save{}, err
	}
	doc, err := w.Document()
	if err != nil {
		return Save{}, fmt.Errorf("the state cannot be saved: %w; keep large data outside the brain", err)
	}
	return Save{doc}, nil
}

func (s *saver) write() error {
	w := s.Out
	w.Object()
	w.Text("format").Text(s.from.format())
	w.Text("version").Uint(document.Version)
	w.Text("definition").Uint(s.fingerprint)
	if s.from.format() == brainFormat {
		w.Text("frame").Int(s.frame)
		w.Text("now").Int(int64(s.now))
		w.Text("random").Uint(s.random)
	}
	if s.pauses > 0 {
		w.Text("pauses").Uint(uint64(s.pauses))
	}
	if len(s.nodes) > 0 {
		w.Text("root")
		if err := s.node(); err != nil {
			return err
		}
	}
	defer w.End()
	return cmp.Or(s.slots("variables", s.variables), s.events("held", s.held), s.events("queue", s.queue))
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
	if n.running || len(n.slots) > 0 || s.describes {
		w.Text("id").Uint(uint64(n.id))
	}
	if n.twin != nil {
		s.twin(n.parent, n.twin)
	}
	s.timers(n)
	if n.steers {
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

func (s *saver) slot(slot *planSlot, at unsafe.Pointer) *value.Error {
	switch {
	case slot.variable == nil && s.outdated:
		return s.EncodeOutdated(slot.Type, at, slot.fresh)
	case slot.variable == nil:
		return s.Encode(slot.Type, at, slot.fresh)
	case !isSet(at):
		s.Out.Null()
		return nil
	}
	s.Out.Object()
	s.Out.Text("value")
	defer s.Out.End()
	return s.Encode(slot.variable, unsafe.Add(at, slot.valueAt), unsafe.Add(slot.fresh, slot.valueAt))
}

var anyType = value.For[any]()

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
			if err := s.Encode(anyType, unsafe.Pointer(&e.value), nil); err != nil {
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
		w.End()
	}
	w.End()
	return nil
}
