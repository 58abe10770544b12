// Release builds the command's archives and their checksums, from the root of a checkout.
//
//	go run ./internal/tools/release -version v0.1.0 [-o dist] [OS/ARCH...]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/text/words"
)

const maxCommandSize = 45_000_000

var targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	version := flag.String("version", "", "the release's `name`, as in v0.1.0")
	folder := flag.String("o", "dist", "the `folder` to write to")
	flag.Parse()
	if flag.NArg() > 0 {
		chosen := flag.Args()
		for _, target := range chosen {
			if !slices.Contains(targets, target) {
				fail(words.Unknown("target", target, targets))
			}
		}
		targets = chosen
	}
	if err := release(*version, *folder); err != nil {
		fail(err)
	}
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "release:", err)
	os.Exit(2)
}

func release(version, folder string) error {
	if !regexp.MustCompile(`^v\d[\w.+-]*$`).MatchString(version) {
		return errors.New("-version must name the release, as in v0.1.0")
	}
	manual, err := readManual()
	if err != nil {
		return fmt.Errorf("run this from the root of a checkout: %w", err)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		system, arch, _ := strings.Cut(target, "/")
		command, notices, err := build(version, system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		root := fmt.Sprintf("everyfloat-%s-%s-%s", version, system, arch)
		name, pack := root+".tar.gz", packTar
		if system == "windows" {
			name, pack = root+".zip", packZip
		}
		archive, err := pack(root, append([]file{command, notices}, manual...))
		if err != nil {
			return err
		}
		if err := files.WriteBytes(filepath.Join(folder, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Printf("%s: %.1f MB, the command %.1f MB\n", name, float64(len(archive))/1e6, float64(len(command.data))/1e6)
	}
	return files.WriteBytes(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()))
}

var localLink = regexp.MustCompile(`\]\(([^):#]+)[#)]`)

// readManual returns the licence, the README and every file that its links lead to.
func readManual() (files []file, err error) {
	names := []string{"LICENSE", "README.md"}
	for i := 0; i < len(names); i++ { // the list grows
		data, err := os.ReadFile(names[i])
		if err != nil {
			return nil, err
		}
		files = append(files, file{names[i], 0o644, data})
		for _, link := range localLink.FindAllSubmatch(data, -1) {
			if target := path.Join(path.Dir(names[i]), string(link[1])); path.Ext(names[i]) == ".md" && !slices.Contains(names, target) {
				names = append(names, target)
			}
		}
	}
	return files, nil
}

// build returns the command, and the licences of what is linked into it.
func build(version, system, arch string) (command, notices file, err error) {
	scratch, err := os.MkdirTemp("", "everyfloat-release")
	if err != nil {
		return command, notices, err
	}
	defer os.RemoveAll(scratch)
	run := func(args ...string) ([]byte, error) {
		cmd := exec.Command("go", append(args, "./cmd/everyfloat")...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "GOAMD64=v1")
		cmd.Stderr = os.Stderr
		return cmd.Output()
	}
	command = file{name: "everyfloat", mode: 0o755}
	if system == "windows" {
		command.name += ".exe"
	}
	built := filepath.Join(scratch, command.name)
	if _, err := run("build", "-trimpath", "-o", built, "-ldflags=-s -w -X everyfloat.example/everyfloat/internal/cli.version="+version); err != nil {
		return command, notices, err
	}
	if command.data, err = os.ReadFile(built); err != nil {
		return command, notices, err
	}
	if len(command.data) > maxCommandSize {
		return command, notices, fmt.Errorf("the command has %d bytes, and may have %d", len(command.data), maxCommandSize)
	}
	linked, err := run("list", "-deps", "-f", "{{if .Standard}}Go\t{{.Root}}\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}")
	if err != nil {
		return command, notices, err
	}
	notices, err = gatherLicences(string(linked))
	return command, notices, err
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// gatherLicences takes lines of a module's name, its folder and the folder of one of its packages.
func gatherLicences(linked string) (file, error) {
	notices := file{name: "THIRD_PARTY_LICENSES.txt", mode: 0o644}
	seen := map[string]bool{}
	for _, line := range slices.Sorted(strings.Lines(linked)) {
		module, folders, _ := strings.Cut(strings.TrimSpace(line), "\t")
		for folder := range strings.SplitSeq(folders, "\t") {
			if seen[folder] || folder == "" {
				continue
			}
			seen[folder] = true
			entries, err := os.ReadDir(folder)
			if err != nil {
				return notices, err
			}
			for _, entry := range entries {
				if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
					continue
				}
				text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
				if err != nil {
					return notices, err
				}
				notices.data = fmt.Appendf(notices.data, "==== %s: %s\n\n%s\n", module, entry.Name(), text)
			}
		}
	}
	return notices, nil
}
