package brain

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/internal/value"
)

// describeLimit is how many bytes of a value are shown.
const describeLimit = 200

// describe returns a value as people should see it, cut short if it is long.
func describe(v any) string {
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
	return shorten(text, describeLimit)
}

// speaks reports whether a value has its own way to be printed.
func speaks(v any) bool {
	switch v.(type) {
	case fmt.Stringer, error:
		return true
	}
	return false
}

// shorten cuts a text after limit bytes, between two characters.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	cut := limit
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return text[:cut] + "…"
}

// containsItself reports whether printing v would never end.
func containsItself(v any) bool {
	_, err := deepCopy(v)
	return err != nil
}

// describeField shows a field so that a tool can tell what it is: a key as in
// "$target", a list as in "[1, 2]", and in quotation marks any text that would
// pass for one of those or for a struct.
func describeField(v reflect.Value) string {
	if _, ok := v.Interface().(Variable); ok {
		return "$" + describe(v.Interface())
	}
	if isList(v) {
		items := make([]string, min(v.Len(), describeLimit))
		for i := range items {
			items[i] = describeItem(v.Index(i).Interface())
		}
		return shorten(value.List(items), describeLimit)
	}
	text := describe(v.Interface())
	if strings.IndexAny(text, `$"[`) == 0 || v.Kind() == reflect.String && strings.HasPrefix(text, "{") {
		return strconv.Quote(text)
	}
	return text
}

func isList(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && !speaks(v.Interface())
}

func describeItem(item any) string {
	switch _, isKey := item.(Variable); {
	case isKey:
		return "$" + describe(item)
	case speaks(item) || reflect.ValueOf(item).Kind() == reflect.String:
		return value.Item(describe(item))
	case reflect.ValueOf(item).Kind() == reflect.Pointer:
		return reflect.TypeOf(item).String() // even if it is nil, which is not the text "nil"
	}
	return describe(item)
}
