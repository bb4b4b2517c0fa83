// Package btcpp reads and writes the XML of BehaviorTree.CPP and its editor, Groot.
//
//	reg := load.NewRegistry[*Guard]()
//	load.Task(reg, "MoveTo", &MoveTo{Speed: 1})
//	reg.If("SeesPlayer", (*Guard).Sees)
//
//	def, err := reg.Load(os.DirFS("trees"), "guard.xml", btcpp.Format())
//	xml, err := btcpp.Export(def.Outline())
//
// It reads formats 3 and 4, with their scripts, and writes format 4. Whatever has no faithful
// equivalent, in either direction, is refused by name and place.
//
// The nodes, and what differs, are listed in docs/btcpp.md.
package btcpp
