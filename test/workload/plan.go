package workload

import (
	"fmt"
	"strings"

	"github.com/wits/wits/goap"
)

// A Task is a planning problem on booleans. Each list is of names, and "!" negates one.
type Task struct {
	Name        string
	Rules       []Rule
	Start, Goal string
	Cost        float64 // of the cheapest plan
}

// A Rule is an action of a Task.
type Rule struct {
	Name, Needs, Gives string
	Cost               float64
}

// Add adds a Rule with a name of its own.
func (t *Task) Add(needs, gives string, cost int) {
	t.Rules = append(t.Rules, Rule{fmt.Sprint("a", len(t.Rules)), needs, gives, float64(cost)})
}

func soldierTask() Task {
	t := Task{Name: "soldier", Start: "gun enemy bomb alive", Goal: "!enemy alive", Cost: 4}
	t.Add("gun", "seen", 1)
	t.Add("seen", "near", 1)
	t.Add("seen loaded", "aimed", 1)
	t.Add("aimed", "!enemy", 1)
	t.Add("gun", "loaded", 1)
	t.Add("bomb near", "!alive !enemy", 1)
	t.Add("seen", "!near", 1)
	return t
}

func craftTask() Task {
	t := Task{Name: "craft", Goal: "t9", Cost: 37}
	earlier := ""
	for i := range 10 {
		material, tool := fmt.Sprint("m", i), fmt.Sprint("t", i)
		t.Add(earlier+" !"+material, material, 1+i%3)
		t.Add(material, tool+" !"+material, 2)
		t.Add(earlier, tool, 4+i%2)
		earlier = tool
	}
	return t
}

// Gripper is the Task with the longest plan.
func Gripper() Task {
	t := Task{Name: "gripper", Start: "robot-a free-left free-right", Cost: 17}
	t.Add("robot-a", "robot-b !robot-a", 1)
	t.Add("robot-b", "robot-a !robot-b", 1)
	for ball := range 6 {
		t.Start += fmt.Sprintf(" %d-a", ball)
		t.Goal += fmt.Sprintf(" %d-b", ball)
		for _, room := range []string{"a", "b"} {
			for _, hand := range []string{"left", "right"} {
				lies, held := fmt.Sprintf("%d-%s", ball, room), fmt.Sprintf("%d-%s", ball, hand)
				t.Add(lies+" robot-"+room+" free-"+hand, held+" !"+lies+" !free-"+hand, 1)
				t.Add(held+" robot-"+room, lies+" free-"+hand+" !"+held, 1)
			}
		}
	}
	return t
}

func clutterTask() Task {
	t := soldierTask()
	t.Name = "clutter"
	for i := range 993 {
		j := fmt.Sprint("j", i%20)
		t.Add("!"+j, j, 1+i/20%3)
	}
	return t
}

// Tasks returns the planning workloads.
func Tasks() []Task { return []Task{soldierTask(), craftTask(), Gripper(), clutterTask()} }

// Literals turns a list of names into what yes and no make of them.
func Literals[F, T any](list string, fact func(string) F, yes, no func(F) T) (out []T) {
	for _, name := range strings.Fields(list) {
		if name, negated := strings.CutPrefix(name, "!"); negated {
			out = append(out, no(fact(name)))
		} else {
			out = append(out, yes(fact(name)))
		}
	}
	return out
}

// Describe returns a Task as a domain and its goal.
func Describe[A any](t Task) (*goap.Domain[A], *goap.Goal[A]) {
	d := goap.NewDomain[A]()
	facts := map[string]*goap.Bool[A]{}
	fact := func(name string) *goap.Bool[A] {
		if facts[name] == nil {
			facts[name] = d.Bool(name)
		}
		return facts[name]
	}
	for _, r := range t.Rules {
		d.Action(r.Name).Cost(r.Cost).
			Needs(Literals(r.Needs, fact, (*goap.Bool[A]).True, (*goap.Bool[A]).False)...).
			Gives(Literals(r.Gives, fact, (*goap.Bool[A]).Set, (*goap.Bool[A]).Clear)...)
	}
	d.Assume(Literals(t.Start, fact, (*goap.Bool[A]).Set, (*goap.Bool[A]).Clear)...)
	return d, d.Goal(t.Name, Literals(t.Goal, fact, (*goap.Bool[A]).True, (*goap.Bool[A]).False)...)
}
