package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"sluice/server/mcplog"
)

// longestKept bounds what is kept for the log of a response that the library wrote.
const longestKept = 64 << 10

// appName is the client's own claim: on the call, in its session's id, or failing those its User-Agent.
func appName(ctx context.Context, header http.Header) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil && info.ClientInfo.Name != "" {
		return boundName(info.ClientInfo.Name)
	}
	if name := nameInSession(header.Get(server.HeaderKeySessionID)); name != "" {
		return name
	}
	return boundName(header.Get("User-Agent"))
}

// logUngated records a request that never reached the gate, such as initialize,
// tools/list or one that the protocol refused.
func (e *Endpoint) logUngated(r *http.Request, x *exchange) {
	var message struct {
		Method string
		Params struct {
			Name       string
			Arguments  struct{ SQL string }
			ClientInfo struct{ Name string }
			Meta       map[string]struct{ Name string } `json:"_meta"`
		}
	}
	// What does not decode is logged without it.
	_ = json.Unmarshal(x.body, &message)
	if message.Method == string(mcp.MethodPing) || len(x.kept) == 0 {
		return
	}
	params := message.Params
	app := cmp.Or(params.ClientInfo.Name, params.Meta[mcp.MetaKeyClientInfo].Name, appName(r.Context(), r.Header))
	var answer struct{ Result json.RawMessage }
	response := mcplog.Response{Outcome: mcplog.Failed, Reply: bytes.TrimSpace(x.kept)}
	if json.Unmarshal(x.kept, &answer) == nil && answer.Result != nil {
		response = mcplog.Response{Outcome: mcplog.OK, Reply: answer.Result}
	} else if x.Header().Get("Content-Type") == "text/event-stream" {
		response.Outcome, response.Reply = mcplog.OK, nil
	}
	request := mcplog.Request{App: boundName(app), Method: message.Method, Tool: params.Name, SQL: params.Arguments.SQL}
	e.log.Begin(x.arrived, request, e.gate.LogMasking()).End(response)
}
