package playtest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/wits/wits/internal/seeded"
)

func anyClaim(t *rapid.T, depth int) string {
	name := rapid.SampledFrom([]string{"fight", "calm", "angry", "reel", "swing", "stomp", "dead"}).Draw(t, "name")
	forms := []string{"%s", "{running: %s}", "{not running: %s}", "{suspended: %s}", "{in state: %s}"}
	switch form := rapid.IntRange(0, len(forms)+1+4*depth).Draw(t, "form") - len(forms); {
	case form < 0:
		return fmt.Sprintf(forms[form+len(forms)], name)
	case form < 2:
		return []string{"hp < 0.5", `'time_in("calm") >= 500ms'`}[form]
	case form < 4:
		return fmt.Sprintf([]string{"{not: %s}", "{after: %s}"}[form-2], anyClaim(t, 0))
	default:
		return fmt.Sprintf([]string{"[%s, %s]", "{any: [%s, %s]}"}[form-4], anyClaim(t, 0), anyClaim(t, 0))
	}
}

func TestRunsAndSearchesAgree(t *testing.T) {
	proved, broken := 0, 0
	rapid.Check(t, func(r *rapid.T) {
		test := "brain: ogre.yaml\ndt: 500ms\ninputs: {hp: [1, 0.4]}\nevents: [stunned, killed]\n"
		if start := rapid.SampledFrom([]string{"", "on: stunned, when", "on: killed, while", "when", "while"}).Draw(r, "start"); start == "" {
			test += fmt.Sprintf("never: [[%s, %s]]\n", anyClaim(r, 1), anyClaim(r, 1))
		} else {
			test += fmt.Sprintf("whenever: {%s: %s, within: %dms, expect: %s}\n", start, anyClaim(r, 1), 400*rapid.IntRange(0, 4).Draw(r, "within"), anyClaim(r, 1))
		}
		x := explored(t, "", test)
		for _, f := range x.Findings {
			broken++
			at, _, _ := strings.Cut(failures(t, loaded(t, stubs, "", string(f.Counterexample("ogre.yaml")))), " ")
			require.True(r, strings.HasSuffix(f.Text, " at "+at), "%s fails at %q", f.Counterexample("ogre.yaml"), at)
		}
		if x.Findings != nil {
			return
		}
		proved++
		test += "seeds: 3\nsteps:\n  - {at: 0s, set: {hp: 1}}\n"
		for _, does := range rapid.SliceOfN(rapid.SampledFrom([]string{"send: stunned", "send: killed", "set: {hp: 1}", "set: {hp: 0.4}"}), 1, 8).Draw(r, "steps") {
			test += fmt.Sprintf("  - {at: %dms, %s}\n", 500*rapid.IntRange(0, 8).Draw(r, "at"), does)
		}
		report, err := loaded(t, stubs, "", test).Run(context.Background(), nil)
		require.NoError(r, err)
		require.Empty(r, report.Failures, test)
	})
	require.Positive(t, min(proved, broken), "the claims are all of one sort")
}
