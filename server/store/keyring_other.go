//go:build !linux

package store

func keyringReachable() error { return nil }
