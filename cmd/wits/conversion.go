package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load/btcpp"
)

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
	if err == nil {
		source, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	}
	if err != nil {
		return nil, mistakeIn(v.File, "%w", cause(err))
	}
	v.notes = append(v.notes, annotations(source, format)...)
	text, err := v.file.doc.YAML()
	if err != nil {
		return nil, err
	}
	var tidy yaml.Node
	if err := yaml.Unmarshal(text, &tidy); err != nil {
		return nil, err
	}
	if format == "xml" {
		return v.export(source, tidy.Content[0])
	}
	if text, err = v.move(text, &tidy); err != nil {
		return nil, err
	}
	moved, err := v.reread(text)
	if err != nil {
		return nil, err
	}
	if format == "yaml" {
		text, err = moved.doc.YAML()
	} else {
		text, err = moved.doc.JSON()
		text = printableJSON(text)
	}
	if err != nil {
		return nil, err
	}
	if includes := len(v.file.doc.Files()) - 1; includes > 0 && len(moved.doc.Files()) == 1 {
		v.notef("what it includes, from %s, is copied into the result", plural(includes, "file"))
	}
	return text, v.verify(text)
}

// verify refuses a result that is not the same brain.
func (v *conversion) verify(result []byte) error {
	converted, err := v.reread(result)
	if err != nil {
		return err
	}
	before, after := v.file.digest(), converted.digest()
	for i := range before {
		if i >= len(after) || before[i] != after[i] {
			return mistakeIn(v.File, "nothing is written, since this would change: %s; write its value as JSON would, such as true or 0.5", strings.TrimLeft(before[i], " │├└─"))
		}
	}
	return nil
}

// digest has a line for each node, edge and variable of a file.
func (f *brainFile) digest() (lines []string) {
	outlines, _ := f.outlines(f.outline) // it has been checked
	for _, o := range outlines {
		for _, v := range o.Variables {
			lines = append(lines, fmt.Sprintf("the variable %q, of type %v", v.Name, v.Type))
		}
		lines = append(lines, strings.Split(inspect.Text(o), "\n")...)
	}
	return lines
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
func (v *conversion) reread(result []byte) (*brainFile, error) {
	d := newDisk()
	name := d.draft(v.destination(), result)
	doc, _ := d.reader().Read(name) // checking repeats the mistakes
	if err := v.file.Check(doc); err != nil {
		return nil, mistakeIn(v.File, "nothing is written, since the result would not load: %v", split(err)[0].Err)
	}
	return &brainFile{v.file.game, doc, v.destination()}, nil
}

func (v *conversion) export(source []byte, root *yaml.Node) ([]byte, error) {
	def, err := v.file.compile(v.Subtree)
	if err != nil {
		return nil, err
	}
	result, err := btcpp.Export(def.Outline())
	if err != nil {
		return nil, err
	}
	if _, err := v.reread(result); err != nil {
		return nil, err
	}
	if left := v.file.unusedSubtrees(def.Outline()); len(left) > 0 {
		v.notef("XML holds one tree, so any of these subtrees that it does not use is left out: %q", left)
	}
	if v.Subtree != "" && v.file.doc.HasBrain() {
		v.notef("only the subtree %q is written", v.Subtree)
	}
	for _, key := range []string{"constants", "conditions"} {
		if section(root, key) != nil {
			v.notef("its %s are written out where they are used, and lose their names", key)
		}
	}
	if section(root, "variables") != nil && !isXML(source) {
		v.notef("its variables lose their types, and will take those of the game's fields and of their values")
	}
	if len(v.file.doc.Files()) > 1 {
		v.notef("what it uses of its includes is copied into the result")
	}
	if anywhere(root, func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && section(n, "about") != nil }) {
		v.notef(`its "about" notes are not carried over`)
	}
	return result, nil
}

// section returns the value of a keyword in a mapping, or nil.
func section(root *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(root.Content); i += 2 {
		if strings.EqualFold(strings.NewReplacer(" ", "", "_", "", "-", "").Replace(root.Content[i].Value), key) {
			return root.Content[i+1]
		}
	}
	return nil
}

// annotations says what a file has for people and editors, which no conversion keeps.
func annotations(source []byte, format string) (notes []string) {
	const comments = "its comments are not carried over"
	if isXML(source) {
		if bytes.Contains(source, []byte("<!--")) {
			notes = append(notes, comments)
		}
		if model := bytes.Contains(source, []byte("<TreeNodesModel")); model && format == "xml" {
			notes = append(notes, "its TreeNodesModel is replaced by one of the nodes that the tree uses")
		} else if model {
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
	if isBehavior3(&root) {
		notes = append(notes, "its layout, ids and custom_nodes are not carried over, nor is what has no effect, such as a node that is not joined to a root")
	}
	return notes
}

func isBehavior3(file *yaml.Node) bool {
	return len(file.Content) == 1 && section(file.Content[0], "wits") == nil &&
		anywhere(file, func(n *yaml.Node) bool {
			return n.Kind == yaml.MappingNode && section(n, "nodes") != nil && section(n, "root") != nil
		})
}

func isXML(source []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(source), []byte("<")) }

func anywhere(n *yaml.Node, holds func(*yaml.Node) bool) bool {
	return holds(n) || slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return anywhere(inner, holds) })
}
