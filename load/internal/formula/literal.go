package formula

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/load/internal/syntax"
)

var (
	commaInNumber = regexp.MustCompile(`^[-+]?\d+(,\d+)+(\.\d+)? *\pL*$`)
	unitWords     = strings.NewReplacer("milliseconds", "ms", "millisecond", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h", " ", "", "\u00a0", "")
	flags = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
)

// SetScalar reads text as a bool, a number, a duration or a string. Its error goes on
// from the text, as in `"x" is not a number`.
func SetScalar(to reflect.Value, text string) error {
	kind := KindOf(to.Type())
	if kind == Text {
		to.SetString(text)
		return nil
	}
	text = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "−", "-"))
	x, isNumber := parseNumber(text)
	switch truth, isFlag := flags[text]; {
	case kind == Bool && isFlag:
		to.SetBool(truth)
	case kind == Bool:
		return errors.New("is neither true nor false; write one of those")
	case commaInNumber.MatchString(text):
		return errors.New("has a comma, which could be a decimal point or separate thousands; write 1.5 or 1500")
	case kind == Duration:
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
	case kind == Float && !to.OverflowFloat(x):
		to.SetFloat(x)
	case kind == Int && x != math.Trunc(x):
		return errors.New("is not a whole number; give one")
	case kind == Float || !setWhole(to, text, x):
		return fmt.Errorf("is out of range for the type %v; give a number that fits", to.Kind())
	}
	return nil
}

// parseNumber reads a decimal or hexadecimal number. A leading zero does not mean octal.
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

// QuotedNumber reports whether only its use can say if a scalar is a number or text.
func QuotedNumber(n *syntax.Node) bool {
	return n != nil && n.Quoted && slices.Contains([]Kind{Int, Float}, KindOfLiteral(&syntax.Node{Text: n.Text}))
}

// KindOfLiteral says what a scalar looks like, where nothing says what it must be.
func KindOfLiteral(n *syntax.Node) Kind {
	text := strings.ToLower(n.Text)
	if !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "inf") && text != "true" && text != "false" {
		return Text // as most are, and the parsers below are slow to fail
	}
	_, isNumber := parseNumber(text)
	_, err := time.ParseDuration(unitWords.Replace(text))
	switch {
	case err == nil && !isNumber:
		return Duration
	case n.Quoted:
	case text == "true" || text == "false":
		return Bool
	case isNumber && (strings.HasPrefix(text, "0x") || !strings.ContainsAny(text, ".ei")):
		return Int
	case isNumber || commaInNumber.MatchString(text):
		return Float
	}
	return Text
}

// DescribeType says what sort of value a type holds, for a message.
func DescribeType(t reflect.Type) string {
	return Value{Kind: KindOf(t), Type: t}.Describe()
}
