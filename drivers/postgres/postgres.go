// Package postgres is the driver for PostgreSQL.
//
// A read is one round trip: BEGIN READ ONLY, a guard that fails if a definition
// has changed, the statement with a row limit, and ROLLBACK go out together.
// Behind a transaction pooler, nothing is left in the session.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"sluice/drivers"
	"sluice/policy/statement"
)

var dialect = statement.Dialect{Grammar: statement.Postgres}

// quoting must hold in every session, or the server and the parser would end
// a string in different places.
var quoting = map[string]string{"client_encoding": "UTF8", "standard_conforming_strings": "on"}

type database struct {
	address  drivers.Address
	password drivers.Password
	pool     *drivers.Pool[*session]
}

// Open prepares a connection without using the network.
func Open(address drivers.Address, password drivers.Password) drivers.Database {
	db := &database{address: address, password: password}
	db.pool = drivers.NewPool(drivers.MaxSessions, db.connect)
	return db
}

func (db *database) Traits(context.Context) (drivers.Traits, error) {
	return drivers.Traits{Dialect: dialect}, nil
}

func (db *database) Close() { db.pool.Close() }

// baseConfig is a configuration that owes nothing to PG* variables or the
// person's libpq files. pgconn makes one only by parsing.
var baseConfig = sync.OnceValues(func() (*pgconn.Config, error) {
	// The one variable that no keyword can override.
	if err := os.Unsetenv("PGSERVICE"); err != nil {
		return nil, err
	}
	return pgconn.ParseConfig(`host=localhost port=5432 user=none password=none sslmode=disable sslcertmode=allow
		sslnegotiation=postgres sslrootcert='' connect_timeout=0 target_session_attrs=any channel_binding=prefer
		require_auth='' min_protocol_version=3.0 max_protocol_version=3.0`)
})

func (db *database) config(ctx context.Context) (*pgconn.Config, error) {
	base, err := baseConfig()
	if err != nil {
		return nil, drivers.NetworkError(err)
	}
	attempts, err := db.address.TLSAttempts()
	if err != nil {
		return nil, err
	}
	config := base.Copy()
	if config.Password, err = db.password(ctx); err != nil {
		return nil, &drivers.ConnectError{Cause: drivers.NoPassword, Detail: err}
	}
	config.Host, config.Port, config.User, config.Database = db.address.Host, db.address.Port, db.address.User, db.address.Database
	config.TLSConfig, config.Fallbacks = attempts[0], nil
	for _, next := range attempts[1:] {
		config.Fallbacks = append(config.Fallbacks, &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: next})
	}
	config.ConnectTimeout = drivers.ConnectTimeout
	config.MaxProtocolMessageBodyLen = drivers.MaxRowBytes
	config.RuntimeParams = map[string]string{"application_name": "sluice"}
	for name, value := range quoting {
		config.RuntimeParams[name] = value
	}
	return config, nil
}

func (db *database) connect(ctx context.Context) (*session, error) {
	config, err := db.config(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, connectError(err)
	}
	s := &session{conn: conn}
	ctx, cancel := context.WithTimeout(ctx, drivers.ConnectTimeout)
	defer cancel()
	if err := s.start(ctx); err != nil {
		s.Close()
		return nil, connectError(err)
	}
	return s, nil
}

// session is one login.
type session struct {
	conn *pgconn.PgConn
	// prepared holds the names of Sluice's own statements that the server has.
	// It is nil behind a pooler, where the next transaction may land elsewhere.
	prepared map[string]bool
	// timeout is what the session's own settings were made for.
	timeout time.Duration
	// running is set while the server may still be at work on a statement.
	running bool
}

func (s *session) start(ctx context.Context) error {
	if !s.Reusable() {
		return errors.New("the server does not keep standard_conforming_strings on with UTF8")
	}
	result := s.conn.ExecParams(ctx, "SELECT pg_catalog.pg_backend_pid()", nil, nil, nil, nil).Read()
	if result.Err != nil {
		return fmt.Errorf("first statement: %w", result.Err)
	}
	// A pooler gives out a process id of its own making.
	if string(result.Rows[0][0]) == strconv.FormatUint(uint64(s.conn.PID()), 10) {
		s.prepared = map[string]bool{}
	}
	return nil
}

func (s *session) Reusable() bool {
	for name, value := range quoting {
		if s.conn.ParameterStatus(name) != value {
			return false
		}
	}
	return !s.running && !s.conn.IsClosed() && s.conn.TxStatus() == 'I'
}

func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// A backend notices a closed socket only when it next writes to it, and drops
	// a cancel that lands between Bind and Execute. So ask until it hangs up.
	for socket := s.conn.Conn(); s.running && ctx.Err() == nil; {
		_ = s.conn.CancelRequest(ctx)
		_ = socket.SetDeadline(time.Now().Add(100 * time.Millisecond))
		s.conn.Frontend().Send(&pgproto3.Terminate{})
		_ = s.conn.Frontend().Flush()
		_, err := io.Copy(io.Discard, socket)
		s.running = errors.Is(err, os.ErrDeadlineExceeded)
	}
	_ = s.conn.Close(ctx)
}
