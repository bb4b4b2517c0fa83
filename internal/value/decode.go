package value

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/wits/wits/internal/document"
)

// Invariant: an address that goes with a Type points to a live value of that type. See the package comment.

var (
	// ErrChanged is the cause when a struct's fields are not those that were saved.
	ErrChanged = errors.New("the definition has changed since the save was made; Migrate keeps what still matches")
	// ErrNoCodec is the cause when a reference cannot be loaded.
	ErrNoCodec = errors.New("pass the codec that saved it")
)

// Decoder reads values from a document.
type Decoder struct {
	Codecs Codecs
	// Budget is how many more bytes of slices, maps and strings may be made.
	Budget int64
	// Lenient lets a struct have gained or lost fields since it was saved. A field
	// that the document lacks keeps its value.
	Lenient bool
	// Changed collects the fields that Lenient let pass, each once, as in
	// "field Speed of game.Walk is new".
	Changed []string

	word uint64 // see [Codecs.spare]
}

// Budget returns the budget for decoding a document.
func Budget(d document.Document) int64 { return 1<<20 + 128*int64(len(d)) }

// maxChanged keeps a document of unknown fields from filling Changed.
const maxChanged = 16

// Decode reads the next item over *p, whose settings it keeps. It writes into no
// array or map that *p refers to. After an error *p is part old and part new.
func (d *Decoder) Decode(r document.Reader, t *Type, p unsafe.Pointer) *Error {
	return d.value(&r, t, p, 0)
}

func (d *Decoder) spend(bytes int64) *Error {
	if d.Budget -= bytes; d.Budget < 0 {
		return failf("it would take far more memory than a save of this size should")
	}
	return nil
}

func (d *Decoder) value(r *document.Reader, t *Type, p unsafe.Pointer, depth int) *Error {
	if t.nilable() && r.Null() {
		t.at(p).SetZero()
		return nil
	}
	if c := d.Codecs.converter(t); c != nil {
		return d.converted(r, c, p, depth)
	}
	switch t.class {
	case boolean:
		b, err := r.Bool()
		*(*bool)(p) = b
		return fail(err)
	case signed:
		high := int64(math.MaxInt64) >> (64 - 8*t.size)
		n, err := r.Int(-high-1, high)
		t.setUint(p, uint64(n))
		return fail(err)
	case unsigned:
		n, err := r.Uint(uint64(math.MaxUint64) >> (64 - 8*t.size))
		t.setUint(p, n)
		return fail(err)
	case floating:
		return t.decodeFloat(r, p)
	case complexNumber:
		return d.array(r, t.elem, p, 2, depth)
	case text:
		s, err := r.Bytes()
		if err != nil {
			return fail(err)
		}
		*(*string)(p) = string(s)
		return d.spend(int64(len(s)))
	case reference:
		return failf("this %s is a reference; %w", t, ErrNoCodec)
	case function:
		if set, err := r.Bool(); err != nil || !set || t.isNil(p) {
			return failf("the definition has no %s in this place", t)
		}
		return nil
	}
	if depth = t.descend(depth); depth > MaxDepth {
		return fail(ErrTooDeep)
	}
	switch t.kind {
	case reflect.Struct:
		return d.fields(r, t, p, depth)
	case reflect.Array:
		return d.array(r, t.elem, p, t.Len(), depth)
	case reflect.Slice:
		return d.slice(r, t, p, depth)
	case reflect.Map:
		return d.entries(r, t, p, depth)
	}
	return d.boxed(r, t, p, depth)
}

func (t *Type) decodeFloat(r *document.Reader, p unsafe.Pointer) *Error {
	f, err := r.Float()
	switch {
	case t.size == 8:
		*(*float64)(p) = f
	case math.Abs(f) > math.MaxFloat32 && !math.IsInf(f, 0):
		return failf("%v is too large for a float32", f)
	default:
		*(*float32)(p) = float32(f)
	}
	return fail(err)
}

func (d *Decoder) converted(r *document.Reader, c *Codec, p unsafe.Pointer, depth int) *Error {
	if depth >= MaxDepth {
		return fail(ErrTooDeep)
	}
	if err := d.spend(int64(c.As.size)); err != nil {
		return err
	}
	as := d.Codecs.spare(c.As, &d.word)
	if err := d.value(r, c.As, as, depth+1); err != nil {
		return err
	}
	if err := c.Load(Ref{c.Type, p}, Ref{c.As, as}); err != nil {
		return failf("codec %q: %w", c.Name, err)
	}
	return nil
}

func (d *Decoder) fields(r *document.Reader, t *Type, p unsafe.Pointer, depth int) *Error {
	if err := r.Object(); err != nil {
		return fail(err)
	}
	seen := make([]bool, 0, 64)
	seen = append(seen, make([]bool, len(t.fields))...)
	strangers := false
	for i := -1; r.More(); {
		name := r.Text()
		if i = t.fieldNamed(name, i+1); i < 0 {
			if err := d.changed(t, document.Quote(name), "is gone"); err != nil {
				return err
			}
			r.Skip()
			strangers = true
			continue
		}
		f := &t.fields[i]
		if seen[i] {
			return failf("it is given twice").in("." + f.name)
		}
		seen[i] = true
		var err *Error
		if at := unsafe.Add(p, f.offset); f.reuse && d.Codecs.converter(f.Type) == nil {
			err = d.slice(r, f.Type, at, depth)
		} else {
			err = d.value(r, f.Type, at, depth)
		}
		if err != nil {
			return err.in("." + f.name)
		}
	}
	for i := range t.fields {
		if f := &t.fields[i]; !seen[i] && !f.setting {
			if strangers && !slices.Contains(seen, true) {
				return failf("type %s has no field in common with what was saved", t)
			}
			if err := d.changed(t, strconv.Quote(f.name), "is new"); err != nil {
				return err
			}
		}
	}
	return nil
}

// fieldNamed returns the index of a field that is saved, or -1. It looks from the likeliest on.
func (t *Type) fieldNamed(name []byte, likeliest int) int {
	for n, i := len(t.fields), likeliest; n > 0; n, i = n-1, i+1 {
		if i == len(t.fields) {
			i = 0
		}
		if f := &t.fields[i]; f.name == string(name) && !f.setting {
			return i
		}
	}
	return -1
}

func (d *Decoder) changed(t *Type, name, how string) *Error {
	if len(d.Changed) == maxChanged {
		return nil
	}
	note := "field " + name + " of " + t.String() + " " + how
	if !d.Lenient {
		return failf("%s: %w", note, ErrChanged)
	}
	if !slices.Contains(d.Changed, note) {
		d.Changed = append(d.Changed, note)
	}
	return nil
}

func (d *Decoder) array(r *document.Reader, elem *Type, p unsafe.Pointer, n, depth int) *Error {
	if err := r.List(); err != nil {
		return fail(err)
	}
	for i := range n {
		if !r.More() {
			return failf("found a list of %d, expected %d", i, n)
		}
		if err := d.value(r, elem, elem.index(p, i), depth); err != nil {
			return err.in("[" + strconv.Itoa(i) + "]")
		}
	}
	if r.More() {
		return failf("found a list of more than %d, expected %d", n, n)
	}
	return nil
}

func (d *Decoder) slice(r *document.Reader, t *Type, p unsafe.Pointer, depth int) *Error {
	if err := r.List(); err != nil {
		return fail(err)
	}
	old := *(*header)(p)
	t.make((*header)(p), 0)
	for i, now := 0, (*header)(p); r.More(); i++ {
		if i == now.cap {
			if err := d.spend(int64(t.elem.size) * int64(max(i, 1))); err != nil {
				return err
			}
			t.at(p).Grow(max(i, 1))
		}
		now.len++
		item := t.elem.index(now.data, i)
		if i < old.len {
			t.elem.Assign(item, t.elem.index(old.data, i))
		}
		if err := d.value(r, t.elem, item, depth); err != nil {
			return err.in("[" + strconv.Itoa(i) + "]")
		}
	}
	return nil
}

// mapOverhead is roughly what a map takes beyond its entries.
const mapOverhead = 48

func (d *Decoder) entries(r *document.Reader, t *Type, p unsafe.Pointer, depth int) *Error {
	pairs := !d.Codecs.keyedByText(t)
	var err error
	if pairs {
		err = r.List()
	} else {
		err = r.Object()
	}
	if err != nil {
		return fail(err)
	}
	made := reflect.MakeMap(t.Type)
	for r.More() {
		if err := d.spend(mapOverhead + int64(t.key.size+t.elem.size)); err != nil {
			return err
		}
		if pairs && (r.List() != nil || !r.More()) {
			return failf("an entry is not a list of a key and a value")
		}
		key := t.key.New()
		if err := d.value(r, t.key, key, depth); err != nil {
			return err.in("[key]")
		}
		switch k := t.key.at(key); {
		case !k.Comparable():
			return failf("a key holds a slice or a map")
		case made.MapIndex(k).IsValid():
			return failf("it is given twice").in(t.key.step(key))
		case pairs && !r.More():
			return failf("an entry has no value").in(t.key.step(key))
		}
		elem := t.lookUp(p, key)
		if elem == nil {
			elem = t.elem.New()
		}
		if err := d.value(r, t.elem, elem, depth); err != nil {
			return err.in(t.key.step(key))
		}
		if pairs && r.More() {
			return failf("an entry has more than a key and a value").in(t.key.step(key))
		}
		made.SetMapIndex(t.key.at(key), t.elem.at(elem))
	}
	t.at(p).Set(made)
	return nil
}

func (d *Decoder) boxed(r *document.Reader, t *Type, p unsafe.Pointer, depth int) *Error {
	const want = `an object with a type's name as its one key, such as {"int": 3}`
	if start := *r; r.Object() != nil || !r.More() {
		return fail(start.Unexpected(want))
	}
	name := r.Text()
	c := d.Codecs.named(string(name))
	switch {
	case c == nil:
		return failf("no codec is named %s; pass the one that saved it", document.Quote(name))
	case !c.Type.AssignableTo(t.Type):
		return failf("%s does not implement %s", c.Type, t)
	}
	if err := d.spend(2 * int64(c.Type.size)); err != nil {
		return err
	}
	inner := c.Type.New()
	if was, old := t.held(p); was == c.Type {
		was.Assign(inner, old)
	}
	if err := d.value(r, c.Type, inner, depth); err != nil {
		return err
	}
	if r.More() {
		return failf("found a second key, expected %s", want)
	}
	t.at(p).Set(c.Type.at(inner))
	return nil
}
