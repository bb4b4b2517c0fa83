package zone

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/metric/noop"
)

// counts are read only when metrics are collected, so a frame calls no instrument.
type counts struct {
	agents, departures, checkpoints, sent, heard, setAside, errors atomic.Int64
	arrivals                                                       [len(causeNames)]atomic.Int64
}

// register makes the instruments that docs/zones.md lists.
func (l *link) register() (metric.Registration, error) {
	provider := l.options.Metrics
	if provider == nil {
		provider = noop.NewMeterProvider()
	}
	meter := provider.Meter("github.com/wits/wits/zone")
	var (
		all  []metric.Observable
		errs []error
	)
	counter := func(name, unit, help string) metric.Int64Observable {
		c, err := meter.Int64ObservableCounter("wits.zone."+name, metric.WithUnit(unit), metric.WithDescription(help))
		all, errs = append(all, c), append(errs, err)
		return c
	}
	gauge := func(name, unit, help string) metric.Int64Observable {
		g, err := meter.Int64ObservableGauge("wits.zone."+name, metric.WithUnit(unit), metric.WithDescription(help))
		all, errs = append(all, g), append(errs, err)
		return g
	}
	plain := map[metric.Int64Observable]*atomic.Int64{}
	c := &l.counts
	plain[gauge("agents", "{agent}", "Agents in the zone")] = &c.agents
	plain[counter("departures", "{agent}", "Agents that have left in a hand-off")] = &c.departures
	plain[counter("checkpoints", "{agent}", "Checkpoints that have been stored")] = &c.checkpoints
	plain[counter("events.sent", "{event}", "Events that have left their queue")] = &c.sent
	plain[counter("events.heard", "{event}", "Events that have been posted to agents")] = &c.heard
	plain[counter("set_aside", "{record}", "Times that a record could not be used")] = &c.setAside
	plain[counter("errors", "{error}", "Errors of single agents that Update has been given")] = &c.errors
	arrivals := counter("arrivals", "{agent}", "Agents that have arrived, by cause")
	queued := gauge("queued", "{item}", "What is under way, by queue")
	held := gauge("lease.held", "1", "Whether the zone holds its lease")
	writeLag := gauge("write.lag", "ms", "Age of the oldest write that is not yet stored")
	eventLag := gauge("events.lag", "{message}", "Messages of events that frames have yet to read")
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		s := l.latest.Load()
		if s == nil {
			return nil
		}
		observe := func(instrument metric.Int64Observable, n int64, more ...attribute.KeyValue) {
			more = append(more, attribute.String("realm", l.options.Realm), attribute.String("zone", l.options.Name))
			o.ObserveInt64(instrument, n, metric.WithAttributes(more...))
		}
		for instrument, count := range plain {
			observe(instrument, count.Load())
		}
		for cause := Spawned; cause <= Recovered; cause++ {
			observe(arrivals, c.arrivals[cause].Load(), attribute.Stringer("cause", cause))
		}
		for name, count := range map[string]*atomic.Int64{"arriving": &s.arriving, "leaving": &s.leaving, "sending": &s.sending} {
			observe(queued, count.Load(), attribute.String("queue", name))
		}
		var holds, lag int64
		if s.holds() {
			holds = 1
		}
		if at := s.oldest.Load(); at > 0 {
			lag = (time.Since(l.began) - time.Duration(at)).Milliseconds()
		}
		observe(held, holds)
		observe(writeLag, lag)
		observe(eventLag, s.mail.lag())
		return nil
	}, all...)
}
