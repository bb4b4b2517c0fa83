package main

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/examples/megaera/arena"
)

//go:embed page
var pageFiles embed.FS

// View is the present scene, and how the show stands for one page.
type View struct {
	Scene
	Fight    int  // rises with each fight, even one of the same seed
	Playing  bool // this page has the player
	Paused   bool
	FromFile bool
	Notice   string
	Failed   bool // the notice is of an error
}

// serve runs the show until ctx ends.
func serve(ctx context.Context, def *brain.Definition[*Boss], o options, out io.Writer) error {
	s := newShow(o.setup, def)
	if err := s.mountEditor(); err != nil {
		return err
	}
	poll, stop, err := s.follow()
	if err != nil {
		return err
	}
	server, err := debugger.Listen(o.web, s.handler())
	if err != nil {
		return errors.Join(fmt.Errorf("-web: %w", err), stop())
	}
	fmt.Fprintf(out, "The arena is at %s. Press Ctrl-C to stop.\n", server.URL)
	if s.editor != nil {
		fmt.Fprintf(out, "Her brain can be edited at %seditor/.\n", server.URL)
	}
	s.loop(ctx, poll)
	return errors.Join(server.Close(), stop())
}

func (s *show) handler() http.Handler {
	files, _ := fs.Sub(pageFiles, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(files))
	mux.Handle("/debugger/", s.debugger)
	if s.editor != nil {
		mux.Handle("/editor/", s.editor)
	}
	mux.HandleFunc("GET /views", s.stream)
	mux.HandleFunc("GET /scene", s.rewind)
	mux.HandleFunc("GET /ground", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, struct {
			Width, Height, PillarRadius, BodyRadius, PlayerReach float64
			Pillars                                              []arena.Vec
			StunCooldown                                         int
		}{arena.Width, arena.Height, arena.PillarRadius, arena.BodyRadius, arena.PlayerReach, arena.Pillars[:], arena.HeavyCooldown})
	})
	mux.Handle("POST /input", command(s, s.press))
	mux.Handle("POST /phases", command(s, s.choose))
	mux.Handle("POST /human", command(s, s.takeOver))
	mux.Handle("POST /restart", command(s, s.restart))
	return debugger.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		s.opened = true
		s.Unlock()
		mux.ServeHTTP(w, r)
	}))
}

// pageOf returns the name of the page that made a request.
func pageOf(r *http.Request) string { return r.URL.Query().Get("page") }

// command returns a handler that decodes a request and applies it between frames.
func command[T any](s *show, apply func(page string, body T) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body T
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		if err == nil {
			s.Lock()
			err = apply(pageOf(r), body)
			s.Unlock()
		}
		if err != nil {
			http.Error(w, r.URL.Path+": "+err.Error(), http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
}

// restart begins the fight of a seed, or of the next if none is given.
func (s *show) restart(_ string, body struct{ Seed *string }) (err error) {
	seed := s.Seed + 1
	if body.Seed != nil {
		if seed, err = strconv.ParseUint(strings.TrimSpace(*body.Seed), 10, 64); err != nil {
			return fmt.Errorf("%.30q is not a seed; give a whole number from 0 to %d", *body.Seed, uint64(math.MaxUint64))
		}
	}
	s.Seed = seed
	s.begin()
	return nil
}

func (s *show) choose(_ string, names []string) error {
	if s.File != "" {
		return errors.New("the brain comes from a file; edit that instead")
	}
	how := s.setup
	var err error
	if how.Phases, err = parsePhases(strings.Join(names, ",")); err != nil {
		return err
	}
	def, err := how.compile()
	if err != nil {
		return err
	}
	s.setup = how
	return s.adopt(def)
}

func (s *show) view(page string) View {
	s.Lock()
	defer s.Unlock()
	failure := cmp.Or(s.fileError, s.fault)
	return View{s.present(), s.fights, s.heldBy(page), s.paused, s.File != "", cmp.Or(failure, s.news), failure != ""}
}

// stream sends the latest view as often as the page can take it.
func (s *show) stream(w http.ResponseWriter, r *http.Request) {
	page := pageOf(r)
	s.Lock()
	s.join(page)
	s.Unlock()
	defer func() {
		s.Lock()
		defer s.Unlock()
		s.leave(page)
	}()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control, ticker := http.NewResponseController(w), time.NewTicker(arena.Tick)
	defer ticker.Stop()
	for {
		data, err := json.Marshal(s.view(page))
		if err == nil {
			_ = control.SetWriteDeadline(time.Now().Add(10 * time.Second)) // not every server can
			_, err = fmt.Fprintf(w, "data: %s\n\n", data)
		}
		if err != nil || control.Flush() != nil {
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
		}
	}
}

// rewind serves the scene of a past frame, to go with the debugger's timeline.
func (s *show) rewind(w http.ResponseWriter, r *http.Request) {
	frame, err := strconv.ParseInt(r.FormValue("frame"), 10, 64)
	s.Lock()
	now, scene := s.fight.World.Frame, s.past[max(frame, 0)%keptScenes]
	if frame == now {
		scene = s.present()
	}
	s.Unlock()
	if oldest := max(0, now-keptScenes); err != nil || frame < oldest || frame > now {
		http.Error(w, fmt.Sprintf("there is no such frame; ask for one from %d to %d", oldest, now), http.StatusNotFound)
		return
	}
	reply(w, scene)
}

func reply[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // a page that has gone is not our trouble
}
