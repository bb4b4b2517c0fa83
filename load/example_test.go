package load_test

import (
	"encoding/json"
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/load"
)

type Guard struct {
	HP       float64
	Distance float64
}

func (g *Guard) Sees() bool { return g.Distance < 10 }

type Chase struct {
	Speed float64
}

func (ch *Chase) Update(*brain.Context[*Guard]) brain.Status {
	fmt.Println("chase at", ch.Speed)
	return brain.Running
}

func patrol(*brain.Context[*Guard]) brain.Status {
	fmt.Println("patrol")
	return brain.Running
}

func guardRegistry() *load.Registry[*Guard] {
	reg := load.NewRegistry[*Guard]()
	load.Task(reg, "chase", &Chase{Speed: 1})
	reg.Action("patrol", patrol)
	reg.If("sees player", (*Guard).Sees)
	return reg
}

var brains = fstest.MapFS{"guard.yaml": {Data: []byte(`
wits: 1
subtrees:
  hunt:
    guard: sees_player && hp > 0.3
    do:
      chase: {speed: $(hp * 4)}
brain:
  reactive selector: [hunt, patrol]
`)}}

func Example() {
	reg := guardRegistry()
	def, err := reg.Load(brains, "guard.yaml")
	if err != nil {
		log.Fatal(err)
	}
	mind := def.New(1)

	for _, distance := range []float64{20, 5} {
		if _, err := mind.Update(&Guard{HP: 0.5, Distance: distance}, time.Second/60); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// patrol
	// chase at 2
}

func ExampleRegistry_Load_mistakes() {
	_, err := guardRegistry().Load(fstest.MapFS{"guard.yaml": {Data: []byte(`wits: 1
brain:
  - chase: {sped: 2}
  - wait: 3
  - partol
`)}}, "guard.yaml")
	fmt.Println(err)
	// Output:
	// guard.yaml:3:13: chase: "chase" has no parameter "sped"; did you mean "speed"?
	// guard.yaml:4:11: wait: "3" has no unit; write a duration as 1.5s or 1500ms
	// guard.yaml:5:5: partol: no action "partol"; did you mean "patrol"?
}

func ExampleRegistry_Build() {
	reg := guardRegistry()
	doc, err := load.Reader{FS: brains}.Read("guard.yaml")
	if err != nil {
		log.Fatal(err)
	}
	hunt, variables, err := reg.Build(doc, "hunt")
	if err != nil {
		log.Fatal(err)
	}
	def, err := brain.Compile(bt.Timeout(time.Minute, hunt), variables...)
	fmt.Println(def.Outline().Path(3), err)
	// Output: hunt/chase <nil>
}

func ExampleRegistry_Import() {
	reg := guardRegistry()
	catalogue, err := reg.Catalogue()
	if err != nil {
		log.Fatal(err)
	}
	saved, err := json.MarshalIndent(catalogue, "", "  ")
	if err != nil {
		log.Fatal(err)
	}

	// Elsewhere, with no game:
	var read load.Catalogue
	if err := json.Unmarshal(saved, &read); err != nil {
		log.Fatal(err)
	}
	doc, _ := load.Reader{FS: brains}.Read("guard.yaml") // Check repeats its mistakes
	fmt.Println(load.NewRegistry[struct{}]().Import(&read).Check(doc))
	// Output: <nil>
}

func ExampleReader_Value() {
	folder := fstest.MapFS{"wave.yaml": {Data: []byte("guards: 4\nevery: 30")}}
	file, err := load.Reader{FS: folder}.Value("wave.yaml")
	if err != nil {
		log.Fatal(err)
	}
	var wave struct {
		Guards int
		Every  time.Duration
	}
	fmt.Println(file.Decode(&wave))
	// Output: wave.yaml:2:8: "30" has no unit; write a duration as 1.5s or 1500ms
}
