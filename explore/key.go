package explore

import (
	"math/bits"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// key tells states apart. It is a hash of all that the future depends on: so it has what is left of
// each deadline and not the clock, and it leaves out the generator and the inputs, which are chosen afresh.
type key uint64

var timerType = value.For[brain.Timer]()

// keyer works out keys.
type keyer struct {
	*chooser
	plans  map[*run.Program]*plan
	own    *plan
	digest run.Digest
	blank  value.Hash // a start that even a zero changes
	// idle has a bit for each state that is one way and is not running.
	idle uint64
	// watch, if it is set, is told the digest of each slot alone.
	watch func(slot *run.Slot, sum uint64)
}

// plan says how to digest each slot of a program.
type plan struct {
	lasting []part
	perRun  [][]part // by node
	hosts   run.Marks
	// fresh is the digest of a guest that is as new.
	fresh uint64
}

type part struct {
	*run.Slot
	add func(*run.State, *run.Digest)
	// around has a bit for each of [oneWay.states] that a lasting slot is inside.
	around uint64
}

func newKeyer(c *chooser) *keyer {
	k := &keyer{chooser: c, plans: map[*run.Program]*plan{}}
	k.blank.Uint(1)
	k.digest.Delta, k.own = c.delta, k.planOf(c.state.Prog)
	return k
}

func (k *keyer) planOf(prog *run.Program) *plan {
	if p := k.plans[prog]; p != nil {
		return p
	}
	p := &plan{perRun: make([][]part, len(prog.Nodes)), hosts: make(run.Marks, prog.Words)}
	for _, slot := range prog.Slots {
		switch {
		case slot.Life == run.Scratch || slot.Type.Bytes() == 0:
		case slot.Life == run.Lasting:
			p.lasting = append(p.lasting, part{Slot: slot, add: k.digestOf(slot, false)})
			if k.own == nil {
				p.lasting[len(p.lasting)-1].around = k.oneWay.around(prog, slot)
			}
		default:
			stopwatch, _ := prog.StopwatchOf(slot.Host)
			p.perRun[slot.Host] = append(p.perRun[slot.Host], part{Slot: slot, add: k.digestOf(slot, slot == stopwatch.Slot)})
			p.hosts.Set(slot.Host)
		}
	}
	if k.plans[prog] = p; prog.Entry != nil {
		fresh := run.Of(new(erased.Context)) // a digest may take a State for the Context around it
		fresh.Mem, fresh.Prog = prog.Alloc(1), prog
		prog.Init(fresh.Mem)
		p.fresh = k.alone(func() { k.addMemory(fresh, p) })
	}
	return p
}

func (k *keyer) digestOf(slot *run.Slot, isStopwatch bool) func(*run.State, *run.Digest) {
	timer := run.SlotOf[run.Mark]{Slot: slot}
	timers, _ := slot.Type.Find(timerType)
	i := slices.IndexFunc(k.inputs, func(in *input) bool { return in.slot == slot })
	switch {
	case slot.Digest != nil:
		return slot.Digest
	case i >= 0:
		return func(s *run.State, d *run.Digest) {
			if sum := hashOf(s.Ref(slot)); !slices.Contains(k.inputs[i].hashes, sum) {
				d.Uint(sum)
			}
		}
	case isStopwatch:
		return func(s *run.State, d *run.Digest) { d.Time(s.Elapsed(*timer.In(s)), k.limits[slot]) }
	case slot.Type == timerType:
		return func(s *run.State, d *run.Digest) { d.Uint(uint64(s.Elapsed(*timer.In(s)))) }
	case timers != nil:
		return func(s *run.State, d *run.Digest) {
			// Turning a start into the time since is its own inverse.
			flip := func() {
				for _, offset := range timers {
					if mark := (timer.Offset() + run.Offset[run.Mark](offset)).In(s); *mark >= 0 {
						*mark = s.Now - *mark
					}
				}
			}
			flip()
			s.Ref(slot).AddTo(&d.Hash)
			flip()
		}
	}
	return func(s *run.State, d *run.Digest) { s.Ref(slot).AddTo(&d.Hash) }
}

// alone returns the digest of what add adds, and leaves the one in progress as it was.
func (k *keyer) alone(add func()) uint64 {
	outer := k.digest.Hash
	k.digest.Hash = k.blank
	add()
	sum := k.digest.Sum()
	k.digest.Hash = outer
	return sum
}

// key returns that of the present state.
func (k *keyer) key() key {
	s, d := k.state, &k.digest
	d.Hash = value.Hash{}
	d.Uint(uint64(s.Pauses) + 1)
	d.Time(s.Now, k.limits[nil])
	d.Uint(k.entered & k.oneWay.believed)
	k.idle = k.oneWay.believed &^ k.oneWay.among(s.Marks(0))
	k.addMemory(s, k.own)
	if m := s.Mail; m != nil {
		for i := range m.Queue[m.Head:] {
			k.addLetter(&m.Queue[m.Head+i], 1)
		}
		for i := range m.Held {
			k.addLetter(&m.Held[i].Letter, 2)
			d.Uint(uint64(m.Held[i].By)<<32 | uint64(uint32(m.Held[i].On)))
		}
		for i := range m.Delayed {
			k.addLetter(&run.Letter{Offer: m.Delayed[i].Offer}, 3)
			d.Time(m.Delayed[i].Due-s.Now, run.Forever)
		}
	}
	d.Uint(0)
	for _, v := range k.values {
		v.AddTo(&d.Hash)
	}
	for _, b := range k.boards {
		sum, _ := b.Checksum() // saving reports what cannot be hashed
		d.Uint(sum)
	}
	return key(max(1, d.Sum()))
}

func (k *keyer) addLetter(l *run.Letter, list uint64) {
	d := &k.digest
	d.Uint(list<<32 | uint64(uint32(l.Scope)))
	d.Text(l.Name)
	if d.Bool(l.Private); l.Value != nil {
		v := l.Value
		value.RefTo(&v).AddTo(&d.Hash)
	}
	for g := l.In; g != nil; g = g.Host {
		d.Uint(uint64(g.Site.Node))
		d.Text(g.Name)
	}
}

// addMemory adds the marks and the slots of one program, and its guests.
func (k *keyer) addMemory(s *run.State, p *plan) {
	d, prog := &k.digest, s.Prog
	suspended := s.Marks(prog.SuspendedAt)
	for i, started := range s.Marks(0) {
		d.Uint(started)
		if d.Uint(suspended[i] & started); prog.WaitingAt != 0 {
			waiting := s.Marks(prog.WaitingAt)[i] & started
			d.Uint(waiting)
			started &^= waiting
		}
		for started &= p.hosts[i]; started != 0; started &= started - 1 {
			k.addParts(s, p.perRun[i*64+bits.TrailingZeros64(started)])
		}
	}
	k.addParts(s, p.lasting)
	for _, site := range prog.Sites {
		for _, g := range site.In(s).All {
			its, was := k.planOf(g.Root.Prog), s.Switch(g.Root)
			sum := k.alone(func() { k.addMemory(s, its) })
			if s.Switch(was); sum != its.fresh {
				d.Uint(uint64(site.Node))
				d.Text(g.Name)
				d.Uint(sum)
			}
		}
	}
}

func (k *keyer) addParts(s *run.State, parts []part) {
	for _, p := range parts {
		if p.around&k.idle != 0 {
			continue
		}
		if k.watch != nil {
			k.watch(p.Slot, k.alone(func() { p.add(s, &k.digest) }))
		}
		// A digest may add any number of words, so each begins afresh. That also lets the processor work on several at once.
		before := k.digest.Hash
		k.digest.Hash = k.blank
		p.add(s, &k.digest)
		before.Join(k.digest.Hash)
		k.digest.Hash = before
	}
}
