package server

import (
	"cmp"

	"sluice/server/clients"
	"sluice/server/core"
	"sluice/server/endpoint"
	"sluice/server/mcplog"
)

func (s *Service) port() int { return cmp.Or(s.portOverride, s.config.Settings.Port) }

// UsePort has this process listen on another port than the saved one.
func (s *Service) UsePort(port int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.portOverride = port
}

// Switch turns the MCP server on or off.
func (s *Service) Switch(on bool) error {
	if on {
		return s.TurnOn()
	}
	s.TurnOff()
	return nil
}

// TurnOn starts the MCP server, if it is off.
func (s *Service) TurnOn() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoint != nil {
		return nil
	}
	token, err := s.store.Token()
	if err != nil {
		return err
	}
	if s.config.Token = token; s.log == nil {
		// Not on the log's own goroutine: TurnOff holds mu while calls wait for the log.
		s.log = mcplog.Open(s.home, func() { go s.republish() })
	}
	gate := core.NewGate(s.config, s.log)
	listening, err := endpoint.Start(endpoint.Options{Port: s.port(), Token: token, Version: s.version, Gate: gate, Log: s.log})
	if err != nil {
		return err
	}
	s.gate, s.endpoint = gate, listening
	s.publish()
	return nil
}

// TurnOff stops the MCP server and every call, and closes the databases.
func (s *Service) TurnOff() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoint == nil {
		return
	}
	// The calls end first, so that each client is told why.
	s.gate.Stop()
	s.endpoint.Close()
	s.gate.Close()
	s.gate, s.endpoint = nil, nil
	s.publish()
}

// Token returns the bearer token, creating it on first use or when asked to regenerate.
func (s *Service) Token(regenerate bool) (token string, err error) {
	if !regenerate {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.store.Token()
	}
	err = s.change(func() error {
		if token, err = s.store.RegenerateToken(); err == nil && s.endpoint != nil {
			s.config.Token = token
			s.endpoint.SetToken(token)
		}
		return err
	})
	return token, err
}

// ClientJSON returns what to paste into an AI client; with no client, the common JSON.
func (s *Service) ClientJSON(client string) (string, error) {
	token, err := s.Token(false)
	if err != nil {
		return "", err
	}
	return clients.Entry(client, s.Snapshot().URL, token)
}
