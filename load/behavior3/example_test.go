package behavior3_test

import (
	"fmt"
	"log"
	"os"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/behavior3"
)

type Monster struct {
	HP    int
	Place string
}

type MoveTo struct {
	Place string
	Steps int
	taken int
}

func (m *MoveTo) Update(c *brain.Context[*Monster]) brain.Status {
	if m.taken++; m.taken < m.Steps {
		return brain.Running
	}
	c.Agent.Place = m.Place
	return brain.Success
}

var trees = os.DirFS("testdata")

func Example() {
	reg := load.NewRegistry[*Monster]()
	load.Task(reg, "MoveTo", &MoveTo{Steps: 1})
	reg.If("IsHurt", func(m *Monster) bool { return m.HP < 30 })
	load.DoWith(reg, "Log", struct{ Info string }{}, func(_ *brain.Context[*Monster], p struct{ Info string }) {
		fmt.Println(p.Info)
	})

	def, err := reg.Load(trees, "monster.b3", behavior3.Format())
	if err != nil {
		log.Fatal(err)
	}
	mind, monster := def.New(1), &Monster{}
	for _, hp := range []int{100, 20, 20} {
		monster.HP = hp
		status, err := mind.Update(monster, 0)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(status, "at the", monster.Place)
	}
	// Output:
	// success at the gate
	// ouch
	// running at the gate
	// running at the den
}

func Example_oneTreeOfAProject() {
	reg := load.NewRegistry[*Monster]().Stub()
	doc, err := load.Reader{FS: trees, Formats: []load.Format{behavior3.Format()}}.Read("monster.b3")
	if err != nil {
		log.Fatal(err)
	}
	root, variables, err := reg.Build(doc, "Retreat")
	if err != nil {
		log.Fatal(err)
	}
	def, err := brain.Compile(root, variables...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Subtrees(), def.Outline().Nodes[0].Name)
	// Output: [Monster Retreat] Retreat
}
