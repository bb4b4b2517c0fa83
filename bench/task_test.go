package bench

import "fmt"

// A task is a planning problem on booleans. Each list is of names, and "!" negates one.
type task struct {
	name        string
	rules       []rule
	start, goal string
	cost        float64 // of the cheapest plan
}

type rule struct {
	name, needs, gives string
	cost               float64
}

func (t *task) add(needs, gives string, cost int) {
	t.rules = append(t.rules, rule{fmt.Sprint("a", len(t.rules)), needs, gives, float64(cost)})
}

func soldierTask() task {
	t := task{name: "soldier", start: "gun enemy bomb alive", goal: "!enemy alive", cost: 4}
	t.add("gun", "seen", 1)
	t.add("seen", "near", 1)
	t.add("seen loaded", "aimed", 1)
	t.add("aimed", "!enemy", 1)
	t.add("gun", "loaded", 1)
	t.add("bomb near", "!alive !enemy", 1)
	t.add("seen", "!near", 1)
	return t
}

func craftTask() task {
	t := task{name: "craft", goal: "t9", cost: 37}
	earlier := ""
	for i := range 10 {
		material, tool := fmt.Sprint("m", i), fmt.Sprint("t", i)
		t.add(earlier+" !"+material, material, 1+i%3)
		t.add(material, tool+" !"+material, 2)
		t.add(earlier, tool, 4+i%2)
		earlier = tool
	}
	return t
}

func gripperTask() task {
	t := task{name: "gripper", start: "robot-a free-left free-right", cost: 17}
	t.add("robot-a", "robot-b !robot-a", 1)
	t.add("robot-b", "robot-a !robot-b", 1)
	for ball := range 6 {
		t.start += fmt.Sprintf(" %d-a", ball)
		t.goal += fmt.Sprintf(" %d-b", ball)
		for _, room := range []string{"a", "b"} {
			for _, hand := range []string{"left", "right"} {
				lies, held := fmt.Sprintf("%d-%s", ball, room), fmt.Sprintf("%d-%s", ball, hand)
				t.add(lies+" robot-"+room+" free-"+hand, held+" !"+lies+" !free-"+hand, 1)
				t.add(held+" robot-"+room, lies+" free-"+hand+" !"+held, 1)
			}
		}
	}
	return t
}

func clutterTask() task {
	t := soldierTask()
	t.name = "clutter"
	for i := range 993 {
		j := fmt.Sprint("j", i%20)
		t.add("!"+j, j, 1+i/20%3)
	}
	return t
}
