package crowd

import (
	"errors"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/part"
)

func init() { part.OfCrowd = func(crowd any) part.Part { return asPart{crowd.(anyCrowd).erased()} } }

// anyCrowd is a Crowd of any type of agent.
type anyCrowd interface{ erased() *core }

func (c *Crowd[A]) erased() *core { return &c.core }

// asPart is a crowd as a part of a world.
type asPart struct{ *core }

func (p asPart) Ready() error { return p.readyToReplace() }

func (p asPart) Boards() []*brain.Board { return p.boards }

func (p asPart) NewCopy() part.Copy { return &partCopy{crowd: p.core} }

func (p asPart) Save(codecs []brain.Codec) ([]byte, error) {
	save, err := p.core.Save(codecs...)
	if err != nil {
		return nil, err
	}
	return save.MarshalBinary()
}

func (p asPart) Load(data []byte, migrating bool, codecs []brain.Codec) (part.Loading, error) {
	var save Save
	if err := save.UnmarshalBinary(data); err != nil {
		return part.Loading{}, err
	}
	loaded := &partCopy{crowd: p.core}
	reports, err := p.read(&loaded.snapshot, save, migrating, codecs)
	loading := part.Loading{Commit: loaded.Restore}
	for _, r := range reports {
		loading.Reports = append(loading.Reports, part.Report{Member: uint64(r.Handle), Report: r.Report})
	}
	return loading, err
}

type partCopy struct {
	crowd    *core
	snapshot Snapshot
}

func (c *partCopy) Take() error { return c.crowd.Snapshot(&c.snapshot) }

func (c *partCopy) Check() error {
	if c.snapshot.prog != c.crowd.program() {
		return errors.New("the crowd has been reloaded since the snapshot; only a save can cross from one definition to another")
	}
	return c.crowd.readyToReplace()
}

func (c *partCopy) Restore() { c.crowd.restore(&c.snapshot) }
