package editor

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const moods = `wits: 1
brain:
  machine:
    states:
      calm: {transitions: [{on: hit, go to: angry}]}
      angry: {transitions: [{when: hp < 0.5, go to: fled}]}
      fled: {}
`

func withTests(t *testing.T) desk {
	return open(t, map[string]string{
		"boss.yaml": moods, "other.test.yaml": "brain: other.yaml\n", ".old/boss.test.yaml": "brain: ../boss.yaml\n", "broken.test.yaml": "[",
		"long.test.yaml":       "brain: boss.yaml\nlength: 10h\n",
		"tests/boss.test.yaml": "brain: ../boss.yaml\nevents: [hit]\ninputs: {hp: [1, 0.6]}\nnever: [fled]\nsteps:\n  - {at: 0s, set: {hp: 0.6}}\n  - {at: 1s, send: hit, within: 1s, expect: angry}\n",
	})
}

func TestTheTestsOfTheBrainAreListed(t *testing.T) {
	assert.Equal(t, []string{"broken.test.yaml", "long.test.yaml", "tests/boss.test.yaml"}, ask[[]string](withTests(t), "tests", struct{}{}))
}

func TestTheTestsThatMentionANameAreListed(t *testing.T) {
	d := withTests(t)
	d.put("long.test.yaml", "brain: boss.yaml\nnever: [hp < low_hp]\n")
	for name, want := range map[string][]string{"angry": {"tests/boss.test.yaml"}, "low hp": {"long.test.yaml"}, "low": {}, "ngry": {}, "a.gry": {}} {
		assert.Equal(t, want, ask[[]string](d, "tests", testsRequest{name}), name)
	}
}

func TestTestsAndTheExplorerSeeTheDraft(t *testing.T) {
	d, request := withTests(t), trialRequest{Test: "tests/boss.test.yaml"}
	assert.Equal(t, "Passed: 2 claims, 1 seed", ask[outcome](d, "test", request).Summary)
	proof := ask[outcome](d, "explore", request)
	assert.Contains(t, proof.Summary, "Proved")
	assert.Contains(t, proof.Notes, "not reached: fled")

	request.Drafts = drafts{"boss.yaml": strings.Replace(moods, "0.5", "0.7", 1)}
	for how, want := range map[string]string{"test": "Failed: 1 failure in 2 claims", "explore": "Broken: 1 violation"} {
		o := ask[outcome](d, how, request)
		assert.Contains(t, o.Summary, want)
		require.NotEmpty(t, o.Failures)
		assert.Equal(t, "tests/boss.test.yaml:4:9", o.Failures[0].Source)

		r := o.Failures[0].Replay
		r.Drafts = drafts{"boss.yaml": request.Drafts["boss.yaml"], "counterexample.test.yaml": r.Drafts["counterexample.test.yaml"]}
		name := ask[string](d, "replay", r)
		assert.Contains(t, serve(d, http.MethodGet, "/_wits/agents", nil).Body.String(), `"matches":1,"rows":[{"id":`, "it takes the place of the last")
		assert.Contains(t, serve(d, http.MethodGet, "/_wits/agents", nil).Body.String(), name)
		assert.Regexp(t, `"label":"fled"`, serve(d, http.MethodGet, "/_wits/timeline", nil).Body.String(), "the recording reaches what went wrong")
	}
}

func TestATestThatShowsNothingIsNeitherPassedNorProved(t *testing.T) {
	d := withTests(t)
	summary := func(how, test string) string {
		return ask[outcome](d, how, trialRequest{Test: "long.test.yaml", Drafts: drafts{"long.test.yaml": "brain: boss.yaml\nevents: [hit]\n" + test}}).Summary
	}
	assert.Equal(t, "Nothing to test: 0 claims, 1 seed", summary("test", ""))
	assert.Contains(t, summary("explore", ""), "Nothing to prove")
	assert.Contains(t, summary("explore", "inputs: {hp: [1]}\nwhenever: [{when: hp < 0.5, within: 1s, expect: fled}]\n"), "Not proved: 1 rule never began")
}

func TestATestThatCannotRunSaysWhy(t *testing.T) {
	d := withTests(t)
	for _, how := range []string{"test", "explore", "replay"} {
		assert.Contains(t, post(d, how, trialRequest{Test: "broken.test.yaml"}).Body.String(), "broken.test.yaml:1")
		assert.Contains(t, post(d, how, trialRequest{Test: "long.test.yaml", Drafts: drafts{"boss.yaml": "wits: 1\nbrain: {wait: 3}"}}).Body.String(), "has no unit")
	}
	assert.Contains(t, post(d, "replay", replay{Test: "long.test.yaml"}).Body.String(), "longer than 100,000 frames")
	assert.Contains(t, post(d, "replay", replay{Test: "long.test.yaml", Seed: "x"}).Body.String(), `"x"`)
}
