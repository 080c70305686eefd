package project

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// UserDir returns the folder of the user's own store and settings: RLHF_HOME,
// or rlhf in the platform's user data folder. It may not exist yet.
func UserDir() (string, error) {
	if dir := os.Getenv("RLHF_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := userDataDir(runtime.GOOS)
	if err != nil {
		return "", fmt.Errorf("find the user's data folder: %w; set RLHF_HOME to a folder of your choice", err)
	}
	return filepath.Join(dir, "rlhf"), nil
}

func userDataDir(goos string) (string, error) {
	variable, inHome := "XDG_DATA_HOME", ".local/share"
	switch goos {
	case "windows":
		variable, inHome = "LOCALAPPDATA", "AppData/Local"
	case "darwin":
		inHome = "Library/Application Support"
	}
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, filepath.FromSlash(inHome)), nil
}

// UserPath locates a file or a folder in UserDir.
func UserPath(elements ...string) (string, error) {
	dir, err := UserDir()
	return filepath.Join(dir, filepath.Join(elements...)), err
}
