package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/wits/wits/load"
)

type diffCommand struct {
	Old string `arg:"" help:"A brain file, or a file of subtrees."`
	New string `arg:"" help:"Its next version, or a variant of it."`
	gameFlags
	Subtree string `placeholder:"NAME" help:"Compare this subtree in place of the brain."`
	JSON    bool   `help:"Print the changes as JSON."`
}

func (*diffCommand) Help() string {
	return `It compares what the files mean, with includes, constants and subtrees written out, and says what a live agent or an old save would lose. It exits with 0 if they differ only in comments and spelling, with 1 if they differ, and with 2 if they could not be compared.

Examples:

  wits diff --stub guard.yaml elite-guard.yaml
  wits diff --catalogue game.json --json released/guard.yaml brains/guard.yaml`
}

type diffResult struct {
	Same    bool          `json:"same"`
	Changes []load.Change `json:"changes"`
	Lost    []loss        `json:"lost"`
	Loads   bool          `json:"loads"`
}

type loss struct {
	Path    string `json:"path"`
	Reason  string `json:"reason"`
	Running bool   `json:"running"`
}

func (cmd *diffCommand) Run(c *console) error {
	d, err := cmd.compare()
	if err != nil {
		c.report(err)
		return exitUsage // as diff(1) does, since 1 means that they differ
	}
	result := diffResult{d.Changes == nil, append([]load.Change{}, d.Changes...), []loss{}, d.Loads}
	for _, f := range d.Lost {
		result.Lost = append(result.Lost, loss{f.Path, f.Note, f.Running})
	}
	if cmd.JSON {
		c.printJSON(result)
	} else {
		result.print(c)
	}
	if !result.Same {
		return exitFailed
	}
	return nil
}

func (cmd *diffCommand) compare() (load.Difference, error) {
	g, err := cmd.game(newDisk())
	if err != nil {
		return load.Difference{}, err
	}
	old, oldErr := g.open(newDisk(), cmd.Old)
	now, err := g.open(newDisk(), cmd.New)
	if oldErr != nil && err != nil && (errors.Is(oldErr, errUnknownGame) || oldErr.Error() == err.Error()) {
		err = nil // it would say the same again
	}
	if err := errors.Join(oldErr, err); err != nil {
		return load.Difference{}, err
	}
	return g.Diff(old.doc, now.doc, cmd.Subtree)
}

func (r diffResult) print(c *console) {
	if r.Same {
		c.printf("no change in behaviour")
	}
	heading := ""
	for _, change := range r.Changes {
		where := strings.TrimPrefix(change.Path+": ", ": ")
		if next := cmp.Or(change.NewSource, change.OldSource) + ": " + where + change.Subject; next != heading {
			heading = next
			c.printf("%s", heading)
		}
		c.printf("  %s", describeChange(change))
	}
	if r.Same && r.Loads {
		return
	}
	c.printf("")
	if len(r.Lost) == 0 {
		c.printf("A live agent or an old save loses nothing.")
	} else {
		c.printf("A live agent or an old save loses:")
	}
	for _, lost := range r.Lost {
		if lost.Running {
			lost.Path += ", if it is running"
		}
		c.printf("  %s: %s", lost.Path, lost.Reason)
	}
	if !r.Loads {
		c.printf("Open old saves with Migrate, since Load refuses them.")
	}
}

func describeChange(change load.Change) string {
	switch change.Kind {
	case "added":
		return strings.TrimSpace("added "+change.Key) + ": " + change.New
	case "removed":
		return "removed: " + change.Old
	case "replaced":
		change.Key = "replaced"
	case "reordered":
		change.Key = "order of " + change.Key
	}
	return change.Key + ": " + cmp.Or(change.Old, "(none)") + " → " + cmp.Or(change.New, "(none)")
}
