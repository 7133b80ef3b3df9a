package dbtest

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"testing"

	_ "github.com/ncruces/go-sqlite3/driver" // registers "sqlite3"
)

func newFile(tb testing.TB) *Database {
	tb.Helper()
	d := &Database{Engine: SQLite, Name: uniqueName() + ".db", DataDir: tb.TempDir()}
	path := filepath.ToSlash(filepath.Join(d.DataDir, d.Name))
	d.URL = "sqlite://" + path

	source := url.URL{
		Scheme: "file", OmitHost: true, Path: path,
		RawQuery: "_pragma=busy_timeout(10000)&_pragma=synchronous(off)",
	}
	var err error
	if d.DB, err = sql.Open("sqlite3", source.String()); err != nil {
		tb.Fatalf("dbtest: %v", err)
	}
	tb.Cleanup(func() { d.DB.Close() })
	// SQLite writes the file's header only at the first change.
	d.Exec(tb, "PRAGMA user_version = 0")
	return d
}
