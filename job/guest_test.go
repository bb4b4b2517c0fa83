package job_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/job"
)

// asGuest returns a node that runs a behaviour from a library, and the library.
func asGuest[A any](t require.TestingT, inner brain.Behaviour[A]) (brain.Behaviour[A], *guest.Library[A]) {
	library, name := new(guest.Library[A]), brain.NewKey[string]("name")
	require.NoError(t, library.Add("inner", inner))
	return bt.Subtree("host", guest.Run(library, name), name.Is("inner")), library
}

func TestAJobInAGuestOutlivesTheGuestsReplacement(t *testing.T) {
	host, library := asGuest[*asker](t, ask())
	o := newOffice(t, job.Options{})
	s := o.serve(host)
	s.steps(1)
	c := o.next()
	require.NoError(t, library.Add("inner", ask().After(3, forever)))
	o.reply(c, "kept")
	assert.Equal(t, "RRS", s.steps(3))
	assert.Equal(t, "kept", answer.Get(s))

	s.steps(1)
	c = o.next()
	require.NoError(t, library.Add("inner", bt.Wait[*asker](forever)))
	s.steps(1)
	assert.Error(t, c.ctx.Err())
	assert.Zero(t, o.Stats().Pending)
}

func TestTwoNodesThatRunOneGuestHaveAJobEach(t *testing.T) {
	host, _ := asGuest[*asker](t, ask())
	here, there := newOffice(t, job.Options{}), newOffice(t, job.Options{})
	from, to := here.serve(bt.Parallel(host, host)), there.serve(bt.Parallel(host, host))
	from.steps(1)
	save, err := from.Save()
	require.NoError(t, err)
	require.NoError(t, to.Load(save))
	there.reply(there.next(), "one")
	assert.Equal(t, "R", to.steps(1))
	there.reply(there.next(), "two")
	assert.Equal(t, "S", to.steps(1))
}
