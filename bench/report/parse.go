package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// results are what go test printed.
type results struct {
	machine map[string]string // goos, goarch and cpu
	cores   string
	runs    map[string][]result // by name, without "Benchmark"
	missing []string            // the names that have been asked for in vain
}

// A result is a run of a benchmark. Bytes are those of a member, if it reports them.
type result struct {
	ns, bytes float64
	allocs    int
}

var resultLine = regexp.MustCompile(`^Benchmark(\S+?)(?:-(\d+))?\s+\d+\s+([\d.]+) ns/op(?:\s+([\d.]+) B/member)?.*\s(\d+) allocs/op`)

func parse(output io.Reader) (*results, error) {
	r := &results{machine: map[string]string{}, cores: "1", runs: map[string][]result{}}
	var failure error
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		line := lines.Text()
		if match := resultLine.FindStringSubmatch(line); match != nil {
			if err := r.add(match[1], match[2], match[3], match[4], match[5]); err != nil {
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

func (r *results) add(name, cores, ns, bytes, allocs string) (err error) {
	var next result
	if next.ns, err = strconv.ParseFloat(ns, 64); err != nil {
		return err
	}
	if next.allocs, err = strconv.Atoi(allocs); err != nil {
		return err
	}
	if next.bytes, err = strconv.ParseFloat(cmp.Or(bytes, "0"), 64); err != nil {
		return err
	}
	r.runs[name], r.cores = append(r.runs[name], next), cmp.Or(cores, r.cores)
	return nil
}

// of returns the run of a benchmark whose time is the median, or the slower of two.
func (r *results) of(name string) result {
	runs := r.runs[name]
	if runs == nil {
		r.missing = append(r.missing, name)
		return result{}
	}
	slices.SortFunc(runs, func(a, b result) int { return cmp.Compare(a.ns, b.ns) })
	return runs[len(runs)/2]
}

// complete returns a text, unless it needed a result that there was not.
func (r *results) complete(text string) (string, error) {
	if len(r.missing) > 0 {
		slices.Sort(r.missing)
		return "", fmt.Errorf("there is no result for %s; run every benchmark", strings.Join(slices.Compact(r.missing), ", "))
	}
	return text + "\n", nil
}
