package btcpp

import (
	"maps"
	"path"
	"slices"

	"github.com/wits/wits/load/internal/syntax"
)

// siblings are the files that may define a tree which a project uses and does not include.
// A game in C++ registers each of those with its factory.
type siblings struct {
	of     syntax.File
	define map[string][]syntax.File // by the ID of a tree; nil until one is looked for
	spare  map[string]*tree         // the trees of those that have been read
}

func (s *siblings) index() {
	s.define, s.spare = map[string][]syntax.File{}, map[string]*tree{}
	for _, file := range s.of.Siblings(".xml") {
		root, err := parse(file)
		if err != nil { // it may be any XML at all
			continue
		}
		ids := map[string]bool{}
		for _, e := range root.children {
			if id := e.get("ID").trimmed(); e.is("BehaviorTree") && !ids[id] {
				ids[id], s.define[id] = true, append(s.define[id], file)
			}
		}
	}
}

// adopt takes in the tree of an ID from a sibling, if the project lacks it and one has it.
// The sibling's models come with it, and its other trees only as they are used.
func (p *project) adopt(id string, at syntax.Pos, format int) {
	s := &p.siblings
	if p.trees[id] != nil || id == "" || p.broken {
		return
	}
	if s.define == nil {
		s.index()
	}
	if files := s.define[id]; s.spare[id] == nil && len(files) > 1 {
		p.fail(at.Errorf("the tree %s is in both %s and %s; include the one that is meant", syntax.Quote(id), syntax.Printable(files[0].Label), syntax.Printable(files[1].Label)))
	} else if s.spare[id] == nil && len(files) == 1 {
		p.readSibling(files[0], at, format)
	}
	if t := s.spare[id]; t != nil {
		t.project, p.trees[id], p.order = p, t, append(p.order, t)
	}
}

func (p *project) readSibling(sibling syntax.File, at syntax.Pos, format int) {
	file, err := sibling.Open(path.Base(sibling.Name))
	if err != nil {
		p.fail(at.Errorf("cannot read %s: %w", syntax.Printable(sibling.Label), err))
		return
	}
	other := newProject(file)
	other.read(file, format)
	if err := other.mistakes.Err(); err != nil {
		p.fail(err)
	}
	p.warnings = slices.Concat(p.warnings, other.warnings)
	// What the project has already wins.
	maps.Copy(other.trees, p.siblings.spare)
	maps.Copy(other.models, p.models)
	maps.Copy(other.signatures, p.signatures)
	p.siblings.spare, p.models, p.signatures = other.trees, other.models, other.signatures
}
