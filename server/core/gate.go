// Package core is the gate that every tool call passes: it resolves the
// connection, has the statement judged and traced, runs it, masks and caps what
// comes back, and logs the exchange.
package core

import (
	"sync"
	"sync/atomic"

	"sluice/redact"
	"sluice/server/mcplog"
	"sluice/server/store"
)

// Config is what the person has set. The gate never changes it.
type Config struct {
	Connections []store.Connection
	Settings    store.Settings
	FieldRules  []redact.FieldRule
	// Token is hidden wherever it turns up.
	Token string
}

// Gate answers calls.
type Gate struct {
	state atomic.Pointer[state]
	log   *mcplog.Log
	// closing tracks the databases that are still ending their sessions.
	closing sync.WaitGroup
}

// state is a Config with the live side of each connection.
type state struct {
	Config
	targets []*target
	rules   *redact.Rules
	general *screens
}

// NewGate returns a gate for a configuration. No database is opened yet.
func NewGate(config Config, log *mcplog.Log) *Gate {
	g := &Gate{log: log}
	g.state.Store(&state{})
	g.Configure(config)
	return g
}

// Configure applies to the very next call. A connection that is gone or changed
// has its running calls stopped. Calls to it must not overlap.
func (g *Gate) Configure(config Config) {
	old := map[store.Connection]*target{}
	for _, t := range g.state.Load().targets {
		old[t.Connection] = t
	}
	next := &state{Config: config, rules: redact.NewRules(config.FieldRules)}
	next.general = newScreens(next.rules, config.Token, "")
	for _, connection := range config.Connections {
		t, kept := old[connection]
		if !kept {
			t = newTarget(connection)
		}
		delete(old, connection)
		next.targets = append(next.targets, t)
	}
	g.state.Store(next)
	for _, t := range old {
		t.stop()
		g.closing.Go(t.close)
	}
}

// Stop ends every running call, and lets no new one reach a database.
func (g *Gate) Stop() {
	config := g.state.Load().Config
	config.Connections = nil
	g.Configure(config)
}

// Close is Stop, and waits until the databases have let go.
func (g *Gate) Close() {
	g.Stop()
	g.closing.Wait()
}
