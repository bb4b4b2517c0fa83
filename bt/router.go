package bt

import (
	"slices"

	"github.com/wits/wits/brain"
)

// OnFailure implements run.Router.
func (p *plain) OnFailure(child int32) (fails, spares bool) {
	_, result := p.route(slices.Index(p.children, brain.Child(child)), brain.Failure)
	return result == brain.Failure, result == 0 && p.reactive && p.onward == brain.Failure
}
