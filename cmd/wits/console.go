package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf16"

	"github.com/wits/wits/brain"
)

// console is where a command's results and messages go. Whatever a name holds,
// a line that is printed through it stays one line, and cannot drive a terminal.
type console struct {
	ctx            context.Context
	stdout, stderr io.Writer
	// broken is the first failure to write a result, after which none is written.
	broken error
}

func (c *console) Write(p []byte) (int, error) {
	if c.broken == nil {
		_, c.broken = c.stdout.Write(p)
	}
	return len(p), nil
}

// printf prints a line of the result.
func (c *console) printf(format string, args ...any) {
	fmt.Fprintln(c, printable(fmt.Sprintf(format, args...)))
}

// notef prints a line to standard error.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintln(c.stderr, printable(fmt.Sprintf(format, args...)))
}

// report prints each of the errors that are joined in err.
func (c *console) report(err error) {
	for _, e := range split(err) {
		if e.Source == "" {
			c.notef("wits: %v", e)
		} else {
			c.notef("%v", e)
		}
	}
}

// interruptible returns a context that ends on Ctrl-C, for a command that has something to finish.
func (c *console) interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM)
}

func split(err error) (list []*brain.Error) {
	placed := &brain.Error{Err: err}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range several.Unwrap() {
			list = append(list, split(one)...)
		}
	} else if err != nil {
		errors.As(err, &placed)
		list = append(list, placed)
	}
	return list
}

// mistakeIn returns a mistake about a whole file, or about a flag.
func mistakeIn(source, format string, args ...any) error {
	return &brain.Error{Source: source, Err: fmt.Errorf(format, args...)}
}

func harmless(r rune) bool { return unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) }

func escape(text string, spell func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if harmless(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(spell(r))
		}
	}
	return out.String()
}

func printable(text string) string {
	return escape(text, func(r rune) string { return strings.Trim(strconv.QuoteRune(r), "'") })
}

// printableJSON escapes the controls that JSON allows in a string, and a terminal obeys.
func printableJSON(data []byte) []byte {
	return []byte(escape(string(data), func(r rune) (spelt string) {
		if r == '\n' {
			return "\n"
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			spelt += fmt.Sprintf(`\u%04x`, unit)
		}
		return spelt
	}))
}

// encode returns a value as JSON, on one line unless there is an indent.
func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // the results hold only strings, lists and finite numbers
	return printableJSON(out.Bytes())
}

func (c *console) printJSON(value any) { _, _ = c.Write(encode(value, "  ")) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
