package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/config"
)

const completionsPath = "/chat/completions"

// server speaks OpenAI's chat completions API.
type server struct {
	endpoint         *url.URL
	name             string
	keyVariable, key string
}

func newServer(settings config.Reflect) (route, error) {
	endpoint, err := url.Parse(settings.Model)
	if err != nil || endpoint.Hostname() == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("reflect.model is not an http or https URL; write one such as http://localhost:8080/v1")
	}
	base := strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), completionsPath)
	endpoint.Path = cmp.Or(base, "/v1") + completionsPath
	s := server{endpoint, settings.Name, settings.KeyVariable, strings.TrimSpace(os.Getenv(settings.KeyVariable))}
	if s.keyVariable != "" && s.key == "" {
		return nil, fmt.Errorf("%s is not set; put the server's API key in it, or remove reflect.key_variable", s.keyVariable)
	}
	return s, nil
}

// address leaves out the password and the query, which may be secret.
func (s server) address() string {
	return s.endpoint.Scheme + "://" + s.endpoint.Host + strings.TrimSuffix(s.endpoint.Path, completionsPath)
}

func (s server) label() string { return "the server at " + s.address() }

func (s server) Recipient() Recipient {
	billing := "No API key is sent."
	if s.key != "" {
		billing = fmt.Sprintf("The API key in %s is sent, and may be billed.", s.keyVariable)
	}
	return Recipient{Key: s.address(), Name: s.label(), Billing: billing}
}

func (s server) send(ctx context.Context, r Request) (reply, error) {
	status, body, err := s.post(ctx, r)
	// Some servers know no schemas, and the prompt describes the format anyway.
	if err == nil && status == http.StatusBadRequest && len(r.Schema) > 0 && (strings.Contains(body, "response_format") || strings.Contains(body, "schema")) {
		status, body, err = s.post(ctx, Request{Prompt: r.Prompt})
	}
	if err != nil {
		return reply{}, err
	}
	if status != http.StatusOK {
		return reply{}, s.refusal(status, body)
	}
	choice := gjson.Get(body, "choices.0")
	got := reply{choice.Get("message.content").Str, int(gjson.Get(body, "usage.total_tokens").Int())}
	switch {
	case !choice.IsObject():
		return got, fmt.Errorf("sent no chat completion (%s); check the URL in reflect.model", excerpt(s.withoutKey(body)))
	case choice.Get("finish_reason").Str == "length":
		return got, errCutOff()
	}
	got.text = cmp.Or(got.text, choice.Get("message.refusal").Str)
	return got, nil
}

func (s server) post(ctx context.Context, r Request) (status int, body string, _ error) {
	question := map[string]any{"messages": []any{map[string]string{"role": "user", "content": r.Prompt}}}
	if s.name != "" {
		question["model"] = s.name
	}
	if len(r.Schema) > 0 {
		question["response_format"] = map[string]any{
			"type":        "json_schema",
			"json_schema": map[string]any{"name": "answer", "strict": true, "schema": strictSchema(r.Schema)},
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint.String(), bytes.NewReader(marshal(question)))
	if err != nil {
		return 0, "", unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	// The user agreed to this address, not to one that it points at.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", unreachable(err)
	}
	defer response.Body.Close()
	read, err := io.ReadAll(io.LimitReader(response.Body, maxOutputBytes+1))
	if err != nil {
		return 0, "", unreachable(err)
	}
	if len(read) > maxOutputBytes {
		return 0, "", errTooLong()
	}
	return response.StatusCode, string(read), nil
}

func unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the whole URL
	}
	return fmt.Errorf("cannot be reached (%w); start it, or check the URL in reflect.model", err)
}

func (s server) refusal(status int, body string) error {
	said := cmp.Or(gjson.Get(body, "error.message").Str, gjson.Get(body, "error").Str, strings.TrimSpace(body), http.StatusText(status))
	said = fmt.Sprintf("HTTP %d: %s", status, s.withoutKey(said))
	if status == http.StatusNotFound || status < http.StatusBadRequest || s.name == "" && strings.Contains(said, "model") && status == http.StatusBadRequest {
		return fmt.Errorf("refused the request (%s); check the URL in reflect.model and the model in reflect.name", excerpt(said))
	}
	logIn := "put its API key in a variable, and name that in reflect.key_variable"
	if s.key != "" {
		logIn = "check the key in " + s.keyVariable
	}
	return explain(status, said, logIn)
}

func (s server) withoutKey(text string) string {
	if s.key == "" {
		return text
	}
	return strings.ReplaceAll(text, s.key, "$"+s.keyVariable)
}
