// Package show gives values and dropped events as people should see them in outlines and records.
package show

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/internal/value"
)

// limit is how many bytes of a value are shown.
const limit = 200

// Value returns a value as people should see it, cut short if it is long.
func Value(v any) string {
	if v == nil {
		return ""
	}
	var text string
	switch rv := reflect.ValueOf(v); {
	case !speaks(v) && (rv.Kind() == reflect.Pointer || rv.Kind() == reflect.Func || rv.Kind() == reflect.Chan):
		// An address would differ from run to run, and what it points to is the game's.
		if text = rv.Type().String(); rv.IsNil() {
			text = "nil"
		}
	case !speaks(v) && containsItself(v):
		text = rv.Type().String()
	default:
		text = fmt.Sprint(v)
	}
	return Shorten(text, limit)
}

// speaks reports whether a value has its own way to be printed.
func speaks(v any) bool {
	switch v.(type) {
	case fmt.Stringer, error:
		return true
	}
	return false
}

// Shorten cuts a text after so many bytes, between two characters.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	cut := most
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return text[:cut] + "…"
}

// containsItself reports whether printing v would never end.
func containsItself(v any) bool {
	var copied any
	return value.RefTo(&copied).Copy(value.RefTo(&v)) != nil
}

// Field shows a field so that a tool can tell what it is: a key as in
// "$target", a list as in "[1, 2]", and in quotation marks any text that would
// pass for one of those or for a struct.
func Field(v reflect.Value, isKey func(any) bool) string {
	if isKey(v.Interface()) {
		return "$" + Value(v.Interface())
	}
	if isList(v) {
		items := make([]string, min(v.Len(), limit))
		for i := range items {
			items[i] = listItem(v.Index(i).Interface(), isKey)
		}
		return Shorten(value.List(items), limit)
	}
	text := Value(v.Interface())
	if strings.IndexAny(text, `$"[`) == 0 || v.Kind() == reflect.String && strings.HasPrefix(text, "{") {
		return strconv.Quote(text)
	}
	return text
}

func isList(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && !speaks(v.Interface())
}

func listItem(item any, isKey func(any) bool) string {
	switch {
	case isKey(item):
		return "$" + Value(item)
	case speaks(item) || reflect.ValueOf(item).Kind() == reflect.String:
		return value.Item(Value(item))
	case reflect.ValueOf(item).Kind() == reflect.Pointer:
		return reflect.TypeOf(item).String() // even if it is nil, which is not the text "nil"
	}
	return Value(item)
}
