// Window draws the raid with Ebitengine, and lets you take a raider. It prints the
// address of the debugger, which has every brain of the keep.
//
//	cd examples/raid/window
//	go run .
//	go run . -seed 7 -take 3
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/wits/wits/debugger"
	"github.com/wits/wits/examples/raid/keep"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "window:", err)
		os.Exit(1)
	}
}

func run() error {
	seed := flag.Uint64("seed", 1, "decides the bots' skill and every chance")
	take := flag.Int("take", 0, "the `raider` that you play, from 1 to 5")
	from := flag.Int("from", 0, "begin at this `frame`")
	until := flag.Int("until", 0, "close the window at this `frame`, or when the raid is over")
	picture := flag.String("picture", "", "with -until, write the last frame to this PNG `file`")
	address := flag.String("debugger", "", "the debugger's `address` (default any free port on loopback)")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; see -help", flag.Arg(0))
	case *take < 0 || *take > int(keep.Archer):
		return fmt.Errorf("-take is %d; give a raider from 1 to 5", *take)
	case *from < 0 || *until != 0 && *until <= *from:
		return errors.New("-from must be 0 or more, and -until later than that")
	case *picture != "" && *until == 0:
		return errors.New("-picture needs -until, as in -until 600 -picture raid.png")
	}

	g := &game{until: *until, picture: *picture}
	if runtime.GOOS != "js" { // a browser cannot listen
		g.debugger = debugger.New(debugger.Options{})
		server, err := debugger.Listen(*address, g.debugger)
		if err != nil {
			return err
		}
		defer server.Close()
		g.debuggerURL = server.URL
		fmt.Println("debugger at", server.URL)
	}
	g.attach()
	err := g.begin(*seed)
	if err != nil {
		return err
	}
	for err == nil && g.raid.Keep.Frame < *from && g.raid.Keep.Winner == "" {
		err = g.step()
	}
	if g.person = keep.ID(*take); err == nil {
		ebiten.SetWindowTitle("The raid")
		ebiten.SetWindowSize(screenWidth, screenHeight)
		ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
		ebiten.SetTPS(keep.Rate)
		err = ebiten.RunGame(g)
	}
	if err == nil {
		var sum uint64
		sum, err = g.raid.Checksum()
		fmt.Printf("frame %d, checksum %016x\n", g.raid.Keep.Frame, sum)
	}
	return errors.Join(err, g.raid.Close())
}
