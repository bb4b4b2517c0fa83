package brain

import (
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/run"
)

func TestANodeIsLaidOutAsItsErasedForm(t *testing.T) {
	typed, erased := reflect.TypeFor[Node[*int]](), reflect.TypeFor[built]()
	require.Equal(t, typed.NumField(), erased.NumField())
	for i := range typed.NumField() {
		want, got := typed.Field(i), erased.Field(i)
		assert.Equal(t, want.Name, got.Name)
		assert.Equal(t, strings.ReplaceAll(want.Type.String(), "Context[*int]", "core"), got.Type.String())
	}
}

func TestWhatIsErasedComesFirst(t *testing.T) {
	assert.Equal(t, unsafe.Sizeof(core{}), unsafe.Offsetof(Context[*int]{}.Agent))
	assert.Zero(t, unsafe.Offsetof(Builder[*int]{}.core))
	assert.Zero(t, unsafe.Offsetof(Definition[*int]{}.core))
	assert.Zero(t, unsafe.Offsetof(definition{}.prog))
}

func TestOneAgentsTypesCannotBeConvertedToAnothers(t *testing.T) {
	for ours, theirs := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[Condition[*int]]():   reflect.TypeFor[Condition[*bool]](),
		reflect.TypeFor[*Definition[*int]](): reflect.TypeFor[*Definition[*bool]](),
		reflect.TypeFor[*Builder[*int]]():    reflect.TypeFor[*Builder[*bool]](),
	} {
		assert.False(t, ours.ConvertibleTo(theirs), ours)
	}
}

func TestTheEnginesTypesMatchOurs(t *testing.T) {
	assert.Equal(t, []Status{Running, Success, Failure, Aborted},
		[]Status{Status(run.Running), Status(run.Success), Status(run.Failure), Status(run.Aborted)})
	assert.Equal(t, unsafe.Sizeof(Status(0)), unsafe.Sizeof(run.Status(0)))
	assert.True(t, reflect.TypeFor[Event]().ConvertibleTo(reflect.TypeFor[run.Event]()))
	assert.Zero(t, unsafe.Offsetof(core{}.s))
	assert.Zero(t, unsafe.Offsetof(builder{}.draft))
}
