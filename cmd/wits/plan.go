package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

type planCommand struct {
	File string `arg:"" help:"A brain file that has a planner, at any depth."`
	gameFlags
	constantFlags
	Fact    []string `short:"f" placeholder:"NAME=VALUE" sep:"none" help:"Give a fact a value, in place of its sensor. A name alone is true, and NAME(TARGET) is for one target. Can be repeated."`
	Set     []string `placeholder:"NAME=VALUE" sep:"none" help:"Set a variable, or a field of the agent, that sensors and costs read. Can be repeated."`
	Goal    string   `short:"g" xor:"goal" placeholder:"NAME" help:"Plan for this goal. The default is the one that the planner would choose."`
	Want    []string `xor:"goal" placeholder:"CLAUSE" sep:"none" help:"Plan for a goal of your own, such as \"ammo >= 1\". Can be repeated."`
	Budget  *int     `placeholder:"N" help:"The most states that a search may expand."`
	Planner string   `placeholder:"NAME" help:"Which planner, by any name on its path, if there are several."`
	Subtree string   `placeholder:"NAME" help:"Look in this subtree in place of the brain."`
	JSON    bool     `help:"Print the answer as JSON."`
}

func (*planCommand) Help() string {
	return `The exit code is 0 if there is a plan or the goal is met already, 3 if there is no plan, and 4 if the search ran out of budget.

Examples:

  wits plan --stub guard.yaml --fact near --fact ammo=0
  wits plan --stub guard.yaml --set distance=9 --goal "finish it"
  wits plan --stub guard.yaml --want "ammo >= 3" --want "not near" --json
  wits plan --stub worker.yaml --set "places=yard;mine" --set "items=ore;log" --fact at=yard --fact "lies(ore)=mine"`
}

func (cmd *planCommand) Validate() error {
	if cmd.Budget != nil && *cmd.Budget < 1 {
		return fmt.Errorf("--budget is %d; give at least 1", *cmd.Budget)
	}
	return nil
}

func (cmd *planCommand) Run(c *console) error {
	d := newDisk()
	file, err := cmd.open(d, cmd.File)
	if err == nil {
		file, err = cmd.tuned(file)
	}
	if err != nil {
		return err
	}
	whole, err := file.compile(cmd.Subtree)
	if err != nil {
		return err
	}
	trial, path, err := cmd.trial(whole.Outline())
	if err != nil {
		return err
	}
	def, err := file.Try(file.doc, trial)
	if err != nil {
		return err
	}
	s, err := scenarioFlags{Set: cmd.Set}.scenario(d, def.Outline(), "")
	if err != nil {
		return errors.Join(err, errors.New("--set is for what sensors and costs read; give a fact itself with --fact"))
	}
	a, err := ask(newPlayer(def, s))
	if err != nil {
		return err
	}
	if a.Planner = path; cmd.JSON {
		c.printJSON(a)
	} else {
		a.print(c)
	}
	switch a.Outcome {
	case noPlan, notWanted:
		return exitNoPlan
	case outOfBudget:
		return exitOutOfBudget
	}
	return nil
}

// trial returns the question, and the path of the planner that it is for.
func (cmd *planCommand) trial(o *brain.Outline) (load.Trial, string, error) {
	t := load.Trial{Subtree: cmd.Subtree, Facts: map[string]string{}, Goal: cmp.Or(cmd.Goal, strings.Join(cmd.Want, ", ")), Wants: cmd.Want}
	if cmd.Budget != nil {
		t.Budget = *cmd.Budget
	}
	for _, pair := range cmd.Fact {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			value = "true"
		}
		t.Facts[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	var paths, quoted []string
	var fitting []int
	for node, n := range o.Nodes {
		if n.Kind == "planner" {
			if strings.Contains("/"+o.Path(node)+"/", "/"+cmd.Planner+"/") || cmd.Planner == "" {
				fitting = append(fitting, len(paths))
			}
			paths, quoted = append(paths, o.Path(node)), append(quoted, fmt.Sprintf("%q", o.Path(node)))
		}
	}
	if exact := slices.Index(paths, cmd.Planner); exact >= 0 {
		fitting = []int{exact}
	}
	switch list := strings.Join(quoted[:min(len(quoted), 20)], ", "); {
	case paths == nil:
		return t, "", mistakeIn(cmd.File, "the brain has no planner; add one, or name a subtree that has one with --subtree")
	case fitting == nil:
		return t, "", mistakeIn("--planner", "no planner has %q on its path; use one of %s", cmd.Planner, list)
	case len(fitting) > 1:
		return t, "", mistakeIn(cmd.File, "%d planners could be meant; give --planner one of %s", len(fitting), list)
	}
	t.Planner = fitting[0]
	return t, paths[t.Planner], nil
}

// ask runs a planner's first frame, and reads the answer from what it reports.
func ask(p *player) (*answer, error) {
	o := p.mind.Definition().Outline()
	l := &listener{
		answer:  answer{Facts: map[string]json.RawMessage{}, Steps: []string{}, Goals: []verdict{}},
		planner: slices.IndexFunc(o.Nodes, func(n brain.NodeInfo) bool { return n.Kind == "planner" }),
	}
	p.mind.Observe(l)
	if err := p.catchUp(); err != nil {
		return nil, err
	}
	_, err := p.mind.Update(agent{}, 0)
	return l.conclude(), err
}
