// Package core is the gate that every tool call passes: it resolves the
// connection, has the statement judged, runs it, and caps what comes back.
package core

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"sluice/drivers"
	"sluice/policy"
	"sluice/server/store"
)

// Tool is the name of one MCP tool.
type Tool string

// The tools.
const (
	ListConnections Tool = "list_connections"
	ListTables      Tool = "list_tables"
	DescribeTable   Tool = "describe_table"
	Query           Tool = "query"
	Execute         Tool = "execute"
)

// Call is one use of a tool.
type Call struct {
	Tool                 Tool
	Project, Environment string
	SQL, Table           string
	Search, Cursor       string
}

// Reply is compact JSON, or for an error a message that says what would work.
type Reply struct {
	Text    []byte
	IsError bool
}

// Config is what the person has set. The gate never changes it.
type Config struct {
	Connections []store.Connection
	Settings    store.Settings
}

// Gate answers calls.
type Gate struct {
	state atomic.Pointer[state]
	// closing tracks the databases that are still ending their sessions.
	closing sync.WaitGroup
}

// state is a Config with the live side of each connection.
type state struct {
	Config
	targets []*target
}

// NewGate returns a gate for a configuration. No database is opened yet.
func NewGate(config Config) *Gate {
	g := &Gate{}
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
	next := &state{Config: config}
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

// Close stops every call and waits until the databases have let go.
func (g *Gate) Close() {
	g.Configure(Config{})
	g.closing.Wait()
}

// Call runs one tool.
func (g *Gate) Call(ctx context.Context, call Call) Reply {
	text, err := g.state.Load().call(ctx, call)
	if err != nil {
		return Reply{Text: []byte(err.Error()), IsError: true}
	}
	return Reply{Text: text}
}

var errTimedOut = errors.New("timed out")

func (s *state) call(ctx context.Context, call Call) ([]byte, error) {
	switch call.Tool {
	case ListConnections:
		return s.listConnections()
	case Execute:
		return nil, policy.RefuseExecute()
	}
	t, err := s.resolve(call.Project, call.Environment)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.Settings.Timeout, errTimedOut)
	defer cancel()
	defer context.AfterFunc(t.alive, cancel)()

	r := &request{ctx: ctx, target: t, db: t.database(), settings: s.Settings}
	var text []byte
	switch call.Tool {
	case ListTables:
		text, err = r.listTables(call.Search, call.Cursor)
	case DescribeTable:
		text, err = r.describeTable(call.Table)
	default:
		text, err = r.query(call.SQL)
	}
	if err != nil {
		return nil, r.explain(err)
	}
	return text, nil
}

// request is one call on its way to one database.
type request struct {
	ctx      context.Context
	target   *target
	db       drivers.Database
	settings store.Settings
}

// explain adds to an error what the model should do about it.
func (r *request) explain(err error) error {
	queryErr, _ := errors.AsType[*drivers.QueryError](err)
	connectErr, _ := errors.AsType[*drivers.ConnectError](err)
	switch {
	case connectErr != nil:
		return fmt.Errorf("cannot connect to %s: %s. Ask the person to test this connection in Sluice", r.target.Name, connectErr.Cause)
	case r.target.alive.Err() != nil:
		return drivers.ErrClosed
	case errors.Is(context.Cause(r.ctx), errTimedOut), queryErr != nil && queryErr.Fault == drivers.TimedOut:
		return fmt.Errorf("timed out after %s and was stopped. Narrow the query with WHERE or LIMIT, or ask the person for a longer timeout", r.settings.Timeout)
	case r.ctx.Err() != nil:
		return errors.New("the call was cancelled and its statement stopped")
	case queryErr != nil && queryErr.Fault == drivers.WriteStopped:
		return fmt.Errorf("refused by the database, which Sluice keeps read-only (%w). Nothing was changed. Use a statement that only reads", err)
	}
	return err
}
