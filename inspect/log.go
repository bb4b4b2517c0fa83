package inspect

import (
	"context"
	"log/slog"

	"github.com/wits/wits/brain"
)

// Log returns an observer that logs each record, with its kind as the message.
// Faults are errors. Transitions and events are information. Starts, ends,
// suspensions, writes, overrides and syncs are for debugging. The rest can come in every
// frame, and are four levels below that.
//
// A nil logger means [slog.Default]. A record whose level is off costs no
// allocation. Use [slog.Logger.With] to name the agent.
func Log(logger *slog.Logger) brain.Observer {
	if logger == nil {
		logger = slog.Default()
	}
	return logObserver{logger}
}

type logObserver struct{ logger *slog.Logger }

func levelOf(r *brain.Record) slog.Level {
	switch r.Kind {
	case brain.Faulted:
		return slog.LevelError
	case brain.Sent, brain.Dropped:
		return slog.LevelInfo
	case brain.Chosen:
		if e := entryOf(*r); isEdge(r.Outline, &e) {
			return slog.LevelInfo
		}
	case brain.Synced, brain.Present, brain.Started, brain.Ended, brain.Suspended, brain.Resumed, brain.Taken, brain.Written, brain.Overridden:
		return slog.LevelDebug
	}
	return slog.LevelDebug - 4
}

func (l logObserver) Observe(r brain.Record) {
	if !validRecord(&r) {
		return
	}
	ctx, level := context.Background(), levelOf(&r)
	if !l.logger.Enabled(ctx, level) {
		return
	}
	attrs := append(make([]slog.Attr, 0, 9), slog.Int64("frame", r.Frame), slog.Duration("clock", r.Time))
	switch r.Kind {
	case brain.Synced, brain.FrameStarted, brain.FrameEnded, brain.Sent, brain.Dropped, brain.Written:
	default:
		attrs = append(attrs, slog.String("node", r.Outline.Path(r.Node)))
		if r.Other > 0 {
			attrs = append(attrs, slog.String("other", r.Outline.Path(r.Other)))
		}
	}
	if r.Status != 0 {
		attrs = append(attrs, slog.String("status", r.Status.String()))
	}
	if r.Label != "" {
		attrs = append(attrs, slog.String("label", r.Label))
	}
	if r.Text != "" {
		attrs = append(attrs, slog.String("text", r.Text))
	}
	if r.Kind == brain.Measured {
		attrs = append(attrs, slog.Float64("input", r.Input))
	}
	if r.Kind == brain.Measured || r.Kind == brain.Scored {
		attrs = append(attrs, slog.Float64("value", r.Value))
	}
	l.logger.LogAttrs(ctx, level, r.Kind.String(), attrs...)
}
