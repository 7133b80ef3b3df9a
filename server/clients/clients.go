// Package clients knows the shape in which each AI client wants Sluice's entry.
package clients

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// entry is Sluice in a client's list of servers.
type entry struct {
	Type      string            `json:"type,omitempty"`
	URL       string            `json:"url,omitempty"`
	ServerURL string            `json:"serverUrl,omitempty"`
	HTTPURL   string            `json:"httpUrl,omitempty"`
	Headers   map[string]string `json:"headers"`
}

type shape func(url, authorization string) string

func jsonShape(key string, withURL func(url string) entry) shape {
	return func(url, authorization string) string {
		server := withURL(url)
		server.Headers = map[string]string{"Authorization": authorization}
		// Maps and strings always encode.
		text, _ := json.MarshalIndent(map[string]map[string]entry{key: {"sluice": server}}, "", "  ")
		return string(text)
	}
}

func plain(url string) entry { return entry{URL: url} }
func typed(url string) entry { return entry{Type: "http", URL: url} }

var shapes = map[string]shape{
	"claude-code": jsonShape("mcpServers", typed),
	"cursor":      jsonShape("mcpServers", plain),
	"vscode":      jsonShape("servers", typed),
	"windsurf":    jsonShape("mcpServers", func(url string) entry { return entry{ServerURL: url} }),
	"gemini":      jsonShape("mcpServers", func(url string) entry { return entry{HTTPURL: url} }),
	"zed":         jsonShape("context_servers", plain),
	"codex": func(url, authorization string) string {
		return fmt.Sprintf("[mcp_servers.sluice]\nurl = %q\nhttp_headers = { Authorization = %q }", url, authorization)
	},
}

// Names lists the clients that have a shape of their own.
func Names() []string { return slices.Sorted(maps.Keys(shapes)) }

// Entry returns what to paste into a client's settings; with no client, the common JSON.
func Entry(client, url, token string) (string, error) {
	write, known := shapes[strings.ToLower(strings.TrimSpace(client))]
	if client == "" {
		write = jsonShape("mcpServers", plain)
	} else if !known {
		return "", fmt.Errorf("there is no entry for %q; Sluice speaks HTTP, and has entries for %s", client, strings.Join(Names(), ", "))
	}
	return write(url, "Bearer "+token), nil
}
