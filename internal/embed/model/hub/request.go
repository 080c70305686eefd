package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"rlhf/internal/embed/model/files"
)

var (
	errNotFound    = errors.New("not found")
	errUnreachable = errors.New("check the connection, HTTPS_PROXY and HF_ENDPOINT, and try again")
)

// remote is what the hub says about a file.
type remote struct {
	url, commit string
	digest      files.Digest
	// size is 0 when the hub does not give it.
	size int64
}

// lookUp asks about a file without downloading it.
func (c *Client) lookUp(ctx context.Context, repo, revision, name string) (remote, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.lookupTimeout, fmt.Errorf("no answer in %s (HF_HUB_ETAG_TIMEOUT)", c.lookupTimeout))
	defer cancel()
	response, err := c.send(ctx, http.MethodHead, c.address(repo, revision, name), 0)
	if err != nil {
		return remote{}, err
	}
	response.Body.Close()
	etag := cmp.Or(firstHeader(response, "X-Linked-Etag"), response.Header.Get("ETag"))
	file := remote{commit: firstHeader(response, "X-Repo-Commit"), digest: files.Digest(strings.Trim(strings.TrimPrefix(etag, "W/"), `"`))}
	if !files.IsCommit(file.commit) || !file.digest.Valid() {
		return remote{}, fmt.Errorf("%s gave no revision or checksum, so it does not act as a Hugging Face hub; check HF_ENDPOINT and any proxy", c.endpoint.Host)
	}
	file.url = c.address(repo, file.commit, name)
	if file.size, err = strconv.ParseInt(firstHeader(response, "X-Linked-Size"), 10, 64); err != nil && response.StatusCode == http.StatusOK {
		file.size = max(0, response.ContentLength)
	}
	return file, nil
}

func (c *Client) address(repo, revision, name string) string {
	return c.endpoint.JoinPath(repo, "resolve", revision, name).String()
}

// firstHeader prefers the hub's own answer to those that it redirected to.
func firstHeader(response *http.Response, name string) (value string) {
	for ; response != nil; response = response.Request.Response {
		value = cmp.Or(response.Header.Get(name), value)
	}
	return value
}

// send asks for a file from the given byte on.
func (c *Client) send(ctx context.Context, method, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "rlhf")
	request.Header.Set("Accept-Encoding", "identity")
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := (&http.Client{CheckRedirect: c.redirect}).Do(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	if response.StatusCode >= http.StatusBadRequest {
		response.Body.Close()
		return nil, cmp.Or(c.busy(response), c.refusal(response.StatusCode))
	}
	return response, nil
}

// redirect keeps the token from every other origin. By itself net/http would
// pass it to a subdomain, another port, or plain HTTP.
func (c *Client) redirect(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	if next.URL.Scheme == c.endpoint.Scheme && next.URL.Host == c.endpoint.Host {
		return nil
	}
	next.Header.Del("Authorization")
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "" {
		return http.ErrUseLastResponse
	}
	return nil
}

// unreachable leaves out the address, which may be signed or hold a password.
func (c *Client) unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return fmt.Errorf("%s: %w; %w", c.endpoint.Host, err, errUnreachable)
}

func (c *Client) refusal(status int) error {
	answer := fmt.Errorf("%d %s", status, http.StatusText(status))
	switch status {
	case http.StatusNotFound:
		return fmt.Errorf("%w on %s; check the name, and that it is a BERT model with safetensors weights", errNotFound, c.endpoint.Host)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s: %w; check for a proxy that forbids it, the name, and for a private or gated model HF_TOKEN", c.endpoint.Host, answer)
	}
	return c.unreachable(answer)
}
