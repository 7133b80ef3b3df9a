package store

import (
	"errors"

	"github.com/godbus/dbus/v5"
)

// keyringReachable keeps the keyring library from starting a session bus of
// its own, which would outlive Sluice and have no keyring on it.
func keyringReachable() error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return errors.New("there is no desktop session")
	}
	return bus.Close()
}
