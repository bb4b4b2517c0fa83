package build

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/keyword"
)

// sharedJob, sharedClaim and sharedGuest build the keywords that name something which agents share.

func sharedJob(p parts) erased.Behaviour {
	e, shown := p.part("job").Entry, p.Arguments.Shown
	leaf := async.Leaf{Name: e.Name, Stub: true}
	if e.Described == nil && !p.tree.Log.Mistaken[p.Source()] {
		leaf = e.Job(*p.Arguments)
	}
	if p.Has("into") {
		leaf.Into = p.Variable("into")
	}
	if leaf.Fixed = p.Has("frames"); leaf.Fixed {
		leaf.Frames, leaf.Deadline = p.Count("frames"), p.Duration("deadline")
	}
	return erased.BuildFunc(func(b *erased.Builder) erased.Node {
		n := b.Inline(leaf)
		n.Params = slices.Concat(shown, n.Params)
		return n
	})
}

func sharedClaim(p parts) erased.Behaviour {
	var node *claim.Behaviour[erased.Agent]
	switch e := p.part("claim").Entry; {
	case e.Described != nil:
		return stubClaim(p)
	case p.Has("into"):
		node = claim.Item(e.Items, p.Variable("into").Declared, p.Child("do"))
	case p.Has("item"):
		node = claim.Chosen(e.Items, p.Variable("item").Declared, p.Child("do"))
	default:
		node = claim.Token(e.Tokens, p.Child("do"))
	}
	for key, set := range map[string]func() *claim.Behaviour[erased.Agent]{"waits": node.Wait, "yields": node.Yield, "consumes": node.Consume} {
		if p.Flag(key) {
			set()
		}
	}
	keyword.Given(p, "meanwhile", p.Child, node.Meanwhile)
	keyword.Given(p, "as", p.textKey, node.As)
	switch {
	case p.Varies("priority"):
		node.PriorityFrom(p.Times("priority"))
	case p.Endless("priority"):
		node.Priority(-1)
	default:
		keyword.Given(p, "priority", p.Count, node.Priority)
	}
	return node
}

// textKey returns a variable that is known to hold text.
func (p parts) textKey(key string) brain.Key[string] {
	return p.part(key).Variable.Key().(brain.Key[string])
}

// stubClaim is served unless a variable says that the pool is taken. Its item is the zero value.
func stubClaim(p parts) erased.Behaviour {
	taken, waits := p.From.Key().(brain.Key[bool]), p.Flag("waits") || p.Has("meanwhile")
	child, params := p.Child("do"), []brain.Param{{Name: "pool", Value: p.part("claim").Callee}}
	var into erased.Key
	var meanwhile erased.Behaviour
	for _, key := range []string{"into", "item", "waits", "priority", "yields", "consumes", "as"} {
		if p.Has(key) {
			params = append(params, brain.Param{Name: key, Value: p.Env.Spell(p.Fields[key])})
		}
	}
	if p.Has("into") {
		into = p.Variable("into")
	}
	if p.Has("meanwhile") {
		meanwhile = p.Child("meanwhile")
	}
	return erased.BuildFunc(func(b *erased.Builder) erased.Node {
		body, standby := b.Add(child), brain.Child(0)
		if meanwhile != nil {
			standby = b.Add(meanwhile)
		}
		if into.Key != nil {
			b.Writes(into.Declared)
		}
		return erased.Node{
			Kind: "claim", Params: params,
			Refuses: func(c *erased.Context) bool { return taken.Get(c) && !waits || c.Refuses(body) },
			Update: func(c *erased.Context) brain.Status {
				switch {
				case c.Running(body):
				case !taken.Get(c) && c.TryAbort(standby):
					if into.Key != nil {
						into.Write(run.Of(c), value.New(into.Type()))
					}
				case !waits:
					c.Report(0, brain.Record{Kind: brain.Declined, Text: "the pool is taken"})
					return brain.Failure
				default:
					if standby != 0 {
						c.Run(standby)
					}
					return brain.Running
				}
				return c.Run(body)
			},
		}
	})
}

func sharedGuest(p parts) erased.Behaviour {
	e, name := p.part("in").Entry, p.textKey("guest")
	if e.Described == nil {
		return e.Guest(name)
	}
	// The stub is an action, which has the library's name.
	return erased.BuildFunc(func(b *erased.Builder) erased.Node {
		b.Reads(name)
		stub := brain.Reserve[stubTask](b, "stub")
		return erased.Node{
			Kind: "guest", Name: e.Name, Params: []brain.Param{{Name: "name", Value: "$" + name.String()}},
			Update: func(c *erased.Context) brain.Status {
				if name.Get(c) == "" {
					c.Report(0, brain.Record{Kind: brain.Declined, Text: "$" + name.String() + " names no behaviour"})
					return brain.Failure
				}
				return stub.Get(c).Update(c)
			},
		}
	})
}
