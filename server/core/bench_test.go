package core

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sluice/drivers"
	"sluice/drivers/dbtest"
	"sluice/server/mcplog"
	"sluice/server/store"
)

// BenchmarkMaskingAndLog takes turns between a whole call and the same read,
// judged and encoded, without tracing, screening or log. Both go through plain
// HTTP without the MCP library, so the share is larger than a client would see.
func BenchmarkMaskingAndLog(b *testing.B) {
	for _, engine := range dbtest.Engines() {
		b.Run(string(engine), func(b *testing.B) {
			db := dbtest.New(b, engine)
			db.AddTracks(b, 4)
			log := mcplog.Open(b.TempDir(), func() {})
			defer log.Close()
			config := Config{Connections: []store.Connection{connectionTo(b, db)}, Settings: store.DefaultSettings()}
			config.Settings.MaxBytes = 1_000_000
			gate := NewGate(config, log)
			defer gate.Close()

			sides := [2]*httptest.Server{
				serveBare(func(sql string, buffer []byte) ([]byte, error) {
					return gate.Call(b.Context(), Call{Tool: Query, SQL: sql, Buffer: buffer}).Text, nil
				}),
				serveBare(func(sql string, buffer []byte) ([]byte, error) { return readUnmasked(b, gate, sql, buffer) }),
			}
			defer sides[0].Close()
			defer sides[1].Close()
			var took [2]time.Duration
			for n := 0; b.Loop(); n++ {
				side, started := n/100%2, time.Now()
				sql := fmt.Sprintf("SELECT * FROM tracks WHERE track_id BETWEEN %d AND %d", n%3000+1, n%3000+500)
				response, err := sides[side].Client().Post(sides[side].URL, "text/plain", strings.NewReader(sql))
				if err != nil {
					b.Fatal(err)
				}
				size, _ := io.Copy(io.Discard, response.Body)
				response.Body.Close()
				if took[side] += time.Since(started); size < 30_000 {
					b.Fatalf("%d bytes cannot be 500 rows", size)
				}
			}
			wholeCalls := b.N/200*100 + min(b.N%200, 100)
			with, without := float64(took[0])/float64(wholeCalls), float64(took[1])/float64(b.N-wholeCalls)
			b.ReportMetric(with, "ns/op")
			b.ReportMetric(with-without, "added-ns/op")
			b.ReportMetric(100*(with-without)/without, "added-%")
		})
	}
}

// serveBare answers one client's SQL with the reply escaped as the endpoint would.
func serveBare(read func(sql string, buffer []byte) ([]byte, error)) *httptest.Server {
	var text, escaped []byte
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sql, _ := io.ReadAll(r.Body)
		// An error leaves the reply short, which the benchmark notices.
		text, _ = read(string(sql), text)
		escaped = AppendEscaped(escaped[:0], text)
		_, _ = w.Write(escaped)
	}))
}

func readUnmasked(b *testing.B, gate *Gate, sql string, buffer []byte) ([]byte, error) {
	state := gate.state.Load()
	ctx, cancel := context.WithTimeout(b.Context(), state.Settings.Timeout)
	defer cancel()
	r := &request{state: state, ctx: ctx, target: state.targets[0], db: state.targets[0].database()}
	traits, err := r.db.Traits(ctx)
	if err != nil {
		return nil, err
	}
	described, err := traits.Dialect.Describe(sql)
	catalog := r.catalog(false)
	if err == nil {
		err = judge(described, traits, catalog)
	}
	result := newResult(r.Settings.MaxRows, r.Settings.MaxBytes)
	defer result.release()
	if err == nil {
		err = r.db.Read(ctx, drivers.Request{SQL: sql, Rows: r.Settings.MaxRows + 1, Timeout: r.Settings.Timeout, Assumes: catalog.assumed}, result)
	}
	if err != nil {
		return nil, err
	}
	return result.finish(buffer[:0])
}
