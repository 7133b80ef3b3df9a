// Package server holds the Service, which owns all of Sluice's state. The tray,
// the windows and the commands call its methods and draw its snapshots.
package server

import (
	"errors"
	"sync"

	"github.com/gofrs/flock"

	"sluice/server/core"
	"sluice/server/endpoint"
	"sluice/server/mcplog"
	"sluice/server/store"
)

// Service is the one owner of a data folder. Its methods are safe for
// concurrent use, and a change is in force when its method returns.
type Service struct {
	home    string
	version string
	lock    *flock.Flock
	store   *store.Store

	mu     sync.Mutex
	config core.Config
	// gate and endpoint are nil while the server is off.
	gate     *core.Gate
	endpoint *endpoint.Endpoint
	// log is nil until the server is first turned on.
	log *mcplog.Log
	// portOverride, if set, is used instead of the port setting.
	portOverride int
	watchers     map[chan Snapshot]bool
	showRequests chan struct{}
}

// Open takes the data folder, or returns ErrInUse if another process has it.
func Open(home, version string) (*Service, error) {
	lock, err := lockHome(home)
	if err != nil {
		return nil, err
	}
	s := &Service{home: home, version: version, lock: lock, watchers: map[chan Snapshot]bool{}}
	if s.store, err = store.Open(home); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	if err := s.reload(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Home is the data folder.
func (s *Service) Home() string { return s.home }

// Close turns the server off and lets go of the data folder.
func (s *Service) Close() error {
	s.TurnOff()
	var logErr error
	if s.log != nil {
		logErr = s.log.Close()
	}
	return errors.Join(logErr, s.store.Close(), s.lock.Unlock())
}

// reload makes what is stored the state in force. The caller holds mu.
func (s *Service) reload() error {
	settings, err := s.store.Settings()
	if err != nil {
		return err
	}
	connections, err := s.store.Connections()
	if err != nil {
		return err
	}
	rules, err := s.store.FieldRules()
	if err != nil {
		return err
	}
	s.config = core.Config{Connections: connections, Settings: settings, FieldRules: rules, Token: s.config.Token}
	if s.gate != nil {
		s.gate.Configure(s.config)
	}
	s.publish()
	return nil
}

// change runs an edit of the store, then puts its outcome into force.
func (s *Service) change(edit func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := edit(); err != nil {
		return err
	}
	return s.reload()
}
