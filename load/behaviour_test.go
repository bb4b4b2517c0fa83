package load_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/load"
)

// runs pairs files with what the agent says under them.
var runs = []struct {
	name, file string
	want       []string
}{
	{"defaults", `brain: show`, []string{"start ", "0 0 0 false {0 0} [] map[] 0 &{1 2} <nil> <nil>"}},
	{"literals", `
variables: {a: 0, b: 5}
brain:
  - show: {note: $$5, small: -3, big: 18446744073709551615, ratio: 0.5, loud: yes, to: [3, 4], route: [{x: 1}], prices: {axe: 0x10},
           mood: angry, at: {y: 9}, foe: null, extra: 1.5, counter: $a, counters: [a, $b]}
  - tell: $(a * 10 + b)`,
		[]string{"start $5", "-3 18446744073709551615 0.5 true {3 4} [{1 0}] map[axe:16] 1 &{1 9} <nil> 1.5", "26"}},
	{"bound fields are filled at each start", `
variables: {n: 1, spot: , way: {type: list of vec, value: [[5, 6]]}}
brain:
  repeat: 2
  do:
    - show: {note: $place, small: $n, ratio: $(hp / 2), to: $spot, route: $way, foe: $target, loud: $(n > 1)}
    - {set: n, to: $(n + 1)}
    - {set: spot, to: $home}`,
		[]string{"start keep", "1 0 0.2 false {0 0} [{5 6}] map[] 0 &{1 2} orc <nil>", "start keep", "2 0 0.2 true {7 8} [{5 6}] map[] 0 &{1 2} orc <nil>"}},
	{"a value passes down three subtrees", `
subtrees:
  a: {variables: {k: }, do: b}
  b: [roar, c]
  c: {tell: $k}
brain: {a: {k: 7}}`, []string{"roar", "7"}},
	{"a parameter is a constant or another name", `
variables: {mine: 1}
subtrees:
  bump: {parameters: {x: , by: 1}, do: {set: x, to: $(x + by)}}
  pass: {parameters: {y: }, do: {bump: {x: $y, by: 10}}}
brain: [{bump: {x: $mine}}, {pass: $mine}, {tell: $mine}]`, []string{"12"}},
	{"own variables are fresh, hidden and can be added by a use", `
variables: {n: 100}
subtrees:
  count: {variables: {n: 0}, do: [{set: n, to: $(n + 1)}, {tell: $n}]}
  peek: {name: inner, tell: $n}
brain: [count, count, {count: {n: $n}}, {run: peek, variables: {n: 5}}, {run: count, variables: {n: 8}}, peek]`,
		[]string{"1", "1", "101", "5", "9", "101"}},
	{"behaviours and conditions as parameters", `
subtrees:
  both: {parameters: {what: , only: true}, do: {guard: $only, do: [$what, $what]}}
brain: {selector: [{both: {what: idle, only: hp > 1}}, {both: {what: {both: {what: roar}}}}]}`, []string{"roar", "roar", "roar", "roar"}},
	{"a subtree wraps the action of its name", `
subtrees: {say: {say: hello}}
brain: say`, []string{"hello"}},
	{"names in expressions", `
constants: {low water: 0.5, twice low: $(low_water * 2), places: [keep, gate], pause: 150ms}
conditions:
  weak: hp < low_water
  stunned: stunned
  ready: {all: [weak, {within: 9}]}
brain:
  - check: ready AND is_hurt && hurt && !stunned && place in places && mood == "calm" && target.name == "orc"
  - check: {check: within, with: {n: $(distance + 1)}}
  - tell: "$(weak ? nerve + twice_low : 0)"
  - wait until: late && now > pause
  - tell: $frames`, []string{"1.2", "3"}},
	{"numbers in quotation marks", `
constants: {code: "7"}
variables: {n: "2"}
brain: [{check: code == "7" && code > n}, {tell: $(n + code)}]`, []string{"9"}},
	{"stacks", `
variables: {todo: [], item: }
brain:
  - {push: 1, onto: todo}
  - {push: $(ammo + 0.5), onto: todo}
  - {tell: $(len(todo))}
  - {for each: item, in: todo, do: {tell: $item}}`, []string{"2", "2.5", "1"}},
	{"hooks and events", `
variables: {log: {type: list of text}, n: 1, got: }
brain:
  machine:
    states:
      a:
        enter: [{push: a, onto: log}, {clear: n}, {send: hit.hard, value: $(ammo * 3)}]
        transitions:
          - {on: hit, if: event.value < 5, do: {say: soft}}
          - {on: hit, if: event.value % 2 == 0 && event.name endsWith "hard", do: [{set: got, to: $event.name}, {send: word, value: hi}], go to: b}
      b:
        transitions: {on: word, if: event.value == "hi" && !event.value, do: {send: go}, go to: c}
      c:
        enter: [{run: say, with: $got}, {say: "$log[0]"}, {tell: $n}]
        transitions: {on: go, go to: d}
      d: [{send: x, value: 1s}, {say: done}]`, []string{"hit.hard", "a", "0", "done"}},
	{"targets", `
variables: {victim: , lane: }
brain:
  - reasoner:
      finishes: true
      options:
        hit: {for each: victim, in: foes, where: victim.hp > 0, consider: 1 - victim.hp, do: {aim: $victim}}
  - reasoner:
      finishes: true
      options:
        walk: {for each: lane, in: lanes, where: lane != 3, consider: lane / 3, rank: ammo, do: {tell: $lane}}`, []string{"aim at imp", "2"}},
	{"plans", `
constants: {enough: 2}
variables: {open: false}
brain:
  planner:
    finishes: true
    facts: {open: open, loot: 0}
    actions:
      grab: {needs: open, gives: loot += 1, cost: frames, do: {say: grab}}
      unlock: {gives: open, do: [{say: unlock}, {set: open, to: true}]}
    goals:
      rich: {wants: loot >= enough, score: 2}`, []string{"unlock", "grab", "grab"}},
	{"aliases and merges", `
constants: {base: &base {note: hi, small: 1}}
brain:
  - &call {say: once}
  - *call
  - show: {<<: *base, small: 2}`, []string{"once", "once", "start hi", "2 0 0 false {0 0} [] map[] 0 &{1 2} <nil> <nil>"}},
}

func newBoss() *boss {
	return &boss{
		HP: 0.4, Distance: 6, Ammo: 2, Place: "keep", Home: vec{7, 8}, Target: &foe{Name: "orc"},
		Foes: []*foe{{"ghost", 0}, {"ogre", 0.9}, {"imp", 0.2}},
	}
}

func TestRuns(t *testing.T) {
	for _, c := range runs {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.want, play(t, mustCompile(t, c.file), newBoss(), 10)) })
	}
}

func TestTheGamesVariables(t *testing.T) {
	r := registry()
	load.Variable(r, score)
	def, err := compile(r, "variables: {score: 4, alarm: {type: bool, shared: true}, lonely: {type: int}}\n"+
		"brain: [{check: alarm && lonely == 0}, {set: score, to: $(score * 2)}]")
	require.NoError(t, err)
	board, err := brain.NewBoard(brain.NewSharedKey[bool]("alarm").Is(true))
	require.NoError(t, err)
	mind := def.New(1)
	require.NoError(t, mind.Share(board))
	_, err = mind.Update(new(boss), 0)
	require.NoError(t, err)
	assert.Equal(t, 8, score.Get(mind))
	require.Len(t, def.Outline().Warnings, 1)
	assert.ErrorContains(t, def.Outline().Warnings[0], `"lonely" is read and never written`)
}

func TestAgentThatIsNotAPointer(t *testing.T) {
	type entity struct {
		ID   int
		Self *foe
	}
	r := load.NewRegistry[entity]()
	r.If("odd", func(e entity) bool { return e.ID%2 == 1 })
	def, err := r.Load(files("b.yaml", "{wits: 1, brain: {check: id > 2 && odd && self.hp == 1}}"), "b.yaml")
	require.NoError(t, err)
	mind, self := def.New(1), &foe{HP: 1}
	for id, want := range map[int]brain.Status{1: brain.Failure, 3: brain.Success, 4: brain.Failure} {
		var got brain.Status
		assert.Zero(t, testing.AllocsPerRun(10, func() { got, _ = mind.Update(entity{id, self}, 0) }))
		assert.Equal(t, want, got)
	}
}

func TestFramesDoNotAllocate(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector empties pools")
	}
	def := mustCompile(t, `
variables: {n: 0, spot: {type: vec}, victim: , word: hi, way: [1, 2]}
brain:
  - check: hp < 0.5 && !stunned && hurt && is_hurt && (late || true) && target.hp >= 0 && foes[1].name != word
  - {set: n, to: $(n + 1)}
  - {set: spot, to: $home}
  - check: spot.x == 7 && n > 0 && 2 in way && len(way) == 2
  - within: $(n * 100)
  - swing: {damage: $n}
  - reasoner: {finishes: true, options: {hit: {for each: victim, in: foes, consider: [victim.hp, weakness], do: roar}}}`)
	b, mind := newBoss(), def.New(1)
	b.quiet = true
	var status brain.Status
	assert.Zero(t, testing.AllocsPerRun(200, func() { status, _ = mind.Update(b, time.Second) }))
	assert.Equal(t, brain.Success, status)
}

func TestReloadKeepsWhatIsNamed(t *testing.T) {
	before := mustCompile(t, "subtrees: {nap: [{say: asleep}, {wait: 1s}, {say: awake}]}\nbrain: {parallel: [nap]}")
	after := mustCompile(t, "subtrees: {nap: [{say: asleep}, {wait: 1s}, {say: up}]}\nbrain: {parallel: [roar, nap]}")
	b, mind := new(boss), before.New(1)
	_, err := mind.Update(b, 0)
	require.NoError(t, err)
	_, err = mind.Reload(b, after)
	require.NoError(t, err)
	_, err = mind.Update(b, time.Second)
	require.NoError(t, err)
	assert.Equal(t, []string{"asleep", "roar", "up"}, b.calls)
}
