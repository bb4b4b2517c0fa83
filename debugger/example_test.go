package debugger_test

import (
	"bytes"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/inspect"
)

type Boss struct{}

func Example() {
	def, err := brain.Compile(brain.Named("wait", bt.Wait[*Boss](time.Minute)))
	if err != nil {
		log.Fatal(err)
	}
	mind, boss := def.New(1), new(Boss)

	dbg := debugger.New(debugger.Options{})
	server, err := debugger.Listen("", dbg) // any free port on loopback
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	log.Println("debugger at", server.URL)
	debugger.Attach(dbg, "boss", func() (*brain.Brain[*Boss], *Boss) { return mind, boss })

	for range 60 { // the game's loop
		if !dbg.Proceed() {
			continue // paused: draw, but do not update
		}
		if _, err := mind.Update(boss, time.Second/60); err != nil {
			log.Print(err)
		}
	}
	fmt.Println(mind.Running("wait"))
	// Output: true
}

func ExampleGuard() {
	dbg, arena := debugger.New(debugger.Options{}), http.FileServer(http.Dir("arena"))

	mux := http.NewServeMux()
	mux.Handle("/debug/", dbg)
	mux.Handle("/", arena)
	server, err := debugger.Listen(":8080", debugger.Guard(mux))
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
}

func ExampleDebugger_Show() {
	dbg := debugger.New(debugger.Options{})
	file, err := os.ReadFile("fight.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	recording, err := inspect.Read(bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	dbg.Show("last night's fight", recording)
}
