package report

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
)

const (
	maxInputMiB = 1024
	maxNights   = 4000 // over ten years of nights
)

// Files returns the paths, with the JSON files of each folder in its place.
func Files(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		before := len(files)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
				files = append(files, filepath.Join(path, name))
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("the folder %s has no .json file; a plan keeps its nights in a folder such as everyfloat-nightly/nights", path)
		}
	}
	return files, nil
}

// Read returns the report of what sweeps printed as JSON, or of the stored nights of one plan.
func Read(files []string) (Report, error) {
	r := Report{Title: "everyfloat report"}
	var nights Nights
	for i, path := range files {
		text, err := textfile.ReadResult(path, maxInputMiB)
		if err != nil {
			return r, err
		}
		night, err := r.add(path, []byte(text))
		switch {
		case err != nil:
		case night == nil && nights.latest != nil:
			err = fmt.Errorf("it is a sweep and %s is a night; report them apart", files[0])
		case night == nil:
		case i > 0 && nights.latest == nil:
			err = fmt.Errorf("it is a night and %s is a sweep; report them apart", files[0])
		case len(files) > maxNights:
			return r, errors.New("a report takes at most " + words.Plural(maxNights, "night") + "; name fewer")
		default:
			err = nights.Add(night)
		}
		if err != nil {
			return r, fmt.Errorf("%s: %w", path, err)
		}
	}
	if nights.latest != nil {
		return nights.Report(), nil
	}
	return r, nil
}

// add adds the results of a sweep, or returns the night that text holds.
func (r *Report) add(path string, text []byte) (*nightly.Night, error) {
	if night, err := nightly.ParseNight(text); !errors.Is(err, nightly.ErrNotNight) {
		return night, err
	}
	switch sweep, err := survey.ParseOutput(text); {
	case err != nil:
		return nil, err
	case sweep.One != nil:
		r.AddSweep(sweep.One)
	default:
		r.AddSurvey(path, sweep.Several)
	}
	return nil, nil
}
