package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sluice/drivers"
	"sluice/server"
	"sluice/server/control"
	"sluice/server/store"
)

type addFlags struct {
	passwordStdin                bool
	passwordEnv, passwordCommand string
	production, readOnly         bool
}

func (a App) addCommand() *cobra.Command {
	var flags addFlags
	cmd := &cobra.Command{
		Use: "add PROJECT/ENV URL", Short: "Save a connection, without connecting", Args: arguments(2, 2),
		Example: `  sluice connection add billing/Production postgres://reader@db.example.com/billing --password-stdin
  sluice connection add shop/Staging mysql://reader@127.0.0.1/shop --password-env SHOP_PASSWORD
  sluice connection add notes/Local ~/notes.db`,
		RunE: func(cmd *cobra.Command, args []string) error {
			// Read first: the data folder must not stay locked while the person types.
			added, ignored, err := flags.connection(cmd, args[0], args[1])
			if err != nil {
				return err
			}
			return a.connected(func(s session) error {
				if added.Name, err = control.AddConnection.Call(s.ctx, s.client, added); err != nil {
					return err
				}
				s.reportAdded(added, ignored)
				return nil
			})(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&flags.passwordStdin, "password-stdin", false, "read the password from standard input and keep it in the OS keyring")
	cmd.Flags().StringVar(&flags.passwordEnv, "password-env", "", "take the password from the variable `NAME` where Sluice runs")
	cmd.Flags().StringVar(&flags.passwordCommand, "password-command", "", "run `CMD` for the password at each login")
	cmd.Flags().BoolVar(&flags.production, "production", false, "mark as production (the default for prod, production and live)")
	cmd.Flags().BoolVar(&flags.readOnly, "read-only", false, "take no assistant's write in any mode (the default for production)")
	return cmd
}

func (f addFlags) connection(cmd *cobra.Command, nameText, url string) (added server.NewConnection, ignored []string, err error) {
	if added.Name, err = store.ParseName(nameText); err != nil {
		return added, nil, err
	}
	parsed, err := drivers.ParseURL(url)
	if err != nil {
		return added, nil, err
	}
	added.Address, added.Secret = parsed.Address, parsed.Password
	added.Production = f.production || !cmd.Flags().Changed("production") && added.LooksLikeProduction()
	added.ReadOnly = f.readOnly || !cmd.Flags().Changed("read-only") && added.Production
	if added.Password, err = f.password(cmd, parsed); err == nil && f.passwordStdin {
		added.Secret, err = readPassword(cmd)
	}
	return added, parsed.Ignored, cmp.Or(err, store.CheckPassword(added.Secret))
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (f addFlags) password(cmd *cobra.Command, parsed drivers.ParsedURL) (store.Password, error) {
	var ways []store.Password
	for _, inKeyring := range []bool{parsed.Password != "", f.passwordStdin} {
		if inKeyring {
			ways = append(ways, store.Password{Source: store.FromKeyring})
		}
	}
	if cmd.Flags().Changed("password-env") {
		if !variableName.MatchString(f.passwordEnv) {
			return store.Password{}, errors.New("--password-env takes the name of a variable, such as DB_PASSWORD, without the $")
		}
		ways = append(ways, store.Password{Source: store.FromEnv, Reference: f.passwordEnv})
	}
	if cmd.Flags().Changed("password-command") {
		if strings.TrimSpace(f.passwordCommand) == "" {
			return store.Password{}, errors.New("--password-command takes a command that prints the password")
		}
		ways = append(ways, store.Password{Source: store.FromCommand, Reference: f.passwordCommand})
	}
	switch {
	case len(ways) == 0:
		return store.Password{Source: store.NoPassword}, nil
	case parsed.Address.Engine == drivers.SQLite:
		return store.Password{}, errors.New("an SQLite file has no password; leave the password option out")
	case len(ways) > 1:
		return store.Password{}, errors.New("give the password one way only: in the URL, or with --password-stdin, --password-env or --password-command")
	}
	return ways[0], nil
}

func readPassword(cmd *cobra.Command) (string, error) {
	type typed struct {
		password string
		err      error
	}
	read := func() (string, error) { return store.ReadPassword(os.Stdin) }
	terminal := int(os.Stdin.Fd())
	if state, err := term.GetState(terminal); err == nil {
		fmt.Fprint(cmd.ErrOrStderr(), "Password: ")
		defer fmt.Fprintln(cmd.ErrOrStderr())
		// Ctrl+C would otherwise leave the terminal without echo.
		defer func() { _ = term.Restore(terminal, state) }()
		read = func() (string, error) {
			line, err := term.ReadPassword(terminal)
			return string(line), err
		}
	}
	done := make(chan typed, 1)
	go func() {
		password, err := read()
		done <- typed{password, err}
	}()
	select {
	case <-cmd.Context().Done():
		return "", errors.New("interrupted; nothing was saved")
	case input := <-done:
		if input.err != nil || input.password != "" {
			return input.password, input.err
		}
		return "", errors.New("the first line of standard input held no password; pipe in one line, or leave --password-stdin out")
	}
}

func (s session) reportAdded(c server.NewConnection, ignored []string) {
	fmt.Fprintf(s.out, "Saved %s (%s).\n", c.Name, strings.TrimSuffix(string(c.Address.Engine)+", "+marks(c.Connection), ", "))
	if c.Address.CoversServer() {
		fmt.Fprintln(s.out, "The URL names no database, so this connection covers every database on the server that the login can read.")
	}
	if _, err := os.Stat(c.Address.Path); c.Address.Engine == drivers.SQLite && err != nil {
		fmt.Fprintf(s.notes, "There is no file at %s yet, and Sluice will not create it.\n", c.Address.Path)
	}
	if c.Secret != strings.TrimSpace(c.Secret) {
		fmt.Fprintln(s.notes, "The password begins or ends with a space, and was saved with it.")
	}
	if ignored != nil {
		fmt.Fprintf(s.notes, "Sluice does not use these options of the URL: %s.\n", strings.Join(ignored, ", "))
	}
}
