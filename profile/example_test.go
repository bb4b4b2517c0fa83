package profile_test

import (
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/profile"
)

const dt = time.Second / 60

type Guard struct{ walled bool }

// toil stands for a game's own work.
func toil(d time.Duration) {
	for began, spent := time.Now(), time.Duration(0); spent < d; {
		spent = time.Since(began)
	}
}

// behaviour looks out, and walks, which a guard that is walled in never finishes.
func behaviour() brain.Behaviour[*Guard] {
	sees := brain.If("sees player", func(*Guard) bool {
		toil(time.Microsecond)
		return false
	})
	walk := brain.Action("walk", func(c *brain.Context[*Guard]) brain.Status {
		if toil(3 * time.Microsecond); c.Agent.walled || c.Rand().IntN(10) > 0 {
			return brain.Running
		}
		return brain.Success
	})
	return brain.Named("guard", bt.ReactiveSelector(
		brain.Named("fight", bt.Guard(sees, bt.Send[*Guard]("alarm"))),
		brain.Named("patrol", bt.Sequence(walk, bt.Wait[*Guard](time.Second))),
	))
}

func newCrowd(def *brain.Definition[*Guard], all []Guard) *crowd.Crowd[*Guard] {
	guards, err := crowd.New(def, func(h crowd.Handle) *Guard { return &all[h.Index()] }, crowd.Options[*Guard]{})
	if err != nil {
		log.Fatal(err)
	}
	for i := range all {
		if _, err := guards.Spawn(uint64(i)); err != nil {
			log.Fatal(err)
		}
	}
	return guards
}

func compile() *brain.Definition[*Guard] {
	def, err := brain.Compile(behaviour())
	if err != nil {
		log.Fatal(err)
	}
	return def
}

func Example() {
	guards := newCrowd(compile(), make([]Guard, 1000))

	p, err := profile.New(profile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for range 600 {
		if err := profile.Update(p, guards, dt); err != nil { // in place of guards.Update(dt)
			log.Print(err)
		}
	}
	fmt.Print(p.Profile())
}

func ExampleFrame() {
	def, all := compile(), make([]Guard, 2)
	minds := []*brain.Brain[*Guard]{def.New(1), def.New(2)}
	p, err := profile.New(profile.Options{Every: 1})
	if err != nil {
		log.Fatal(err)
	}
	for range 10 {
		profile.Frame(p, minds, func() {
			for i, mind := range minds {
				if _, err := mind.Update(&all[i], dt); err != nil {
					log.Print(err)
				}
			}
		})
	}
	for _, n := range p.Profile().Nodes[:3] {
		fmt.Println(n.Path, n.Calls)
	}
	// Output:
	// guard 20
	// guard/fight 20
	// guard/fight/sees player 20
}

func ExampleProfile_WritePprof() {
	p, mux := new(profile.Profiler), http.NewServeMux()

	mux.HandleFunc("/debug/guards.pprof", func(w http.ResponseWriter, _ *http.Request) {
		if err := p.Profile().WritePprof(w); err != nil {
			log.Print(err)
		}
	})
}

func ExampleProfiler_Costs() {
	p, dbg := new(profile.Profiler), debugger.New(debugger.Options{})
	mind, guard := compile().New(1), new(Guard)

	debugger.Attach(dbg, "guard", func() (*brain.Brain[*Guard], *Guard) { return mind, guard }).Heat(p)
}

func ExampleStuck() {
	root := behaviour()
	def, err := brain.Compile(profile.Timed(root))
	if err != nil {
		log.Fatal(err)
	}
	guards := newCrowd(def, []Guard{{}, {walled: true}, {}})
	for range 41 {
		if err := guards.Update(time.Second); err != nil {
			log.Fatal(err)
		}
	}

	runs, err := profile.Stuck(guards, 40*time.Second)
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range runs {
		fmt.Println(run)
	}

	mind, err := guards.Brain(runs[0].Member)
	if err != nil {
		log.Fatal(err)
	}
	lasted, err := profile.Lasted(mind, "patrol")
	fmt.Println(lasted, err)
	// Output:
	// member 1#1 has been in guard/patrol/walk for 40s
	// 40s <nil>
}
