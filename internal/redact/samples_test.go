package redact_test

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rlhf/internal/redact"
)

// In a sample, «…» is the secret and {x32} stands for 32 random characters of
// a class, so that no file holds anything that looks like a real secret.
var secretSamples = []string{
	"connect with postgres://app:«{a6}/{a6}»@db.internal:5432/app",
	"amqp://guest:«{a4}#{a4}?{a3}»@mq:5672/",
	"redis://:«{a18}»@cache:6379",
	"mongodb+srv://root:«{a5}@{a7}»@cluster0.example.net/db",
	"dsn is app:«{a12}»@tcp(10.0.0.4:3306)/shop",
	"root:«{a5}!{a4}»@unix(/run/mysqld.sock)/db",
	"sqlplus scott/«{a10}»@orcl",
	"jdbc:sqlserver://h;user=sa;password=«{a12}»;encrypt=true",
	"APP_KEY=base64:«{b43}=»",
	"APP_KEY=«{a32}»",
	"export ENCRYPTION_KEY=«{x64}»",
	"RAILS_MASTER_KEY=«{x32}» bin/rails s",
	"signingKey: \"«{a40}»\"",
	"the api key is «{x32}», put it in the env",
	"use api key «{uuid}» for staging",
	"my token «{x40}» stopped working",
	"here's the token: «{uuid}»",
	"the token for staging is «{x48}»",
	"the password is «{l7}{d2}»",
	"the db password is «{a6}!{d3}» so stop asking",
	"password for the admin user is '«{l6} {l5} {l7}»'",
	"the passphrase was «{l5}-{l5}-{l6}-{d2}»",
	"log in with admin and password «{a9}{d2}»",
	"set the password to «{a8}{d3}»",
	"<password>«{a12}»</password>",
	"<db:Password type=\"plain\">«{l9}»</db:Password>",
	"<apiKey>«{x32}»</apiKey>",
	"<add key=\"ClearTextPassword\" value=\"«{a14}»\" />",
	"<property name=\"password\" value=\"«{l10}»\"/>",
	"- name: DB_PASSWORD\n  value: «{a14}»",
	"machine api.example.com login bob password «{a16}»",
	"{\"client_secret\":\"«{a30}»\"}",
	"curl -H 'X-Api-Key: «{x32}»' https://api.example.com",
	"curl -u bob:«{a12}» https://example.com",
	"Authorization: Basic «{b24}»",
	"Cookie: sessionid=«{a32}»",
	"mysql -uroot -p«{a11}» shop",
	"CREATE USER app WITH PASSWORD '«{a12}»';",
	"ALTER USER app IDENTIFIED BY '«{a12}»';",
	"https://example.com/hook?key=«{a32}»&x=1",
	"https://acct.blob.core.windows.net/c?sv=2022&sig=«{a43}%3D»",
	"AccountName=x;AccountKey=«{b86}==»;",
	"datadog: «{x40}»",
	"HEROKU=«{uuid}»",
	"try «dop_v1_{x64}»", "try «dapi{x32}»", "try «glsa_{a32}_{x8}»", "try «lin_api_{a40}»",
	"try «PMAK-{x24}-{x34}»", "try «pul-{x40}»", "try «shpat_{x32}»", "try «hvs.{a95}»",
	"try «AGE-SECRET-KEY-1{U58}»", "try «pscale_pw_{a43}»", "try «ntn_{d11}{a35}»", "try «dp.pt.{a43}»",
	"try «ghp_{a36}»", "try «AKIA{U16}»", "try «sk-ant-api03-{a93}AA»", "try «SK{x32}»",
	"try «{d10}:AA{a33}»", "try «{a14}.atlasv1.{a67}»", "try «{a3}8Q~{a34}»", "try «{x32}-us14»",
	"try «gsk_{a52}»", "try «r8_{a37}»", "try «sbp_{x40}»", "try «whsec_{a32}»", "try «tskey-auth-{a12}-{a32}»",
	"the password is «swordfish» and the user is bob", "api key:\n«{x32}»\nthanks", "token for staging: «{uuid}»",
	"postgres://app:«{d3}/{a9}»@db/app", "<password>\n  <![CDATA[«{a4}<{a6}»]]>\n</password>", "stripe key «{x32}»",
	"kind: Secret\nmetadata:\n  name: db\ndata:\n  url: «{b24}»\n",
	"post to https://discord.com/api/webhooks/{d18}/«{a68}»",
}

var harmlessSamples = []string{
	"revert {x40} please", "commit {x7} broke it", "image@sha256:{x64}", "request id {uuid} failed",
	"md5 is {x32}", "user_id={uuid}", "trace_id: {x32}", "integrity sha512-{b86}==",
	"the primary key is {uuid}", "idempotency_key={uuid}", "cache_key: {x32}", "sort key is created_at",
	"PARTITION_KEY=customer_id", "key={x8}", "the cache key {x40} is stale", "PUBLIC_KEY={a44}",
	"gpg key {X40} signs releases", "the password is wrong", "the password is required here",
	"the password is stored in 1Password", "the password is hashed with argon2id", "the password is in .env.local",
	"the token is expired", "the token is base64-encoded", "the password is SHA-256 hashed",
	"the token bug came in with {x40}", "token limit is 200000", "max_tokens=4096", "the api key is OPENAI_API_KEY",
	"the password is $DB_PASSWORD", "password: ${{ secrets.DB }}", "<password>${env.PASS}</password>",
	"<password></password>", "<token>identifier</token>", "password reset emails go through ses",
	"rename the password field to password_hash2", "APP_KEY=", "APP_KEY=your-key-here",
	"http://localhost:3000/users/@me", "https://example.com:8443/a/b@2x.png", "https://registry.example.com/@scope/pkg",
	"git@github.com:acme/app.git", "ssh://git@host:2222/repo.git", "user@tcp(localhost:3306)/db",
	"npm i react@18.2.0 @types/node@20", "uses: actions/checkout@{x40}", "sk-learn-is-not-how-you-spell-it",
	"call hf_hub_download_with_retries_and_backoff", "npm_config_registry is set", "API-DOCUMENTATION-GUIDELINES-V2",
	"s.replaceAllOccurrencesNow()", "see pul-request-template", "github: {x40}", "sentry release {x40}",
	"the secret is to keep functions small", "token = lexer.next()", "key: user.profile.displayName",
	"<add key=\"Timeout\" value=\"30000\" />", "- name: LOG_LEVEL\n  value: debug", "KMS_KEY_ID={uuid}",
	"s.ListObjectsV2WithContext(ctx)", "heroku: {x40}", "a valid token (https://example.com/rfc2616#section-2.2)", "docker://registry:5000/app@sha256:{x64}", "http://[::1]:80/a@b",
	"kind: ConfigMap\ndata:\n  level: debug\n", "token:\n  path: a1b2c3d4e5f6a7b8c9", "http://${HOST}:${PORT}/a@b",
}

var hole = regexp.MustCompile(`\{(uuid|[abdlUxX]\d+)\}`)

// fill replaces each hole of a sample with random characters.
func fill(random *rand.Rand, sample string) string {
	const lower, digits = "abcdefghijklmnopqrstuvwxyz", "0123456789"
	upper := strings.ToUpper(lower)
	classes := map[byte]string{
		'a': lower + upper + digits, 'b': lower + upper + digits + "+/", 'd': digits, 'l': lower,
		'U': upper + "234567", 'x': digits + "abcdef", 'X': digits + "ABCDEF",
	}
	return hole.ReplaceAllStringFunc(sample, func(name string) string {
		if name == "{uuid}" {
			return fill(random, "{x8}-{x4}-{x4}-{x4}-{x12}")
		}
		size, _ := strconv.Atoi(name[2 : len(name)-1])
		out, class := make([]byte, size), classes[name[1]]
		for i := range out {
			out[i] = class[random.IntN(len(class))]
		}
		return string(out)
	})
}

// caught reports whether no four characters in a row are left of the secret.
func caught(sample string) (clean string, ok bool) {
	before, rest, _ := strings.Cut(sample, "«")
	secret, after, _ := strings.Cut(rest, "»")
	clean = redact.Text(before + secret + after)
	for i := range len(secret) - 3 {
		if part := secret[i : i+4]; strings.Contains(clean, part) && !strings.Contains(before+redact.Mark+after, part) {
			return clean, false
		}
	}
	return clean, true
}

func TestSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range secretSamples {
		if clean, ok := caught(fill(random, sample)); !ok {
			t.Errorf("leaked: %q became %q", sample, clean)
		}
	}
	for _, sample := range harmlessSamples {
		if text := fill(random, sample); redact.Text(text) != text {
			t.Errorf("changed: %q became %q", sample, redact.Text(text))
		}
	}
	t.Logf("%d secrets, %d harmless", len(secretSamples), len(harmlessSamples))
}
