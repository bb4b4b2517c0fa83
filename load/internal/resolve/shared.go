package resolve

import (
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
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

// usage says how to write a behaviour that uses a name of such a role.
func usage(name string, role catalogue.Role) string {
	switch role {
	case catalogue.Job:
		return "write {job: " + name + ", with: ...}"
	case catalogue.Pool:
		return "write {claim: " + name + ", do: ...}"
	case catalogue.Library:
		return "write {guest: ..., in: " + name + "}"
	default:
		return "use one"
	}
}

// registered gives a leaf of such a shape its entry, unless there is a mistake.
func (r resolver) registered(node *tree.Node) {
	before, as := r.Log.Count(), registeredAs[node.Shape]
	if n := node.Syntax; node.Shape == keyword.JobName && n != nil && n.Kind == syntax.Map {
		r.Errorf(n.Pos, `"job" takes only the job's name; put the request's parameters beside it, under "with"`)
		return
	}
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
