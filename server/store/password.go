package store

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// PasswordSource is where a connection's password comes from.
type PasswordSource string

// The sources. Their values are part of the store's format.
const (
	NoPassword  PasswordSource = "none"
	FromKeyring PasswordSource = "keyring"
	FromEnv     PasswordSource = "env"
	FromCommand PasswordSource = "command"
)

// Password says how to get a password. It never holds one.
type Password struct {
	Source PasswordSource `json:"source"`
	// Reference is the variable's name or the command.
	Reference string `json:"reference,omitempty"`
}

// commandTimeout leaves time to answer a password manager's prompt.
const commandTimeout = time.Minute

// ResolvePassword fetches the connection's password for one login.
func (c Connection) ResolvePassword(ctx context.Context) (string, error) {
	switch c.Password.Source {
	case FromKeyring:
		return keyringPassword(ctx, c.ID)
	case FromEnv:
		password, set := os.LookupEnv(c.Password.Reference)
		if !set {
			return "", fmt.Errorf("the variable %s is not set where Sluice runs", c.Password.Reference)
		}
		return password, nil
	case FromCommand:
		return commandPassword(ctx, c.Password.Reference)
	default:
		return "", nil
	}
}

func commandPassword(ctx context.Context, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	shell := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	if runtime.GOOS == "windows" {
		shell = exec.CommandContext(ctx, "cmd", "/C", command)
	}
	shell.WaitDelay = time.Second
	output, err := shell.Output()
	if err != nil {
		// What it printed may hold the password, so it is not repeated.
		return "", fmt.Errorf("the password command failed (%w); run it in a terminal to see why", err)
	}
	return FirstLine(string(output)), nil
}

// FirstLine is the password in what a command printed or a person piped in.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimPrefix(text, "\uFEFF"), "\n")
	return strings.TrimSuffix(line, "\r")
}
