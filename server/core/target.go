package core

import (
	"context"
	"sync"

	"sluice/drivers"
	"sluice/drivers/mysql"
	"sluice/drivers/postgres"
	"sluice/drivers/sqlite"
	"sluice/policy/names"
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
}

func newTarget(connection store.Connection) *target {
	t := &target{
		Connection: connection,
		project:    names.Fold(connection.Project), alias: names.Alias(connection.Project), environment: names.Fold(connection.Environment),
	}
	t.alive, t.stop = context.WithCancel(context.Background())
	t.database = sync.OnceValue(func() drivers.Database { return Open(connection) })
	return t
}

func (t *target) close() { t.database().Close() }

// Open picks a connection's driver. Nothing is contacted until it is used.
func Open(connection store.Connection) drivers.Database {
	switch connection.Address.Engine {
	case drivers.Postgres:
		return postgres.Open(connection.Address, connection.ResolvePassword)
	case drivers.SQLite:
		return sqlite.Open(connection.Address)
	default:
		return mysql.Open(connection.Address, connection.ResolvePassword)
	}
}
