// Package hook decides what happens on each event, for any host.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"rlhf/internal/boot/stack"
	"rlhf/internal/guard"
	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	// deadline is when a hook gives up, whatever it is waiting for.
	deadline = 2500 * time.Millisecond
	// catchUpTime is the part of that which may go to locks and indexing. The
	// rest is for answering from what is already there.
	catchUpTime = 1200 * time.Millisecond
)

// Command is what follows `rlhf hook`.
type Command struct {
	Host string
	// Plugin is set by PluginFlag.
	Plugin bool
}

// PluginFlag ends the command of a plugin's hook, which may fire beside init's.
const PluginFlag = "--plugin"

// CommandIn recognises the command line of a hook call. It uses no flag parser,
// so that no flag error can make a hook fail.
func CommandIn(args []string) (command Command, isHook bool) {
	if command.Plugin = len(args) > 0 && args[len(args)-1] == PluginFlag; command.Plugin {
		args = args[:len(args)-1]
	}
	if len(args) != 2 || args[0] != "hook" || args[1] == "" || args[1][0] == '-' {
		return command, false
	}
	command.Host = args[1]
	return command, true
}

// Run answers one hook call, and the process must then exit with status 0.
// Whatever goes wrong is left for doctor, and the agent goes on.
func Run(command Command, stdin io.Reader, stdout io.Writer, effectOf guard.EffectOf) {
	if disabled() {
		return
	}
	agent, err := hosts.Named(command.Host)
	if err != nil {
		recordFailure(Failure{Host: command.Host}, err)
		return
	}
	guarded(agent, command, stdin, stdout, deadline, effectOf)
}

func disabled() bool {
	switch os.Getenv("RLHF_DISABLE") {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}

// guarded does the work in a goroutine that it can walk away from. The logs
// are safe against an exit at any moment.
func guarded(agent host.Host, command Command, stdin io.Reader, stdout io.Writer, limit time.Duration, effectOf guard.EffectOf) {
	var mu sync.Mutex
	where := Failure{Host: agent.Name()}
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("panic: %v", cause)
			}
		}()
		stack.Grow()
		sender, event, err := readEvent(agent, stdin)
		if err != nil {
			done <- err
			return
		}
		mu.Lock()
		where.Host, where.Event, where.Dir = sender.Name(), event.Name, event.Dir
		mu.Unlock()
		done <- answer(&call{agent: sender, event: event, route: command.route(sender), effectOf: effectOf}, stdout)
	}()
	var err error
	select {
	case err = <-done:
	case <-time.After(limit):
		err = fmt.Errorf("gave up after %v: the input never ended, or the disk is slow", limit)
	}
	if err != nil {
		mu.Lock()
		defer mu.Unlock()
		recordFailure(where, err)
	}
}

// readEvent also returns the host that sent it, which may have borrowed the hook.
func readEvent(registered host.Host, stdin io.Reader) (host.Host, host.Event, error) {
	payload, err := words.ReadAll(stdin, lesson.MaxLineBytes+1)
	if err == nil && len(payload) > lesson.MaxLineBytes {
		err = jsonl.ErrTooLong
	}
	if err != nil {
		return nil, host.Event{}, fmt.Errorf("read the payload: %w", err)
	}
	sender := hosts.Sender(registered, payload)
	event, err := sender.Parse(payload)
	return sender, event, err
}

// answer replies even after a failure: what was found before it still helps.
func answer(c *call, stdout io.Writer) error {
	ctx, cancel := context.WithTimeout(context.Background(), catchUpTime)
	defer cancel()
	c.handle(ctx)
	c.handleOthers(ctx)
	reply, err := c.agent.Render(c.event, c.reply)
	if err == nil && len(reply) > 0 {
		_, err = stdout.Write(reply)
	}
	return errors.Join(c.failures, err, c.close())
}
