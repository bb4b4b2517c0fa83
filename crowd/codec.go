package crowd

import (
	"slices"

	"github.com/wits/wits/brain"
)

// valueCodec saves and loads the values of events, by putting each on a board of one key,
// which gives them the rules and codecs of variables.
type valueCodec struct {
	codecs    []brain.Codec
	holder    *brain.Board // nil until there is a value
	size      int          // of all that has been marshalled
	migrating bool
	dropped   map[Handle][]brain.Fate // the events whose values could not be migrated
}

var valueKey = brain.NewSharedKey[any]("value")

func newValueCodec(codecs []brain.Codec) *valueCodec {
	codecs = append(slices.Clip(codecs), brain.PlainCodec[Handle]("wits.Handle"))
	return &valueCodec{codecs: codecs}
}

func (p *valueCodec) board() *brain.Board {
	if p.holder == nil {
		p.holder, _ = brain.NewBoard(valueKey) // the key is valid
		p.dropped = map[Handle][]brain.Fate{}
	}
	return p.holder
}

func (p *valueCodec) marshal(save brain.Save, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	data, err := save.MarshalBinary()
	if p.size += len(data); p.size > maxSave {
		return nil, errTooLarge
	}
	return data, err
}

func (p *valueCodec) encode(value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	valueKey.Edit(p.board(), func(to *any) { *to = value })
	return p.marshal(p.board().Save(p.codecs...))
}

func (p *valueCodec) decodeEvents(saved []fileEvent) (events []queuedEvent, err error) {
	for _, from := range saved {
		l := queuedEvent{to: from.to, Event: brain.Event{Name: from.name}}
		switch lost, err := p.decode(from.value, &l.Value); {
		case err != nil:
			return nil, l.wrap(err)
		case len(lost) > 0:
			lost[0].Path = "event " + l.Name
			p.dropped[l.to] = append(p.dropped[l.to], lost[0])
		default:
			events = append(events, l)
		}
	}
	return events, nil
}

func (p *valueCodec) decode(data []byte, into *any) (lost []brain.Fate, err error) {
	if len(data) == 0 {
		return nil, nil
	}
	var save brain.Save
	if err := save.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	var report brain.Report
	if p.migrating {
		report, err = p.board().Migrate(save, p.codecs...)
	} else {
		err = p.board().Load(save, p.codecs...)
	}
	*into = valueKey.Get(p.board())
	return report.Fresh, err
}
