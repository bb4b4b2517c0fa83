package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/examples/megaera/arena"
)

//go:embed page
var page embed.FS

// View is a scene, and how the show is set up.
type View struct {
	Scene
	Seed     string
	Phases   []Phase
	Human    bool
	FromFile bool
	Notice   string
}

// serve runs the show until ctx ends.
func serve(ctx context.Context, def *brain.Definition[*Boss], o options, out io.Writer) error {
	s := newShow(o.setup, def)
	poll, stop, err := s.follow()
	if err != nil {
		return err
	}
	server, err := debugger.Listen(o.web, s.handler())
	if err != nil {
		return errors.Join(fmt.Errorf("-web: %w", err), stop())
	}
	fmt.Fprintf(out, "The arena is at %s. Press Ctrl-C to stop.\n", server.URL)
	s.loop(ctx, poll)
	return errors.Join(server.Close(), stop())
}

func (s *show) handler() http.Handler {
	files, _ := fs.Sub(page, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(files))
	mux.Handle("/debugger/", s.debugger)
	mux.HandleFunc("GET /views", s.stream)
	mux.HandleFunc("GET /scene", s.rewind)
	mux.HandleFunc("GET /ground", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, struct {
			Width, Height, PillarRadius, BodyRadius, PlayerReach float64
			Pillars                                              []arena.Vec
		}{arena.Width, arena.Height, arena.PillarRadius, arena.BodyRadius, arena.PlayerReach, arena.Pillars[:]})
	})
	mux.Handle("POST /input", command(s, s.press))
	mux.Handle("POST /phases", command(s, s.choose))
	mux.Handle("POST /human", command(s, func(human bool) error {
		s.human, s.input = human, arena.Input{}
		return nil
	}))
	mux.Handle("POST /restart", command(s, func(struct{}) error {
		s.Seed++
		s.begin()
		return nil
	}))
	return debugger.Guard(mux)
}

// command returns a handler that decodes a request and applies it between frames.
func command[T any](s *show, apply func(T) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body T
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10))
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&body)
		if err == nil {
			s.Lock()
			err = apply(body)
			s.Unlock()
		}
		if err != nil {
			http.Error(w, r.URL.Path+": "+err.Error(), http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
}

func (s *show) press(in arena.Input) error {
	if in.Move.Length() > 2 {
		return errors.New("the move is too long; give a direction")
	}
	// A tap may be over before the next frame.
	old := s.input
	s.input = arena.Input{Move: in.Move, Light: in.Light || old.Light, Heavy: in.Heavy || old.Heavy, Dodge: in.Dodge || old.Dodge}
	return nil
}

func (s *show) choose(names []string) error {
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

func (s *show) view() View {
	s.Lock()
	defer s.Unlock()
	scene := s.past[s.fight.World.Frame%keptFrames]
	return View{scene, strconv.FormatUint(s.Seed, 10), s.fight.phases, s.human, s.File != "", s.notice}
}

// stream sends the latest view as often as the page can take it.
func (s *show) stream(w http.ResponseWriter, r *http.Request) {
	s.countViewer(1)
	defer s.countViewer(-1)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control, ticker := http.NewResponseController(w), time.NewTicker(arena.Tick)
	defer ticker.Stop()
	for {
		data, err := json.Marshal(s.view())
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

// countViewer hands the player back to the bot when the last page has gone.
func (s *show) countViewer(change int) {
	s.Lock()
	defer s.Unlock()
	s.viewers += change
	s.human = s.human && s.viewers > 0
}

// rewind serves the scene of a past frame, to go with the debugger's timeline.
func (s *show) rewind(w http.ResponseWriter, r *http.Request) {
	frame, err := strconv.ParseInt(r.FormValue("frame"), 10, 64)
	s.Lock()
	now, scene := s.fight.World.Frame, s.past[max(frame, 0)%keptFrames]
	s.Unlock()
	if err != nil || frame > now || scene.Frame != frame {
		http.Error(w, fmt.Sprintf("there is no such frame; ask for one from %d to %d", max(0, now-keptFrames+1), now), http.StatusNotFound)
		return
	}
	reply(w, scene)
}

func reply[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // a page that has gone is not our trouble
}
