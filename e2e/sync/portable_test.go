package sync_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFormsOfOneOriginShare(t *testing.T) {
	const ssh, https = "git@ssh.dev.azure.com:v3/acme/web/api", "https://dev.azure.com/acme/web/_git/api"
	const sshName, httpsName = "ssh.dev.azure.com/v3/acme/web/api", "dev.azure.com/acme/web/_git/api"
	db := newDatabase(t)
	ana, ben := db.member(ssh), db.member(https)
	ana.share("Round at the end", "repo")
	if _, said, _ := ana.try("sync"); !strings.Contains(said, "syncing as "+httpsName) || !strings.Contains(said, "--repo NAME") {
		t.Errorf("the name is not shown: %s", said)
	}
	ben.isOffered("Round at the end")

	// A name that already holds lessons is kept, and new clones join it.
	db.sql("UPDATE rlhf.versions SET scope = 'repo:" + sshName + "'")
	db.member(ssh).isOffered("Round at the end")
	cy := db.member(https)
	cy.isOffered("Round at the end")
	db.sql(`INSERT INTO rlhf.versions (scope, id, content) VALUES ('repo:` + httpsName + `', 'n1', '{"text":"Rule 1"}')`)
	if done := cy.sync(); done.Repo != sshName || !slices.Equal(done.OtherNames, []string{httpsName}) {
		t.Errorf("with two names in use: %+v", done)
	}
	cy.env = append(cy.env, "PATH=")
	if done := cy.sync(); done.Repo != sshName || !strings.Contains(done.NameFault, "not found") {
		t.Errorf("without git: %+v", done)
	}
}

func TestAnyEncodingHoldsAnyText(t *testing.T) {
	const text, unconverted, native = "Écris “注文” dans le café 🙂", "Use “smart” quotes", "Mark each § sign"
	db := newDatabase(t)
	for _, encoding := range []string{"EUC_JP", "LATIN1", "WIN1252"} {
		must(t, db.Exec("postgres", "DROP DATABASE "+db.name+" WITH (FORCE)", "CREATE DATABASE "+db.name+" TEMPLATE template0 ENCODING "+encoding))
		ana, want := db.member(origin), []string{text, native}
		ana.share(text, "repo")
		ana.sync()
		const insert = `INSERT INTO rlhf.versions (scope, id, content) VALUES ('org', '%s', '{"text":"%s"}')`
		db.sql("SET client_encoding = UTF8", fmt.Sprintf(insert, "n1", native))
		if encoding != "EUC_JP" {
			db.sql(fmt.Sprintf(insert, "n2", unconverted))
			want = append(want, unconverted)
		}
		db.member(origin).isOffered(want...)
	}
}

func TestAFailedLoginSaysNothingOfThePassword(t *testing.T) {
	db := newDatabase(t)
	ana := db.member(origin)
	failure := func(password string) string {
		return ana.fails("authentication failed", "sync", "--url", fmt.Sprintf("postgres://sesame:%s@127.0.0.1:%d/%s?sslmode=require", password, db.Port, db.name))
	}
	if same, other := failure("sesame"), failure("other"); same != other || strings.Contains(same, "sesame") {
		t.Errorf("the messages give the password away:\n%s\n%s", same, other)
	}
}
