package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if os.Getenv(zoneVariable) != "" {
		main()
		return
	}
	m.Run()
}

func TestAKilledZoneLosesNoAgent(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	require.NoError(t, run(t.Context(), config{agents: 300, duration: 4 * time.Second, kill: true, json: true}, &out))
	var end result
	require.NoError(t, json.Unmarshal(out.Bytes(), &end))
	assert.Equal(t, result{Agents: 300, Handoffs: end.Handoffs, Hits: end.Hits, Recovered: end.Recovered}, end)
	assert.Positive(t, end.Handoffs)
	assert.Positive(t, end.Recovered)
}

func TestAServerOfTheUsersIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	url, stop, err := embedServer()
	require.NoError(t, err)
	defer func() { assert.NoError(t, stop()) }()
	var out bytes.Buffer
	require.NoError(t, run(t.Context(), config{agents: 30, duration: time.Second, url: url}, &out))
	assert.Regexp(t, `\rmarsh +\d+ .* hand-offs \d+ .*\n30 agents, 0 lost, 0 duplicated\n$`, out.String())

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, run(interrupted, config{agents: 30, duration: time.Hour, url: url}, &out), context.Canceled)

	conn, err := nats.Connect(url)
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	account, err := js.AccountInfo(t.Context())
	require.NoError(t, err)
	assert.Zero(t, account.Streams)
}

func TestTheCountNoticesLostAndDuplicatedAgents(t *testing.T) {
	holding := func(ids ...string) *process { return &process{last: answer{Agents: len(ids), IDs: ids}} }
	r := realm{config: config{agents: 4}, zones: []*process{holding("soldier-0", "soldier-1"), holding("soldier-1")}}
	assert.Equal(t, result{Agents: 3, Lost: 2, Duplicated: 1}, r.count())
	assert.ErrorContains(t, run(t.Context(), config{}, nil), "-agents")
}
