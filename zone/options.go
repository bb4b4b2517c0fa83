package zone

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.opentelemetry.io/otel/metric"

	"github.com/wits/wits/brain"
)

// Options are the settings of a zone. Realm and Name are required. Like an agent's id,
// each is up to 128 ASCII letters, digits, hyphens and underscores.
type Options struct {
	// Realm names the zones that share agents. They have streams of their own.
	Realm string
	// Name is what other zones give to HandOff. Zones that have the same name share
	// what is handed to it, and are the first to take each other's agents.
	Name string
	// Codecs save what brains and events refer to. A [crowd.Handle] in a brain needs none.
	Codecs []brain.Codec

	// Checkpoint is how often each agent is stored, in real time. Zero means 5 seconds.
	Checkpoint time.Duration
	// Lease is how long the zone may be silent before another takes its agents. It stops
	// them itself after four fifths of that. Zero means 10 seconds.
	Lease time.Duration
	// Queue is how many agents may wait to arrive, and to leave, and how many events
	// to be sent, and to be heard. Zero means 16,384.
	Queue int
	// Replicas is on how many servers of a cluster the realm is stored, if this zone is
	// the one that creates its streams. Zero means one; use 3 to outlive a server.
	Replicas int
	// Metrics, if set, is given the zone's counts and lags.
	Metrics metric.MeterProvider
}

const minLease = 100 * time.Millisecond

// complete checks the options and fills in the defaults.
func (o *Options) complete() error {
	o.Checkpoint, o.Lease = cmp.Or(o.Checkpoint, 5*time.Second), cmp.Or(o.Lease, 10*time.Second)
	o.Queue, o.Replicas = cmp.Or(o.Queue, 1<<14), cmp.Or(o.Replicas, 1)
	errs := []error{checkName("Options.Realm", o.Realm), checkName("Options.Name", o.Name)}
	if o.Checkpoint < time.Millisecond {
		errs = append(errs, fmt.Errorf("Options.Checkpoint is %v; use 1ms or more, or zero for 5s", o.Checkpoint))
	}
	if o.Lease < minLease {
		errs = append(errs, fmt.Errorf("Options.Lease is %v; use %v or more, or zero for 10s", o.Lease, minLease))
	}
	if o.Queue < 0 {
		errs = append(errs, fmt.Errorf("Options.Queue is %d; use one or more, or zero for 16,384", o.Queue))
	}
	if o.Replicas < 0 || o.Replicas > 5 {
		errs = append(errs, fmt.Errorf("Options.Replicas is %d; use 1 to 5", o.Replicas))
	}
	return errors.Join(errs...)
}

// beat is how often a zone renews its lease and looks at the others'.
func (o *Options) beat() time.Duration { return o.Lease / 5 }

// patience is how long a zone waits for one answer from JetStream, before it asks again.
func (o *Options) patience() time.Duration { return min(o.Lease/4, 3*time.Second) }

const maxName = 128

// checkName refuses what could not be part of a subject, a key or a stream's name.
func checkName(what, name string) error {
	unfit := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	}
	if name == "" || len(name) > maxName || strings.ContainsFunc(name, unfit) {
		return fmt.Errorf("%s is %.140q; use 1 to %d ASCII letters, digits, hyphens and underscores", what, name, maxName)
	}
	return nil
}
