package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/wits/wits/inspect"
)

// explain plays up to a frame, and says what the boss was doing in it and why.
func explain(f *Fight, o options, out io.Writer) error {
	if o.why <= f.World.Frame {
		return fmt.Errorf("-why is %d, and the loaded fight is at frame %d already; give a later frame", o.why, f.World.Frame)
	}
	recorder := inspect.NewRecorder(1)
	f.mind.Observe(recorder)
	if err := f.play(o.why, nil); err != nil {
		return err
	}
	if f.World.Frame < o.why {
		return fmt.Errorf("-why is %d, and the fight ends at frame %d; give an earlier frame", o.why, f.World.Frame)
	}
	moment, err := recorder.Recording().At(o.why)
	if err != nil {
		return err
	}
	if o.json {
		return json.NewEncoder(out).Encode(moment.Explain())
	}
	boss := &f.World.Boss
	_, err = fmt.Fprintf(out, "Megaera has %.0f%% health and %.0f stamina. The player has %.0f%% health and is %.1f m away.\n\n%s",
		boss.HP*100, boss.Stamina, f.World.Player.HP*100, boss.Distance, moment)
	return err
}
