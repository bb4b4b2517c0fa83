package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASetOfPrefixesMatchesAsEachOfThemDoes(t *testing.T) {
	names := []string{"", "hit", "hit.", "hit.heavy", "hit.heavy.left", "hitch", ".hit", "hit..heavy"}
	for _, event := range names[1:] {
		all := Prefixes{}
		all.AddAll(event)
		for _, prefix := range names {
			want := prefix == event || Continues(prefix, event)
			assert.Equal(t, want, Prefixes{prefix: true}.Match(event), "%q on %q", prefix, event)
			assert.Equal(t, want, all[prefix], "%q of %q", prefix, event)
		}
	}
}
