package redact

import (
	"slices"
	"strings"

	"sluice/policy/statement"
)

// taint is what is known of where a value comes from.
type taint struct {
	// secret names the hidden value that this one is, or is made from.
	secret string
	// identity is set when that is only a user, host or path.
	identity bool
	// mixed is set when visible values share the column. Comparing or sorting
	// them together would place the hidden ones among known ones.
	mixed bool
	// tolerant is set when computing on the value is allowed, and hides the result.
	tolerant bool
	// placeKey is set on a JSON member such as "user", hidden unless the path goes on.
	placeKey bool

	// varies is set unless the value is a constant; null is set on NULL itself.
	varies, null bool
	// documents are the stored values that this one is, or is a JSON part of.
	documents []document
	// fields are the columns of a whole-row value.
	fields []column
	text   textKind

	// keyOf and valueOf tie the name and the value of a settings table together.
	keyOf, valueOf *keyedRows
}

// textKind is a kind of text with secrets that only its form gives away.
type textKind uint8

const (
	plainText textKind = iota
	settingText
	definitionText
	grantText
	// placeText is a JSON member such as "user": hidden unless it is an object.
	placeText
	planText
	// quotingPlanText is a plan in which any literal may be a hidden value.
	quotingPlanText
)

// document is a place in a stored column.
type document struct {
	table  statement.Name
	column string
	// isJSON is set when the column's type, or the way it is used, says so.
	isJSON bool
	// path is the keys that lead here, joined by pathSeparator. Arrays do not count.
	path string
	// reshaped is set once further keys no longer follow the stored structure.
	reshaped bool
	// inRow is set inside a row value, whose text quotes JSON in a way that no Screen reads.
	inRow bool
	// owners are the tables and columns whose rules apply to the keys, joined by pathSeparator.
	owners string
}

const pathSeparator = "\x00"

// keyedRows is one use of a keyedTable.
type keyedRows struct {
	*keyedTable
	// pinned is set when WHERE allows only keys whose values are visible.
	pinned bool
}

func (k *keyedRows) value(label string) taint {
	if k.pinned {
		return taint{varies: true, text: settingText}
	}
	// A default is only maybe secret, and is often tested with LIKE.
	return taint{secret: label, identity: true, tolerant: !k.ofSettings, valueOf: k, varies: true}
}

func (t taint) hidden() bool { return t.secret != "" }

// or is the taint of a value that may be either.
func (t taint) or(other taint) taint {
	either := taint{
		secret: t.secret, mixed: t.mixed || other.mixed, varies: t.varies || other.varies, null: t.null && other.null,
		identity: (t.identity || !t.hidden()) && (other.identity || !other.hidden()),
		tolerant: (t.tolerant || !t.hidden()) && (other.tolerant || !other.hidden()),
		text:     max(t.text, other.text), documents: slices.Clip(t.documents),
	}
	either.placeKey = t.placeKey && (other.placeKey || !other.hidden()) || other.placeKey && !t.hidden()
	if !t.hidden() {
		either.secret = other.secret
	}
	for _, d := range other.documents {
		if !slices.Contains(either.documents, d) {
			either.documents = append(either.documents, d)
		}
	}
	return either
}

// withDocuments returns the taint with each of its documents changed.
func (t taint) withDocuments(change func(*document)) taint {
	t.documents = slices.Clone(t.documents)
	for i := range t.documents {
		change(&t.documents[i])
	}
	return t
}

// owners lists what the person may have named before a JSON key, as in accounts.city.
func (t taint) owners() (owners []string) {
	for _, d := range t.documents {
		owners = append(owners, strings.Split(d.owners, pathSeparator)...)
	}
	return owners
}

func (t taint) reshaped() taint { return t.withDocuments(func(d *document) { d.reshaped = true }) }

// column is one column of a source or a result.
type column struct {
	name string
	taint
	// byName, if set, makes this stand for any number of columns, known only by their names.
	byName func(name string) taint
	// unordered is set when the engine may put the column elsewhere, as USING does.
	unordered bool
	// loose is set when the engine may give the column another name.
	loose bool
	// invisible columns can be named, but * leaves them out.
	invisible bool
}

func (c column) placed() bool { return c.byName == nil && !c.unordered }

// anyColumns stands for unknown columns that all have one taint.
func anyColumns(of taint) column {
	of.varies = true
	return column{taint: of, byName: func(string) taint { return of }}
}

// anyOf is the taint of a value that may come from any of the columns.
func anyOf(columns []column) taint {
	all := taint{varies: true}
	for _, c := range columns {
		all = all.or(c.taint)
	}
	return all
}

// placedPrefix counts the leading columns whose position is certain.
func placedPrefix(columns []column) int {
	if at := slices.IndexFunc(columns, func(c column) bool { return !c.placed() }); at >= 0 {
		return at
	}
	return len(columns)
}

// at is the taint of whichever column stands at a position.
func at(columns []column, position int) taint {
	prefix := placedPrefix(columns)
	if position < prefix {
		return columns[position].taint
	}
	return anyOf(columns[prefix:])
}

// renamed applies a list of column aliases.
func renamed(columns []column, aliases []string) []column {
	if len(aliases) == 0 {
		return columns
	}
	result := make([]column, len(aliases))
	for i, alias := range aliases {
		result[i] = column{name: alias, taint: at(columns, i)}
	}
	return append(result, columns[min(len(aliases), placedPrefix(columns)):]...)
}

// isPlainName reports whether every engine keeps a name exactly as written.
func isPlainName(name string) bool {
	return name != "" && len(name) <= 63 && !strings.EqualFold(name, "true") && !strings.EqualFold(name, "false") &&
		!strings.ContainsFunc(name, func(r rune) bool {
			return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
		})
}
