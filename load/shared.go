package load

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/job"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/registry"
)

// Job registers a kind of job under its own name, for the keyword "job". The request must
// be a struct, whose fields are the parameters, as for a [Task]. Those that are bound are
// read as the job begins.
func Job[A, Req, Res any](r *Registry[A], kind job.Kind[Req, Res], defaults Req) {
	r.core.AddWith(kind.String(), false, &defaults, registry.Entry{
		Role: catalogue.Job, Live: true, Target: registry.EnsureType[Res](&r.core).GoType,
		Job: func(args registry.Arguments) async.Leaf {
			get := registry.Getter[Req](args)
			return async.Leaf{
				Name: kind.String(), Request: value.For[Req](), Result: value.For[Res](),
				Fill: func(c *erased.Context, to value.Ref) { *value.Pointer[Req](to) = get(c) },
			}
		},
	})
}

// Tokens registers a pool of tokens under its own name, for the keyword "claim".
func Tokens[A any](r *Registry[A], pool claim.Tokens) {
	r.core.Add(pool.String(), false, registry.Entry{Role: catalogue.Pool, Tokens: pool})
}

// Items registers a pool of items under its own name, for the keyword "claim". It is also
// a list of targets, of which a reasoner scores the free ones and claims its choice.
func Items[A any, T comparable](r *Registry[A], pool claim.Items[T]) {
	registry.AddTargets(&r.core, pool.String(), false, func(c *erased.Context) []T { return pool.All(c) })
	if e := r.core.Entries[pool.String()]; e.Is(catalogue.Targets) && e.Target == reflect.TypeFor[T]() {
		e.Role, e.Items = catalogue.Pool, claim.Items[erased.Value](pool)
	}
}

// Library registers a library of behaviours, for the keyword "guest". The game can go on
// adding to it; for a behaviour from a file, give [guest.Library.Add] what [Registry.Build] returns.
func Library[A any](r *Registry[A], name string, library *guest.Library[A]) {
	r.core.Add(name, library == nil, registry.Entry{Role: catalogue.Library, Guest: func(key brain.Key[string]) erased.Behaviour {
		return erased.BehaviourOf(guest.Run(library, key))
	}})
}
