package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrInUse means that another Sluice process owns the data folder.
var ErrInUse = errors.New("another Sluice process is using the data folder")

// DefaultHome is $SLUICE_HOME, or sluice in the user's configuration folder.
func DefaultHome() (string, error) {
	if home := os.Getenv("SLUICE_HOME"); home != "" {
		return filepath.Abs(home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; set SLUICE_HOME to a folder for Sluice's data", err)
	}
	return filepath.Join(config, "sluice"), nil
}

func lockHome(home string) (*flock.Flock, error) {
	err := os.MkdirAll(home, 0o700)
	if err == nil {
		// The folder may have been made by someone else, for all to read.
		err = os.Chmod(home, 0o700)
	}
	lock, locked := flock.New(filepath.Join(home, "lock"), flock.SetPermissions(0o600)), false
	if err == nil {
		locked, err = lock.TryLock()
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot use the data folder (%w); set SLUICE_HOME to a folder of your own", err)
	case !locked:
		return nil, ErrInUse
	}
	return lock, nil
}
