package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"rlhf/internal/embed/model/files"
)

const (
	attempts = 3
	// maxFileSize bounds a file whose size the hub does not give.
	maxFileSize = 4 << 30
)

// download resumes a transfer that breaks off, and verifies the result.
func (c *Client) download(ctx context.Context, name string, file remote, path string) error {
	target, err := files.Create(path)
	if err != nil {
		return err
	}
	defer target.Close()
	t := &transfer{client: c, name: name, file: file, target: target}
	for attempt := range attempts {
		time.Sleep(time.Duration(attempt) * 200 * time.Millisecond)
		if err = t.resume(ctx); !errors.Is(err, errUnreachable) || ctx.Err() != nil {
			break
		}
	}
	if err != nil {
		return err
	}
	if !file.digest.Matches(path) {
		return errors.New("the download does not match the hub's checksum; try again, and check any proxy or mirror")
	}
	return target.Sync()
}

// transfer is one file on its way to the disk.
type transfer struct {
	client *Client
	name   string
	file   remote
	target *os.File
	done   int64
}

func (t *transfer) resume(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := t.client.downloadTimeout
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("no data for %s (HF_HUB_DOWNLOAD_TIMEOUT)", patience)) })
	defer silence.Stop()
	response, err := t.client.send(ctx, http.MethodGet, t.file.url, t.done)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		t.done = 0
	}
	buffer := make([]byte, 256<<10)
	for {
		n, err := response.Body.Read(buffer)
		silence.Reset(patience)
		if err := t.write(buffer[:n]); err != nil {
			return err
		}
		switch {
		case err == io.EOF && t.done >= t.file.size:
			return nil
		case err != nil:
			return t.client.unreachable(fmt.Errorf("the download broke off after %d bytes: %w", t.done, err))
		}
	}
}

func (t *transfer) write(data []byte) error {
	if _, err := t.target.WriteAt(data, t.done); err != nil {
		return err
	}
	t.done += int64(len(data))
	if t.done > maxFileSize || t.file.size > 0 && t.done > t.file.size {
		return errors.New("the download is larger than the hub said, or than 4 GiB; check the model's name and any proxy or mirror")
	}
	if t.client.Progress != nil && t.file.size > 0 && len(data) > 0 {
		t.client.Progress(t.name, t.done, t.file.size)
	}
	return nil
}
