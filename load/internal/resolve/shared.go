package resolve

import (
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
)

// registeredAs gives the role of each shape that names something of the game's, and what registers one.
var registeredAs = map[keyword.Shape]struct {
	role catalogue.Role
	by   string
}{
	keyword.JobName:     {catalogue.Job, "load.Job"},
	keyword.PoolName:    {catalogue.Pool, "load.Tokens or load.Items"},
	keyword.LibraryName: {catalogue.Library, "load.Library"},
}

// registered gives a leaf of such a shape its entry, unless there is a mistake.
func (r resolver) registered(node *tree.Node) {
	before, as := r.Log.Count(), registeredAs[node.Shape]
	node.Callee = r.text(node.Syntax)
	switch e := r.Game.Entries[node.Callee]; {
	case r.Log.Count() > before:
	case e.Is(as.role):
		node.Entry = e
	case e != nil:
		r.Errorf(node.Syntax.Pos, "%q is registered as %s, and %s is needed here; use one", node.Callee, e.Role.An(), as.role.An())
	case r.Game.Stubs && node.Callee != "":
		node.Entry = registry.Stub(node.Callee, as.role)
	case node.Callee != "" || !r.Unused:
		r.Errorf(node.Syntax.Pos, "no %s %q; %s", as.role, node.Callee, r.Log.Suggest(node.Callee, r.Game.Names(as.role), "have the game register it with "+as.by))
	}
}
