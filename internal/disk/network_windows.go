package disk

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// OnNetwork reports whether a path is on a share or a mapped drive.
func OnNetwork(path string) bool {
	volume := strings.TrimPrefix(filepath.VolumeName(path), `\\?\`)
	if len(volume) > len("C:") {
		return true
	}
	root, err := windows.UTF16PtrFromString(volume + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
