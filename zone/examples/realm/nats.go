package main

import (
	"context"
	"errors"
	"os"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// embedServer starts NATS on a free port of the loopback interface, with a temporary store.
func embedServer() (url string, stop func() error, err error) {
	dir, err := os.MkdirTemp("", "realm")
	if err != nil {
		return "", nil, err
	}
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true})
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	stop = func() error {
		s.Shutdown()
		s.WaitForShutdown()
		return os.RemoveAll(dir)
	}
	if s.Start(); !s.ReadyForConnections(patience) {
		return "", nil, errors.Join(errors.New("the embedded NATS server did not start"), stop())
	}
	return s.ClientURL(), stop, nil
}

// borrowServer checks that a server is there, and returns what removes a realm's streams from it.
func borrowServer(url, realm string) (tidy func() error, err error) {
	conn, err := nats.Connect(url)
	if err != nil {
		return nil, err
	}
	return func() error {
		defer conn.Close()
		js, err := jetstream.New(conn)
		if err != nil {
			return err
		}
		for _, name := range []string{"wits_" + realm + "_agents", "wits_" + realm + "_events", "KV_wits_" + realm + "_leases"} {
			if err := js.DeleteStream(context.Background(), name); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
				return err
			}
		}
		return nil
	}, nil
}
