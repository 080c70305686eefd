package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	attempts = 3
	// maxFileSize bounds a file whose size the hub does not give.
	maxFileSize = 4 << 30
)

// download adds to what earlier pulls left in partial, and puts a verified copy at path.
func (c *Client) download(ctx context.Context, name string, file remote, partial, path string) error {
	if err := os.MkdirAll(filepath.Dir(partial), 0o700); err != nil {
		return err
	}
	target, err := os.OpenFile(partial, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer target.Close()
	kept, err := target.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	t := &transfer{client: c, name: name, file: file, target: target}
	// If what was kept proves bad, the second round starts from nothing.
	for _, t.done = range slices.Compact([]int64{kept, 0}) {
		if t.done == 0 || t.done < file.size {
			if err := t.finish(ctx); err != nil {
				return err
			}
		}
		if file.digest.Matches(partial) {
			return file.digest.Copy(partial, path)
		}
		if err := target.Truncate(0); err != nil {
			return err
		}
	}
	return errors.New("the download does not match the hub's checksum; try again, and check any proxy or mirror")
}

// finish counts only the tries that get no further than those before.
func (t *transfer) finish(ctx context.Context) error {
	for fruitless, furthest := 0, t.done; ; {
		err := t.client.patiently(ctx, func() error { return t.resume(ctx) })
		if !errors.Is(err, errUnreachable) {
			return err
		}
		if fruitless++; t.done > furthest {
			fruitless, furthest = 0, t.done
		}
		if fruitless == attempts || pause(ctx, time.Duration(fruitless)*200*time.Millisecond) != nil {
			if furthest > 0 {
				return fmt.Errorf("%w; what has arrived is kept", err)
			}
			return err
		}
	}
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
