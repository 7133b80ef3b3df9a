//go:build !linux

package tray

// checkDisplay has nothing to check: macOS and Windows come with a desktop.
func checkDisplay() error { return nil }
