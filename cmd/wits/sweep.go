package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/cmd/wits/internal/measure"
	"github.com/wits/wits/load"
)

type sweepCommand struct {
	File string `arg:"" help:"A brain file."`
	playFlags
	Step    string   `placeholder:"VALUE" help:"How far apart the values of the range are. The default gives about ten."`
	Seeds   *int     `placeholder:"N" help:"How many runs for each value. The default is 100."`
	Measure string   `short:"m" default:"share" enum:"share,time,picks,runs" placeholder:"WHAT" help:"One of ${enum}. The default is the share of the picks."`
	Node    []string `placeholder:"NAME" sep:"none" help:"Show this state, option, goal or action. Can be repeated. The default is those that change."`
	Aim     string   `placeholder:"FIGURE" help:"Say at which value the measure is this, such as 30%."`
	Format  *string  `short:"f" xor:"format" enum:"table,csv,svg,json" placeholder:"FORMAT" help:"One of ${enum}. The default goes by the extension of --output, or is table."`
	JSON    bool     `xor:"format" help:"Print the whole summary for each value as JSON."`
	Output  string   `short:"o" placeholder:"FILE" help:"Write to this file."`
}

func (*sweepCommand) Help() string {
	return `It is "wits run --summary" for each value of one --constant or --set, which is given a range, as in 0.1..0.9, or a list, as in 1s,2s,5s.

Examples:

  wits sweep --stub witch.yaml --set hp=1 --constant "hex weight=0..1" --node hex --aim 20%
  wits sweep --stub witch.yaml --set hp=1 --set distance=0..10 --measure time -o distance.svg
  wits sweep --stub witch.yaml --scenario duel.yaml --constant wounded=0.2,0.5,0.8 --format csv`
}

// swept is the flag that has the range.
type swept struct {
	flag, name, values string
}

// takeSwept removes the flag that has the range from among the others.
func (cmd *sweepCommand) takeSwept() (found []swept) {
	for flag, pairs := range map[string]*[]string{"--constant": &cmd.Constant, "--set": &cmd.Set} {
		*pairs = slices.DeleteFunc(*pairs, func(pair string) bool {
			name, values, _ := strings.Cut(pair, "=")
			if values = strings.TrimSpace(values); !measure.IsSweep(values) {
				return false
			}
			found = append(found, swept{flag, strings.TrimSpace(name), values})
			return true
		})
	}
	return found
}

func (cmd *sweepCommand) Validate() error {
	spare := *cmd
	spare.Constant, spare.Set = slices.Clone(cmd.Constant), slices.Clone(cmd.Set)
	switch found := spare.takeSwept(); {
	case found == nil:
		return errors.New(`there is nothing to sweep; give one --constant or --set a range, as in --constant "hex weight=0.1..0.9"`)
	case len(found) > 1:
		return errors.New("several values are ranges or lists; sweep one at a time")
	}
	if _, err := cmd.aim(); err != nil {
		return err
	}
	return validateSeeds(cmd.Seeds)
}

func (cmd *sweepCommand) aim() (*float64, error) {
	if cmd.Aim == "" {
		return nil, nil
	}
	text, isPercent := strings.CutSuffix(cmd.Aim, "%")
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || x < 0 || x > 1e9 || isPercent == (cmd.Measure == "picks") || isPercent && x > 100 {
		return nil, fmt.Errorf("--aim is %q; give a percentage such as 30%%, or for --measure picks a number", cmd.Aim)
	}
	return &x, nil
}

func (cmd *sweepCommand) format() (string, error) {
	extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(cmd.Output)), ".")
	switch {
	case cmd.JSON:
		return "json", nil
	case cmd.Format != nil:
		return *cmd.Format, nil
	case slices.Contains([]string{"png", "pdf", "jpg"}, extension):
		return "", mistakeIn(cmd.Output, "wits plots only SVG; end the name with .svg")
	}
	return extension, nil
}

// setting is the brain and its scenario for one value.
type setting struct {
	def *brain.Definition[agent]
	*scenario
}

// settings compiles the brain for each value, so that any mistake comes before the runs.
func (cmd *sweepCommand) settings(d *disk, file *brainFile, by swept, values measure.Values) (all []setting, err error) {
	for _, value := range values.Texts {
		flags, tuned := cmd.scenarioFlags, file
		if by.flag == "--set" {
			flags.Set = append(slices.Clip(flags.Set), by.name+"="+value)
		} else if tuned, err = file.withConstant(by.flag, by.name, value); err != nil {
			return nil, err
		}
		def, s, err := flags.stage(d, tuned, cmd.Length)
		if err != nil {
			return nil, errors.Join(err, mistakeIn(by.flag, "that is with %s = %s", by.name, value))
		}
		all = append(all, setting{def, s})
	}
	return all, nil
}

// plan gives a sweep its values. Those of a range are whole numbers if the brain takes no others.
func (cmd *sweepCommand) plan(d *disk, sweep *measure.Sweep, by swept) (all []setting, err error) {
	file, err := cmd.open(d, cmd.File)
	if err != nil {
		return nil, err
	}
	for _, whole := range [...]bool{false, true} {
		if sweep.Values, err = measure.ParseValues(by.values, cmd.Step, whole); err != nil {
			return nil, mistakeIn(by.flag+" "+by.name, "%w", err)
		}
		if all, err = cmd.settings(d, file, by, sweep.Values); err == nil {
			break
		}
	}
	return all, err
}

func (cmd *sweepCommand) Run(c *console) error {
	format, err := cmd.format()
	if err != nil {
		return err
	}
	d, t, by := newDisk(), newTroubles(c), cmd.takeSwept()[0]
	sweep := &measure.Sweep{Of: by.name, Measure: cmd.Measure}
	sweep.Aim, _ = cmd.aim()
	settings, err := cmd.plan(d, sweep, by)
	if err != nil {
		return err
	}
	if err := refuseInput(d, cmd.Output, "choose another name"); err != nil {
		return err
	}
	for _, s := range settings {
		sweep.Summaries = append(sweep.Summaries, measure.NewTally(s.def.Outline()).Summary(s.dt))
	}
	if sweep.Rows, err = findRows(sweep.All(), cmd.Node); err != nil {
		return err
	}
	for i, s := range settings {
		if sweep.Summaries[i], err = t.summarise(s.def, s.scenario, seedsOr(cmd.Seeds), len(settings)); err != nil {
			return err
		}
	}
	if sweep.Rows == nil {
		if sweep.Rows = sweep.Changing(); len(sweep.Rows) == 0 {
			sweep.Rows = sweep.All()
			t.warn(&brain.Error{Source: by.flag + " " + by.name, Err: fmt.Errorf("it makes no difference to the %s; check that the scenario reaches what uses it, or try another --measure", sweep.Title())})
		}
	}
	if err := c.deliver(cmd.Output, render(sweep, format)); err != nil {
		return err
	}
	if sweep.Aim != nil {
		say := c.printf
		if toStdout(cmd.Output) && (format == "csv" || format == "svg" || format == "json") {
			say = c.notef
		}
		for _, line := range sweep.Crossings() {
			say("%s", line)
		}
	}
	return t.verdict(cmd.Strict)
}

func render(sweep *measure.Sweep, format string) []byte {
	how := describeRuns(sweep.Summaries[0]) + " for each value"
	switch format {
	case "csv":
		return []byte(escape(string(sweep.CSV()), func(r rune) string { return cmp.Or(map[rune]string{'\n': "\n"}[r], printable(string(r))) }))
	case "svg":
		return sweep.SVG(how)
	case "json":
		type point struct {
			Value string `json:"value"`
			measure.Summary
		}
		result := struct {
			Name   string  `json:"name"`
			Values []point `json:"values"`
		}{Name: sweep.Of}
		for i, s := range sweep.Summaries {
			result.Values = append(result.Values, point{sweep.Values.Texts[i], s})
		}
		return encode(result, "  ")
	}
	var text []byte
	for _, line := range append([]string{sweep.Title() + ", in " + how}, sweep.Table()...) {
		text = append(text, printable(line)+"\n"...)
	}
	return text
}

// findRows returns those that some names mean. A name can have any of the steps of the path before
// it, and means the game's action only if nothing else fits or if "action " comes before it.
func findRows(rows []measure.Row, names []string) (found []measure.Row, _ error) {
	for _, name := range names {
		fits := slices.DeleteFunc(slices.Clone(rows), func(r measure.Row) bool {
			rest, ok := strings.CutSuffix(name, r.Name)
			for step := range strings.SplitSeq(r.Path, "/") {
				rest = strings.TrimPrefix(rest, step+"/")
			}
			return (!ok || rest != "" && rest != r.Kind+" ") && name != r.Path
		})
		if others := slices.DeleteFunc(slices.Clone(fits), func(r measure.Row) bool { return r.Kind == "action" }); len(others) > 0 {
			fits = others
		}
		if len(fits) == 0 {
			known := distinct(rows, func(r measure.Row) string { return r.Name })
			_, err := load.NewValue("--node", name).Among("state, option, goal or action", known)
			return nil, err
		}
		for _, r := range fits {
			if !slices.Contains(found, r) {
				found = append(found, r)
			}
		}
	}
	return found, nil
}
