package editor_test

import (
	"log"
	"net/http"

	"github.com/wits/wits/debugger"
	"github.com/wits/wits/editor"
	"github.com/wits/wits/load"
)

type Boss struct{ HP float64 }

func ExampleNew() {
	reg, dbg, mux := load.NewRegistry[*Boss](), debugger.New(debugger.Options{}), http.NewServeMux()

	ed, err := editor.New(reg, "brains", "boss.yaml", editor.Options{Debugger: dbg})
	if err != nil {
		log.Fatal(err)
	}
	defer ed.Close()
	mux.Handle("/debugger/", dbg)
	mux.Handle("/editor/", ed)
}
