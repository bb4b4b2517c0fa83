package btcpp_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

type MoveTo struct {
	Place string
	Speed float64
}

func (m *MoveTo) Update(*brain.Context[*Guard]) brain.Status {
	fmt.Println("to the", m.Place, "at", m.Speed)
	return brain.Success
}

func Example() {
	trees := fstest.MapFS{"guard.xml": {Data: []byte(`
<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <IfThenElse>
      <SeesPlayer/>
      <SubTree ID="Hurry" goal="gate"/>
      <MoveTo place="tower"/>
    </IfThenElse>
  </BehaviorTree>
  <BehaviorTree ID="Hurry">
    <MoveTo place="{goal}" speed="3"/>
  </BehaviorTree>
</root>`)}}

	reg := load.NewRegistry[*Guard]()
	load.Task(reg, "MoveTo", &MoveTo{Speed: 1})
	reg.If("SeesPlayer", (*Guard).Sees)

	def, err := reg.Load(trees, "guard.xml", btcpp.Format())
	if err != nil {
		log.Fatal(err)
	}

	mind := def.New(1)
	for _, alert := range []bool{false, true} {
		if _, err := mind.Update(&Guard{Alert: alert}, time.Second/60); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// to the tower at 1
	// to the gate at 3
}

func ExampleExport() {
	def, err := brain.Compile(bt.Timeout(5*time.Second, brain.Task("MoveTo", &MoveTo{Place: "gate"})))
	if err != nil {
		log.Fatal(err)
	}
	xml, err := btcpp.Export(def.Outline())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", xml)
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <root BTCPP_format="4" main_tree_to_execute="Main">
	//   <BehaviorTree ID="Main">
	//     <Timeout msec="5000">
	//       <Action ID="MoveTo" Place="gate"/>
	//     </Timeout>
	//   </BehaviorTree>
	//   <TreeNodesModel>
	//     <Action ID="MoveTo" editable="true">
	//       <input_port name="Place"/>
	//     </Action>
	//   </TreeNodesModel>
	// </root>
}
