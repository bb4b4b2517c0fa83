package brain_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
)

type Archer struct{ Arrows int }

type Target struct{ ID int }

var targets = map[int]*Target{7: {ID: 7}}

// Volley shoots an arrow a frame.
type Volley struct {
	Arrows int
	shot   int
	at     *Target
}

func (v *Volley) Start(*brain.Context[*Archer]) { v.at = targets[7] }

func (v *Volley) Update(c *brain.Context[*Archer]) brain.Status {
	c.Agent.Arrows--
	if v.shot++; v.shot < v.Arrows {
		return brain.Running
	}
	return brain.Success
}

func (v *Volley) End(_ *brain.Context[*Archer], how brain.Status) {
	fmt.Println("volley:", how, "after", v.shot)
}

func archery(name string, arrows int) *brain.Definition[*Archer] {
	def, err := brain.Compile(brain.Task(name, &Volley{Arrows: arrows}))
	orExit(err)
	return def
}

func shoot(mind *brain.Brain[*Archer], archer *Archer, frames int) {
	for range frames {
		_, err := mind.Update(archer, time.Second/60)
		orExit(err)
	}
}

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleBrain_Snapshot() {
	mind, archer := archery("volley", 5).New(1), &Archer{Arrows: 20}
	shoot(mind, archer, 1)

	var past brain.Snapshot // keep a ring of these, one for each frame
	orExit(mind.Snapshot(&past))
	archerThen := *archer // the agent is the game's to copy

	shoot(mind, archer, 2)

	orExit(mind.Restore(&past))
	*archer = archerThen

	shoot(mind, archer, 4)
	fmt.Println(archer.Arrows, "arrows left")
	// Output:
	// volley: success after 5
	// 15 arrows left
}

func ExampleCompare() {
	var ours, theirs brain.Snapshot
	for arrows, into := range map[int]*brain.Snapshot{5: &ours, 6: &theirs} {
		mind := archery("volley", arrows).New(1)
		shoot(mind, new(Archer), 1)
		orExit(mind.Snapshot(into))
	}

	if ours.Checksum() != theirs.Checksum() {
		fmt.Println(brain.Compare(&ours, &theirs))
	}
	// Output: volley: task.Arrows: 5 against 6
}

var targetCodec = brain.NewCodec("target",
	func(t *Target) (int, error) { return t.ID, nil },
	func(id int) (*Target, error) {
		if t, ok := targets[id]; ok {
			return t, nil
		}
		return nil, fmt.Errorf("there is no target %d", id)
	})

func ExampleBrain_Save() {
	def, archer := archery("volley", 5), &Archer{Arrows: 20}
	mind := def.New(1)
	shoot(mind, archer, 2)

	save, err := mind.Save(targetCodec)
	orExit(err)
	data, err := save.MarshalBinary() // or json.Marshal(save)
	orExit(err)

	// Later, in another process:
	var read brain.Save
	orExit(read.UnmarshalBinary(data))
	mind = def.New(0)
	orExit(mind.Load(read, targetCodec))

	shoot(mind, archer, 3)
	// Output: volley: success after 5
}

func ExampleBrain_Migrate() {
	old := archery("volley", 5).New(1)
	shoot(old, new(Archer), 2)
	save, err := old.Save(targetCodec)
	orExit(err)
	mind := archery("barrage", 5).New(0)

	err = mind.Load(save, targetCodec)
	if errors.Is(err, brain.ErrChanged) {
		var report brain.Report
		report, err = mind.Migrate(save, targetCodec)
		fmt.Print(report)
	}
	orExit(err)
	// Output: fresh volley: it is no longer in the definition
}

func ExampleBrain_Reload() {
	mind, archer := archery("volley", 5).New(1), new(Archer)
	shoot(mind, archer, 2)
	tuned := archery("volley", 2)

	report, err := mind.Reload(archer, tuned)
	orExit(err)
	fmt.Print(report)

	shoot(mind, archer, 5)
	// Output:
	// kept  volley: its settings have changed, and it keeps the old ones until its next run
	// volley: success after 5
	// volley: success after 2
}
