package guest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/guest"
)

func TestAGuestsOwnKeyMustNotHideThatOfABoard(t *testing.T) {
	var library guest.Library[int]
	require.NoError(t, library.Add("bell", bt.Set[int](brain.NewKey[bool]("alarm"), true)))
	name := brain.NewKey[string]("using")
	s := braintest.New(t, 0, guest.Run(&library, name), name.Is("bell"))
	s.Step()
	s.Share(brain.NewSharedKey[bool]("alarm"))
	_, err := s.Brain.Update(0, 0)
	require.ErrorContains(t, err, `the key "alarm" is each agent's own, and hides the one on a board`)
}
