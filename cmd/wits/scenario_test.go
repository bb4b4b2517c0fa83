package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAScenarioIsPlayedOrRefusedInPlace(f *testing.F) {
	file, err := gameFlags{Stub: true}.open(newDisk(), "testdata/guard.yaml")
	require.NoError(f, err)
	def, err := file.compile("")
	require.NoError(f, err)
	f.Add("seed: 3\ndt: 1s\nsteps: [{at: 0, set: {hp: 1}, clear: [ammo], result: {chase: failure}, send: hit, value: 1s}]")
	f.Add(`{"steps": {"at": "1s", "set": [{"hp": null}, "x"]}}`)
	f.Add("steps: {at: 0s, set: {hp: ! 1}, send: hit}")
	f.Fuzz(func(t *testing.T, text string) {
		d := newDisk()
		d.draft("s", []byte(text))
		s, err := scenarioFlags{Scenario: "s"}.scenario(d, def.Outline(), "")
		for _, e := range split(err) {
			require.Regexp(t, `^s:\d+:\d+$`, e.Source)
		}
		if err == nil {
			p := newPlayer(def, s)
			require.NoError(t, p.catchUp())
			_, err = p.advance()
			require.NoError(t, err)
		}
	})
}
