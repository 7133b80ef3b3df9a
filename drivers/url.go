package drivers

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// ParsedURL is what a connection URL says.
type ParsedURL struct {
	Address  Address
	Password string
	// Ignored names the options that Sluice has no use for. None reaches a
	// driver, so none can weaken a wall.
	Ignored []string
}

var (
	schemes = map[string]Engine{
		"postgres": Postgres, "postgresql": Postgres, "mysql": MySQL, "mariadb": MariaDB,
		"sqlite": SQLite, "sqlite3": SQLite, "file": SQLite,
	}
	defaultPorts  = map[Engine]uint16{Postgres: 5432, MySQL: 3306, MariaDB: 3306}
	schemePattern = regexp.MustCompile(`^(?i)(?:jdbc:)?([a-z][a-z0-9]+)(?:\+\w+)?:(//)?`)
	hostPattern   = regexp.MustCompile(`^(/.*|[\pL\pN_.:%-]+)$`)
	// otherForm spots a connection string of another kind, lest its password be saved as a path.
	otherForm = regexp.MustCompile(`(?is)://|\b(host|password|pwd|dbname|server)\s*=|:.*@|^[\w.-]+:\d+(/|$)`)

	// No error quotes the URL, since any part of a malformed one may be its password.
	errURLForm   = errors.New("the URL is not understood; use postgres://USER@HOST/DATABASE, mysql://…, mariadb://… or the path of an SQLite file")
	errURLHost   = errors.New("the URL's host or port is not valid; use USER:PASSWORD@HOST:PORT/DATABASE, with a port from 1 to 65535")
	errURLEscape = errors.New("the URL can be read in more than one way; write options as ?NAME=VALUE&NAME=VALUE, and in a password or a value write @ as %40, ? as %3F and & as %26")
)

// ParseURL reads a database URL, or the path of an SQLite file.
func ParseURL(text string) (ParsedURL, error) {
	text = strings.TrimSpace(text)
	if n := len(text); n > 1 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		text = text[1 : n-1]
	}
	match := schemePattern.FindStringSubmatch(text)
	if match == nil {
		return parsePath(text)
	}
	rest := text[len(match[0]):]
	switch engine := schemes[strings.ToLower(match[1])]; {
	case engine == SQLite:
		if _, err := os.Stat(rest); err != nil {
			rest, _, _ = strings.Cut(rest, "?")
			rest = unescape(rest)
		}
		return parsePath(rest)
	case engine != "" && match[2] != "":
		return parseServerURL(engine, rest)
	case engine != "":
		return ParsedURL{}, errURLForm
	}
	return parsePath(text)
}

func parsePath(path string) (ParsedURL, error) {
	if _, err := os.Stat(path); path == "" || err != nil && otherForm.MatchString(path) {
		return ParsedURL{}, errURLForm
	}
	path, err := absolute(path)
	return ParsedURL{Address: Address{Engine: SQLite, Path: path}}, err
}

// absolute fixes a path now, because the server runs in another folder.
func absolute(path string) (string, error) {
	if inHome, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, inHome)
	}
	return filepath.Abs(path)
}

// unescape leaves text alone whose percent signs are not escapes.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

var (
	// upToOptions matches a URL as far as its first option's =, and captures the login.
	upToOptions = regexp.MustCompile(`(?s)^(?:(.*?)@)??(?:\[[^]]*\]|[^@:/?]*)(?::\d*)?(?:/[^@?]*)?\?[\w.-]+=`)
	// moreThanHost matches a host that goes on with a port, a database or options.
	moreThanHost = regexp.MustCompile(`^[^&]*[:/?]`)
)

// loginEnd finds the @ that ends the login, or -1. People paste passwords with
// @, /, ? and # unescaped, so it is the last one that is not in an option's value.
func loginEnd(rest string) (int, error) {
	last := strings.LastIndexByte(rest, '@')
	match := upToOptions.FindStringSubmatchIndex(rest)
	if match == nil || last < match[1] {
		return last, nil
	}
	// What looks like options may be part of a password, which a guess would show or send elsewhere.
	if strings.Contains(rest[:match[1]], ":") && moreThanHost.MatchString(rest[last:]) {
		return 0, errURLEscape
	}
	return match[3], nil
}

func parseServerURL(engine Engine, rest string) (ParsedURL, error) {
	parsed := ParsedURL{Address: Address{Engine: engine, Port: defaultPorts[engine]}}
	address := &parsed.Address
	if at, err := loginEnd(rest); err != nil {
		return ParsedURL{}, err
	} else if at >= 0 {
		name, password, _ := strings.Cut(rest[:at], ":")
		address.User, parsed.Password, rest = unescape(name), unescape(password), rest[at+1:]
	}
	rest, options, _ := strings.Cut(rest, "?")
	host, database, _ := strings.Cut(rest, "/")
	if strings.Contains(database, ";") && strings.Contains(database, "=") {
		return ParsedURL{}, errURLEscape
	}
	address.Database = unescape(database)
	if name, port, err := net.SplitHostPort(host); err == nil {
		host = name
		if err := parsed.setOption("port", port); err != nil {
			return ParsedURL{}, err
		}
	} else if strings.Contains(host, ":") && !strings.HasPrefix(host, "[") {
		return ParsedURL{}, errURLHost
	}
	address.Host = unescape(strings.Trim(host, "[]"))
	if err := parsed.setOptions(options); err != nil {
		return ParsedURL{}, err
	}
	if address.Host = cmp.Or(address.Host, "localhost"); !hostPattern.MatchString(address.Host) {
		return ParsedURL{}, errURLHost
	}
	if me, err := user.Current(); err == nil {
		address.User = cmp.Or(address.User, me.Username)
	}
	if engine == Postgres {
		address.Database = cmp.Or(address.Database, address.User)
	}
	return parsed, nil
}

// tlsModes takes the spellings of libpq, MySQL's client and the common drivers.
var tlsModes = map[string]TLSMode{
	"disable": TLSDisable, "disabled": TLSDisable, "false": TLSDisable, "0": TLSDisable,
	"allow": TLSAllow, "prefer": TLSPrefer, "preferred": TLSPrefer,
	"require": TLSRequire, "required": TLSRequire, "skipverify": TLSRequire, "noverify": TLSRequire, "acceptinvalidcerts": TLSRequire,
	"verifyca": TLSVerifyCA, "verifyfull": TLSVerifyFull, "verifyidentity": TLSVerifyFull,
	"true": TLSVerifyFull, "1": TLSVerifyFull, "strict": TLSVerifyFull,
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// systemRoots is libpq's name for the machine's own certificates, which it takes only with verify-full.
const systemRoots = "system"

func (p *ParsedURL) setOptions(options string) error {
	for option := range strings.SplitSeq(options, "&") {
		key, value, hasValue := strings.Cut(option, "=")
		// Most likely the rest of a password with an & in it.
		if key != "" && !hasValue {
			return errURLEscape
		}
		if err := p.setOption(key, unescape(value)); err != nil {
			return err
		}
	}
	if p.Address.TLS.CAFile == systemRoots {
		p.Address.TLS.Mode, p.Address.TLS.CAFile = TLSVerifyFull, ""
	}
	return nil
}

func (p *ParsedURL) setOption(key, value string) (err error) {
	if value == "" {
		return nil
	}
	address := &p.Address
	switch withoutSeparators.Replace(strings.ToLower(key)) {
	case "host", "socket", "unixsocket":
		address.Host = value
	case "port":
		port, err := strconv.ParseUint(value, 10, 16)
		if err != nil || port == 0 {
			return errURLHost
		}
		address.Port = uint16(port)
	case "user", "username":
		address.User = value
	case "password":
		p.Password = value
	case "dbname", "database":
		address.Database = value
	case "schema", "currentschema", "searchpath":
		address.SearchPath = value
	case "sslmode", "ssl", "tls", "usessl", "sslaccept":
		mode, known := tlsModes[withoutSeparators.Replace(strings.ToLower(value))]
		if !known {
			return fmt.Errorf("the URL's %s is not known; use sslmode=disable, allow, prefer, require, verify-ca or verify-full", key)
		}
		address.TLS.Mode = mode
	case "sslrootcert", "sslca":
		if address.TLS.CAFile = value; value != systemRoots {
			address.TLS.CAFile, err = absolute(value)
		}
	case "sslcert":
		address.TLS.CertFile, err = absolute(value)
	case "sslkey":
		address.TLS.KeyFile, err = absolute(value)
	default:
		p.Ignored = append(p.Ignored, key)
	}
	return err
}
