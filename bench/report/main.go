// Command report puts the output of the benchmarks into the manual:
//
//	go test -run '^$' -bench . | go run ./report ../docs/benchmarks.md ../README.md
//
// It copies its input to its output, and then replaces the part of the page that
// lies between two marks. A second page gets the headline figures. If a benchmark
// failed or is missing, it leaves the pages alone.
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
	if len(args) != 1 && len(args) != 2 {
		return errors.New("name one page to rewrite, or two, and pipe in the output of go test -bench")
	}
	r, err := parse(output)
	if err != nil {
		return err
	}
	tables, err := r.tables(runtime.Version())
	if err != nil {
		return err
	}
	if err := replaceFigures(args[0], tables); err != nil || len(args) == 1 {
		return err
	}
	headlines, err := r.headlines()
	if err != nil {
		return err
	}
	return replaceFigures(args[1], headlines)
}

func replaceFigures(path, figures string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	head, rest, _ := strings.Cut(string(page), beginMark)
	_, tail, ok := strings.Cut(rest, endMark)
	if !ok {
		return fmt.Errorf("%s has no place for figures; add the lines %q and %q", path, beginMark, endMark)
	}
	return os.WriteFile(path, []byte(head+beginMark+figures+endMark+tail), 0o644)
}
