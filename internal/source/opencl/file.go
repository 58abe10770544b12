package opencl

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

const maxFileMiB, maxHeaders = 16, 2000

var (
	includeLine = words.Pattern(`(?m)(?:^|\*/)[ \t]*#(?:[ \t]|/\*.*?\*/)*include\b[ \t]*(?:["<]([^">\n]+)[">])?`)
	includeFlag = words.Pattern(`(?:^|\s)-I\s*(?:"([^"]*)"|(\S+))`)
	notPlain    = words.Pattern(`[^\w.-]`)
)

// userFile is a user's file of OpenCL C.
type userFile struct {
	code     string // to stand in a program
	includes bool
	notes    []string
}

// readFile reads the file, and enters it and its headers in the origin. If it has any, this process moves to its folder:
// OpenCL's options have no quoting that all drivers share, so only "." is safe to pass.
func readFile(path, options string, origin *results.Origin) (f userFile, err error) {
	text, err := textfile.Read(path, maxFileMiB)
	if err != nil {
		return f, err
	}
	if origin.Library, err = filepath.Abs(path); err != nil {
		return f, err
	}
	origin.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	if f.includes = includeLine().MatchString(text); f.includes {
		if err := os.Chdir(filepath.Dir(origin.Library)); err != nil {
			return f, err
		}
	}
	headers, missed := findHeaders(text, options)
	if missed {
		f.notes = []string{path + " includes a file that was not found by its name, and a change in that will not be noticed"}
	}
	if err := session.NoteDependencies(origin, headers...); err != nil {
		return f, err
	}
	// A driver may cache a program by its text alone, so the text changes with the headers.
	f.code = fmt.Sprintf("// %x\n#line 1 \"%s\"\n%s\n\n#line 1 \"everyfloat\"\n",
		sha256.Sum256(fmt.Append(nil, origin.Dependencies)), notPlain().ReplaceAllString(filepath.Base(path), "_"), text)
	return f, nil
}

// findHeaders returns every file that an #include may mean, whether or not an #if leaves it out.
func findHeaders(text, options string) (headers []string, missed bool) {
	folders := []string{"."}
	for _, flag := range includeFlag().FindAllStringSubmatch(options, -1) {
		folders = append(folders, flag[1]+flag[2])
	}
	var scan func(text, folder string)
	scan = func(text, folder string) {
		for _, line := range includeLine().FindAllStringSubmatch(text, -1) {
			found := false
			for _, base := range append([]string{folder}, folders...) {
				path := line[1]
				if !filepath.IsAbs(path) {
					path = filepath.Join(base, path)
				}
				if slices.Contains(headers, path) {
					found = true
				} else if header, err := textfile.Read(path, maxFileMiB); err == nil && len(headers) < maxHeaders {
					found, headers = true, append(headers, path)
					scan(header, filepath.Dir(path))
				}
			}
			missed = missed || !found
		}
	}
	scan(text, ".")
	return headers, missed
}

// options returns the options to build the file with.
func (f userFile) options(users string) string {
	if f.includes {
		return strings.TrimSpace("-I . " + users)
	}
	return users
}
