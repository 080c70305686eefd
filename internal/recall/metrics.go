package recall

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

const metricsLog = "feedback/query-metrics.jsonl"

// queryMetric has the legacy fields, except the query's own text.
type queryMetric struct {
	At        time.Time `json:"timestamp"`
	Event     string    `json:"event"`
	Results   int       `json:"result_count"`
	LatencyMS float64   `json:"latency_ms"`
	Threshold float64   `json:"threshold"`
	// Cached is left out when the search did not use the model.
	Cached *bool `json:"cached,omitempty"`
}

func (r *Recaller) noteQuery(query Query, results int, took time.Duration) {
	r.searches = append(r.searches, queryMetric{
		At: r.mem.Now(), Event: "query", Results: results, LatencyMS: float64(took.Microseconds()) / 1000, Threshold: r.threshold(query), Cached: r.encoder.Cached(),
	})
}

// Close logs the searches. Nothing fails, or makes a store, for a statistic.
func (r *Recaller) Close() {
	if r.changedFiles != nil {
		r.changedFiles() // leave no git behind
	}
	if lines, err := jsonl.Encode(r.searches...); err == nil && len(lines) > 0 && r.mem.Own.Exists() {
		_ = jsonl.Note(r.mem.Own.Path(metricsLog), lines)
	}
	r.searches = nil
}

// Metrics describe the searches of some recent days, those of hooks included.
type Metrics struct {
	Days    int `json:"days"`
	Queries int `json:"queries"`
	// HitRate is the share of queries that found something.
	HitRate float64 `json:"hit_rate"`
	// CacheRate is the share of the Embedded queries whose vector was cached.
	CacheRate      float64 `json:"cache_rate"`
	Embedded       int     `json:"embedded_queries"`
	Latency        Latency `json:"latency_ms"`
	FeedbackEvents int     `json:"feedback_events"`
}

// Latency is in milliseconds.
type Latency struct {
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P95  float64 `json:"p95"`
	P99  float64 `json:"p99"`
}

// Metrics summarises the last days' searches.
func (r *Recaller) Metrics(days int) (metrics Metrics, err error) {
	metrics.Days = days
	since := r.mem.Now().AddDate(0, 0, -days)
	if metrics.FeedbackEvents, err = r.mem.Own.CountFeedbackSince(since); err != nil {
		return metrics, err
	}
	file, err := os.Open(r.mem.Own.Path(metricsLog))
	if errors.Is(err, fs.ErrNotExist) {
		return metrics, nil
	}
	if err != nil {
		return metrics, err
	}
	defer func() { _ = file.Close() }()
	var latencies []float64
	var hits, cached float64
	for line, err := range jsonl.Lines(words.Decode(file)) {
		if err != nil {
			return metrics, err
		}
		entry := gjson.ParseBytes(line.Bytes)
		if entry.Get("event").Str != "query" || record.ParseTime(entry.Get("timestamp").Str).Before(since) {
			continue
		}
		latencies = append(latencies, entry.Get("latency_ms").Float())
		if entry.Get("result_count").Int() > 0 {
			hits++
		}
		if fromCache := entry.Get("cached"); fromCache.Exists() {
			metrics.Embedded++
			cached += fromCache.Float()
		}
	}
	metrics.CacheRate = cached / float64(max(1, metrics.Embedded))
	if metrics.Queries = len(latencies); metrics.Queries > 0 {
		metrics.HitRate, metrics.Latency = hits/float64(metrics.Queries), summarise(latencies)
	}
	return metrics, nil
}

func summarise(latencies []float64) Latency {
	slices.Sort(latencies)
	var sum float64
	for _, latency := range latencies {
		sum += latency
	}
	percentile := func(p int) float64 { return latencies[(len(latencies)*p+99)/100-1] }
	return Latency{Mean: sum / float64(len(latencies)), P50: percentile(50), P95: percentile(95), P99: percentile(99)}
}
