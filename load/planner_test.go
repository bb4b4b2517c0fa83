package load_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/load"
)

type (
	siteID int
	cargo  struct {
		Name string
		Site siteID
	}
	porter struct {
		Site  siteID
		Lies  int // which the fact of that name hides from a cost
		sites []siteID
		goods []cargo
		calls []string
	}
)

func (p *porter) Small(a, b int32) float64      { return float64(a - 2*b) }
func (p *porter) Large(a, b uint64) float64     { return float64(a - 2*b) }
func (p *porter) Words(a, b string) float64     { return float64(len(a) - 2*len(b)) }
func (p *porter) Mixed(a int, b string) float64 { return float64(a - 2*len(b)) }

func (p *porter) Distance(from, to siteID) float64 { return 1 + math.Abs(float64(from-to)) }

const porterFile = `wits: 1
variables:
  place: {type: site}
  item: {type: cargo}
brain:
  planner:
    facts:
      at: {holds: places, sense: site}
      lies: {for each: item, in: items, holds: places, sense: item.site}
      has: {for each: item, in: items}
      room: {for each: place, in: places, value: 1}
      done: false
    actions:
      go: {for each: place, in: places, gives: at = place, cost: "distance(at, place)", do: walk}
      take: {for each: item, in: items, needs: [at == lies(item), not has(item)], gives: has(item), do: take}
      store:
        for each: place
        in: places
        where: place > 4
        needs: [at == place, has(all), room(place) >= 1]
        gives: [done, not has(all), room(place) -= 1]
        back off: [1s, 30s]
        do: walk
    goals:
      clear up: {wants: done, back off: [2s, 1m]}
`

func porterGame() *load.Registry[*porter] {
	r, place, item := load.NewRegistry[*porter](), brain.NewKey[siteID]("place"), brain.NewKey[cargo]("item")
	load.Type[siteID](r, "site")
	load.Type[cargo](r, "cargo")
	load.Methods[porter](r, "Distance", "Small", "Large", "Words", "Mixed")
	load.Targets(r, "places", func(p *porter) []siteID { return p.sites })
	load.Targets(r, "items", func(p *porter) []cargo { return p.goods })
	load.TargetInput(r, "toll", func(_ *porter, s siteID) float64 { return float64(s) })
	r.Do("walk", func(c *brain.Context[*porter]) { c.Agent.Site = place.Get(c) })
	r.Do("take", func(c *brain.Context[*porter]) {
		if c.Agent.calls != nil {
			c.Agent.calls = append(c.Agent.calls, item.Get(c).Name)
		}
	})
	return r
}

func newPorter() *porter {
	return &porter{Site: 9, sites: []siteID{1, 3, 5, 7, 9}, goods: []cargo{{"ore", 1}, {"log", 7}}, calls: []string{}}
}

func loadPorter[A any](r *load.Registry[A], changes ...string) (*brain.Definition[A], error) {
	return r.Load(fstest.MapFS{"p.yaml": {Data: []byte(strings.NewReplacer(changes...).Replace(porterFile))}}, "p.yaml")
}

type chosenPlans []string

func (c *chosenPlans) Observe(r brain.Record) {
	if r.Kind == brain.Chosen && r.Label != "" {
		*c = append(*c, fmt.Sprint(r.Label, " for ", r.Value))
	}
}

func TestAFilePlansOverTargets(t *testing.T) {
	const round = "go(7), take(items[1]), go(1), take(items[0]), go(5), store(5) for "
	for want, changes := range map[string][]string{
		round + "18": nil,
		"go(1), take(items[0]), go(7), take(items[1]), store(7) for 27": {`"distance(at, place)"`, `"distance(at, place) + toll"`},
		round + "58": {`gives: has(item)`, `gives: has(item), cost: "small(-1, -3) + large(9, 2) + words('abcdefg', 'a') + mixed(8, 'a')"`},
		round + "24": {`gives: has(item)`, `gives: has(item), cost: at`},
		"take(items[1]), take(items[0]), go(5), store(5) for 16": {
			`needs: [at == lies(item), not has(item)], gives: has(item)`, `gives: [has(item), at = lies(item)], cost: "distance(at, lies)"`,
		},
		round + "26":           {`gives: has(item)`, `gives: has(item), cost: "distance(at, lies(item)) + 4"`},
		"take(items[1]) for 1": {"wants: done", "wants: [lies(all) != at, at != none]", "gives: has(item)", "gives: lies(item) = none", "sense: site}", "sense: 7}", `"distance(at, place)"`, "9"},
	} {
		def, err := loadPorter(porterGame(), changes...)
		require.NoError(t, err)
		var plans chosenPlans
		mind := def.New(1)
		mind.Observe(&plans)
		_, err = mind.Update(newPorter(), 0)
		require.NoError(t, err)
		assert.Equal(t, chosenPlans{want}, plans)
	}
}

func TestAFilesStepsReadTheirTargetsThroughASaveAndAReload(t *testing.T) {
	def, err := loadPorter(porterGame())
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings)
	assert.Contains(t, fmt.Sprint(def.Outline().Nodes), "{for each place in places} {needs place > 4, at == place, has(all), room(place) >= 1} "+
		"{gives done, not has(all), room(place) -= 1} {cost 1} {back off 1s to 30s}")
	assert.Contains(t, fmt.Sprint(def.Outline().Nodes), "{back off 2s to 1m0s}")
	p, mind := newPorter(), def.New(1)
	for range 7 {
		_, err = mind.Update(p, time.Second)
		require.NoError(t, err)
		save, err := mind.Save()
		require.NoError(t, err)
		mind = mind.Definition().New(0)
		require.NoError(t, mind.Load(save))
		tuned, err := loadPorter(porterGame(), "[1s, 30s]", "[2s, 9s]")
		require.NoError(t, err)
		_, err = mind.Reload(p, tuned)
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"log", "ore"}, p.calls)
	assert.Equal(t, siteID(5), p.Site)
	assert.False(t, mind.Running("clear up"))

	if p.calls = nil; !race.Enabled {
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			_ = mind.Stop(p)
			for range 7 {
				_, _ = mind.Update(p, time.Second)
			}
		}))
	}
}

func TestAPlannerWithTargetsRunsWithStubsAndWithACatalogue(t *testing.T) {
	catalogue, err := porterGame().Catalogue()
	require.NoError(t, err)
	for name, r := range map[string]*load.Registry[struct{}]{"stub": load.NewRegistry[struct{}]().Stub(), "catalogue": load.NewRegistry[struct{}]().Import(catalogue)} {
		changes := []string{}
		if name == "stub" {
			changes = []string{"place > 4", "place.open"}
		}
		def, err := loadPorter(r, changes...)
		require.NoError(t, err, name)
		_, err = def.New(1).Update(struct{}{}, 0)
		assert.NoError(t, err, name)
	}
}

func TestMistakesInAPlannerWithTargets(t *testing.T) {
	for want, changes := range map[string][]string{
		`no list of targets "plaecs"; did you mean "places"?`:           {"at: {holds: places", "at: {holds: plaecs"},
		`no list of targets "itmes"`:                                    {"take: {for each: item, in: items", "take: {for each: item, in: itmes"},
		`an action with targets needs both "for each"`:                  {"go: {for each: place, ", "go: {"},
		`a fact with targets needs both "for each"`:                     {"has: {for each: item, ", "has: {"},
		`a fact of targets cannot have "values"`:                        {"value: 1}", "values: [a]}"},
		`cannot have both "holds" and "value"`:                          {"sense: site}", "value: 1}"},
		`cannot have both "retry after" and "back off"`:                 {"back off: [1s, 30s]", "back off: [1s, 30s]\n        retry after: 1s"},
		`BackOff is from 1m0s to 2s`:                                    {"[2s, 1m]", "[1m, 2s]"},
		`is text, and the targets "places" are of type site`:            {"item.site", "item.name"},
		`"has" is kept for each of "items"; write has(item), or`:        {"gives: has(item)", "gives: has"},
		`"has" is kept for each of "items"; write has(all), or use it`:  {"at == place, has(all)", "at == place, has(place)"},
		`"done" is not kept for each target; leave out (all)`:           {"wants: done", "wants: done(all)"},
		`"at" holds a target, and "forge" is not one`:                   {"gives: at = place", "gives: at = forge"},
		`is no way to test this fact; write it as "at == place"`:        {"at == place", "at >= place"},
		`"at" holds one of "places", and "item" is one of "items"`:      {"at == lies(item)", "at == item"},
		`cannot tell which targets go together`:                         {"at == lies(item)", "lies(item) == lies(all)"},
		`a cost can read two targets, and this reads 3`:                 {"gives: has(item)", `gives: has(item), cost: "distance(at, lies) + item.site"`},
		`"place" would be the last target chosen, since this is read o`: {"where: place > 4", "if: place > 4"},
		`for them all; use it in "where" or "cost"`:                     {"where: place > 4", "if: place > 5"},
		`"1s" is not two durations; give a list of 2, as in`:            {"[1s, 30s]", "1s"},
		`use "retry after" or "back off" for a wait`:                    {"back off: [1s, 30s]", "cooldown: 1s"},
		`the targets are a list here; give the name of a list`:          {"        in: places", "        in: [1, 3]"},
		`a clause cannot be for any of "items"; add an action`:          {"wants: done", "wants: has(any)"},
		`add a fact such as {holds: places, sense: "'name'"}`:           {"at == place", "at == home"},
		`"at" is a fact of the planner; test it in "needs"`:             {"where: place > 4", "where: place != at"},
		`"room" is a fact of the planner`:                               {`"distance(at, place)"`, `"room(place)"`},
		`"lies" is a fact of the planner`:                               {`"distance(at, place)"`, `"lies(place)"`},
	} {
		_, err := loadPorter(porterGame(), changes...)
		if assert.ErrorContains(t, err, want) {
			assert.Regexp(t, `^p\.yaml:\d+:\d+: [^\n]*$`, err.Error(), "one mistake gives one error, with its place")
		}
	}
}

func TestACostThatMissesThePlanGetsAWarning(t *testing.T) {
	for want, changes := range map[string][]string{
		`p.yaml:14:66: planner: "site" is read before the plan starts, and is the same for every step; for where the plan has got to, read the fact "at"`: {
			"distance(at, place)", "distance(site, place)",
		},
		`"item.site" is read before the plan starts`:                     {"gives: has(item)", `gives: [has(item), lies(item) = none], cost: item.site`},
		`"item" is the target of the last "take" that ran`:               {"distance(at, place)", "distance(at, item.site)"},
		`p.yaml:19:16: planner: "item" is the target of the last "take"`: {"place > 4", "place > item.site"},
		"": {"gives: has(item)", `gives: has(item), cost: item.site`}, // no action moves an item
	} {
		def, err := loadPorter(porterGame(), changes...)
		require.NoError(t, err)
		if warnings := def.Outline().Warnings; want == "" {
			assert.Empty(t, warnings)
		} else if assert.Len(t, warnings, 1, want) {
			assert.ErrorContains(t, warnings[0], want)
		}
	}
}
