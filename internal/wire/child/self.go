package child

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// This is read at start-up, while a relative path in it still holds.
var ownArgv, errSelf = ownCommand()

// Self returns the command line that runs this program with args, under the same loader as now.
func Self(args ...string) ([]string, error) { return slices.Concat(ownArgv, args), errSelf }

// StartCopy is [Start] for a copy of this program.
func StartCopy(ctx context.Context, argv, env []string, files ...*os.File) (*Process, error) {
	if cannotBeStarted() {
		return nil, fmt.Errorf("cannot start %s: %w", argv[0], syscall.ENOEXEC)
	}
	defer relaxTimers()()
	return Start(ctx, argv, env, files...)
}

// Program returns the path of this program.
func Program() (string, error) {
	if errSelf != nil {
		return "", errSelf
	}
	return ownArgv[len(ownArgv)-1], nil
}

func ownCommand() ([]string, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program, to start a copy of it: %w", err)
	}
	// When a loader is run as a command, it is the executable, and it takes its own words off the arguments.
	line, _ := os.ReadFile("/proc/self/cmdline") // only Linux has it
	typed := strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	taken := len(typed) - len(os.Args)
	if taken < 1 || taken >= len(typed) || !strings.HasPrefix(filepath.Base(executable), "ld") {
		return []string{executable}, nil
	}
	argv := typed[:taken+1]
	for i := 1; i < taken; i++ {
		if argv[i-1] == "--library-path" {
			folders := filepath.SplitList(argv[i])
			for k, folder := range folders {
				folders[k] = absolute(folder)
			}
			argv[i] = strings.Join(folders, string(filepath.ListSeparator))
		}
	}
	argv[0], argv[taken] = executable, absolute(argv[taken])
	return argv, nil
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
