// Package value copies, hashes, compares and saves Go values of any type,
// unexported fields included, by the rules of a brain's state: slices and maps
// are owned, pointers are references, and functions and fields tagged
// `wits:"shared"` are settings.
//
// Package reflect cannot set unexported fields, and is slow, so the work is done on
// addresses. Each goes with the Type of the value there, and is moved only by that
// type's own offsets and sizes, so it never leaves its object. Pointers are written only
// as pointers, so the collector sees them. Other packages hold such a pair as a [Ref].
package value

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/wits/wits/internal/document"
)

// MaxDepth is how deeply slices, maps, interfaces and structs may nest in a
// value. It is what stops a value that contains itself.
const MaxDepth = 100

// Type is what this package needs to know about a Go type.
type Type struct {
	reflect.Type
	kind   reflect.Kind
	class  class
	size   uintptr
	spares sync.Pool // of pointers to zero values, for hashing what an interface holds

	// Flat values hold no pointers. Deep values may own slices or maps.
	Flat, Deep bool

	elem, key *Type
	fields    []field
	// owned is itself and each type of which it owns values, once Holds has asked.
	owned     []*Type
	listOwned sync.Once
}

type field struct {
	*Type
	name   string
	saved  document.Name // the name again
	offset uintptr
	// setting fields are copied as they are, and never saved, hashed or compared.
	setting bool
	// reuse fields are slices whose array nothing else refers to.
	reuse bool
	tag   string
}

var types struct {
	sync.Mutex          // held while a Type is being made
	known      sync.Map // reflect.Type to *Type
}

// For returns the Type of T.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// Of returns the Type of rt. Equal types give the same pointer.
func Of(rt reflect.Type) *Type {
	if t, ok := types.known.Load(rt); ok {
		return t.(*Type)
	}
	types.Lock()
	defer types.Unlock()
	made := map[reflect.Type]*Type{}
	t := build(rt, made)
	for rt, t := range made {
		types.known.Store(rt, t)
	}
	return t
}

func build(rt reflect.Type, made map[reflect.Type]*Type) *Type {
	if t, ok := types.known.Load(rt); ok {
		return t.(*Type)
	}
	if t, ok := made[rt]; ok {
		return t
	}
	t := &Type{Type: rt, kind: rt.Kind(), class: classOf(rt.Kind()), size: rt.Size()}
	t.Flat, t.Deep = classify(rt)
	made[rt] = t
	switch t.kind {
	case reflect.Array, reflect.Slice:
		t.elem = build(rt.Elem(), made)
	case reflect.Complex64:
		t.elem = build(reflect.TypeFor[float32](), made)
	case reflect.Complex128:
		t.elem = build(reflect.TypeFor[float64](), made)
	case reflect.Map:
		t.key, t.elem = build(rt.Key(), made), build(rt.Elem(), made)
	case reflect.Struct:
		for i := range rt.NumField() {
			f := rt.Field(i)
			tag := f.Tag.Get("wits")
			t.fields = append(t.fields, field{
				Type: build(f.Type, made), name: f.Name, saved: document.NameOf(f.Name), offset: f.Offset, tag: tag,
				setting: IsSetting(f),
				reuse:   tag == "reuse" && f.Type.Kind() == reflect.Slice,
			})
		}
	}
	return t
}

// IsSetting reports whether a field is a setting, or a struct of settings alone.
func IsSetting(f reflect.StructField) bool {
	t := f.Type
	if f.Tag.Get("wits") == "shared" || f.Name == "_" || t.Kind() == reflect.Func {
		return true
	}
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		return false
	}
	for i := range t.NumField() {
		if !IsSetting(t.Field(i)) {
			return false
		}
	}
	return true
}

// classify stops at slices and maps, so it ends even on a recursive type.
func classify(rt reflect.Type) (flat, deep bool) {
	switch rt.Kind() {
	case reflect.Slice, reflect.Map, reflect.Interface:
		return false, true
	case reflect.String, reflect.Pointer, reflect.UnsafePointer, reflect.Func, reflect.Chan:
		return false, false
	case reflect.Array:
		return classify(rt.Elem())
	case reflect.Struct:
		flat = true
		for i := range rt.NumField() {
			f := rt.Field(i)
			fieldFlat, fieldDeep := classify(f.Type)
			flat = flat && fieldFlat
			deep = deep || fieldDeep && f.Tag.Get("wits") != "shared"
		}
		return flat, deep
	}
	return true, false
}

// Items returns the type of the items of a slice, or nil for any other type.
func (t *Type) Items() *Type {
	if t.kind != reflect.Slice {
		return nil
	}
	return t.elem
}

// Bytes is Size without a call through reflect.
func (t *Type) Bytes() uintptr { return t.size }

// descend returns the depth inside a value of type t that lies at depth.
func (t *Type) descend(depth int) int {
	if t.Deep {
		return depth + 1
	}
	return depth
}

func (t *Type) nilable() bool {
	return t.class > text && t.kind != reflect.Struct && t.kind != reflect.Array
}

// Find returns the offsets of the values of type want that lie in t itself,
// and whether there may be more inside its slices and maps.
func (t *Type) Find(want *Type) (offsets []uintptr, nested bool) {
	var walk func(t *Type, at uintptr)
	walk = func(t *Type, at uintptr) {
		switch {
		case t == want:
			offsets = append(offsets, at)
		case !t.Holds(want):
		case t.kind == reflect.Struct:
			for _, f := range t.fields {
				if !f.setting {
					walk(f.Type, at+f.offset)
				}
			}
		case t.kind == reflect.Array:
			for i := range t.Len() {
				walk(t.elem, at+uintptr(i)*t.elem.size)
			}
		default:
			nested = true
		}
	}
	walk(t, 0)
	return offsets, nested
}

// Holds reports whether t is want or owns values of it.
func (t *Type) Holds(want *Type) bool {
	if t.class != composite && t.elem == nil {
		return t == want
	}
	t.listOwned.Do(func() {
		t.search(map[*Type]bool{}, func(inner *Type) bool {
			t.owned = append(t.owned, inner)
			return false
		})
	})
	return slices.Contains(t.owned, want)
}

// Locate returns the first type that t is or owns for which found holds, or nil,
// and the way to it, as in ".route[].X".
func (t *Type) Locate(found func(reflect.Type) bool) (path string, at reflect.Type) {
	seen := map[*Type]bool{}
	var walk func(t *Type, way string) bool
	walk = func(t *Type, way string) bool {
		if t == nil || seen[t] || t.Flat {
			return false
		}
		if seen[t] = true; found(t.Type) {
			path, at = way, t.Type
			return true
		}
		return walk(t.key, way+"[]") || walk(t.elem, way+"[]") ||
			slices.ContainsFunc(t.fields, func(f field) bool { return !f.setting && walk(f.Type, way+"."+f.name) })
	}
	walk(t, "")
	return path, at
}

// HasSettings reports whether t is a function, or has or owns any setting.
func (t *Type) HasSettings() bool {
	return t.search(map[*Type]bool{}, func(t *Type) bool {
		return t.class == function || slices.ContainsFunc(t.fields, func(f field) bool { return f.setting })
	})
}

// CheckTags reports a wits tag in t that means nothing.
func (t *Type) CheckTags() (err error) {
	t.search(map[*Type]bool{}, func(t *Type) bool {
		for _, f := range t.fields {
			if f.tag != "" && f.tag != "shared" && !f.reuse {
				err = fmt.Errorf(`field %s has the tag wits:%q; use wits:"shared", or wits:"reuse" on a slice`, f.name, f.tag)
			}
		}
		return err != nil
	})
	return err
}

func (t *Type) search(seen map[*Type]bool, found func(*Type) bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	if found(t) || t.key.search(seen, found) || t.elem.search(seen, found) {
		return true
	}
	for _, f := range t.fields {
		if !f.setting && f.search(seen, found) {
			return true
		}
	}
	return false
}
