package inspect_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

func logged(to *strings.Builder, level slog.Level) brain.Observer {
	return inspect.Log(slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}})))
}

func TestLog(t *testing.T) {
	var info, all strings.Builder
	w := watch(t, hybrid(), logged(&info, slog.LevelInfo), logged(&all, slog.LevelDebug-4))
	w.Step()
	w.Agent.hp = 0.5
	w.Steps(5)
	w.Send("taunt")
	assert.Equal(t, `level=INFO msg=chosen frame=2 clock=200ms node="fight/phase 2" other="fight/phase 1" label="when hp below 66%"
level=INFO msg=sent frame=6 clock=600ms label=taunt
level=INFO msg=dropped frame=6 clock=600ms label=taunt
`, info.String())
	assert.Contains(t, all.String(), `level=DEBUG msg=written frame=2 clock=200ms status=success label=rage text=1`)
	assert.Contains(t, all.String(), `node="fight/phase 2/reasoner/wave" label=distance input=8 value=0.8`)
}

func TestLogAllocatesNothingForALevelThatIsOff(t *testing.T) {
	log, r := inspect.Log(nil), brain.Record{Kind: brain.Tested, Outline: compile(t, hybrid()).Outline()}
	assert.Zero(t, testing.AllocsPerRun(10, func() { log.Observe(r) }))
}
