// Command game is what the browser tests debug. It prints the address of its
// debugger, then obeys lines on its input and answers each with the boss's frame.
package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"log"
	"math"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/inspect"
)

const dt = time.Second / 60

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

type game struct {
	boss   boss
	mind   *brain.Brain[*boss]
	others []*brain.Brain[int]
	listed []*debugger.Agent
	frame  int
	circle bool // the player goes back and forth
}

func main() {
	patience := flag.Duration("patience", time.Minute, "how long a silent page counts as open")
	flag.Parse()
	g := &game{boss: boss{hp: 1, distance: 8}, mind: must(hybrid("stalk")).New(1)}
	dbg := debugger.New(debugger.Options{Patience: *patience})
	g.listed = append(g.listed, debugger.Attach(dbg, "warden", func() (*brain.Brain[*boss], *boss) { return g.mind, &g.boss }).Watch())
	attach := func(name string, def *brain.Definition[int]) {
		mind := def.New(1)
		g.others = append(g.others, mind)
		g.listed = append(g.listed, debugger.Attach(dbg, name, func() (*brain.Brain[int], int) { return mind, 0 }))
	}
	attach(markup, must(hostile()))
	attach("forest", must(forest()))
	attach("maze", must(maze(1000)))
	g.listed = append(g.listed, dbg.Show("yesterday", recording()))
	attach("sentry", must(sentry()))
	small := must(maze(5))
	for i := range 3000 {
		attach(fmt.Sprint("rat ", i), small)
	}

	mux := http.NewServeMux()
	mux.Handle("/debug/ai/", dbg)
	mux.HandleFunc("/framed", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,"><iframe src="/debug/ai/" width="760" height="720"></iframe>`)
	})
	fmt.Println(must(debugger.Listen("", debugger.Guard(mux))).URL + "debug/ai/")

	lines := make(chan string)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			lines <- in.Text()
		}
		os.Exit(0)
	}()
	for ticks := time.Tick(dt); ; {
		select {
		case line := <-lines:
			g.obey(line)
			fmt.Println(g.frame)
		case <-ticks:
			if dbg.Proceed() {
				g.update()
			}
		}
	}
}

func (g *game) update() {
	if g.frame++; g.circle {
		g.boss.distance = 5 + 4*math.Sin(float64(g.frame)/35)
	}
	must(g.mind.Update(&g.boss, dt))
	for _, mind := range g.others {
		must(mind.Update(0, dt))
	}
}

func (g *game) obey(line string) {
	switch verb, rest, _ := strings.Cut(line, " "); verb {
	case "hp":
		g.boss.hp = must(strconv.ParseFloat(rest, 64))
	case "distance":
		g.boss.distance = must(strconv.ParseFloat(rest, 64))
	case "suspend":
		must(0, g.mind.Suspend(&g.boss))
	case "resume":
		must(0, g.mind.Resume(&g.boss))
	case "restart":
		g.mind, g.frame = g.mind.Definition().New(1), 0
	case "circle":
		g.circle = true
	case "play":
		for range must(strconv.Atoi(rest)) {
			g.update()
		}
	case "detach": // all, or from one on
		for _, a := range g.listed[must(strconv.Atoi(cmp.Or(rest, "0"))):] {
			a.Detach()
		}
	case "reload":
		must(g.mind.Reload(&g.boss, must(hybrid(rest))))
	}
}

// recording returns a fight of 300 frames, as read back from a file.
func recording() *inspect.Recording {
	var file strings.Builder
	g := &game{mind: must(hybrid("stalk")).New(1), circle: true}
	g.mind.Observe(inspect.NewWriter(&file))
	for g.frame < 300 {
		g.boss.hp = 1 - float64(g.frame)/300
		g.update()
	}
	return must(inspect.Read(strings.NewReader(file.String())))
}
