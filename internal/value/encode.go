package value

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/wits/wits/internal/document"
)

// Invariant: an address that goes with a Type points to a live value of that type. See the package comment.

// Encoder writes values to a document.
type Encoder struct {
	Out    *document.Writer
	Codecs Codecs
	word   uint64 // see [Codecs.spare]
}

// place is where a value is being written from.
type place struct {
	p unsafe.Pointer
	// fresh is the same place in the value that loading will start from, or nil.
	fresh unsafe.Pointer
	depth int
	// loose is set where settings are checked, since loading might not find them again.
	loose bool
}

func (at place) plus(offset uintptr) place {
	at.p = unsafe.Add(at.p, offset)
	if at.fresh != nil {
		at.fresh = unsafe.Add(at.fresh, offset)
	}
	return at
}

// Encode writes *p. Fresh is the value that it will be decoded over, or nil for
// a zero value: a setting that is not also there would be lost, and is an error.
func (e *Encoder) Encode(t *Type, p, fresh unsafe.Pointer) *Error {
	return e.value(t, place{p: p, fresh: fresh, loose: true})
}

// EncodeOutdated is Encode for a value that began as a copy of an earlier fresh,
// and so has other settings. Only those that a run can move about are checked:
// the ones inside a slice, map or interface.
func (e *Encoder) EncodeOutdated(t *Type, p, fresh unsafe.Pointer) *Error {
	return e.value(t, place{p: p, fresh: fresh})
}

func (e *Encoder) value(t *Type, at place) *Error {
	if t.nilable() && t.isNil(at.p) {
		e.Out.Null()
		return nil
	}
	if c := e.Codecs.converter(t); c != nil {
		return e.converted(c, at)
	}
	switch p := at.p; t.class {
	case boolean:
		e.Out.Bool(*(*bool)(p))
	case signed:
		e.Out.Int(t.int(p))
	case unsigned:
		e.Out.Uint(t.uint(p))
	case floating:
		e.Out.Float(t.float(p))
	case complexNumber:
		e.Out.List()
		e.Out.Float(t.elem.float(p))
		e.Out.Float(t.elem.float(t.elem.index(p, 1)))
		e.Out.End()
	case text:
		e.Out.Text(*(*string)(p))
	case reference:
		return failf(`this %s is a reference; pass a codec for it, or tag the field wits:"shared" if the template sets it for good`, t)
	case function:
		e.Out.Bool(true)
		return t.checkSetting(at)
	default:
		if at.depth = t.descend(at.depth); at.depth > MaxDepth {
			return fail(ErrTooDeep)
		}
		return e.composite(t, at)
	}
	return nil
}

// spare returns a zero value for a codec to convert to or from. A number, as timers and
// references to nodes are, goes in word, unless that is needed to convert it again.
func (cs Codecs) spare(t *Type, word *uint64) unsafe.Pointer {
	if t.class > floating || cs.converter(t) != nil {
		return t.New()
	}
	*word = 0
	return unsafe.Pointer(word)
}

func (e *Encoder) converted(c *Codec, at place) *Error {
	if at.depth >= MaxDepth {
		return fail(ErrTooDeep)
	}
	as := e.Codecs.spare(c.As, &e.word)
	if err := c.Save(Ref{c.As, as}, Ref{c.Type, at.p}); err != nil {
		return failf("codec %q: %w", c.Name, err)
	}
	if c.Type.nilable() && c.As.nilable() && c.As.isNil(as) {
		return failf("codec %q gave nil for a value that is not; have it give something else", c.Name)
	}
	return e.value(c.As, place{p: as, depth: at.depth + 1, loose: true})
}

// checkSetting refuses a setting that loading would not put back.
func (t *Type) checkSetting(at place) *Error {
	if !at.loose || at.fresh == nil && t.at(at.p).IsZero() || at.fresh != nil && t.sameSetting(at.p, at.fresh) {
		return nil
	}
	return failf("this %s is a setting, which is never saved, and the definition has not got it in this place; set it in the template, or keep an index or a name instead", t)
}

// sameSetting is reflect.DeepEqual, except that a function equals itself. Two
// closures of one function differ, since what they hold cannot be compared.
func (t *Type) sameSetting(a, b unsafe.Pointer) bool {
	if bytes.Equal(t.bytesAt(a), t.bytesAt(b)) {
		return true // even if it holds a NaN
	}
	switch t.kind {
	case reflect.Func:
		return false
	case reflect.Struct:
		return !slices.ContainsFunc(t.fields, func(f field) bool {
			return f.name != "_" && !f.sameSetting(unsafe.Add(a, f.offset), unsafe.Add(b, f.offset))
		})
	case reflect.Array:
		for i := range t.Len() {
			if !t.elem.sameSetting(t.elem.index(a, i), t.elem.index(b, i)) {
				return false
			}
		}
		return true
	case reflect.Interface:
		if inner, held := t.held(a); inner != nil {
			other, otherHeld := t.held(b)
			return inner == other && inner.sameSetting(held, otherHeld)
		}
	}
	return reflect.DeepEqual(t.at(a).Interface(), t.at(b).Interface())
}

func (e *Encoder) composite(t *Type, at place) *Error {
	switch t.kind {
	case reflect.Struct:
		return e.fields(t, at)
	case reflect.Array, reflect.Slice:
		return e.items(t, at)
	case reflect.Map:
		return e.entries(t, at)
	}
	inner, p := t.held(at.p)
	c := cmp.Or(e.Codecs.of(inner), basics.of(inner))
	if c == nil {
		return failf("type %s is held in an interface, so loading could not tell what it is; pass a codec for it", inner)
	}
	within := place{p: p, depth: at.depth, loose: true}
	if at.fresh != nil {
		if was, fresh := t.held(at.fresh); was == inner {
			within.fresh = fresh
		}
	}
	e.Out.Object()
	e.Out.Text(c.Name)
	defer e.Out.End()
	return e.value(inner, within)
}

func (e *Encoder) fields(t *Type, at place) *Error {
	e.Out.Object()
	for i := range t.fields {
		var err *Error
		f := &t.fields[i]
		switch {
		case f.name == "_":
		case f.setting:
			err = f.checkSetting(at.plus(f.offset))
		case f.reuse && e.Codecs.converter(f.Type) == nil:
			e.Out.Name(f.saved)
			err = e.items(f.Type, at.plus(f.offset))
		default:
			e.Out.Name(f.saved)
			err = e.value(f.Type, at.plus(f.offset))
		}
		if err != nil {
			return err.in("." + f.name)
		}
	}
	e.Out.End()
	return nil
}

func (e *Encoder) items(t *Type, at place) *Error {
	data, n := t.items(at.p)
	var fresh unsafe.Pointer
	freshLen := 0
	if at.fresh != nil {
		fresh, freshLen = t.items(at.fresh)
	}
	e.Out.List()
	for i := range n {
		item := place{p: t.elem.index(data, i), depth: at.depth, loose: at.loose || t.kind == reflect.Slice}
		if i < freshLen {
			item.fresh = t.elem.index(fresh, i)
		}
		if err := e.value(t.elem, item); err != nil {
			return err.in("[" + strconv.Itoa(i) + "]")
		}
		if err := e.Out.Err(); err != nil {
			return fail(err)
		}
	}
	e.Out.End()
	return nil
}

// keyedByText reports whether a map is saved as an object, not a list of pairs.
func (cs Codecs) keyedByText(t *Type) bool { return t.key.class == text && cs.converter(t.key) == nil }

func (e *Encoder) entries(t *Type, at place) *Error {
	entries, err := e.sorted(t, at)
	if err != nil {
		return err
	}
	pairs := !e.Codecs.keyedByText(t)
	if pairs {
		e.Out.List()
	} else {
		e.Out.Object()
	}
	for _, en := range entries {
		if pairs {
			e.Out.List()
		}
		err := cmp.Or(
			e.value(t.key, place{p: en.key, depth: at.depth, loose: true}),
			e.value(t.elem, place{p: en.elem, fresh: t.lookUp(at.fresh, en.key), depth: at.depth, loose: true}),
			fail(e.Out.Err()),
		)
		if err != nil {
			return err.in(t.key.step(en.key))
		}
		if pairs {
			e.Out.End()
		}
	}
	e.Out.End()
	return nil
}

// sorted puts whole numbers and strings in their own order, and other keys in
// that of their encodings.
func (e *Encoder) sorted(t *Type, at place) ([]entry, *Error) {
	entries, order := t.list(at.p), t.key.order
	if c := t.key.class; c > unsigned && c != text || e.Codecs.converter(t.key) != nil {
		order = func(a, b entry) int { return cmp.Compare(a.rank, b.rank) }
		keys := Encoder{Out: new(document.Writer), Codecs: e.Codecs}
		for i := range entries {
			keys.Out.Reset()
			if err := keys.value(t.key, place{p: entries[i].key, depth: at.depth, loose: true}); err != nil {
				return nil, err.in("[key]")
			}
			key, err := keys.Out.Document()
			if err != nil {
				return nil, fail(err)
			}
			entries[i].rank = string(key)
		}
	}
	slices.SortFunc(entries, order)
	for i := 1; i < len(entries); i++ {
		if order(entries[i-1], entries[i]) == 0 {
			return nil, failf("two keys are saved alike, so one would be lost; give each its own value, and no NaN").in(t.key.step(entries[i].key))
		}
	}
	return entries, nil
}

// lookUp returns a shallow copy of what the map at p has for a key, or nil.
func (t *Type) lookUp(p, key unsafe.Pointer) unsafe.Pointer {
	if p == nil {
		return nil
	}
	found := t.at(p).MapIndex(t.key.at(key))
	if !found.IsValid() {
		return nil
	}
	elem := t.elem.New()
	t.elem.at(elem).Set(found)
	return elem
}
