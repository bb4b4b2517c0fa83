package profile

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"

	pprof "github.com/google/pprof/profile"
)

// WritePprof writes the profile for "go tool pprof". Each node is a function that is named
// by its path and called by its parent. One from a file has its line there.
// The sample types are cpu, which is the default, calls and starts.
func (p *Profile) WritePprof(w io.Writer) error {
	// With a mapping that has its functions, pprof looks for no binary.
	mapping := &pprof.Mapping{ID: 1, File: "wits", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	out := &pprof.Profile{
		SampleType:        []*pprof.ValueType{{Type: "calls", Unit: "count"}, {Type: "starts", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		DefaultSampleType: "cpu",
		PeriodType:        &pprof.ValueType{Type: "cpu", Unit: "nanoseconds"},
		Mapping:           []*pprof.Mapping{mapping},
		Comments:          []string{p.basis()},
	}
	for i, n := range p.Nodes {
		file, line := splitSource(n.Source)
		function := &pprof.Function{ID: uint64(i + 1), Name: oneLine.Replace(n.Path), Filename: file, StartLine: line}
		if n.Gone {
			function.Name += " (gone)"
		}
		location := &pprof.Location{ID: function.ID, Mapping: mapping, Line: []pprof.Line{{Function: function, Line: line}}}
		stack := []*pprof.Location{location}
		if n.Parent >= 0 {
			stack = append(stack, out.Sample[n.Parent].Location...)
		}
		out.Function, out.Location = append(out.Function, function), append(out.Location, location)
		out.Sample = append(out.Sample, &pprof.Sample{Location: stack, Value: []int64{n.Calls, n.Starts, int64(n.Self)}})
	}
	// Write ignores an error from the last of its writes, which for a small profile has all of it.
	var file bytes.Buffer
	_ = out.Write(&file)
	if _, err := file.WriteTo(w); err != nil {
		return fmt.Errorf("profile: WritePprof: %w", err)
	}
	return nil
}

var sourcePattern = regexp.MustCompile(`^(.*?):(\d{1,9})(:\d+)?$`)

// splitSource takes a source such as "boss.yaml:14:11" apart.
func splitSource(source string) (file string, line int64) {
	parts := sourcePattern.FindStringSubmatch(source)
	if parts == nil {
		return source, 0
	}
	line, _ = strconv.ParseInt(parts[2], 10, 64) // the pattern allows only what fits
	return parts[1], line
}
