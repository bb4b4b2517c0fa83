package btcpp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

// Format returns the format, to pass to [load.Registry.Load] or a [load.Reader].
// It takes any file whose name ends in .xml or that begins with a tag.
func Format() load.Format { return load.Format{Claims: claims, Translate: translate} }

func claims(file syntax.File) bool {
	text, _ := syntax.DecodeAs(file.Label, file.Data, declared(file.Data)) // what is wrong with it is wrong in any format
	return strings.EqualFold(path.Ext(file.Name), ".xml") || strings.HasPrefix(strings.TrimSpace(text), "<")
}

// translate turns a file and all that it includes into one brain file, because
// in BehaviorTree.CPP any tree can use any other, and its keys depend on theirs.
func translate(file syntax.File) (*syntax.Node, error) {
	p := newProject(file)
	first := p.read(file, 0)
	if p.broken {
		return nil, p.mistakes.Err()
	}
	if a := first.get("main_tree_to_execute"); a != nil {
		p.adopt(a.trimmed(), a.valueAt, 0)
	}
	if p.noteUses(); p.broken {
		return nil, p.mistakes.Err()
	}
	main := p.main(first)
	subtrees, variables := syntax.NewMap(first.Pos), syntax.NewMap(first.Pos)
	for _, t := range p.order {
		t.isMain = t == main
	}
	for _, t := range p.order {
		p.translateTree(t, t.Pos)
	}
	if p.broken {
		return nil, p.mistakes.Err()
	}
	globals := &p.globals
	if main != nil {
		globals = &main.keys
		for _, k := range p.globals.list {
			globals.use(k.name, k.at).join(k)
		}
	}
	p.finishScripts()
	for _, t := range p.order {
		if t.body.Warnings = t.warnings; t == cmp.Or(main, p.order[0]) {
			t.body.Warnings = slices.Concat(p.warnings, t.warnings)
		}
		subtrees.Put(p.nameOf(t), t.definition())
	}
	for _, k := range globals.list {
		variables.Put(k.name, k.declaration())
	}
	root := syntax.NewMap(first.Pos).Put("wits", syntax.NewScalar(first.Pos, "1"))
	if variables.Pairs != nil {
		root.Put("variables", variables)
	}
	if subtrees.Pairs != nil {
		root.Put("subtrees", subtrees)
	}
	if main != nil {
		root.Put("brain", p.use(main, main.Pos))
	} else {
		root.NoBrain = "name the tree to run with main_tree_to_execute, on <root>"
	}
	return root, p.mistakes.Err()
}
