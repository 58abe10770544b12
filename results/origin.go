package results

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Origin says which code gave a set of outputs, and where it ran.
type Origin struct {
	Library string `json:"library,omitempty"` // the file
	Symbol  string `json:"symbol,omitempty"`
	Version string `json:"version,omitempty"`
	SHA256  string `json:"sha256,omitempty"` // of the file
	// Dependencies has the SHA-256 of each other file that the code loaded, by name. Earlier releases stored none, so
	// they are compared only between origins that both have some.
	Dependencies map[string]string `json:"dependencies,omitempty"`

	OS       string   `json:"os,omitempty"`
	Arch     string   `json:"arch,omitempty"`
	CPU      string   `json:"cpu,omitempty"`
	Features []string `json:"cpu_features,omitempty"`
	Disabled []string `json:"disabled_features,omitempty"` // CPU features that the code was told to ignore

	GoVersion string            `json:"go_version,omitempty"`
	Build     map[string]string `json:"build,omitempty"`   // Go's build settings
	Details   map[string]string `json:"details,omitempty"` // whatever else can change a result
}

// Changes lists, in words, how other differs from o.
func (o Origin) Changes(other Origin) []string {
	changes := dependencyChanges(o.Dependencies, other.Dependencies)
	other.Dependencies = o.Dependencies
	before, after := reflect.ValueOf(o), reflect.ValueOf(other)
	for i := range before.NumField() {
		name, _, _ := strings.Cut(before.Type().Field(i).Tag.Get("json"), ",")
		if a, b := fmt.Sprint(before.Field(i)), fmt.Sprint(after.Field(i)); a != b {
			changes = append(changes, fmt.Sprintf("%s was %q and is %q", name, a, b))
		}
	}
	return changes
}

func dependencyChanges(before, after map[string]string) (changes []string) {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch was, is := before[name], after[name]; {
		case was == "" && holds(before, is), is == "" && holds(after, was): // only renamed, as a temporary file is
		case was == "":
			changes = append(changes, fmt.Sprintf("the dependency %s is new", name))
		case is == "":
			changes = append(changes, fmt.Sprintf("the dependency %s is gone", name))
		case was != is:
			changes = append(changes, fmt.Sprintf("the dependency %s had sha256 %.12s and has %.12s", name, was, is))
		}
	}
	return changes
}

func holds(dependencies map[string]string, hash string) bool {
	return slices.Contains(slices.Collect(maps.Values(dependencies)), hash)
}

// CodeChanges is Changes, less what may differ between machines that run the same code: the CPU, and the path of a file
// whose hash is known.
func (o Origin) CodeChanges(other Origin) []string {
	other.CPU, other.Features = o.CPU, o.Features
	if o.SHA256 != "" {
		other.Library = o.Library
	}
	// Earlier releases gave no version for a glibc whose files are named like libm-2.28.so.
	if (o.Version == "" || other.Version == "") && strings.HasPrefix(o.Version+other.Version, "glibc ") && o.SHA256 != "" {
		other.Version = o.Version
	}
	return o.Changes(other)
}

// String describes the origin on one line.
func (o Origin) String() string {
	var parts []string
	add := func(prefix, value string) {
		if value != "" {
			parts = append(parts, prefix+value)
		}
	}
	add("", strings.Trim(o.Library+"#"+o.Symbol, "#"))
	add("", o.Version)
	add("sha256 ", o.SHA256[:min(12, len(o.SHA256))])
	add("", strings.Trim(o.OS+"/"+o.Arch, "/"))
	add("without ", strings.Join(o.Disabled, ","))
	for _, key := range slices.Sorted(maps.Keys(o.Details)) {
		add(key+" ", o.Details[key])
	}
	return strings.Join(parts, ", ")
}

// Side is the candidate or the reference of a sweep.
type Side struct {
	Source string `json:"source"` // as the command line names it
	Origin Origin `json:"origin"`
	// Recording is the checksum of the recording that the outputs were read from, if they were.
	Recording string `json:"recording_sha256,omitempty"`
}

// CodeChanges lists what shows that other is not the same code or recording.
func (s Side) CodeChanges(other Side) []string {
	changes := s.Origin.CodeChanges(other.Origin)
	if s.Recording != other.Recording {
		changes = append(changes, fmt.Sprintf("the recording's checksum was %q and is %q", s.Recording, other.Recording))
	}
	return changes
}
