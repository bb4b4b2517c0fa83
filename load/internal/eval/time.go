package eval

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

var timeInCall = regexp.MustCompile(`^(?i:time_?in)\((.*)\)$`)

// timeIn resolves a path such as time_in("fight"), unless the game's agent has that name.
func timeIn(env *Env, path string) (formula.Value, error) {
	call := timeInCall.FindStringSubmatch(path)
	if call == nil || env.Game.Imported != nil && syntax.IndexFolded(catalogue.Names(env.Game.Imported.Agent), "time in") >= 0 {
		return formula.Value{}, formula.ErrUndefined
	}
	name, err := strconv.Unquote(call[1])
	if err != nil {
		return formula.Value{}, fmt.Errorf("time_in takes the name of a state in quotation marks; write time_in(%q)", call[1])
	}
	env.Note(func(notes *Notes) { notes.Times = append(notes.Times, name) })
	return formula.OfClock(func(f formula.Frame, limit time.Duration) time.Duration { return run.Of(f.Context).TimeIn(name, limit) }), nil
}

func clock(f formula.Frame, limit time.Duration) time.Duration {
	return run.ReadClock(run.Of(f.Context), limit).Now
}
