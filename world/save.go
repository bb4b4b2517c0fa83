package world

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/part"
)

// Save is every part of a world, in a form that can leave the process. Like a
// [brain.Save] it never changes, so it can be copied, and loaded any number of times.
type Save struct{ parts []savedPart }

type savedPart struct {
	name string
	kind kind
	data []byte
}

var errEmptySave = errors.New("the save is empty; get one from Save, or unmarshal one")

// Save returns the state of every part. The codecs are as for [brain.Brain.Save], and
// serve them all.
func (w *World) Save(codecs ...brain.Codec) (Save, error) {
	if w.isZero() {
		return Save{}, failed("Save", errZeroWorld)
	}
	var save Save
	for _, p := range w.parts {
		if err := p.checkPools(w.listed); err != nil {
			return Save{}, failed("Save", err)
		}
		data, err := p.of.Save(codecs)
		if err != nil {
			return Save{}, failed("Save", p.wrap(err))
		}
		if p.kind == customKind {
			data = bytes.Clone(data) // the keeper may use its buffer again
		}
		save.parts = append(save.parts, savedPart{p.name, p.kind, data})
	}
	return save, nil
}

// Load replaces the state of every part with a save's. States, custom parts and boards
// go first, in the order given to New, so that codecs can find what brains refer to.
//
// The save must have the same parts, and each must fit as for [brain.Brain.Load], or
// else the cause is [brain.ErrChanged]. An error leaves every part as it was.
func (w *World) Load(save Save, codecs ...brain.Codec) error {
	_, err := w.load(save, false, codecs)
	return failed("Load", err)
}

// Report says what became of the state of one part, or of one member of a crowd.
type Report struct {
	Part   string
	Handle crowd.Handle // zero unless the part is a crowd
	brain.Report
}

// Migrate is [World.Load] for a save from before a patch, with each part fitted as by
// [brain.Brain.Migrate]. A part that the save lacks is left as it is, and one that only
// the save has is dropped. There is a report for each of those, and for each part or
// member of which something starts fresh.
func (w *World) Migrate(save Save, codecs ...brain.Codec) ([]Report, error) {
	reports, err := w.load(save, true, codecs)
	return reports, failed("Migrate", err)
}

func (w *World) load(save Save, migrating bool, codecs []brain.Codec) ([]Report, error) {
	data, reports, err := w.match(save)
	if err != nil {
		return nil, err
	}
	if len(reports) > 0 && !migrating {
		return nil, fmt.Errorf("%q: %s: %w", reports[0].Part, reports[0].Fresh[0].Note, brain.ErrChanged)
	}
	for _, p := range w.parts {
		if mind, ok := p.of.(part.Mind); ok {
			if err := mind.Ready(); err != nil {
				return nil, p.wrap(err)
			}
		}
	}
	var begun []part.Loading
	defer func() { // also if a codec panics
		for _, loading := range slices.Backward(begun) {
			if loading.Undo != nil {
				loading.Undo()
			}
		}
	}()
	for _, minds := range [...]bool{false, true} {
		for _, p := range w.parts {
			saved, ok := data[p.name]
			if _, isMind := p.of.(part.Mind); !ok || isMind != minds {
				continue
			}
			loading, err := p.of.Load(saved, migrating, codecs)
			if err != nil {
				return nil, p.wrap(err)
			}
			begun = append(begun, loading)
			for _, r := range loading.Reports {
				reports = append(reports, Report{p.name, crowd.Handle(r.Member), r.Report})
			}
		}
	}
	ready := begun
	begun = nil
	for _, loading := range ready {
		if loading.Commit != nil {
			loading.Commit()
		}
	}
	return reports, nil
}

// match returns the data of the parts that the world and the save both have, and a
// report of each that only one has.
func (w *World) match(save Save) (data map[string][]byte, unmatched []Report, err error) {
	switch {
	case w.isZero():
		return nil, nil, errZeroWorld
	case save.parts == nil:
		return nil, nil, errEmptySave
	}
	report := func(name, format string, of kind) {
		fate := brain.Fate{Path: name, Note: fmt.Sprintf(format, of)}
		unmatched = append(unmatched, Report{Part: name, Report: brain.Report{Fresh: []brain.Fate{fate}}})
	}
	kinds := map[string]kind{}
	for _, p := range w.parts {
		kinds[p.name] = p.kind
	}
	data = map[string][]byte{}
	for _, saved := range save.parts {
		if of, ok := kinds[saved.name]; ok && of == saved.kind {
			data[saved.name] = saved.data
		} else {
			report(saved.name, "the save has a %.20s of this name, and the world has none", saved.kind)
		}
	}
	for _, p := range w.parts {
		if _, ok := data[p.name]; !ok {
			report(p.name, "the world has a %s of this name, and the save has none", p.kind)
		}
	}
	return data, unmatched, nil
}
