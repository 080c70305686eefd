package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// longestWait is the most that one pause for a busy hub may take.
const longestWait = 5 * time.Minute

// busyError is a hub that asks to be left alone for a while.
type busyError struct {
	host, status string
	wait         time.Duration
}

func (e *busyError) Error() string {
	return fmt.Sprintf("%s is limiting requests (%s); try again in %s, or set HF_TOKEN, which may raise the limit", e.host, e.status, e.wait)
}

// busy returns nil unless a response asks for a pause.
func (c *Client) busy(response *http.Response) error {
	after, status := response.Header.Get("Retry-After"), response.StatusCode
	if status != http.StatusTooManyRequests && (status != http.StatusServiceUnavailable || after == "") {
		return nil
	}
	wait := 2 * time.Second
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		wait = max(0, time.Until(at)+time.Second).Truncate(time.Second)
	}
	return &busyError{c.endpoint.Host, fmt.Sprintf("%d %s", status, http.StatusText(status)), wait}
}

func pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// patiently repeats a request after each pause that the hub asks for.
func (c *Client) patiently(ctx context.Context, request func() error) error {
	for attempt := 1; ; attempt++ {
		err := request()
		busy, ok := errors.AsType[*busyError](err)
		if !ok || attempt == attempts || busy.wait > longestWait {
			return err
		}
		if c.Waiting != nil {
			c.Waiting(fmt.Sprintf("%s is limiting requests; waiting %s", busy.host, busy.wait))
		}
		if err := pause(ctx, busy.wait); err != nil {
			return err
		}
	}
}
