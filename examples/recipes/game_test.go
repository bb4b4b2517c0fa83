package recipes_test

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// Monster is the agent of every recipe.
type Monster struct {
	Name    string
	threats map[string]float64
	journal *[]string
}

type (
	Context   = brain.Context[*Monster]
	Behaviour = brain.Behaviour[*Monster]
)

// Enemies lists those who have any threat, in a fixed order.
func (m *Monster) Enemies() []string { return slices.Sorted(maps.Keys(m.threats)) }

// Threat is how much the monster hates an enemy.
func (m *Monster) Threat(enemy string) float64 { return m.threats[enemy] }

// say notes what a monster does, and when.
func say(text string) func(*Context) {
	return func(c *Context) {
		*c.Agent.journal = append(*c.Agent.journal, fmt.Sprint(c.Now(), " ", c.Agent.Name, " ", text))
	}
}

func act(text string) Behaviour { return brain.Do(text, say(text)) }

// A scene is a few monsters with one definition, in frames of a second.
type scene struct {
	monsters []*Monster
	minds    []*brain.Brain[*Monster]
	journal  []string
}

func newScene(def *brain.Definition[*Monster], names ...string) *scene {
	s := new(scene)
	for _, name := range names {
		s.monsters = append(s.monsters, &Monster{Name: name, threats: map[string]float64{}, journal: &s.journal})
		s.minds = append(s.minds, def.New(1))
	}
	return s
}

func (s *scene) play(seconds int) {
	for range seconds {
		for i, mind := range s.minds {
			_, err := mind.Update(s.monsters[i], time.Second)
			orExit(err)
		}
	}
}

// send tells the first monster of some events.
func (s *scene) send(events ...string) {
	for _, event := range events {
		orExit(s.minds[0].Send(s.monsters[0], event))
	}
}

func compile(root Behaviour) *brain.Definition[*Monster] {
	def, err := brain.Compile(root)
	orExit(err)
	return def
}

func show(journal []string) {
	for _, line := range journal {
		fmt.Println(line)
	}
}

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
