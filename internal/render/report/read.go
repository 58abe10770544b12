package report

import (
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/textfile"
)

const maxInputMiB = 1024

// Read returns the report of what sweeps printed as JSON, or of one stored night.
func Read(paths []string) (Report, error) {
	r := Report{Title: "everyfloat report"}
	for _, path := range paths {
		text, err := textfile.ReadResult(path, maxInputMiB)
		if err != nil {
			return r, err
		}
		if err := r.add(path, []byte(text), len(paths) == 1); err != nil {
			return r, fmt.Errorf("%s: %w", path, err)
		}
	}
	return r, nil
}

func (r *Report) add(path string, text []byte, alone bool) error {
	if nightly.IsNight(text) {
		night, err := nightly.ParseNight(text)
		switch {
		case err != nil:
			return err
		case !alone:
			return errors.New("it is a night, which is reported alone")
		}
		*r = FromNight(night)
		return nil
	}
	switch sweep, err := survey.ParseOutput(text); {
	case err != nil:
		return err
	case sweep.One != nil:
		r.AddSweep(sweep.One)
	default:
		r.AddSurvey(path, sweep.Several)
	}
	return nil
}
