package dbtest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// AddTracks makes a table of some thousand rows, up to a million, with the columns and widths of Chinook's tracks.
func (d *Database) AddTracks(tb testing.TB, thousands int) {
	numbers := make([]string, 1000)
	for n := range numbers {
		numbers[n] = fmt.Sprintf("(%d)", n)
	}
	join, analyze := func(text, number string) string { return "'" + text + "' || (" + number + ")" }, "ANALYZE tracks"
	if d.Engine == MySQL || d.Engine == MariaDB {
		join, analyze = func(text, number string) string { return "concat('" + text + "', " + number + ")" }, "ANALYZE TABLE tracks"
	}
	d.Exec(tb, `CREATE TABLE thousand (n integer PRIMARY KEY); INSERT INTO thousand VALUES `+strings.Join(numbers, ",")+`;
		CREATE TABLE tracks (track_id integer PRIMARY KEY, name varchar(200) NOT NULL, album_id integer, media_type_id integer NOT NULL,
			genre_id integer, composer varchar(220), milliseconds integer NOT NULL, bytes integer, unit_price numeric(10, 2) NOT NULL);
		INSERT INTO tracks SELECT id, `+join("Canção Number ", "id")+`, id % 347 + 1, id % 5 + 1, id % 25 + 1,
			CASE WHEN id % 4 > 0 THEN `+join("Strings, Brass & Chorus No. ", "id % 850")+` END,
			120000 + id * 37 % 300000, 4000000 + id * 991 % 8000000, 0.99
		FROM (SELECT a.n * 1000 + b.n + 1 AS id FROM thousand a CROSS JOIN thousand b WHERE a.n < `+strconv.Itoa(thousands)+`) ids ORDER BY id`)
	if d.Engine == Postgres {
		// Or autovacuum would start on the new rows while they are timed.
		analyze = "VACUUM ANALYZE tracks"
	}
	d.Exec(tb, analyze)
}
