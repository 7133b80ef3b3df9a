package server

import (
	"errors"

	"sluice/server/store"
)

// Settings returns the settings in force.
func (s *Service) Settings() store.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.config.Settings
}

// Set changes one setting.
func (s *Service) Set(setting store.Setting) error {
	return s.change(func() error {
		next, saved, err := s.config.Settings.With(setting)
		if err != nil {
			return err
		}
		if s.endpoint != nil && next.Port != s.config.Settings.Port {
			return errors.New("port cannot change while the server is on; turn it off first with `sluice off`")
		}
		if err := s.store.SaveSetting(saved); err != nil {
			return err
		}
		if saved.Key == "port" && s.endpoint == nil {
			s.portOverride = 0
		}
		return nil
	})
}
