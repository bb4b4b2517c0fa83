package main

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"
)

type convertCommand struct {
	File      string  `arg:"" help:"YAML, JSON, BehaviorTree.CPP XML, behavior3 or a JSON tree."`
	To        *string `short:"t" enum:"yaml,json,xml" placeholder:"FORMAT" help:"One of ${enum}. The default goes by the extension of --output, or is yaml."`
	Output    string  `short:"o" placeholder:"FILE" help:"Write to this file."`
	Force     bool    `help:"Replace the output file if it exists, even if it is the input."`
	Catalogue string  `placeholder:"FILE" aliases:"catalog" help:"Check names against the catalogue that the game exported."`
	Stub      bool    `help:"Stand in for what the catalogue lacks. With no catalogue, this is the default."`
	Subtree   string  `placeholder:"NAME" help:"For XML, export this subtree in place of the brain."`
}

func (*convertCommand) Help() string {
	return `The file is checked first. Behaviour that the new format cannot hold is an error, and anything else that is left behind, such as comments, is noted on standard error.

Examples:

  wits convert patrol.xml -o patrol.yaml
  wits convert monster.b3 -o monster.yaml
  wits convert guard.yaml --to json
  wits convert guard.yaml --subtree combo -o combo.xml`
}

var fileKind = map[string]string{".yaml": "yaml", ".yml": "yaml", ".json": "json", ".xml": "xml"}

func (cmd *convertCommand) format() (string, error) {
	implied := fileKind[strings.ToLower(filepath.Ext(cmd.Output))]
	switch {
	case cmd.To == nil && implied == "" && !toStdout(cmd.Output):
		return "", mistakeIn(cmd.Output, "the name does not say which format to write; end it in .yaml, .json or .xml, or add --to")
	case cmd.To == nil:
		return cmp.Or(implied, "yaml"), nil
	case implied != "" && implied != *cmd.To:
		return "", mistakeIn(cmd.Output, "the name says %s and --to says %s; change one", implied, *cmd.To)
	}
	return *cmd.To, nil
}

func (cmd *convertCommand) Run(c *console) error {
	format, err := cmd.format()
	if err != nil {
		return err
	}
	if cmd.Subtree != "" && format != "xml" {
		return mistakeIn("--subtree", "only XML is written a tree at a time; remove the flag")
	}
	d := newDisk()
	file, err := gameFlags{cmd.Stub || cmd.Catalogue == "", cmd.Catalogue}.open(d, cmd.File)
	if err != nil {
		return err
	}
	if !cmd.Force && !toStdout(cmd.Output) {
		if err := refuseInput(d, cmd.Output, "choose another name, or add --force"); err != nil {
			return err
		}
		if hasContent(cmd.Output) {
			return mistakeIn(cmd.Output, "the file exists; choose another name, or add --force to replace it")
		}
	}
	if !exists(filepath.Dir(cmd.Output)) {
		return cannotWrite(cmd.Output, fs.ErrNotExist)
	}
	v := &conversion{convertCommand: cmd, d: d, file: file}
	result, err := v.convert(format)
	if err != nil {
		return err
	}
	if err := c.deliver(cmd.Output, result); err != nil {
		return err
	}
	for _, note := range v.notes {
		c.notef("%s: note: %s", cmd.File, note)
	}
	return nil
}
