package eval

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// slot is the type of a parameter or of a part of one, in Go or in a catalogue. It is zero if that is not known.
type slot struct {
	goType    reflect.Type
	described catalogue.Type
}

// parameter returns the type of an entry's parameter.
func (env *Env) parameter(e *registry.Entry, name string) slot {
	if e.Described != nil {
		if i := syntax.IndexFolded(catalogue.Names(e.Described.Parameters), name); i >= 0 {
			return slot{described: env.Game.Imported.TypeNamed(e.Described.Parameters[i].Type)}
		}
	} else if e.Template.IsValid() {
		list := registry.ParametersOf(e.Template.Type().Elem())
		if i := syntax.IndexFolded(formula.Names(list), name); i >= 0 {
			return goSlot(list[i].Type)
		}
	}
	return slot{}
}

func goSlot(t reflect.Type) slot {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return slot{}
	}
	return slot{goType: t}
}

// item returns the type of the item or the field at a place in a list.
func (env *Env) item(s slot, i int) slot {
	switch t := s.goType; {
	case s.described.Text:
	case s.described.Kind == "list":
		return slot{described: env.Game.Imported.TypeNamed(s.described.Item)}
	case s.described.Kind == "object" && i < len(s.described.Parameters()):
		return slot{described: env.Game.Imported.TypeNamed(s.described.Parameters()[i].Type)}
	case t == nil:
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return goSlot(t.Elem())
	case t.Kind() == reflect.Struct && i < len(registry.ParametersOf(t)):
		return goSlot(registry.ParametersOf(t)[i].Type)
	}
	return slot{}
}

// plainForms are the spellings that any program reads as a brain file does.
var plainForms = map[formula.Kind]*regexp.Regexp{
	formula.Bool:  regexp.MustCompile(`^(true|false|0|1)$`),
	formula.Int:   regexp.MustCompile(`^-?\d+$`),
	formula.Float: regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`),
}

// plainly respells a number or a truth, such as 1e3, 0x10 or yes, that another program might misread.
func (env *Env) plainly(s slot, text string) string {
	t := s.goType
	if plain := env.Game.Types[s.described.Kind]; plain != nil && !s.described.Text {
		t = s.described.Storage(plain.GoType)
	}
	if t == nil {
		return text
	}
	form, v := plainForms[formula.KindOf(t)], reflect.New(t).Elem()
	if form == nil || form.MatchString(text) || formula.SetScalar(v, text) != nil {
		return text
	}
	// By its kind, since its type may have a String method.
	return fmt.Sprintf(map[formula.Kind]string{formula.Bool: "%t", formula.Int: "%d", formula.Float: "%g"}[formula.KindOf(t)], v.Interface())
}
