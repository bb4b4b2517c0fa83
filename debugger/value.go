package debugger

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// parseUntyped reads text that has no type: as an int, a float64, a bool, a string in
// quotes, or else as itself.
func parseUntyped(text string) any {
	trimmed := strings.TrimSpace(text)
	if n, err := strconv.Atoi(trimmed); err == nil {
		return n
	}
	if x, err := strconv.ParseFloat(trimmed, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
		return x
	}
	if trimmed == "true" || trimmed == "false" {
		return trimmed == "true"
	}
	if s, err := strconv.Unquote(trimmed); err == nil {
		return s
	}
	return text
}

// editable reports whether values of a type can be typed in. A reference is to
// something of the game's, which text cannot name.
func editable(t reflect.Type) bool {
	if t == nil {
		return false
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return false
	case reflect.Interface:
		return t.NumMethod() == 0
	}
	return true
}

// parse reads a value of a type: a string as it is, a duration as in "1.5s", and
// anything else by its UnmarshalText or as JSON.
func parse(text string, t reflect.Type) (any, error) {
	if !editable(t) {
		return nil, fmt.Errorf("a value of type %v cannot be typed in, only cleared", t)
	}
	v := reflect.New(t)
	var err error
	form := "as JSON"
	switch into := v.Interface().(type) {
	case *any:
		return parseUntyped(text), nil
	case *time.Duration:
		*into, err = time.ParseDuration(strings.TrimSpace(text))
		form = "as in 1.5s"
	case encoding.TextUnmarshaler:
		if err = into.UnmarshalText([]byte(text)); err != nil {
			return nil, fmt.Errorf("%.80q is not a value of type %v: %w", text, t, err)
		}
	default:
		if t.Kind() == reflect.String {
			v.Elem().SetString(text)
			break
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err = decoder.Decode(into); !json.Valid([]byte(text)) || strings.TrimSpace(text) == "null" {
			err = strconv.ErrSyntax
		}
		if example, bad := json.Marshal(reflect.Zero(t).Interface()); bad == nil && string(example) != "null" {
			form = fmt.Sprintf("as in %.80s", example)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a value of type %v; write it %s", text, t, form)
	}
	return v.Elem().Interface(), nil
}
