package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

type convertCommand struct {
	File      string  `arg:"" help:"YAML, JSON, BehaviorTree.CPP XML or a JSON tree."`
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

// conversion is one use of the convert command.
type conversion struct {
	*convertCommand
	d     *disk
	file  *brainFile
	notes []string // of what was left behind
}

func (v *conversion) notef(format string, args ...any) {
	v.notes = append(v.notes, fmt.Sprintf(format, args...))
}

func (v *conversion) convert(format string) ([]byte, error) {
	source, err := os.ReadFile(v.File)
	if err != nil {
		return nil, mistakeIn(v.File, "%w", cause(err))
	}
	v.notes = append(v.notes, annotations(source)...)
	text, err := v.file.doc.YAML()
	if err != nil {
		return nil, err
	}
	var tidy yaml.Node
	if err := yaml.Unmarshal(text, &tidy); err != nil {
		return nil, err
	}
	if format == "xml" {
		return v.export(tidy.Content[0])
	}
	if text, err = v.move(text, &tidy); err != nil {
		return nil, err
	}
	doc, err := v.reread(text)
	if err != nil {
		return nil, err
	}
	if format == "yaml" {
		return doc.YAML()
	}
	text, err = doc.JSON()
	return printableJSON(text), err
}

// destination is where the result will be read from.
func (v *conversion) destination() string {
	if toStdout(v.Output) {
		return v.File
	}
	return v.Output
}

// move makes a file's includes lead to the same files from its destination.
func (v *conversion) move(text []byte, tidy *yaml.Node) ([]byte, error) {
	includes := section(tidy.Content[0], "include")
	if includes == nil {
		return text, nil
	}
	from, to := v.d.name(v.File), v.d.name(v.destination())
	for _, n := range append([]*yaml.Node{includes}, includes.Content...) {
		if n.Kind != yaml.ScalarNode {
			continue
		}
		written := strings.ReplaceAll(n.Value, `\`, "/")
		if meant := v.d.locate(from, written); meant != v.d.locate(to, written) {
			path, err := filepath.Rel(filepath.Dir(v.d.byName[to].real), v.d.byName[meant].real)
			if err != nil {
				return nil, mistakeIn(v.Output, "no relative path leads from here to the include %q; write to the same drive", n.Value)
			}
			n.SetString(filepath.ToSlash(path))
		}
	}
	return yaml.Marshal(tidy)
}

// reread loads a result as if it were at its destination, so that one which would not load is not written.
func (v *conversion) reread(result []byte) (*load.Document, error) {
	d := newDisk()
	name := d.draft(v.destination(), result)
	doc, _ := d.reader().Read(name) // checking repeats the mistakes
	if err := v.file.Check(doc); err != nil {
		return nil, mistakeIn(v.File, "nothing is written, since the result would not load: %v", split(err)[0].Err)
	}
	return doc, nil
}

func (v *conversion) export(root *yaml.Node) ([]byte, error) {
	def, err := v.file.compile(v.Subtree)
	if err != nil {
		return nil, err
	}
	result, err := btcpp.Export(def.Outline())
	if err != nil {
		return nil, err
	}
	return result, nil
}

// section returns the value of a key at a file's top level, or nil.
func section(root *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(root.Content); i += 2 {
		if strings.EqualFold(strings.NewReplacer(" ", "", "_", "", "-", "").Replace(root.Content[i].Value), key) {
			return root.Content[i+1]
		}
	}
	return nil
}

// annotations says what a file has for people and editors, which no conversion keeps.
func annotations(source []byte) (notes []string) {
	const comments = "its comments are not carried over"
	// Without its zeros, UTF-16 has the markup of UTF-8.
	bare := bytes.TrimLeft(bytes.ReplaceAll(source, []byte{0}, nil), "\ufeff\xff\xfe \t\r\n")
	if bytes.HasPrefix(bare, []byte("<")) {
		if bytes.Contains(bare, []byte("<!--")) {
			notes = append(notes, comments)
		}
		if bytes.Contains(bare, []byte("<TreeNodesModel")) {
			notes = append(notes, "its TreeNodesModel is not carried over")
		}
		return notes
	}
	var root yaml.Node
	if yaml.Unmarshal(source, &root) != nil && bytes.Contains(source, []byte("#")) ||
		anywhere(&root, func(n *yaml.Node) bool { return n.HeadComment+n.LineComment+n.FootComment != "" }) {
		notes = append(notes, comments)
	}
	if anywhere(&root, func(n *yaml.Node) bool { return n.Kind == yaml.AliasNode }) {
		notes = append(notes, "its aliases are written out in full")
	}
	return notes
}

func anywhere(n *yaml.Node, holds func(*yaml.Node) bool) bool {
	return holds(n) || slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return anywhere(inner, holds) })
}
