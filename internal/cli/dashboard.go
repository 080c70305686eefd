package cli

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/web"
)

func newDashboardCmd(a *runner) *cobra.Command {
	var port uint16
	var open bool
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "See whether it is working, and manage lessons, in a browser",
		Long: `Serve the dashboard on this machine only, until Ctrl-C. The address that is
printed holds a token, which is new at each start.`,
		Example: "  rlhf dashboard --open\n  rlhf dashboard --port 7777",
		Args:    noArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A store that cannot be read, or is slow to index, shows here and not in the browser.
			if err := a.use(cmd.Context(), func(*app.App) error { return nil }); err != nil {
				return err
			}
			return a.serveDashboard(cmd, int(port), open)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N` instead of any free one")
	cmd.Flags().BoolVar(&open, "open", false, "open it in the default browser")
	return cmd
}

func (a *runner) serveDashboard(cmd *cobra.Command, port int, open bool) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := web.Listen(port, a.options(), a.Err)
	if err != nil {
		return fmt.Errorf("%w\nchoose another --port, or leave it out for any free one", err)
	}
	if err := a.print(map[string]string{"url": server.URL()}, func(w io.Writer) { fmt.Fprintln(w, server.URL()) }); err != nil {
		return err
	}
	a.say("Open that address in a browser on this machine. Ctrl-C stops the dashboard.")
	if open {
		browser.Stdout, browser.Stderr = a.Err, a.Err
		// The opener may not return until the browser closes.
		go func() {
			if err := browser.OpenURL(server.URL()); err != nil {
				a.say("rlhf: no browser was opened (%v); open the address yourself", err)
			}
		}()
	}
	return server.Serve(ctx)
}
