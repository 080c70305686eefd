// Command bench times rlhf beside what it should be compared with.
//
//	go run ./bench [flags] [hooks|encode|query|learn|backfill|sync|scale|rivals]
//
// Compare the ratios within one run: absolute times depend on the machine.
// A wrong answer from rlhf fails the run; a missed target is only reported.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rlhf/internal/host/hosts"
	"rlhf/internal/host/hosttest"
	"rlhf/internal/testenv"
)

// suite is one table, with its defaults.
type suite struct {
	run    func(options) ([]row, error)
	sizes  []int
	rounds int
	// ratio says what the rows' ratios compare them with.
	ratio      string
	needsModel bool
}

var suites = map[string]suite{
	"hooks":  {run: runHooks, sizes: []int{1000, 10000}, rounds: 40, ratio: "× empty"},
	"rivals": {run: runRivals, sizes: []int{10000}, rounds: 25, ratio: "× empty"},
	"encode": {run: runEncode, rounds: 40, ratio: "× rlhf", needsModel: true},
	"query":  {run: runQuery, sizes: []int{10000}, rounds: 5, ratio: "× rlhf", needsModel: true},
	"learn":  {run: runLearn, sizes: []int{2500, 5000, 10000}, rounds: 1, ratio: "× fewest"},
	"scale":  {run: runScale, sizes: []int{10000, 100000}, rounds: 20, ratio: "× fewest"},
	"sync":   {run: runSync, sizes: []int{1000, 100000}, rounds: 40, ratio: "× fewest"},

	"backfill": {run: runBackfill, sizes: []int{1000}, rounds: 1, ratio: "× scan"},
}

const defaultHost = "claude"

type options struct {
	binary, keep, only string
	model, python      string
	host               string
	agent              hosttest.Fixtures
	rivals             rivals
	// scratch is deleted when the run ends.
	scratch string
	sizes   []int
	rounds  int
	json    bool
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var opts options
	flag.StringVar(&opts.binary, "binary", "", "time this `file` instead of building rlhf")
	flag.StringVar(&opts.keep, "keep", "", "keep the stores in this `folder`, and reuse those already there")
	flag.StringVar(&opts.host, "host", defaultHost, "the `agent` whose hooks to time: "+strings.Join(hosts.Names(), ", "))
	flag.StringVar(&opts.only, "only", "", "run only the hook scenarios whose name contains this `text`")
	flag.StringVar(&opts.model, "model", cached("models", "fast"), "the `folder` that rlhf model path prints; empty for no model")
	flag.StringVar(&opts.python, "python", cached("python", "bin", "python"), "a Python `program` with the packages of .ci/requirements.txt")
	flag.StringVar(&opts.rivals.hookify, "hookify", "", "for rivals, the `folder` plugins/hookify of anthropics/claude-plugins-official")
	flag.StringVar(&opts.rivals.claudeReflect, "claude-reflect", "", "for rivals, the `folder` of a clone of BayramAnnakov/claude-reflect")
	flag.IntVar(&opts.rounds, "rounds", 0, "timed runs of each scenario (default 40; rivals 25; query 5; learn and backfill 1)")
	flag.BoolVar(&opts.json, "json", false, "print JSON instead of Markdown")
	flag.Func("sizes", "comma-separated `counts` of lessons (default 1000,10000; query and rivals 10000; learn 2500,5000,10000; sync 1000,100000; scale 10000,100000), or for backfill of megabytes (1000)", opts.setSizes)
	flag.Parse()
	if err := run(opts, cmp.Or(strings.Join(flag.Args(), " "), "hooks")); err != nil {
		log.Fatal(err)
	}
}

// cached is the path of something that .ci/run installs, or empty if it has not.
func cached(elements ...string) string {
	path := filepath.Join(testenv.CacheDir(), filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

func (o *options) setSizes(list string) error {
	o.sizes = nil
	for field := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || size < 1 {
			return fmt.Errorf("%q is not a positive number", field)
		}
		o.sizes = append(o.sizes, size)
	}
	slices.Sort(o.sizes)
	o.sizes = slices.Compact(o.sizes)
	return nil
}

// complete fills in the suite's defaults, and makes the paths hold in any folder.
func (o *options) complete(s suite) (err error) {
	if o.rounds = cmp.Or(o.rounds, s.rounds); o.rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	if o.sizes == nil {
		o.sizes = s.sizes
	}
	if s.needsModel && (o.model == "" || o.python == "") {
		return errors.New("this suite needs -model and -python; `.ci/run install_python install_models` provides both")
	}
	if _, err := hosts.Named(o.host); err != nil {
		return err
	}
	o.agent, err = hosttest.For(o.host)
	o.keep = cmp.Or(o.keep, o.scratch)
	for _, path := range []*string{&o.keep, &o.model, &o.python} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return err
}

// models lists the values of RLHF_MODEL to measure, the first being none.
func (o *options) models() []string { return slices.Compact([]string{"", o.model}) }

func run(opts options, name string) (err error) {
	s, found := suites[name]
	if !found {
		return fmt.Errorf("no suite %q; give the flags first, then one of %v", name, slices.Sorted(maps.Keys(suites)))
	}
	if name != "hooks" && opts.host != defaultHost {
		return errors.New("-host is for the hooks suite only")
	}
	if opts.scratch, err = os.MkdirTemp("", "rlhf-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(opts.scratch)
	if err := opts.complete(s); err != nil {
		return err
	}
	rows, err := s.run(opts)
	if err != nil {
		return err
	}
	r := newReport(opts.rounds, s.ratio, rows)
	if opts.json {
		return r.writeJSON(os.Stdout)
	}
	return r.writeMarkdown(os.Stdout)
}
