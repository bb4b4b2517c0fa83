package crowd

import (
	"slices"

	"github.com/wits/wits/brain"
)

// packer saves and loads the values of events, each as a board that has only it.
type packer struct {
	codecs  []brain.Codec
	board   *brain.Board
	size    int // of all that has been marshalled
	lenient bool
	dropped map[Handle][]brain.Fate // the events that leniency has left out
}

var valueKey = brain.NewSharedKey[any]("value")

func newPacker(codecs []brain.Codec) *packer {
	board, _ := brain.NewBoard(valueKey) // the key is sound
	codecs = append(slices.Clip(codecs), brain.PlainCodec[Handle]("wits.Handle"))
	return &packer{codecs: codecs, board: board, dropped: map[Handle][]brain.Fate{}}
}

func (p *packer) marshal(save brain.Save, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	data, err := save.MarshalBinary()
	if p.size += len(data); p.size > maxSave {
		return nil, errTooLarge
	}
	return data, err
}

func (p *packer) pack(value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	valueKey.Edit(p.board, func(to *any) { *to = value })
	return p.marshal(p.board.Save(p.codecs...))
}

func (p *packer) unpackAll(saved []fileLetter) (letters []letter, err error) {
	for _, from := range saved {
		l := letter{to: from.to, Event: brain.Event{Name: from.name}}
		switch lost, err := p.unpack(from.value, &l.Value); {
		case err != nil:
			return nil, l.wrap(err)
		case len(lost) > 0:
			lost[0].Path = "event " + l.Name
			p.dropped[l.to] = append(p.dropped[l.to], lost[0])
		default:
			letters = append(letters, l)
		}
	}
	return letters, nil
}

func (p *packer) unpack(data []byte, into *any) (lost []brain.Fate, err error) {
	if len(data) == 0 {
		return nil, nil
	}
	var save brain.Save
	if err := save.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	var report brain.Report
	if p.lenient {
		report, err = p.board.Migrate(save, p.codecs...)
	} else {
		err = p.board.Load(save, p.codecs...)
	}
	*into = valueKey.Get(p.board)
	return report.Fresh, err
}
