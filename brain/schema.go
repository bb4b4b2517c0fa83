package brain

import (
	"reflect"
	"strings"

	"github.com/wits/wits/brain/internal/state"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// schemaOf describes a definition, or a board, to the package that copies and saves its state.
func schemaOf(prog *run.Program, outline *Outline) *state.Schema {
	nodes := make([]state.Node, len(outline.Nodes))
	for id := range nodes {
		info := &outline.Nodes[id]
		nodes[id] = state.Node{
			Kind: info.Kind, Name: info.Name, Step: info.step(), Children: info.Children,
			Conditions: info.Conditions, Settings: settingsOf(outline, info),
		}
	}
	return state.NewSchema(state.Definition{
		Program: prog, Nodes: nodes, Child: value.For[Child](),
		Path:    func(node int32) string { return outline.Path(int(node)) },
		ErrorAt: func(node int32, err error) error { return outline.errorAt(int(node), err) },
		ErrorIn: func(path string, err error) error { return &Error{Path: path, Err: err} },

		SchemaOf:  func(prog *run.Program) *state.Schema { return definitionOf(prog).schema() },
		HoldsKeys: func(t reflect.Type) bool { return types.HoldsKeys(t, keyType) },
	})
}

// settingsOf returns a node's parameters and the names of its variables.
func settingsOf(outline *Outline, info *NodeInfo) (settings []string) {
	for _, param := range info.Params {
		// An address would give each process a different save.
		if !strings.Contains(param.Value, "0x") {
			settings = append(settings, param.Name+"="+param.Value)
		}
	}
	for _, used := range [...][]int{info.Reads, info.Writes} {
		for _, v := range used {
			settings = append(settings, outline.Variables[v].Name)
		}
	}
	return settings
}
