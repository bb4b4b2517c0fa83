package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/wits/wits/crowd"
	"github.com/wits/wits/zone"
)

var lands = []string{"marsh", "forest", "hills"}

const frame = time.Second / 30

func soldierID(n int) string { return "soldier-" + strconv.Itoa(n) }

// land is a zone server's game.
type land struct {
	setup
	zone     *zone.Zone
	conn     *nats.Conn
	soldiers []*soldier // by their handles' indexes
	next     int        // the next soldier to spawn
	still    bool       // the borders are shut, for the count
	counts   answer
	logged   time.Time
}

func openLand(s setup) (*land, error) {
	l := &land{setup: s, next: s.Index}
	def, err := soldierBrain()
	if err != nil {
		return nil, err
	}
	army, err := crowd.New(def, func(h crowd.Handle) *soldier { return l.soldiers[h.Index()] }, crowd.Options[*soldier]{Before: l.walk})
	if err != nil {
		return nil, err
	}
	if l.conn, err = nats.Connect(s.URL, nats.MaxReconnects(-1)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	l.zone, err = zone.Join(ctx, l.conn, army, l, zone.Options{
		Realm: s.Realm, Name: lands[s.Index], Replicas: s.Replicas,
		Checkpoint: 2 * time.Second, Lease: 3 * time.Second, // short, to show a failover soon
	})
	return l, err
}

// Arrive implements zone.Game.
func (l *land) Arrive(a zone.Arrival) error {
	s := &soldier{id: a.ID, here: l}
	if err := json.Unmarshal(a.Data, &s.body); err != nil {
		return err
	}
	for len(l.soldiers) <= a.Handle.Index() {
		l.soldiers = append(l.soldiers, nil)
	}
	l.soldiers[a.Handle.Index()] = s
	switch {
	case a.Cause == zone.HandedOff:
		l.counts.Handoffs++
	case a.Cause == zone.Spawned && a.From == "":
		l.counts.Spawned++
	case a.Cause != zone.Returned: // one that had no checkpoint yet is Spawned again
		l.counts.Recovered++
	}
	return nil
}

// Save implements zone.Game.
func (l *land) Save(h crowd.Handle) ([]byte, error) { return json.Marshal(l.soldiers[h.Index()].body) }

// Leave implements zone.Game.
func (l *land) Leave(h crowd.Handle) { l.soldiers[h.Index()] = nil }

// walk moves a soldier, and hands it over at a border. If that land's zone is down, it stays with this one.
func (l *land) walk(s *soldier, dt time.Duration) {
	ring := float64(len(lands))
	s.Place = math.Mod(s.Place+s.Speed*dt.Seconds()+ring, ring)
	if now := int(s.Place); now != s.Land {
		if s.Land = now; now != l.Index && !l.still {
			l.note(l.zone.HandOff(s.id, lands[now]))
		}
	}
}

// update is one frame.
func (l *land) update() {
	for ; l.next < l.Agents; l.next += len(lands) {
		speed := (0.2 + 0.3*rand.Float64()) * float64(1-l.next%2*2)
		data, _ := json.Marshal(body{Place: float64(l.Index) + rand.Float64(), Speed: speed, Land: l.Index}) // numbers cannot fail
		if l.zone.Spawn(soldierID(l.next), rand.Uint64(), data) != nil {
			break // the queue is full, or the zone is cut off, so go on in the next frame
		}
	}
	l.note(l.zone.Update(frame))
}

// note logs an error a second at most, and none of those that are to be expected while a zone is down.
func (l *land) note(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			l.note(err)
		}
	} else if err != nil && !errors.Is(err, zone.ErrRefused) && !errors.Is(err, zone.ErrCutOff) && time.Since(l.logged) > time.Second {
		l.logged = time.Now()
		log.Printf("%s: %v", lands[l.Index], err)
	}
}
