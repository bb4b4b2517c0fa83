// Command report puts the output of the benchmarks into the manual:
//
//	go test -run '^$' -bench . | go run ./report ../docs/benchmarks.md
//
// It copies its input to its output, and then replaces the part of the page that
// lies between two marks. If a benchmark failed or is missing, it leaves the page
// alone.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
)

const (
	beginMark = "<!-- begin figures -->\n"
	endMark   = "<!-- end figures -->\n"
)

func main() {
	if err := run(os.Args[1:], io.TeeReader(os.Stdin, os.Stdout)); err != nil {
		fmt.Fprintln(os.Stderr, "report:", err)
		os.Exit(1)
	}
}

func run(args []string, output io.Reader) error {
	if len(args) != 1 {
		return errors.New("name one page to rewrite, and pipe in the output of go test -bench")
	}
	page, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	head, rest, _ := strings.Cut(string(page), beginMark)
	_, tail, ok := strings.Cut(rest, endMark)
	if !ok {
		return fmt.Errorf("%s has no place for figures; add the lines %q and %q", args[0], beginMark, endMark)
	}
	r, err := parse(output)
	if err != nil {
		return err
	}
	text, err := r.tables(runtime.Version())
	if err != nil {
		return err
	}
	return os.WriteFile(args[0], []byte(head+beginMark+text+endMark+tail), 0o644)
}
