package core

import (
	"context"
	"sync"
	"sync/atomic"

	"sluice/drivers"
	"sluice/drivers/mysql"
	"sluice/drivers/postgres"
	"sluice/drivers/sqlite"
	"sluice/policy/names"
	"sluice/redact"
	"sluice/server/store"
)

// target is a saved connection and, from its first use, its open database.
type target struct {
	store.Connection
	// project, alias and environment are folded for matching.
	project, alias, environment string

	// alive ends when the connection is removed or the gate closed.
	alive context.Context
	stop  context.CancelFunc

	database    func() drivers.Database
	definitions definitionCache
	samples     redact.Samples
	// password is the one last used, so that it can be hidden in results.
	password atomic.Pointer[string]
	screens  atomic.Pointer[screens]
}

func newTarget(connection store.Connection) *target {
	t := &target{
		Connection: connection,
		project:    names.Fold(connection.Project), alias: names.Alias(connection.Project), environment: names.Fold(connection.Environment),
	}
	t.alive, t.stop = context.WithCancel(context.Background())
	t.database = sync.OnceValue(func() drivers.Database { return open(connection.Address, t.resolvePassword) })
	return t
}

func (t *target) resolvePassword(ctx context.Context) (string, error) {
	password, err := t.ResolvePassword(ctx)
	if err == nil {
		t.password.Store(&password)
	}
	return password, err
}

func (t *target) close() { t.database().Close() }

// Open picks a connection's driver. Nothing is contacted until it is used.
func Open(connection store.Connection) drivers.Database {
	return open(connection.Address, connection.ResolvePassword)
}

func open(address drivers.Address, password drivers.Password) drivers.Database {
	switch address.Engine {
	case drivers.Postgres:
		return postgres.Open(address, password)
	case drivers.SQLite:
		return sqlite.Open(address)
	default:
		return mysql.Open(address, password)
	}
}
