package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sluice/drivers/dbtest"
	"sluice/ui/apptest"
)

const benchClients = 8

type benchCase struct {
	name          string
	clients, rows int
	truncated     bool
	// sql differs for each n, so that no cache of statements or results can help.
	sql func(n int64) string
}

func trackRange(rows int64) func(int64) string {
	return func(n int64) string {
		// The window keeps the rows in the database's cache, as Chinook's 3,503 tracks are.
		first := n%3000 + 1
		return fmt.Sprintf("SELECT * FROM tracks t%d WHERE track_id BETWEEN %d AND %d", n, first, first+rows-1)
	}
}

var benchCases = []benchCase{
	{"1_row", 1, 1, false, func(n int64) string { return fmt.Sprintf("SELECT * FROM tracks t%d WHERE track_id = %d", n, n%3000+1) }},
	{"500_rows", 1, 500, false, trackRange(500)},
	{"cap_on_1M_rows", 1, 500, true, func(n int64) string { return fmt.Sprint("SELECT * FROM tracks t", n) }},
	{"8_clients_50_rows", benchClients, 50, false, trackRange(50)},
}

// BenchmarkQuery times the query tool through HTTP. With several clients, ns/op
// is the elapsed time over all their calls. peak-MB is the server's most
// resident memory up to that case; own-MB leaves out the pages of its files.
func BenchmarkQuery(b *testing.B) {
	for _, engine := range dbtest.Engines() {
		b.Run(string(engine), func(b *testing.B) {
			db := dbtest.New(b, engine)
			db.AddTracks(b, 1000)
			home := newHome(b)
			addDatabase(home, db)
			home.OK("config", "set", "max-bytes", "1000000")
			server := serve(home)
			sluice := newCaller(b, home.Client())
			for _, c := range benchCases {
				b.Run(c.name, func(b *testing.B) {
					sluice.check(b, c)
					b.ResetTimer()
					sluice.run(b, c, b.N)
					b.ReportMetric(megabytes(b, server, "VmHWM"), "peak-MB")
					b.ReportMetric(megabytes(b, server, "RssAnon"), "own-MB")
				})
			}
			if engine == dbtest.Postgres {
				compareWithFloor(b, db, sluice)
			}
		})
	}
}

// compareWithFloor takes turns between the two servers, so that a change in
// the machine's load falls on both.
func compareWithFloor(b *testing.B, db *dbtest.Database, sluice *caller) {
	floor := newCaller(b, startFloor(b, db))
	for _, c := range benchCases {
		b.Run("against_floor/"+c.name, func(b *testing.B) {
			sluice.check(b, c)
			floor.check(b, c)
			b.ResetTimer()
			turn := 50 * c.clients
			var guarded, bare time.Duration
			for left := b.N; left > 0; left -= turn {
				guarded += sluice.run(b, c, min(left, turn))
				bare += floor.run(b, c, min(left, turn))
			}
			b.ReportMetric(float64(guarded)/float64(b.N), "ns/op")
			b.ReportMetric(float64(bare)/float64(b.N), "floor-ns/op")
			b.ReportMetric(float64(guarded)/float64(bare), "x-floor")
		})
	}
}

// caller is a lean client: it keeps its connections and does not decode replies.
type caller struct {
	template *http.Request
	http     *http.Client
	calls    atomic.Int64
}

func newCaller(b *testing.B, client apptest.Client) *caller {
	client.Revision = apptest.Sessionless
	transport := &http.Transport{MaxIdleConnsPerHost: benchClients, DisableCompression: true}
	b.Cleanup(transport.CloseIdleConnections)
	return &caller{template: client.Message(b, 1, "tools/call", object{"name": "query"}), http: &http.Client{Transport: transport}}
}

func (c *caller) call(test benchCase, reply *bytes.Buffer) error {
	n := c.calls.Add(1)
	request, err := http.NewRequest(http.MethodPost, c.template.URL.String(), bytes.NewReader(fmt.Appendf(nil,
		`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"query","arguments":{"sql":"%s"},`+
			`"_meta":{"io.modelcontextprotocol/protocolVersion":"%s","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		n, test.sql(n), apptest.Sessionless)))
	if err != nil {
		return err
	}
	request.Header = c.template.Header
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply.Reset()
	if _, err = io.Copy(reply, response.Body); err == nil && !bytes.Contains(reply.Bytes(), []byte(`\"rows\":[[`)) {
		err = fmt.Errorf("no rows in %d %.500s", response.StatusCode, reply)
	}
	return err
}

// check makes sure that what is timed is the whole answer, and opens the sessions.
func (c *caller) check(b *testing.B, test benchCase) {
	var reply bytes.Buffer
	must(b, c.call(test, &reply))
	text, _ := apptest.Response{Body: reply.String()}.ToolText(b)
	var result struct {
		Truncated bool
		Rows      [][]any
	}
	must(b, json.Unmarshal([]byte(text), &result))
	if len(result.Rows) != test.rows || len(result.Rows[0]) != 9 || result.Truncated != test.truncated {
		b.Fatalf("got %d rows, want %d: %.300s", len(result.Rows), test.rows, text)
	}
	c.run(b, test, 10*test.clients)
}

func (c *caller) run(b *testing.B, test benchCase, calls int) time.Duration {
	var taken atomic.Int64
	var clients sync.WaitGroup
	started := time.Now()
	for range test.clients {
		clients.Go(func() {
			var reply bytes.Buffer
			for taken.Add(1) <= int64(calls) {
				if err := c.call(test, &reply); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	clients.Wait()
	return time.Since(started)
}

func megabytes(b *testing.B, process *apptest.Process, field string) float64 {
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindStringSubmatch(readFile(b, fmt.Sprintf("/proc/%d/status", process.PID())))
	if match == nil {
		b.Fatal("the kernel reports no " + field)
	}
	kilobytes, err := strconv.ParseFloat(match[1], 64)
	must(b, err)
	return kilobytes / 1024
}
