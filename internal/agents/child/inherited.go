package child

import (
	"os"
	"slices"
	"strings"
)

// inheritedNames say where programs and their files are. None holds a credential or
// names a server. docs/agents.md lists them.
var inheritedNames = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LANGUAGE",
	"LD_LIBRARY_PATH", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY", "LC_NUMERIC", "LC_TIME",
	// Windows
	"SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
}

func inherited() []string {
	// The result is never nil, which to os/exec would mean the whole environment.
	kept := []string{}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains(inheritedNames, strings.ToUpper(name)) {
			kept = append(kept, variable)
		}
	}
	return kept
}
