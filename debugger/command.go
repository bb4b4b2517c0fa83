package debugger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"

	"github.com/wits/wits/brain"
)

const (
	maxCommand     = 64 << 10
	maxBreakpoints = 256
	maxSteps       = 1000
)

var errNoAgent = errors.New("the agent is no longer attached; choose another")

// command is something that a page asks for. Do says which fields it uses.
type command struct {
	Do       string `json:"do"`
	Agent    int    `json:"agent"`
	Node     string `json:"node"` // a key; with a variable, that of its scope
	Name     string `json:"name"`
	Variable int    `json:"variable"`
	// Value is nil to lift, clear or leave out whatever it would give.
	Value *string `json:"value"`
}

func (d *Debugger) serveCommand(w http.ResponseWriter, r *http.Request) {
	// Another site's form cannot send this type without a CORS preflight.
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/json" {
		http.Error(w, "send the command as application/json", http.StatusUnsupportedMediaType)
		return
	}
	var c command
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCommand))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&c)
	if err == nil {
		err = d.execute(r.Context(), c)
	}
	d.revision.Add(1)
	switch {
	case errors.Is(err, errNoProceed):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func (d *Debugger) execute(ctx context.Context, c command) error {
	var change func(*Agent, liveAgent) error
	switch c.Do {
	case "pause", "resume", "step":
		d.control(c.Do)
		return nil
	case "break":
		change = c.setBreakpoint
	case "result":
		change = c.forceResult
	case "condition":
		change = c.forceCondition
	case "send":
		change = c.send
	case "set":
		change = c.setVariable
	case "reset":
		change = reset
	default:
		return fmt.Errorf("there is no command %.40q", c.Do)
	}
	a := d.agent(c.Agent)
	switch {
	case a == nil || c.Agent == 0 || a.detached.Load():
		return errNoAgent
	case a.find == nil:
		return errors.New("a recording cannot be changed")
	}
	return d.runBetweenFrames(ctx, d.options.Patience, func() error {
		if a.detached.Load() {
			return errNoAgent
		}
		s := a.find()
		if s.brain == nil {
			return errors.New("the agent has no brain at present")
		}
		return change(a, s)
	})
}

func (d *Debugger) control(how string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch how {
	case "pause":
		d.paused = true
	case "step":
		d.paused, d.steps, d.hit = true, min(d.steps+1, maxSteps), nil
	default:
		d.resume()
	}
}

func (c command) node(a *Agent, s liveAgent) (int, error) {
	node := slices.Index(a.keys.of(s.outline), c.Node)
	if node < 0 {
		return 0, errors.New("that node is not in the agent's present definition")
	}
	return node, nil
}

func (c command) setBreakpoint(a *Agent, s liveAgent) error {
	if _, err := c.node(a, s); err != nil && c.Value != nil {
		return err
	}
	if !slices.Contains([]string{"start", "success", "failure", "aborted"}, c.Name) {
		return fmt.Errorf("cannot break on %.40q; use start, success, failure or aborted", c.Name)
	}
	a.d.mu.Lock()
	defer a.d.mu.Unlock()
	// The agent's observer reads the old list without a lock.
	b := breakpoint{c.Node, c.Name}
	list := slices.DeleteFunc(slices.Clone(a.breakpoints), func(other breakpoint) bool { return other == b })
	if c.Value != nil {
		list = append(list, b)
		a.watch()
	}
	if len(list) > maxBreakpoints {
		return fmt.Errorf("the agent has %d breakpoints already; remove some", maxBreakpoints)
	}
	a.breakpoints = list
	return nil
}

func (c command) send(_ *Agent, s liveAgent) error {
	if c.Value == nil {
		return s.send(c.Name, nil)
	}
	return s.send(c.Name, parseUntyped(*c.Value))
}

func (c command) setVariable(a *Agent, s liveAgent) error {
	variables, keys := s.outline.Variables, a.keys.of(s.outline)
	meant := func(v brain.VariableInfo) bool {
		return v.Name == c.Name && (c.Node == "" || v.Scope >= 0 && keys[v.Scope] == c.Node)
	}
	if c.Variable < 0 || c.Variable >= len(variables) || !meant(variables[c.Variable]) {
		return fmt.Errorf("the variable %.80q has gone or moved in the agent's present definition; go live, and try again", c.Name)
	}
	if isPool(variables[c.Variable].Type) {
		return fmt.Errorf("%.80q is a pool, which only the game can change", c.Name)
	}
	if c.Value == nil {
		return s.brain.SetVariable(c.Variable, nil)
	}
	value, err := parse(*c.Value, variables[c.Variable].Type)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	return s.brain.SetVariable(c.Variable, value)
}

// reset removes an agent's breakpoints and overrides.
func reset(a *Agent, s liveAgent) error {
	a.d.mu.Lock()
	a.breakpoints = nil
	a.d.mu.Unlock()
	return override(s, brain.Overrides{})
}
