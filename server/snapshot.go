package server

import (
	"context"
	"errors"

	"sluice/policy"
	"sluice/server/endpoint"
)

// Snapshot is the state that is shown to the person.
type Snapshot struct {
	// On is set while the MCP server listens.
	On          bool        `json:"on"`
	Port        int         `json:"port"`
	URL         string      `json:"url"`
	Mode        policy.Mode `json:"mode"`
	Connections int         `json:"connections"`
	// Problem, if not empty, is why calls are being refused.
	Problem string `json:"problem,omitempty"`
}

// Snapshot returns the current state.
func (s *Service) Snapshot() Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshot()
}

func (s *Service) snapshot() Snapshot {
	state := Snapshot{On: s.endpoint != nil, Port: s.port(), URL: endpoint.URL(s.port()), Mode: policy.ReadOnly, Connections: len(s.config.Connections)}
	if state.On {
		if err := s.log.Err(); err != nil {
			state.Problem = err.Error()
		}
	}
	return state
}

// Watch yields the current state at once, and the latest after each change,
// until ctx ends and the channel closes. A slow reader skips to the newest.
func (s *Service) Watch(ctx context.Context) <-chan Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	watcher := make(chan Snapshot, 1)
	watcher <- s.snapshot()
	s.watchers[watcher] = true
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers, watcher)
		close(watcher)
	})
	return watcher
}

func (s *Service) republish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish()
}

// publish is called with mu held.
func (s *Service) publish() {
	for watcher := range s.watchers {
		select {
		case <-watcher:
		default:
		}
		watcher <- s.snapshot()
	}
}

// ShowRequests yields each time that a second start asks for the window. Only
// the desktop app calls it.
func (s *Service) ShowRequests() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.showRequests == nil {
		s.showRequests = make(chan struct{}, 1)
	}
	return s.showRequests
}

// Show asks the desktop app to show its window.
func (s *Service) Show() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.showRequests == nil {
		return errors.New("already running in a terminal; stop it there before starting the desktop app")
	}
	select {
	case s.showRequests <- struct{}{}:
	default:
	}
	return nil
}
