package load

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// scalar reads a value that is fixed at load, and gives otherwise if it is missing or wrong.
func scalar[T any](l *loader, n *syntax.Node, otherwise T) T {
	var v T
	if n == nil || !l.literal(n, reflect.ValueOf(&v).Elem()) {
		return otherwise
	}
	return v
}

func (l *loader) text(n *syntax.Node) string            { return scalar(l, n, "") }
func (l *loader) flag(n *syntax.Node) bool              { return scalar(l, n, false) }
func (l *loader) count(n *syntax.Node) int              { return scalar(l, n, 1) }
func (l *loader) number(n *syntax.Node) float64         { return scalar(l, n, 1.0) }
func (l *loader) duration(n *syntax.Node) time.Duration { return scalar(l, n, time.Second) }

// texts reads one text or a list of them.
func (l *loader) texts(n *syntax.Node) (texts []string) {
	l.each(n, func(item *syntax.Node) { texts = append(texts, l.text(item)) })
	return texts
}

// word reads one of a few words, and returns its place among them, or 0 if it is none.
func (l *loader) word(n *syntax.Node, words ...string) int {
	text := scalar(l, n, words[0])
	i := indexFolded(words, text)
	if i < 0 {
		l.errorf(n.Pos, "%q is not understood here; %s", text, l.suggest(text, words, oneOf(words)))
	}
	return max(i, 0)
}

// literalOrBound is literal, except that for a variable, or an expression that
// is not constant, it returns what stores the value at run time.
func (l *loader) literalOrBound(n *syntax.Node, to reflect.Value) store {
	n, leave := l.follow(n)
	defer leave()
	text, bound := reference(n)
	if !bound {
		l.doubtBareName(n, to.Type())
		l.literal(n, to)
		return nil
	}
	put, constant := l.storeOf(n, text, to.Type())
	if constant {
		put(formula.Frame{}, to.Addr().UnsafePointer())
		return nil
	}
	return put
}

// storeOf compiles a reference for a destination of type t. It returns nil after a mistake.
func (l *loader) storeOf(n *syntax.Node, text string, t reflect.Type) (put store, constant bool) {
	if v := l.boundTo(n); v != nil && v.firm == nil {
		if formula.KindOf(t) == formula.Other {
			if !l.insist(n.Pos, v, l.typeFor(n.Pos, t)) {
				return nil, false
			}
		} else if v.guess == nil || l.typeOfKind(formula.KindOf(t)) != v.guess && v.guess == l.types["text"] {
			// Text is what any value of a format without types looks like.
			v.guess = l.typeOfKind(formula.KindOf(t))
		}
	}
	var uses usage
	v, ok := l.formula(n, text, formula.KindOf(t), &uses)
	if !ok {
		return nil, false
	}
	uses.declare(l)
	if put = v.Store(t); put == nil {
		l.errorf(n.Pos, "%s is %s, and %s is needed here; give one", n.Describe(), v.Describe(), describeType(t))
		return nil, false
	}
	if v.Const && v.Kind == formula.Int && overflows(t, v.Int(formula.Frame{})) {
		l.errorf(n.Pos, "%s is %d, which is out of range for the type %v; give a number that fits", n.Describe(), v.Int(formula.Frame{}), t.Kind())
		return nil, false
	}
	return put, v.Const
}

func overflows(t reflect.Type, x int64) bool {
	zero := reflect.Zero(t)
	return zero.CanInt() && t.OverflowInt(x) || zero.CanUint() && (x < 0 || t.OverflowUint(uint64(x)))
}

func describeType(t reflect.Type) string {
	return formula.Value{Kind: formula.KindOf(t), Type: t}.Describe()
}

// valueOfType reads a literal for a variable.
func (l *loader) valueOfType(n *syntax.Node, t *varType) reflect.Value {
	v := reflect.New(t.goType).Elem()
	l.doubtBareName(n, t.goType)
	if t.opaque || l.stubs && t == l.types["text"] && n.Kind != syntax.Scalar {
		l.stubValue(n, t.name, v)
	} else {
		l.literal(n, v)
	}
	return v
}

// literal reads a value that is fixed at load into to, and reports whether it could.
func (l *loader) literal(n *syntax.Node, to reflect.Value) bool {
	t := to.Type()
	if of := keyType(t); of != nil {
		return l.key(n, of, to)
	}
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return false
	}
	defer l.descend(n.Pos)()
	l.spend(n.Pos, 1+len(n.Text)/64)
	if text, bound := reference(n); bound {
		put, constant := l.storeOf(n, text, t)
		if constant {
			put(formula.Frame{}, to.Addr().UnsafePointer())
		} else if put != nil {
			l.errorf(n.Pos, "%s can change as the brain runs, and this value is fixed when the file loads; give a literal or a constant", n.Describe())
		}
		return constant
	}
	var err error
	u, speaks := reflect.New(t).Interface().(encoding.TextUnmarshaler)
	switch kind := t.Kind(); {
	case speaks && n.Kind == syntax.Scalar:
		if err = u.UnmarshalText([]byte(unescape(n))); err == nil {
			to.Set(reflect.ValueOf(u).Elem())
			return true
		}
		err = fmt.Errorf("is not of type %v (%w); correct it", t, err)
	case n.Kind == syntax.Null && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface):
		to.SetZero()
		return true
	case formula.KindOf(t) == formula.Other:
		return l.compound(n, to)
	case n.Kind == syntax.Map && len(n.Pairs) == 1 && n.Pairs[0].Value.Kind == syntax.Null:
		l.errorf(n.Pos, "braces make a mapping; for a variable or a constant, write $%s", syntax.Printable(n.Pairs[0].Key.Text))
		return false
	case n.Kind != syntax.Scalar:
		err = fmt.Errorf("is not %s; give that", describeType(t))
	case kind == reflect.Bool && n.Quoted && (n.Text == "0" || n.Text == "1"): // as XML has them
		to.SetBool(n.Text == "1")
	default:
		if err = setScalar(to, unescape(n)); err != nil && l.scope.find(n.Text) != nil {
			err = fmt.Errorf("is not %s; to use the value of that name, write $%s", describeType(t), syntax.Printable(n.Text))
		}
	}
	if err != nil {
		l.errorf(n.Pos, "%s %w", n.Describe(), err)
	}
	return err == nil
}

// key reads the name of a variable into a brain.Key of a type.
func (l *loader) key(n *syntax.Node, of reflect.Type, to reflect.Value) bool {
	v := l.variable(n)
	if v == nil || !l.insist(n.Pos, v, l.typeFor(n.Pos, of)) {
		return false
	}
	l.read(v)
	to.Set(reflect.ValueOf(l.write(v)))
	return true
}

// compound reads what is not a scalar. It changes nothing that to refers to,
// which is the template's.
func (l *loader) compound(n *syntax.Node, to reflect.Value) (ok bool) {
	t, ok := to.Type(), true
	if kind := t.Kind(); kind == reflect.Slice || kind == reflect.Array || kind == reflect.Struct {
		n = splitAtSemicolons(n, kind == reflect.Slice)
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		fresh := reflect.New(t.Elem())
		if !to.IsNil() {
			fresh.Elem().Set(to.Elem())
		}
		to.Set(fresh)
		return l.literal(n, fresh.Elem())
	case kind == reflect.Interface && t.NumMethod() == 0 && l.guessType(n) != nil:
		to.Set(l.valueOfType(n, l.guessType(n)))
	case kind == reflect.Slice && n.Kind == syntax.List, kind == reflect.Array && n.Kind == syntax.List && len(n.Items) == t.Len():
		if kind == reflect.Slice {
			to.Set(reflect.MakeSlice(t, len(n.Items), len(n.Items)))
		}
		for i, item := range n.Items {
			ok = l.literal(item, to.Index(i)) && ok
		}
	case kind == reflect.Map && n.Kind == syntax.Map:
		to.Set(reflect.MakeMap(t))
		for _, p := range l.named(n, "entries") {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			if ok = l.literal(p.Key, key) && l.literal(p.Value, value) && ok; key.Comparable() {
				to.SetMapIndex(key, value)
			}
		}
	case kind == reflect.Struct && n.Kind == syntax.Map:
		list := parametersOf(t)
		l.eachParameter(t.String(), n, formula.Names(list), func(i int) bool { return required(to, list[i]) }, func(i int, given *syntax.Node) {
			ok = l.literal(given, to.FieldByIndex(list[i].Field.Index)) && ok
		})
	case kind == reflect.Struct && n.Kind == syntax.List && len(n.Items) == len(parametersOf(t)):
		for i, m := range parametersOf(t) {
			ok = l.literal(n.Items[i], to.FieldByIndex(m.Field.Index)) && ok
		}
	default:
		l.errorf(n.Pos, "%s is not %s; %s", n.Describe(), describeType(t), howToWrite(t))
		return false
	}
	return ok
}

// splitAtSemicolons returns a scalar such as 3;4 as a list, and anything else as
// it is. With single, a quoted scalar is a list even if it has no semicolon.
func splitAtSemicolons(n *syntax.Node, single bool) *syntax.Node {
	if n.Kind != syntax.Scalar || !strings.Contains(n.Text, ";") && (!single || !n.Quoted) {
		return n
	}
	list := syntax.NewList(n.Pos)
	if text := strings.TrimSuffix(strings.TrimSpace(unescape(n)), ";"); text != "" {
		for _, item := range strings.Split(text, ";") {
			list.Items = append(list.Items, syntax.NewText(n.Pos, strings.TrimSpace(item)))
		}
	}
	return list
}

func howToWrite(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "give a list, in square brackets"
	case reflect.Array:
		return fmt.Sprintf("give a list of %d, with a decimal point and not a comma in any number", t.Len())
	case reflect.Map:
		return "give a mapping"
	case reflect.Struct:
		return "give a mapping, and " + oneOf(formula.Names(parametersOf(t)))
	}
	return "bind it to a variable, as in $name"
}

var (
	commaInNumber = regexp.MustCompile(`^[-+]?\d+(,\d+)+(\.\d+)? *\pL*$`)
	unitWords     = strings.NewReplacer("milliseconds", "ms", "millisecond", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h", " ", "", "\u00a0", "")
	flags = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
)

// setScalar returns an error that goes on from the text, as in `"x" is not a number`.
func setScalar(to reflect.Value, text string) error {
	kind := formula.KindOf(to.Type())
	if kind == formula.Text {
		to.SetString(text)
		return nil
	}
	text = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "−", "-"))
	x, isNumber := parseNumber(text)
	switch truth, isFlag := flags[text]; {
	case kind == formula.Bool && isFlag:
		to.SetBool(truth)
	case kind == formula.Bool:
		return errors.New("is neither true nor false; write one of those")
	case commaInNumber.MatchString(text):
		return errors.New("has a comma, which could be a decimal point or separate thousands; write 1.5 or 1500")
	case kind == formula.Duration:
		d, err := time.ParseDuration(unitWords.Replace(text))
		if to.SetInt(int64(d)); err != nil && isNumber && x != 0 {
			return errors.New("has no unit; write a duration as 1.5s or 1500ms")
		} else if err != nil && !isNumber {
			return errors.New("is not a duration; write one as 1.5s or 1500ms")
		}
	case !isNumber && strings.HasSuffix(text, "%"):
		return errors.New("is a percentage; write a fraction, as in 0.25 for 25%")
	case !isNumber:
		return fmt.Errorf("is not %v; give one, in digits", kind)
	case kind == formula.Float && !to.OverflowFloat(x):
		to.SetFloat(x)
	case kind == formula.Int && x != math.Trunc(x):
		return errors.New("is not a whole number; give one")
	case kind == formula.Float || !setWhole(to, text, x):
		return fmt.Errorf("is out of range for the type %v; give a number that fits", to.Kind())
	}
	return nil
}

// parseNumber takes a leading zero for decimal, as people do.
func parseNumber(text string) (float64, bool) {
	if strings.HasPrefix(text, "0x") {
		n, err := strconv.ParseUint(text, 0, 64)
		return float64(n), err == nil
	}
	x, err := strconv.ParseFloat(strings.Replace(strings.ReplaceAll(text, "_", ""), ".inf", "inf", 1), 64)
	return x, err == nil && !math.IsNaN(x)
}

func setWhole(to reflect.Value, text string, x float64) bool {
	base := 10
	switch {
	case strings.HasPrefix(text, "0x"):
		base = 0
	case math.Abs(x) < 1<<53:
		text = strconv.FormatInt(int64(x), 10)
	}
	if to.CanUint() {
		n, err := strconv.ParseUint(text, base, to.Type().Bits())
		to.SetUint(n)
		return err == nil
	}
	n, err := strconv.ParseInt(text, base, to.Type().Bits())
	to.SetInt(n)
	return err == nil
}

// quotedNumber reports whether only its use can say if a scalar is a number or text.
func quotedNumber(n *syntax.Node) bool {
	return n != nil && n.Quoted && slices.Contains([]formula.Kind{formula.Int, formula.Float}, kindOfLiteral(&syntax.Node{Text: n.Text}))
}

// kindOfLiteral says what a scalar looks like, where nothing says what it must be.
func kindOfLiteral(n *syntax.Node) formula.Kind {
	text := strings.ToLower(n.Text)
	_, isNumber := parseNumber(text)
	_, err := time.ParseDuration(unitWords.Replace(text))
	switch {
	case err == nil && !isNumber:
		return formula.Duration
	case n.Quoted:
	case text == "true" || text == "false":
		return formula.Bool
	case isNumber && (strings.HasPrefix(text, "0x") || !strings.ContainsAny(text, ".ei")):
		return formula.Int
	case isNumber || commaInNumber.MatchString(text):
		return formula.Float
	}
	return formula.Text
}
