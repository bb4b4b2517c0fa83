package zone_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/zone"
)

type Troll struct{ HP int }

type Trolls map[crowd.Handle]*Troll

func (t Trolls) Arrive(a zone.Arrival) error {
	var troll Troll
	if err := json.Unmarshal(a.Data, &troll); err != nil {
		return err
	}
	t[a.Handle] = &troll
	return nil
}

func (t Trolls) Save(h crowd.Handle) ([]byte, error) { return json.Marshal(t[h]) }

func (t Trolls) Leave(h crowd.Handle) { delete(t, h) }

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "nats")
	orExit(err)
	defer os.RemoveAll(dir)
	embedded, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true})
	orExit(err)
	embedded.Start()
	defer embedded.Shutdown()
	embedded.ReadyForConnections(time.Minute)
	conn, err := nats.Connect(embedded.ClientURL(), nats.MaxReconnects(-1), nats.Timeout(time.Minute))
	orExit(err)
	defer conn.Close()

	awake := false
	def, err := brain.Compile(bt.Sequence(
		bt.WaitForEvent[*Troll]("horn"),
		brain.Do("wake", func(c *brain.Context[*Troll]) { fmt.Println("a troll wakes, with", c.Agent.HP, "HP"); awake = true }),
	))
	orExit(err)

	ctx := context.Background()
	join := func(name string) *zone.Zone { // each would be a process of its own
		trolls := Trolls{}
		horde, err := crowd.New(def, func(h crowd.Handle) *Troll { return trolls[h] }, crowd.Options[*Troll]{})
		orExit(err)
		z, err := zone.Join(ctx, conn, horde, trolls, zone.Options{Realm: "azure", Name: name})
		orExit(err)
		return z
	}
	north, south := join("north"), join("south")

	const dt = time.Second / 60
	orExit(north.Spawn("troll-1", 1, []byte(`{"HP": 40}`)))
	for frames := time.Tick(dt); !awake; <-frames {
		for _, z := range []*zone.Zone{north, south} {
			if err := z.Update(dt); err != nil {
				log.Print(err) // none stops the zone
			}
		}
		if _, ok := north.Handle("troll-1"); ok {
			orExit(north.HandOff("troll-1", "south"))
			orExit(north.Send("troll-1", "horn")) // which it hears in the south
		}
	}
	for id := range south.All() {
		fmt.Println(id, "is in the south")
	}
	orExit(north.Close(ctx))
	orExit(south.Close(ctx))
	// Output:
	// a troll wakes, with 40 HP
	// troll-1 is in the south
}
