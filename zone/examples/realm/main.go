// Realm walks thousands of patrolling, fighting soldiers round three zones, each a process
// of its own, and then asks the zones which soldiers they hold.
//
//	go run ./examples/realm -kill
//
// soldier.go is the brain, and land.go is all that a game writes to be a zone.
// The rest starts, kills and counts.
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// patience is how long anything may take, on a machine that is very busy.
const patience = time.Minute

type config struct {
	agents, replicas int
	duration         time.Duration
	url              string
	kill, json       bool
}

type result struct {
	Agents     int `json:"agents"`
	Handoffs   int `json:"handoffs"`
	Hits       int `json:"hits"`
	Recovered  int `json:"recovered"`
	Lost       int `json:"lost"`
	Duplicated int `json:"duplicated"`
	spawned    int
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("realm: ")
	if os.Getenv(zoneVariable) != "" {
		if err := serveZone(); err != nil {
			log.Fatal(err)
		}
		return
	}
	var c config
	flag.IntVar(&c.agents, "agents", 3000, "how many soldiers there are")
	flag.DurationVar(&c.duration, "for", 10*time.Second, "how long they walk")
	flag.BoolVar(&c.kill, "kill", false, "kill a zone midway")
	flag.StringVar(&c.url, "nats", "", "the `URL` of a NATS server or cluster with JetStream, in place of an embedded one")
	flag.IntVar(&c.replicas, "replicas", 1, "on how many servers of that cluster to store the realm")
	flag.BoolVar(&c.json, "json", false, "print only the result, as JSON")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, c, os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, c config, out io.Writer) (err error) {
	if c.agents < 1 || c.agents > 1e6 || c.duration < 0 {
		return errors.New("-agents must be from 1 to 1000000, and -for must not be negative")
	}
	s := setup{URL: c.url, Realm: "example-" + rand.Text()[:8], Agents: c.agents, Replicas: c.replicas}
	var tidy func() error
	if c.url == "" {
		s.URL, tidy, err = embedServer()
	} else {
		tidy, err = borrowServer(c.url, s.Realm)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tidy()) }()

	r := realm{config: c, live: out}
	if c.json {
		r.live = io.Discard
	}
	for s.Index = range lands {
		p, err := startZone(s)
		if err != nil {
			return err
		}
		defer p.kill()
		r.zones = append(r.zones, p)
	}
	end, err := r.play(ctx)
	if fmt.Fprintln(r.live); err != nil {
		return err
	}
	fmt.Fprintf(r.live, "%d agents, %d lost, %d duplicated\n", end.Agents, end.Lost, end.Duplicated)
	if c.json {
		err = json.NewEncoder(out).Encode(end)
	}
	if end.Lost+end.Duplicated > 0 {
		return errors.New("the zones do not hold each agent once")
	}
	return err
}

type realm struct {
	config
	zones []*process
	live  io.Writer
}

func (r *realm) play(ctx context.Context) (end result, err error) {
	if _, err := r.watch(ctx, question{}, patience, func(now result) bool { return now.spawned >= r.agents }); err != nil {
		return end, err
	}
	for half := range 2 {
		if half == 1 && r.kill {
			r.zones[1].kill()
		}
		if _, err := r.watch(ctx, question{}, r.duration/2, func(result) bool { return false }); err != nil {
			return end, err
		}
	}
	// The zones answer at different moments, so the count stands only when none is on its way,
	// and nothing has changed for a second.
	var last [][]string
	changed := time.Now()
	return r.watch(ctx, question{Census: true}, patience, func(now result) bool {
		var held [][]string
		for _, p := range r.zones {
			held = append(held, p.last.IDs)
		}
		if !slices.EqualFunc(held, last, slices.Equal) {
			last, changed = held, time.Now()
		}
		return now.Lost == 0 && time.Since(changed) > time.Second
	})
}

// watch keeps asking the zones and showing their counts, until it is done or the time is up.
func (r *realm) watch(ctx context.Context, q question, most time.Duration, done func(result) bool) (result, error) {
	for began := time.Now(); ; {
		line := ""
		for _, p := range r.zones {
			if err := p.ask(q); err != nil {
				return result{}, err
			}
			if p.killed {
				line += p.name + "  dead  "
			} else {
				line += fmt.Sprintf("%s %5d  ", p.name, p.last.Agents)
			}
		}
		now := r.count()
		fmt.Fprintf(r.live, "\r%shand-offs %d  hits %d  recovered %d ", line, now.Handoffs, now.Hits, now.Recovered)
		if done(now) || time.Since(began) >= most {
			return now, nil
		}
		select {
		case <-ctx.Done():
			return now, context.Cause(ctx)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// count adds up the zones' last answers. Lost and Duplicated mean something only in a census.
func (r *realm) count() (sum result) {
	held := map[string]int{}
	for _, p := range r.zones {
		sum.Agents += p.last.Agents
		sum.spawned += p.last.Spawned
		sum.Handoffs += p.last.Handoffs
		sum.Hits += p.last.Hits
		sum.Recovered += p.last.Recovered
		for _, id := range p.last.IDs {
			held[id]++
		}
	}
	for n := range r.agents {
		if copies := held[soldierID(n)]; copies == 0 {
			sum.Lost++
		} else {
			sum.Duplicated += copies - 1
		}
	}
	return sum
}
