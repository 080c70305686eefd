package pgsync

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rlhf/internal/words"
)

// URL returns the database's address: the flag's, else RLHF_SYNC_URL, else that
// in the user's folder. A project has no say, or a clone could redirect a push.
func URL(flag, userDir string) (string, error) {
	if given := cmp.Or(flag, strings.TrimSpace(os.Getenv("RLHF_SYNC_URL"))); given != "" {
		return given, nil
	}
	path := filepath.Join(userDir, "sync.toml")
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf(`no database is set; give --url, set RLHF_SYNC_URL, or write url = "postgres://USER@HOST/DATABASE" in %s`, path)
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	var settings struct{ URL string }
	// The decoder's message could quote a password.
	if toml.NewDecoder(words.Decode(file)).Decode(&settings) != nil || settings.URL == "" {
		return "", fmt.Errorf(`%s must hold url = "postgres://USER@HOST/DATABASE", with straight quotes`, path)
	}
	if address, err := url.Parse(settings.URL); err == nil {
		if _, has := address.User.Password(); has || address.Query().Has("password") {
			return "", fmt.Errorf("the URL in %s holds a password; move that to ~/.pgpass or PGPASSWORD", path)
		}
	}
	return settings.URL, nil
}
