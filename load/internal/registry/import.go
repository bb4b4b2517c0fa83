package registry

import (
	"maps"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/keyword"
)

// Import registers a stand-in for everything in a catalogue.
func (r *Registry) Import(c catalogue.Contents) {
	if c.Version != keyword.Version || r.Imported != nil {
		r.Errorf("Import: the catalogue is missing, is not of version %d, or is a second one; export one with Registry.Catalogue", keyword.Version)
		return
	}
	r.Imported = &c
	r.AddEvents(c.Events)
	own := maps.Clone(r.Types)
	for _, t := range c.Types {
		if !t.Variable || r.Types[t.Name] != nil || t.Same != "" || strings.HasPrefix(t.Name, ListOf) {
			continue
		}
		like, plain := r.Types[t.Kind], true
		if like == nil || like.List == nil || t.Text {
			like, plain = r.Types["text"], false
		}
		r.Types[t.Name] = like.Renamed(t.Name, !plain)
		r.Types[ListOf+t.Name] = r.Types[t.Name].List
	}
	for _, t := range c.Types {
		if same := r.Types[t.Same]; same != nil && own[t.Name] == nil {
			r.Types[t.Name] = same
		}
	}
	roles := []catalogue.Role{catalogue.Action, catalogue.Effect, catalogue.Condition, catalogue.Composite, catalogue.Decorator, catalogue.Input, catalogue.Targets, catalogue.TargetInput, catalogue.TargetCondition,
		catalogue.Job, catalogue.Pool, catalogue.Library}
	for i, e := range c.Entries {
		if !slices.Contains(roles, e.Role) || (e.Role == catalogue.Targets || e.Role == catalogue.Job || e.Role == catalogue.Pool && e.Type != "") && r.Types[e.Type] == nil {
			r.Errorf("Import: %q has an unknown role or type; export the catalogue again", e.Name)
		}
		r.Add(e.Name, false, Entry{Role: e.Role, Described: &c.Entries[i]})
	}
	for _, v := range c.Variables {
		if t := r.Types[v.Type]; t != nil && v.Name != "" {
			r.Variables[v.Name] = &Variable{t.NewKey(v.Name, false), t, v.Shared}
		} else {
			r.Errorf("Import: the variable %q has no name or an unknown type; export the catalogue again", v.Name)
		}
	}
}
