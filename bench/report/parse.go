package main

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// results are what go test printed.
type results struct {
	machine map[string]string // goos, goarch and cpu
	cores   string
	best    map[string]result // by name, without "Benchmark"
	missing []string          // the names that have been asked for in vain
}

// A result is the fastest run of a benchmark.
type result struct {
	ns           float64
	allocs, runs int
}

var resultLine = regexp.MustCompile(`^Benchmark(\S+?)(?:-(\d+))?\s+\d+\s+([\d.]+) ns/op.*\s(\d+) allocs/op`)

func parse(output io.Reader) (*results, error) {
	r := &results{machine: map[string]string{}, cores: "1", best: map[string]result{}}
	var failure error
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		line := lines.Text()
		if match := resultLine.FindStringSubmatch(line); match != nil {
			if err := r.add(match[1], match[2], match[3], match[4]); err != nil {
				return nil, fmt.Errorf("cannot read %q: %w", line, err)
			}
		} else if failure == nil && strings.Contains(line, "FAIL") {
			// Reading on lets the details through.
			failure = fmt.Errorf("the output has %q; mend that first", strings.TrimSpace(line))
		} else if key, value, ok := strings.Cut(line, ": "); ok {
			r.machine[key] = strings.TrimSpace(value)
		}
	}
	if failure != nil {
		return nil, failure
	}
	return r, lines.Err()
}

func (r *results) add(name, cores, ns, allocs string) (err error) {
	var next result
	if next.ns, err = strconv.ParseFloat(ns, 64); err != nil {
		return err
	}
	if next.allocs, err = strconv.Atoi(allocs); err != nil {
		return err
	}
	best, seen := r.best[name]
	if next.runs = best.runs; !seen || next.ns < best.ns {
		best = next
	}
	best.runs++
	if r.best[name] = best; cores != "" {
		r.cores = cores
	}
	return nil
}

func (r *results) of(name string) result {
	best, ok := r.best[name]
	if !ok {
		r.missing = append(r.missing, name)
	}
	return best
}
