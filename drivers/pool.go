package drivers

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/puddle/v2"
)

const (
	// MaxSessions bounds the statements that run at once on one database.
	MaxSessions = 8
	// ConnectTimeout bounds one login.
	ConnectTimeout = 10 * time.Second
	idleLifetime   = 2 * time.Minute
)

// ErrClosed means that the connection was removed or the server turned off.
var ErrClosed = errors.New("the connection was closed while the call ran: the person removed it or turned Sluice off")

// Session is one login to a database.
type Session interface {
	// Reusable reports whether the session is fit for another call.
	Reusable() bool
	// Close ends the session, and any statement that it left running.
	Close()
}

// Pool lends out a bounded number of sessions, and closes those that sit idle.
type Pool[S Session] struct {
	sessions *puddle.Pool[S]
	reaper   *time.Timer
}

// NewPool makes a pool that opens sessions as calls need them.
func NewPool[S Session](size int32, open func(context.Context) (S, error)) *Pool[S] {
	// The only error is a size below one.
	sessions, _ := puddle.NewPool(&puddle.Config[S]{Constructor: open, Destructor: S.Close, MaxSize: size})
	p := &Pool[S]{sessions: sessions}
	p.reaper = time.AfterFunc(time.Hour, p.closeIdle)
	p.reaper.Reset(idleLifetime)
	return p
}

// Use runs a read on a session. If the link turns out to be dead, as after a
// restart of the database, the read is tried once more on a new one.
func (p *Pool[S]) Use(ctx context.Context, read func(S) error) error {
	err := p.use(ctx, read)
	if lost, ok := errors.AsType[*ConnectError](err); ok && lost.Cause == LinkLost {
		p.sessions.Reset()
		err = p.use(ctx, read)
	}
	return err
}

func (p *Pool[S]) use(ctx context.Context, read func(S) error) error {
	lease, err := p.sessions.Acquire(ctx)
	if errors.Is(err, puddle.ErrClosedPool) {
		return ErrClosed
	} else if err != nil {
		return err
	}
	finished := false
	defer func() {
		if finished && lease.Value().Reusable() {
			lease.Release()
		} else {
			lease.Destroy()
		}
	}()
	err = read(lease.Value())
	finished = true
	// A statement that was stopped may end in any way, even in success.
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (p *Pool[S]) closeIdle() {
	for _, lease := range p.sessions.AcquireAllIdle() {
		if lease.IdleDuration() >= idleLifetime {
			lease.Destroy()
		} else {
			lease.ReleaseUnused()
		}
	}
	p.reaper.Reset(idleLifetime / 2)
}

// Close waits for the sessions in use and closes them all.
func (p *Pool[S]) Close() {
	p.sessions.Close()
	p.reaper.Stop()
}
