package compile

import (
	"reflect"

	"github.com/wits/wits/brain/internal/show"
	"github.com/wits/wits/internal/value"
)

// Param is a brain.Param.
type Param struct{ Name, Value string }

// Fields declares the keys among a template's fields, and returns the
// exported fields that are set.
func (t *Types) Fields(template reflect.Value, declare func(key any)) (params []Param) {
	if template.Kind() != reflect.Struct {
		return nil
	}
	for i := range template.NumField() {
		f := template.Type().Field(i)
		// This view of the field can be read even if it is not exported.
		v := reflect.NewAt(f.Type, template.Field(i).Addr().UnsafePointer()).Elem()
		if v.IsZero() || v.Kind() == reflect.Func {
			continue
		}
		if !t.declareKeys(v, declare) {
			if inner := t.Fields(v, declare); f.Anonymous && v.Kind() == reflect.Struct {
				params = append(params, inner...)
				continue
			}
		}
		if f.IsExported() {
			params = append(params, Param{f.Name, show.Field(v, t.isKey)})
		}
	}
	return params
}

// declareKeys declares a field that is a key, or a slice or an array of keys,
// and reports whether it is.
func (t *Types) declareKeys(field reflect.Value, declare func(any)) bool {
	if t.isKey(field.Interface()) {
		declare(field.Interface())
		return true
	}
	if !t.listsKeys(field.Type()) {
		return false
	}
	for i := range field.Len() {
		if item := field.Index(i); !item.IsZero() {
			t.declareKeys(item, declare)
		}
	}
	return true
}

func (t *Types) isKey(v any) bool { return v != nil && reflect.TypeOf(v).Implements(t.Variable) }

func (t *Types) listsKeys(list reflect.Type) bool {
	return (list.Kind() == reflect.Slice || list.Kind() == reflect.Array) && list.Elem().Implements(t.Variable)
}

// HoldsKeys reports whether [Types.EachKey] might find any in a value of a type.
func (t *Types) HoldsKeys(in reflect.Type, key *value.Type) bool {
	if in.Kind() != reflect.Struct {
		return t.listsKeys(in)
	}
	for i := range in.NumField() {
		if f := in.Field(i).Type; pointsTo(f, key) || t.HoldsKeys(f, key) {
			return true
		}
	}
	return false
}

func pointsTo(t reflect.Type, key *value.Type) bool {
	return t.Kind() == reflect.Pointer && t.ConvertibleTo(reflect.PointerTo(key.Type))
}

// EachKey visits the keys among the fields of a struct, at any depth, and those
// in its slices and arrays of keys. Key is the type that each points to.
func (t *Types) EachKey(v reflect.Value, key *value.Type, visit func(value.Ref)) {
	if t.listsKeys(v.Type()) {
		for i := range v.Len() {
			t.EachKey(v.Index(i), key, visit)
		}
	}
	if v.Kind() != reflect.Struct {
		return
	}
	for i := range v.NumField() {
		if f := v.Field(i); pointsTo(f.Type(), key) && !f.IsNil() {
			visit(value.RefAt(key, f.UnsafePointer()))
		} else {
			t.EachKey(f, key, visit)
		}
	}
}
