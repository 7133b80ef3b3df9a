// Package control lets a command call the Service wherever it is: over a
// private socket when Sluice is running, and directly when it is not.
package control

import (
	"context"
	"encoding/json"

	"sluice/redact"
	"sluice/server"
	"sluice/server/store"
)

// None is the input or output of an operation that has none.
type None struct{}

// The operations.
var (
	Status = define("status", func(_ context.Context, s *server.Service, _ None) (server.Snapshot, error) {
		return s.Snapshot(), nil
	})
	Switch = define("switch", func(_ context.Context, s *server.Service, on bool) (server.Snapshot, error) {
		err := s.Switch(on)
		return s.Snapshot(), err
	})
	Show = define("show", func(_ context.Context, s *server.Service, _ None) (None, error) {
		return None{}, s.Show()
	})
	Token = define("token", func(_ context.Context, s *server.Service, regenerate bool) (string, error) {
		return s.Token(regenerate)
	})
	ClientJSON = define("client json", func(_ context.Context, s *server.Service, client string) (string, error) {
		return s.ClientJSON(client)
	})
	Settings = define("config get", func(_ context.Context, s *server.Service, _ None) (store.Settings, error) {
		return s.Settings(), nil
	})
	Set = define("config set", func(_ context.Context, s *server.Service, setting store.Setting) (None, error) {
		return None{}, s.Set(setting)
	})
	Connections = define("connection list", func(_ context.Context, s *server.Service, _ None) ([]store.Connection, error) {
		return s.Connections(), nil
	})
	AddConnection = define("connection add", func(ctx context.Context, s *server.Service, added server.NewConnection) (store.Name, error) {
		return s.AddConnection(ctx, added)
	})
	RemoveConnection = define("connection remove", func(ctx context.Context, s *server.Service, name store.Name) (string, error) {
		return s.RemoveConnection(ctx, name)
	})
	TestConnection = define("connection test", func(ctx context.Context, s *server.Service, name store.Name) (server.TestResult, error) {
		return s.TestConnection(ctx, name)
	})
	FieldRules = define("hidden", func(_ context.Context, s *server.Service, _ None) ([]redact.FieldRule, error) {
		return s.FieldRules(), nil
	})
	SetHidden = define("hide", func(_ context.Context, s *server.Service, rule redact.FieldRule) (None, error) {
		return None{}, s.SetHidden(rule)
	})
	AddSample = define("sample", func(ctx context.Context, s *server.Service, _ None) (store.Name, error) {
		return s.AddSample(ctx)
	})
)

// Operation is one thing that a command can ask of the Service.
type Operation[In, Out any] struct {
	name string
	run  func(context.Context, *server.Service, In) (Out, error)
}

// handlers runs an operation by its name, for the socket.
var handlers = map[string]func(context.Context, *server.Service, json.RawMessage) (any, error){}

func define[In, Out any](name string, run func(context.Context, *server.Service, In) (Out, error)) Operation[In, Out] {
	handlers[name] = func(ctx context.Context, s *server.Service, input json.RawMessage) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, err
		}
		return run(ctx, s, in)
	}
	return Operation[In, Out]{name, run}
}

// Call runs the operation on the Service that the client reaches.
func (o Operation[In, Out]) Call(ctx context.Context, client *Client, in In) (out Out, err error) {
	if client.Service != nil {
		return o.run(ctx, client.Service, in)
	}
	err = client.send(ctx, o.name, in, &out)
	return out, err
}
