package endpoint

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/server"
)

// longestAppName bounds a name that is the client's own claim.
const longestAppName = 64

// sessions issues ids that carry the app's name and need no memory. Some
// clients never recover from a 404 on their session, so every id stays valid,
// also across a restart. The token, not the id, is what grants access.
type sessions struct{ request *http.Request }

func (sessions) ResolveSessionIdManager(r *http.Request) server.SessionIdManager { return sessions{r} }

func (s sessions) Generate() string {
	var initialize struct {
		Params struct{ ClientInfo struct{ Name string } }
	}
	// A stream opened with no session has no body, and so no name.
	_ = json.Unmarshal(exchangeOf(s.request.Context()).body, &initialize)
	return rand.Text() + "." + base64.RawURLEncoding.EncodeToString([]byte(boundName(initialize.Params.ClientInfo.Name)))
}

func (sessions) Validate(string) (terminated bool, err error) { return false, nil }

func (sessions) Terminate(string) (forbidden bool, err error) { return false, nil }

func nameInSession(id string) string {
	_, encoded, _ := strings.Cut(id, ".")
	name, _ := base64.RawURLEncoding.DecodeString(encoded)
	return boundName(string(name))
}

func boundName(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), longestAppName)], "")
}
