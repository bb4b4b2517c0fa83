package brain

import (
	"errors"
	"fmt"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/brain/internal/state"
)

// Save is all that a brain or a board holds, in a form that can leave the
// process. It has a compact binary form and a readable JSON one, each the same
// bytes on every platform and at most 64 MiB. A Save never changes, so it can be
// copied, and loaded any number of times.
type Save struct {
	doc document.Document
}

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
	return save(c.def.schema(), &c.s, codecs)
}

func save(schema *state.Schema, s *run.State, given []Codec) (saved Save, err error) {
	codecs, err := codecsOf(given)
	if err == nil {
		saved.doc, err = schema.Save(s, codecs)
	}
	return saved, failed("Save", err)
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
		_, err = state.FormatOf(doc)
	}
	if err != nil {
		return fmt.Errorf("brain: cannot read the save: %w", err)
	}
	s.doc = doc
	return nil
}
