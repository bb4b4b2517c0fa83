package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"time"
)

// zoneVariable is set in the environment of a process that is to be a zone.
const zoneVariable = "WITS_REALM_ZONE"

// setup is the first line on a zone's standard input. Each later one is a question.
type setup struct {
	URL, Realm              string
	Index, Agents, Replicas int
}

type question struct {
	Census bool // shut the borders, and list the agents
}

type answer struct {
	Agents, Spawned, Handoffs, Recovered, Hits int
	IDs                                        []string
}

// serveZone is the whole of a zone's process. It ends with its standard input, and so with
// the parent, however that dies.
func serveZone() error {
	signal.Ignore(os.Interrupt)
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var s setup
	if err := in.Decode(&s); err != nil {
		return err
	}
	l, err := openLand(s)
	if err != nil {
		return err
	}
	questions := make(chan question)
	go func() {
		defer close(questions)
		for q := (question{}); in.Decode(&q) == nil; {
			questions <- q
		}
	}()
	for frames := time.Tick(frame); ; {
		select {
		case <-frames:
			l.update()
		case q, ok := <-questions:
			if !ok {
				return nil // a server that is to be replaced would call Close, but this realm is over
			}
			a := l.counts
			for id := range l.zone.All() {
				if a.Agents++; q.Census {
					a.IDs = append(a.IDs, id)
				}
			}
			l.still = q.Census
			if err := out.Encode(a); err != nil {
				return err
			}
		}
	}
}

// process is a zone as the parent sees it.
type process struct {
	name   string
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *json.Decoder
	last   answer
	killed bool
}

func startZone(s setup) (p *process, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p = &process{name: lands[s.Index], cmd: exec.Command(self)}
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), zoneVariable+"=1"), os.Stderr
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.output = json.NewDecoder(output)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	_ = json.NewEncoder(p.input).Encode(s) // ask will tell if it has died
	return p, nil
}

func (p *process) ask(q question) error {
	if p.killed {
		return nil
	}
	var a answer
	err := json.NewEncoder(p.input).Encode(q)
	if err == nil {
		err = p.output.Decode(&a)
	}
	if err != nil {
		return fmt.Errorf("the zone %s has stopped: %w", p.name, err)
	}
	p.last = a
	return nil
}

// kill gives the zone no chance to save or say anything.
func (p *process) kill() {
	if !p.killed {
		_ = p.cmd.Process.Kill() // it may have ended
		_ = p.cmd.Wait()         // which says that it was killed
		p.killed, p.last.Agents, p.last.IDs = true, 0, nil
	}
}
