// Package tray is the desktop app.
package tray

import (
	"context"
	"errors"

	"sluice/server"
)

// Desktop is the tray app.
type Desktop struct{}

// Available says why there is no desktop to run on.
func (Desktop) Available() error { return errors.New("there is no desktop") }

// Run shows the tray.
func (Desktop) Run(context.Context, *server.Service, error) error { return nil }
