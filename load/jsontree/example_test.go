package jsontree_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/jsontree"
)

type Guard struct{}

type MoveTo struct {
	Place string
	Speed float64
}

func (m *MoveTo) Update(*brain.Context[*Guard]) brain.Status {
	fmt.Println("to the", m.Place, "at", m.Speed)
	return brain.Success
}

func Example() {
	trees := fstest.MapFS{"guard.json": {Data: []byte(`{"Tree": {"Root": {
	  "NodeType": "Sequence",
	  "ChildNodes": [
	    {"NodeType": "Task", "TaskType": "MoveTo", "NodeName": "Hurry", "TaskData": {"Place": "gate", "Speed": 3}},
	    {"NodeType": "Task", "NodeName": "MoveTo"}
	  ]
	}}}`)}}

	reg := load.NewRegistry[*Guard]()
	load.Task(reg, "MoveTo", &MoveTo{Place: "tower", Speed: 1})

	def, err := reg.Load(trees, "guard.json", jsontree.Format())
	if err != nil {
		log.Fatal(err)
	}
	if _, err := def.New(1).Update(&Guard{}, 0); err != nil {
		log.Fatal(err)
	}
	// Output:
	// to the gate at 3
	// to the tower at 1
}
