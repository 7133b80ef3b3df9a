package ui

import "sluice/server"

// Status is the state in a few words, the same in the tray and in the window.
func Status(state server.Snapshot) string {
	if !state.On {
		return "MCP off"
	}
	return "MCP on · " + string(state.Mode)
}
