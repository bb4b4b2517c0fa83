package state

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/wits/wits/internal/document"
	"github.com/wits/wits/internal/run"
)

// maxSavedSlots bounds the memory that reading a save takes before its values
// are looked at. It is about as many as fit in a save.
const maxSavedSlots = 8 * MaxNodes

// savedReader reads a save into an image, and leaves the values where they are.
type savedReader struct {
	r document.Reader
	*image
	slotCount int
	// nodeCount, heldCount and depth are for the whole save, guests and all.
	nodeCount, heldCount, depth int
	errorIn                     func(path string, err error) error // see [Definition]
}

// placedError is one that has the path of its node already.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

// readImage returns what a save says, if it is of the schema's format.
func (sc *Schema) readImage(save document.Document) (*image, error) {
	format := sc.format()
	if found, _ := FormatOf(save); found != format { // it has been checked to have one
		return nil, fmt.Errorf("the save is of a %s, not a %s", found, format)
	}
	s := savedReader{r: save.Read(), image: newImage(), errorIn: sc.def.ErrorIn}
	keys, required := brainKeys, 6
	if format == boardFormat {
		keys, required = boardKeys, 3
	}
	err := s.object(keys, required, s.top)
	if err == nil && s.frame == 0 && s.now != 0 {
		err = errors.New("time has passed with no frame")
	}
	if err == nil {
		err = s.checkNodes()
	}
	if err != nil {
		return nil, damaged(err)
	}
	return s.image, nil
}

func (s *savedReader) checkNodes() error {
	for i := range s.nodes {
		if err := s.plausible(&s.nodes[i], s.guests[int32(i)]); err != nil {
			return s.errorIn(s.path(int32(i)), err)
		}
	}
	return nil
}

// guest reads one of the guests of a node.
func (s *savedReader) guest(site int32) error {
	if s.depth == run.MaxGuestDepth {
		return fmt.Errorf("guests nest more than %d deep", run.MaxGuestDepth)
	}
	host, guest := s.image, newImage()
	s.image, s.depth = guest, s.depth+1
	defer func() { s.image, s.depth = host, s.depth-1 }()
	if err := s.object(guestKeys, 2, s.top); err != nil {
		return err
	}
	earlier := host.guests[site]
	if guest.name == "" || len(earlier) > 0 && guest.name <= earlier[len(earlier)-1].name {
		return fmt.Errorf("the name %.80q is empty, given twice or out of order", guest.name)
	}
	host.guests = with(host.guests, site, append(earlier, guest))
	return s.checkNodes()
}

func damaged(err error) error { return fmt.Errorf("the save is not sound: %w", err) }

// object reads an object that has each of the keys at most once, and the first
// few of them for certain.
func (s *savedReader) object(keys []string, required int, read func(key string) error) error {
	if err := s.r.Object(); err != nil {
		return err
	}
	seen := 0
	for s.r.More() {
		text := s.r.Text()
		i := slices.IndexFunc(keys, func(key string) bool { return key == string(text) })
		switch {
		case i < 0:
			return fmt.Errorf("the key %s is unknown; expected one of %q", document.Quote(text), keys)
		case seen&(1<<i) != 0:
			return fmt.Errorf("the key %q is given twice", keys[i])
		}
		seen |= 1 << i
		if err := read(keys[i]); err != nil {
			if errors.As(err, new(placedError)) {
				return err
			}
			return fmt.Errorf("%q: %w", keys[i], err)
		}
	}
	for i, key := range keys[:required] {
		if seen&(1<<i) == 0 {
			return fmt.Errorf("the key %q is missing", key)
		}
	}
	return nil
}

func (s *savedReader) list(read func() error) error {
	err := s.r.List()
	for err == nil && s.r.More() {
		err = read()
	}
	return err
}

func readNumber[N ~int64 | ~uint64 | ~uint32 | ~uint16](r *document.Reader, into *N, most uint64) error {
	n, err := r.Uint(most)
	*into = N(n)
	return err
}

func (s *savedReader) top(key string) (err error) {
	switch key {
	case "definition":
		return readNumber(&s.r, &s.fingerprint, maxIdentity)
	case "name":
		name, err := s.r.Bytes()
		s.name = string(name)
		return err
	case "outdated":
		s.outdated, err = s.r.Bool()
		return err
	case "frame":
		return readNumber(&s.r, &s.frame, math.MaxInt64)
	case "now":
		return readNumber[time.Duration](&s.r, &s.now, math.MaxInt64)
	case "random":
		return readNumber(&s.r, &s.random, math.MaxUint64)
	case "pauses":
		return readNumber(&s.r, &s.pauses, math.MaxUint16)
	case "root":
		return s.node(-1)
	case "variables":
		s.variables, err = s.readSlots()
		return err
	case "held":
		err = s.events(&s.held, heldKeys, 3)
		if s.heldCount += len(s.held); err == nil && s.heldCount > run.MaxEvents {
			return fmt.Errorf("there are more than %d events", run.MaxEvents)
		}
		return err
	case "queue":
		return s.events(&s.queue, queuedKeys, 1)
	case "delayed":
		return s.events(&s.delayed, delayedKeys, 1)
	}
	s.r.Skip()
	return nil
}

var (
	brainKeys   = []string{"format", "version", "definition", "frame", "now", "random", "pauses", "root", "variables", "held", "queue", "delayed"}
	boardKeys   = []string{"format", "version", "definition", "variables"}
	nodeKeys    = []string{"name", "kind", "id", "shape", "status", "suspended", "slots", "children", "group", "place", "twins", "timers", "guests"}
	guestKeys   = []string{"name", "definition", "outdated", "root", "variables", "held"}
	queuedKeys  = []string{"name", "value", "scope", "private"}
	heldKeys    = []string{"name", "by", "on", "value", "scope", "private", "kept", "order"}
	delayedKeys = []string{"name", "value", "due"}
)

func (s *savedReader) node(parent int32) error {
	at := int32(len(s.nodes))
	if s.nodeCount++; s.nodeCount > MaxNodes {
		return fmt.Errorf("there are more than %d nodes", MaxNodes)
	}
	extend(&s.nodes).parent = parent
	var timers document.Reader
	timed := false
	err := s.object(nodeKeys, 0, func(key string) error {
		switch key {
		case "children":
			return s.list(func() error { return s.node(at) })
		case "guests":
			return s.list(func() error { return s.guest(at) })
		case "timers": // read last, since it speaks of the slots
			timers, timed = s.r.Skip(), true
			return nil
		}
		return s.nodeField(&s.nodes[at], key)
	})
	if err == nil && timed {
		if err = describeTimers(&timers, s.nodes[at].slots); err != nil {
			err = fmt.Errorf(`"timers": %w`, err)
		}
	}
	if err == nil && len(s.nodes[at].step) == 0 {
		err = errors.New(`a node has no "name" and no "kind"`)
	}
	if err != nil && !errors.As(err, new(placedError)) {
		return placedError{s.errorIn(s.path(at), err)}
	}
	return err
}

func (s *savedReader) nodeField(n *imageNode, key string) (err error) {
	switch key {
	case "name", "kind":
		n.unnamed = key == "kind"
		n.step, err = s.r.Bytes()
	case "id":
		return readNumber(&s.r, &n.id, maxIdentity)
	case "shape":
		n.tracksChildren = true
		return readNumber(&s.r, &n.shape, math.MaxUint32)
	case "group", "place", "twins":
		if n.twin == nil {
			n.twin, s.describes = extend(&s.twins), true
		}
		return s.twinField(n.twin, key)
	case "status":
		start := s.r
		text, _ := s.r.Bytes() // anything else is neither
		if n.running, n.waiting = true, string(text) == "waiting"; !n.waiting && string(text) != "running" {
			return start.Unexpected(`"running" or "waiting"`)
		}
	case "suspended":
		n.suspended, err = s.r.Bool()
	default:
		n.slots, err = s.readSlots()
	}
	return err
}

func (s *savedReader) twinField(t *twin, key string) error {
	switch key {
	case "group":
		return readNumber(&s.r, &t.group, math.MaxUint32)
	case "place":
		return readNumber(&s.r, &t.place, MaxNodes)
	}
	first := len(s.likenesses)
	err := s.list(func() error {
		if s.slotCount++; s.slotCount > maxSavedSlots {
			return fmt.Errorf("there are more than %d slots, variables and twins", maxSavedSlots)
		}
		return readNumber(&s.r, extend(&s.likenesses), maxLikeness)
	})
	t.likenesses = s.likenesses[first:]
	return err
}

// describeTimers reads what some of a node's slots are for. It puts those last, and in
// the list's order, since a tool may have sorted their keys.
func describeTimers(r *document.Reader, slots []imageSlot) error {
	if err := r.List(); err != nil {
		return err
	}
	var index slotIndex
	for place := uint32(1); r.More(); place++ {
		start, i := *r, -1
		if r.List() == nil && r.More() {
			if start = *r; r.Kind() == document.Text { // an error then names the slot
				i = index.find(slots, r.Text())
			}
		}
		whole := i >= 0 && slots[i].place == 0 &&
			r.More() && readNumber(r, &slots[i].group, math.MaxUint32) == nil &&
			r.More() && readNumber(r, &slots[i].likeness, maxLikeness) == nil && !r.More()
		if !whole {
			return start.Unexpected("a list of a slot's name, its group and its likeness")
		}
		slots[i].place = place
	}
	slices.SortStableFunc(slots, func(a, b imageSlot) int { return cmp.Compare(a.place, b.place) })
	return nil
}

// slotIndex has the places in a list of slots, which may be growing, by their keys. A short list needs none.
type slotIndex map[string]int

// find returns the place of a key in the list, or -1.
func (index *slotIndex) find(slots []imageSlot, key []byte) int {
	if len(slots) <= 4*fewSlots {
		for i := range slots {
			if string(slots[i].key) == string(key) {
				return i
			}
		}
		return -1
	}
	for i := len(*index); i < len(slots); i++ {
		*index = with(*index, string(slots[i].key), i)
	}
	if i, ok := (*index)[string(key)]; ok {
		return i
	}
	return -1
}

func (s *savedReader) readSlots() ([]imageSlot, error) {
	if err := s.r.Object(); err != nil {
		return nil, err
	}
	var index slotIndex
	first := len(s.slots)
	for s.r.More() {
		key := s.r.Text()
		if s.slotCount++; s.slotCount > maxSavedSlots {
			return nil, fmt.Errorf("there are more than %d slots and variables", maxSavedSlots)
		}
		if index.find(s.slots[first:], key) >= 0 {
			return nil, fmt.Errorf("%s is given twice", document.Quote(key))
		}
		slot := extend(&s.slots)
		slot.key, slot.saved = key, s.r.Skip()
	}
	return s.slots[first:], nil
}

func (s *savedReader) events(into *[]imageEvent, keys []string, required int) error {
	return s.list(func() error {
		if len(*into) == run.MaxEvents {
			return fmt.Errorf("there are more than %d events", run.MaxEvents)
		}
		var e imageEvent
		err := s.object(keys, required, func(key string) error { return s.eventField(&e, key) })
		*into = append(*into, e)
		return err
	})
}

func (s *savedReader) eventField(e *imageEvent, key string) (err error) {
	switch key {
	case "name":
		text, err := s.r.Bytes()
		if e.name = string(text); err == nil && e.name == "" {
			return run.ErrNoEventName
		}
		return err
	case "value":
		saved := s.r.Skip()
		e.saved = &saved
	case "private":
		e.private, err = s.r.Bool()
	case "kept":
		e.kept, err = s.r.Bool()
	case "order":
		err = readNumber(&s.r, &e.order, run.MaxEvents)
	case "due":
		err = readNumber(&s.r, &e.due, math.MaxInt64)
	case "scope":
		err = readNumber(&s.r, &e.scope, maxIdentity)
	case "by":
		err = readNumber(&s.r, &e.by, maxIdentity)
	default:
		err = readNumber(&s.r, &e.on, maxIdentity)
	}
	return err
}

// plausible refuses the marks that no definition could have left.
func (s *savedReader) plausible(n *imageNode, guests []*image) error {
	running := 0
	for _, guest := range guests {
		if guest.running() {
			running++
		}
	}
	switch {
	case running > 1 || running == 1 && !n.started():
		return errors.New("it has a running guest, and is not running or has another")
	case n.id == 0 && (n.running || len(n.slots) > 0 || guests != nil):
		return errors.New(`it has state, and no "id"`)
	case n.twin != nil && (n.id == 0 || n.parent < 0 || s.nodes[n.parent].id == 0):
		return errors.New(`it has a "group", and it or its parent has no "id"`)
	case n.suspended && !n.running:
		return errors.New("it is suspended, and not running")
	case n.parent < 0 && (n.suspended || n.waiting && s.name == ""):
		return fmt.Errorf("it is %v, which a root cannot be", n.phase)
	case n.parent >= 0 && n.running && !s.nodes[n.parent].started():
		return errors.New("it is running, and its parent is not")
	}
	return nil
}
