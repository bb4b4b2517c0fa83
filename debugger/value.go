package debugger

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/internal/run"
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
	if t == nil || isPool(t) {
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

// isPool reports whether a variable is a pool of claims, whose value is its record of who holds what.
func isPool(t reflect.Type) bool {
	return t != nil && reflect.PointerTo(t).Implements(reflect.TypeFor[run.Annexed]())
}

// cutShort is about how long a value is when a record ends it with an ellipsis.
const cutShort = 197

// parse reads a value of a type as the page shows it, or by its UnmarshalText, or as JSON.
func parse(text string, t reflect.Type) (any, error) {
	if !editable(t) {
		return nil, fmt.Errorf("a value of type %v cannot be typed in, only cleared", t)
	}
	if len(text) > cutShort && strings.HasSuffix(text, "…") {
		return nil, errors.New("the value is too long to be shown whole; type all of it, without the “…”")
	}
	v := reflect.New(t).Elem()
	if err := parseInto(v, text, 0); errors.Is(err, strconv.ErrSyntax) {
		return nil, fmt.Errorf("%.80q is not a value of type %v; write it %s", text, t, formOf(t))
	} else if err != nil {
		return nil, fmt.Errorf("%.80q is not a value of type %v: %w", text, t, err)
	}
	return v.Interface(), nil
}

func formOf(t reflect.Type) string {
	if t == reflect.TypeFor[time.Duration]() {
		return "as in 1.5s"
	}
	if example, err := json.Marshal(reflect.Zero(t).Interface()); err == nil && string(example) != "null" {
		return fmt.Sprintf("as in %.80s", example)
	}
	return "as it is shown, or as JSON"
}

var (
	// unitWord is a unit of time, with its letters for package time as the groups.
	unitWord = regexp.MustCompile(`(?i)(?:(m)illi(s)econd|(s)ec(?:ond)?|(m)in(?:ute)?|(h)(?:ou)?r)s?`)
	// spacedUnit is a unit with the spaces round it.
	spacedUnit = regexp.MustCompile(`\s*(\pL+)\s*`)
)

func parseInto(v reflect.Value, text string, depth int) error {
	const maxDepth = 32
	trimmed := strings.TrimSpace(text)
	switch into := v.Addr().Interface().(type) {
	case *any:
		*into = parseUntyped(text)
		return nil
	case *time.Duration:
		short := strings.ToLower(unitWord.ReplaceAllString(trimmed, "$1$2$3$4$5"))
		if d, err := time.ParseDuration(spacedUnit.ReplaceAllString(short, "$1")); err == nil {
			*into = d
			return nil
		}
		return strconv.ErrSyntax
	case encoding.TextUnmarshaler:
		return into.UnmarshalText([]byte(text))
	}
	if v.Kind() == reflect.String {
		if unquoted, err := strconv.Unquote(text); err == nil && depth > 0 {
			text = unquoted
		}
		v.SetString(text)
		return nil
	}
	if !editable(v.Type()) || depth > maxDepth || trimmed == "null" {
		return strconv.ErrSyntax
	}
	// JSON would drop or make up the items of an array that has too many or too few.
	if decoder := json.NewDecoder(strings.NewReader(text)); json.Valid([]byte(text)) && v.Kind() != reflect.Array {
		if decoder.DisallowUnknownFields(); decoder.Decode(v.Addr().Interface()) == nil {
			return nil
		}
		v.SetZero()
	}
	if v.CanInt() || v.CanUint() || v.CanFloat() {
		return parseNumber(v, trimmed)
	}
	return parseItems(v, trimmed, depth)
}

// parseNumber reads what JSON does not: a number such as ".5" or "+Inf", and the name of a small constant.
func parseNumber(v reflect.Value, text string) error {
	if x, err := strconv.ParseFloat(text, v.Type().Bits()); err == nil && v.CanFloat() {
		v.SetFloat(x)
		return nil
	}
	for n := range 256 {
		if v.Set(reflect.ValueOf(n).Convert(v.Type())); fmt.Sprint(v.Interface()) == text {
			return nil
		}
	}
	return strconv.ErrSyntax
}

// parseItems reads a list, a struct or a map as package fmt prints it.
func parseItems(v reflect.Value, text string, depth int) error {
	items, ok := splitItems(strings.TrimPrefix(text, "map"))
	switch {
	case !ok:
		return strconv.ErrSyntax
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	case v.Kind() == reflect.Array && v.Len() == len(items), v.Kind() == reflect.Struct && v.NumField() == len(items):
	default:
		return strconv.ErrSyntax
	}
	for i, item := range items {
		var err error
		switch v.Kind() {
		case reflect.Map:
			key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			before, after, found := strings.Cut(item, ":")
			if err = cmp.Or(parseInto(key, before, depth+1), parseInto(element, strings.TrimSpace(after), depth+1)); !found {
				return strconv.ErrSyntax
			}
			v.SetMapIndex(key, element)
		case reflect.Struct:
			// A field's name belongs in JSON, which has been tried.
			if !v.Field(i).CanSet() || strings.Contains(item, `":`) {
				return strconv.ErrSyntax
			}
			err = parseInto(v.Field(i), item, depth+1)
		default:
			err = parseInto(v.Index(i), item, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// splitItems returns what is between brackets, split at commas if there are any and
// otherwise at spaces, but not within inner brackets or quotation marks.
func splitItems(text string) (items []string, ok bool) {
	if len(text) < 2 || !slices.Contains([]string{"[]", "{}", "()"}, text[:1]+text[len(text)-1:]) {
		return nil, false
	}
	text = text[1 : len(text)-1]
	cuts, depth := map[byte][]int{}, 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted, err := strconv.QuotedPrefix(text[i:])
			if err != nil {
				return nil, false
			}
			i += len(quoted) - 1
		case strings.IndexByte("[{(", c) >= 0:
			depth++
		case strings.IndexByte("]})", c) >= 0:
			depth--
		case depth == 0 && (c == ',' || c == ' '):
			cuts[c] = append(cuts[c], i)
		}
	}
	at, from := cuts[','], 0
	if at == nil {
		at = cuts[' ']
	}
	for _, to := range append(at, len(text)) {
		if item := strings.TrimSpace(text[from:to]); item != "" {
			items = append(items, item)
		}
		from = to + 1
	}
	return items, depth == 0
}
