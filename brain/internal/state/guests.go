package state

import (
	"errors"
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// A guest is copied, hashed, compared, saved and restored by its own schema. One that
// holds nothing is the same as none, so only copying looks at it.

func (sc *Schema) of(g *run.Guest) *Schema { return sc.def.SchemaOf(g.Root.Prog) }

// Holds reports whether a guest of a brain is running, or has any state at all.
func (sc *Schema) Holds(s *run.State, g *run.Guest) bool {
	if !g.Used || g.Running() {
		return g.Used
	}
	own, in := sc.of(g), s.View(g)
	for _, slot := range own.slots {
		if slot.Life == run.Lasting && hashValue(in.Ref(slot.Slot)) != slot.freshHash {
			return true
		}
	}
	for _, site := range own.prog.Sites {
		for _, inner := range site.In(&in).All {
			if sc.Holds(s, inner) {
				return true
			}
		}
	}
	_, held := mailOf(s)
	return slices.ContainsFunc(held, func(h run.Held) bool { return h.In == g })
}

// copyGuests copies those of one site. It clears the ones that are left over, and keeps
// a few of them, so that going back and forth allocates nothing.
func (sc *Schema) copyGuests(site *run.Site, to, from *run.State, restoring bool) error {
	mine, theirs := site.In(to), site.In(from)
	mine.Removals = theirs.Removals
	for _, g := range mine.All {
		if other := theirs.Find(g.Name); other == nil || !other.Used {
			g.Clear()
		}
	}
	if len(mine.All) > len(theirs.All)+run.SpareGuests {
		mine.All, mine.Latest = slices.DeleteFunc(mine.All, func(g *run.Guest) bool { return !g.Used }), nil
	}
	for _, g := range theirs.All {
		if !g.Used {
			continue
		}
		copied := mine.Find(g.Name)
		if copied == nil || copied.Root.Prog != g.Root.Prog {
			copied = site.New(to, g.Root.Prog)
		}
		if err := sc.copyGuest(to, from, copied, g, restoring); err != nil {
			return err
		}
		mine.Put(copied)
	}
	return nil
}

func (sc *Schema) copyGuest(to, from *run.State, dst, src *run.Guest, restoring bool) error {
	into, outOf := to.View(dst), from.View(src)
	dst.Used = true
	return sc.of(src).copyMemory(&into, &outOf, restoring)
}

// counterpart returns the guest of a state that is in the place of another state's, or nil for nil.
func counterpart(s *run.State, g *run.Guest) *run.Guest {
	if g == nil {
		return nil
	}
	around := *s
	if host := counterpart(s, g.Host); host != nil {
		around = s.View(host)
	}
	return around.Prog.Nodes[g.Site.Node].Site.In(&around).Find(g.Name)
}

func hashAddress(h *value.Hash, g *run.Guest) {
	h.Uint(uint64(g.Site.Node))
	h.Text(g.Name)
}

func (sc *Schema) hashGuest(h *value.Hash, s *run.State, g *run.Guest) error {
	if !sc.Holds(s, g) {
		return nil
	}
	in := s.View(g)
	hashAddress(h, g)
	err := sc.of(g).hashMemory(h, &in)
	h.Uint(0)
	return err
}

// pathOf returns that of a guest from the brain's root, or "" for nil.
func (sc *Schema) pathOf(g *run.Guest) (path string) {
	if g != nil {
		path = "/" + g.Name
	}
	for ; g != nil; g = g.Host {
		if path = sc.def.SchemaOf(g.Site.Prog).def.Path(g.Site.Node) + path; g.Host != nil {
			path = "/" + path
		}
	}
	return path
}

// holding returns those of a site's guests that hold anything.
func (sc *Schema) holding(site *run.Site, s *run.State) []*run.Guest {
	return slices.DeleteFunc(slices.Clone(site.In(s).All), func(g *run.Guest) bool { return !sc.Holds(s, g) })
}

func (sc *Schema) compareGuests(site *run.Site, a, b *run.State, diff diffFunc) *Difference {
	path, inA, inB := sc.def.Path(site.Node), sc.holding(site, a), sc.holding(site, b)
	names := func(guests []*run.Guest) (names []string) {
		for _, g := range guests {
			names = append(names, g.Name)
		}
		return names
	}
	if !slices.Equal(names(inA), names(inB)) {
		return unlike(path, "guests", names(inA), names(inB))
	}
	for i, g := range inA {
		own, viewA, viewB := sc.of(g), a.View(g), b.View(inB[i])
		if other := sc.of(inB[i]); !own.Alike(other) {
			return unlike(path+"/"+g.Name, "definition", own, other)
		}
		if d := own.compareMemory(&viewA, &viewB, diff); d != nil {
			if d.Path == "" {
				d.Path = g.Name
			}
			d.Path = path + "/" + d.Path
			return d
		}
	}
	return nil
}

// guestImages returns the images of the guests that hold anything, by site.
func (sc *Schema) guestImages(s *run.State, forReload bool) (images map[int32][]*image) {
	for _, site := range sc.prog.Sites {
		for _, g := range sc.holding(site, s) {
			images = with(images, site.Node, append(images[site.Node], sc.guestImage(s, g, forReload)))
		}
	}
	return images
}

func (sc *Schema) guestImage(s *run.State, g *run.Guest, forReload bool) *image {
	in := s.View(g)
	im := sc.of(g).imageOf(&in, forReload)
	im.name, im.outdated = g.Name, g.Outdated()
	return im
}

// running reports whether the image's root is.
func (im *image) running() bool { return len(im.nodes) > 0 && im.nodes[0].running }

// ownMail returns the events that belong in the image of the current program. If any that
// is held is in a guest, each has its Order.
func ownMail(s *run.State) (queue []run.Letter, held []run.Held, delayed []run.Delayed) {
	queue, all := mailOf(s)
	mixed := slices.ContainsFunc(all, func(h run.Held) bool { return h.In != nil })
	for i, h := range all {
		if h.Order = 0; mixed {
			h.Order = int32(i)
		}
		if h.In == s.Guest() {
			held = append(held, h)
		}
	}
	if s.Guest() != nil {
		return nil, held, nil
	}
	return slices.DeleteFunc(slices.Clone(queue), func(e run.Letter) bool { return e.In != nil }), held, delayedIn(s)
}

// restoreGuests comes last, when it is known which sites are still running.
func (r *Restorer) restoreGuests() error {
	if len(r.im.guests) == 0 {
		return nil
	}
	for i := range r.im.nodes {
		for _, im := range r.im.guests[int32(i)] {
			if err := r.restoreGuest(int32(i), im); err != nil {
				return r.schema.def.ErrorIn(r.im.path(int32(i)), err)
			}
		}
	}
	return nil
}

func (r *Restorer) restoreGuest(node int32, im *image) error {
	id, prefix, mode := r.matched(int(node)), r.path(node)+"/", r.mode
	if im.outdated {
		mode = Patched // as its next update would have been
	}
	site, prog, lost := r.entryFor(id, im.name)
	switch {
	case lost != nil && mode == Exact:
		return misfit(lost)
	case lost != nil:
		if r.inner.add(false, Fate{Path: prefix + im.name, Note: lost.Error(), Running: im.running()}); im.running() {
			r.dropped = append(r.dropped, im.at.At(0))
		}
		return nil
	}
	own, g := r.schema.def.SchemaOf(prog), site.New(r.s, prog)
	if mode == Exact && im.fingerprint != own.fingerprint {
		return own.changeFrom(im)
	}
	inner := own.restorer(r.s, mode, r.veto)
	inner.guest, inner.orphaned, inner.prefix = g, !r.s.Started(id), prefix
	if im.from == nil {
		_ = inner.codecs.use(own, r.codecs.given()) // they have been checked
		inner.decoder = value.Decoder{Codecs: inner.codecs.all, Budget: r.decoder.Budget, Lenient: mode == Patched}
	}
	g.Used = true
	was := r.s.Switch(g.Root)
	err := inner.restoreMemory(im)
	if err == nil {
		r.inner.join(inner.Report())
		r.dropped, r.decoder.Budget = append(r.dropped, inner.Dropped()...), inner.decoder.Budget
	}
	inner.Release()
	r.s.Switch(was)
	site.In(r.s).Put(g)
	return err
}

// entryFor returns the site that a node is and the program of its guest, or else why there is none.
func (r *Restorer) entryFor(id int32, name string) (*run.Site, *run.Program, error) {
	if id < 0 || r.schema.prog.Nodes[id].Site == nil {
		return nil, nil, errors.New("the node that ran it is no longer in the definition")
	}
	site := r.schema.prog.Nodes[id].Site
	prog := site.Library.Find(name)
	if prog == nil {
		return nil, nil, site.Library.Missing(name)
	}
	return site, prog, nil
}

// Replace reloads the current node's guest as one of the schema's program, and returns that.
// Spare is as for [Schema.Load]. It begins again after each round of aborts, since an End may change the state.
func (sc *Schema) Replace(s, spare *run.State, old *run.Guest, veto Veto) *run.Guest {
	site := s.Prog.Nodes[s.Node].Site
	for {
		g := site.New(s, sc.prog)
		*spare = run.State{Extra: spare.Extra, Now: s.Now, Delta: s.Delta, Frame: s.Frame, Rand: s.Rand, Pauses: s.Pauses}
		if g.Used = sc.Holds(s, old); g.Used {
			spare.Switch(g.Root)
			r, im := sc.restorer(spare, Patched, veto), sc.guestImage(s, old, true)
			r.guest = g
			_ = r.restoreMemory(im) // from memory, whatever does not fit starts fresh
			dropped := r.Dropped()
			r.Release()
			if im.release(); dropped != nil {
				Abort(s, dropped)
				continue
			}
		}
		_, held := mailOf(spare)
		site.In(s).Put(g)
		s.ReplaceHeld(old, held)
		old.Clear() // so that it hears no event that is queued for it
		run.EachRunning(s, run.StartWatches)
		return g
	}
}

// Abort ends the runs that [Restorer.Dropped] has returned.
func Abort(s *run.State, runs []run.Location) {
	for _, at := range runs {
		was := s.Switch(at)
		run.Abort(s, at.Node)
		s.Switch(was)
	}
}
