// Package mcp offers the memory to an agent as Model Context Protocol tools.
// What comes in this way is the agent's word, unless it quotes the user.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

const instructions = `rlhf remembers this project's lessons: the user's corrections and standing rules. ` +
	`When the user states or implies something lasting, call learn with their exact words.`

// Server serves one project's memory.
type Server struct {
	// Dir is any folder of the project.
	Dir     string
	Version string
	// Log takes the messages that are no part of the protocol.
	Log io.Writer
	// Idle is set if another server offers this client the tools already.
	Idle bool

	calling sync.Mutex
}

// Serve answers one client until it closes in.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	options := &sdk.ServerOptions{Instructions: instructions}
	if s.Idle {
		options = nil
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "rlhf", Version: s.Version}, options)
	if !s.Idle {
		if err := s.addTools(server); err != nil {
			return err
		}
	}
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: keepOpen{out}, MaxLineLength: lesson.MaxLineBytes})
}

func (s *Server) addTools(server *sdk.Server) error {
	return errors.Join(
		add(s, server, recallTool(), recallLessons),
		add(s, server, learnTool(), learn),
		add(s, server, recordTool(), recordFeedback),
		add(s, server, proposeTool(), proposeGuard),
		add(s, server, showTool(), showLesson),
		add(s, server, whyTool(), explain),
		add(s, server, unhelpfulTool(), markUnhelpful),
	)
}

type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }

// add registers a tool. The SDK checks the arguments against In's schema, and
// turns every error into a tool error, which the agent reads.
func add[In any](s *Server, server *sdk.Server, tool *sdk.Tool, run func(context.Context, *app.App, In) (answer, error)) error {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: argumentSchemas()})
	if err != nil {
		return err
	}
	if labels := schema.Properties["tags"]; labels != nil {
		labels.MaxItems, labels.Items.MinLength, labels.Items.MaxLength = new(maxTags), new(1), new(maxTagChars)
	}
	tool.InputSchema = schema
	sdk.AddTool(server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, answer, error) {
		var result answer
		err := s.withMemory(ctx, func(mem *app.App) (err error) {
			result, err = run(ctx, mem, in)
			return err
		})
		if err != nil {
			return nil, answer{}, withNextStep(err)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: result.text()}}}, result, nil
	})
	return nil
}

// withMemory opens the memory for one call only: between calls, hooks and
// commands write to it, rebuild its index and change its model.
func (s *Server) withMemory(ctx context.Context, run func(*app.App) error) error {
	s.calling.Lock()
	defer s.calling.Unlock()
	return app.Use(ctx, app.Options{Dir: s.Dir}, run, func(err error) { fmt.Fprintf(s.Log, "rlhf: %v\n", err) })
}

func withNextStep(err error) error {
	switch {
	case errors.Is(err, lesson.ErrNotFound):
		return fmt.Errorf("%w; call recall to see the ids", err)
	case errors.Is(err, store.ErrAmbiguous):
		return fmt.Errorf("%w; give more of the id", err)
	case errors.Is(err, store.ErrBusy):
		return fmt.Errorf("%w; try again in a moment", err)
	}
	return err
}
