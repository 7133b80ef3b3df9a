package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sluice/server/clients"
	"sluice/server/control"
)

func (a App) tokenCommand() *cobra.Command {
	var regenerate bool
	cmd := &cobra.Command{
		Use: "token", Short: "Print the bearer token", Args: arguments(0, 0),
		RunE: a.connected(func(s session) error { return s.printLine(control.Token.Call(s.ctx, s.client, regenerate)) }),
	}
	cmd.Flags().BoolVar(&regenerate, "regenerate", false, "replace it, which shuts out every client until it has the new JSON")
	return cmd
}

func (a App) clientJSONCommand() *cobra.Command {
	return &cobra.Command{
		Use: "json [CLIENT]", Short: "Print what to paste into an AI client's MCP settings",
		Long: "Print what to paste into an AI client's MCP settings.\n\nCLIENT is one of " + strings.Join(clients.Names(), ", ") + ".",
		Args: arguments(0, 1), ValidArgs: clients.Names(),
		RunE: a.connected(func(s session) error { return s.printLine(control.ClientJSON.Call(s.ctx, s.client, s.optional())) }),
	}
}

func (s session) printLine(line string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(s.out, line)
	}
	return err
}
