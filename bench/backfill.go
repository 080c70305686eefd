package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/embed"
	"rlhf/internal/embed/model"
	"rlhf/internal/jsonl"
)

// The limits of a backfill: its time, in scans with encoding, and its memory.
const (
	backfillRatio  = 5
	backfillPeakMB = 200
)

// history is a project's past sessions, and all that was typed in them.
type history struct {
	*project
	files, prompts []string
}

// runBackfill times a first backfill beside the least that any reader must do.
// Its sizes are megabytes of transcripts.
func runBackfill(opts options) ([]row, error) {
	tools, err := buildPrograms(opts)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, megabytes := range opts.sizes {
		p, err := newProject(tools, opts, opts.model, 0)
		if err != nil {
			return nil, err
		}
		h := &history{project: p}
		if err := h.write(megabytes); err != nil {
			return nil, err
		}
		var floors, times []time.Duration
		var peak int64
		for range opts.rounds {
			floor, floorErr := h.timeScan()
			took, used, err := h.timeBackfill()
			if err := errors.Join(floorErr, err); err != nil {
				return nil, err
			}
			floors, times, peak = append(floors, floor), append(times, took), max(peak, used)
		}
		size := fmt.Sprintf(", %d MB, %d prompts", megabytes, len(h.prompts))
		scan, own := newRow("JSON scan and encoding"+size, floors, quantile(floors, 0.5)), newRow("backfill"+size, times, quantile(floors, 0.5))
		scan.Model, own.Model, own.PeakMB = p.model != "", p.model != "", float64(peak)/1e6
		own.Target = &verdict{fmt.Sprintf("at most %d× and %d MB", backfillRatio, backfillPeakMB), own.Ratio <= backfillRatio && own.PeakMB < backfillPeakMB}
		rows = append(rows, scan, own)
	}
	return rows, nil
}

func (h *history) write(megabytes int) error {
	log.Printf("writing %d MB of transcripts", megabytes)
	folder := filepath.Join(h.home, ".claude", "projects", "project")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for left := megabytes * 1e6; left > 0; {
		session := fmt.Sprint("session-", len(h.files))
		var text []byte
		for len(text) < min(left, transcriptBytes) {
			lines, err := jsonl.Encode(h.nextTurn(session)...)
			if err != nil {
				return err
			}
			text = append(text, lines...)
		}
		path := filepath.Join(folder, session+".jsonl")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return err
		}
		h.files, left = append(h.files, path), left-len(text)
	}
	return nil
}

// nextTurn opens with a task, or now and then a complaint or a new rule.
func (h *history) nextTurn(session string) []object {
	number := len(h.prompts)
	entries, prompt := h.turn(number), h.text.neutralPrompt()
	if number%30 == 0 {
		prompt, _ = h.text.correction()
	} else if number%5 == 0 {
		prompt = h.text.expand("no, that's wrong, {path} is still broken")
	}
	h.prompts, entries[0]["message"] = append(h.prompts, prompt), object{"role": "user", "content": prompt}
	at := time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC).Add(time.Duration(number) * 5 * time.Minute)
	for _, entry := range entries {
		entry["cwd"], entry["sessionId"], entry["timestamp"] = h.dir, session, at
		// Claude Code writes each tool result twice.
		if blocks, ok := entry["message"].(object)["content"].([]object); ok && entry["type"] == "user" {
			entry["toolUseResult"] = object{"stdout": blocks[0]["content"]}
		}
	}
	return entries
}

// timeScan validates every line, and encodes every prompt on all cores.
func (h *history) timeScan() (time.Duration, error) {
	started := time.Now()
	for _, path := range h.files {
		file, err := os.Open(path)
		if err != nil {
			return 0, err
		}
		lines := bufio.NewScanner(file)
		lines.Buffer(nil, transcriptBytes)
		for err == nil && lines.Scan() {
			if !json.Valid(lines.Bytes()) {
				err = fmt.Errorf("%s has an invalid line", path)
			}
		}
		if err := errors.Join(err, lines.Err(), file.Close()); err != nil {
			return 0, err
		}
	}
	err := h.encodePrompts()
	return time.Since(started), err
}

func (h *history) encodePrompts() error {
	if h.model == "" {
		return nil
	}
	if err := os.Setenv("RLHF_MODEL", h.model); err != nil {
		return err
	}
	encoder, err := model.Open()
	if err != nil {
		return err
	}
	_, err = encoder.EncodeAll(h.prompts, embed.Query)
	return errors.Join(err, encoder.Close())
}

func (h *history) timeBackfill() (took time.Duration, peak int64, err error) {
	if err := os.RemoveAll(filepath.Join(h.dir, storeFolder)); err != nil {
		return 0, 0, err
	}
	started := time.Now()
	stdout, stderr, err := h.run(nil, h.tools.peak, h.tools.rlhf, "backfill", "--json")
	if took = time.Since(started); err != nil {
		return 0, 0, err
	}
	found := gjson.GetBytes(stdout, "projects.0")
	if read, learned := found.Get("messages").Int(), found.Get("learned").Int(); int(read) != len(h.prompts) || learned == 0 {
		return 0, 0, fmt.Errorf("backfill read %d of %d prompts, and learned %d lessons", read, len(h.prompts), learned)
	}
	peak, err = strconv.ParseInt(string(stderr[bytes.LastIndexByte(stderr, '\n')+1:]), 10, 64)
	return took, peak, err
}
