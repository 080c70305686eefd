package main

import (
	"fmt"
	"log"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/share/pgsync/pgtest"
)

// syncGrowth is how many times as long an idle sync may take as with the fewest lessons.
const syncGrowth = 2

// runSync times a sync that has nothing to do, by a member who has pulled everything.
func runSync(opts options) ([]row, error) {
	tools, err := buildPrograms(opts)
	if err != nil {
		return nil, err
	}
	cluster, err := pgtest.New()
	if err != nil {
		return nil, err
	}
	defer cluster.Remove()
	members := make([]syncMember, len(opts.sizes))
	for i, size := range opts.sizes {
		if members[i].project, err = newProject(tools, opts, "", 0); err != nil {
			return nil, err
		}
		if err := members[i].join(cluster, size); err != nil {
			return nil, fmt.Errorf("set up %d lessons: %w", size, err)
		}
	}
	times := make([][]time.Duration, len(members))
	for range opts.rounds {
		for i, m := range members {
			took, err := m.sync(0)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	rows := make([]row, len(members))
	for i, size := range opts.sizes {
		rows[i] = newRow("sync, nothing to do", times[i], quantile(times[0], 0.5))
		if rows[i].Lessons = size; i > 0 {
			rows[i].Target = &verdict{fmt.Sprintf("at most %d×", syncGrowth), rows[i].Ratio <= syncGrowth}
		}
	}
	return rows, nil
}

type syncMember struct {
	*project
	url string
}

// join makes a database of so many lessons, and pulls them.
func (m *syncMember) join(cluster *pgtest.Cluster, size int) error {
	database := fmt.Sprint("lessons", size)
	m.url = cluster.URL(database)
	if err := cluster.Exec("postgres", "CREATE DATABASE "+database); err != nil {
		return err
	}
	if _, err := m.sync(0); err != nil {
		return err
	}
	err := cluster.Exec(database, fmt.Sprintf(`INSERT INTO rlhf.versions (scope, id, content)
		SELECT 'org', left(md5(n::text), 12), json_build_object('text', 'Back up the database of service ' || n || ' before a migration')
		FROM generate_series(1, %d) n`, size))
	if err != nil {
		return err
	}
	took, err := m.sync(size)
	log.Printf("pulled %d lessons in %.1f s", size, took.Seconds())
	return err
}

func (m *syncMember) sync(wantPulled int) (time.Duration, error) {
	started := time.Now()
	out, _, err := m.run(nil, m.tools.rlhf, "sync", "--json", "--url", m.url)
	took := time.Since(started)
	if err == nil && gjson.GetBytes(out, "pulled").Int() != int64(wantPulled) {
		err = fmt.Errorf("sync should pull %d lessons: %s", wantPulled, out)
	}
	return took, err
}
