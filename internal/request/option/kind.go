package option

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/request"
)

// A kind is how an option's text is read, and what it then sets.
type kind struct {
	name  string // of the type, as help and completion know it
	alone string // the value of a flag that is given none, if that is allowed
	many  many
	// read checks one text, and returns its values in their one spelling. The fingerprint of a night depends on that.
	read func(text string) ([]string, error)
	set  func(r *request.Request, values []string) error
}

// HowToWrite replaces the error of Go's parser for a type of flag, as package pflag names it, with what to type.
func HowToWrite(typeName string, err error) error {
	switch typeName {
	case "bool":
		return errors.New("write true or false")
	case "int", "uint64":
		return errors.New("write a whole number, such as 4")
	case "float32", "float64", "float64Slice":
		return errors.New("write a number, such as 1.5 or 1e-6")
	case "duration":
		return errors.New("write a time with its unit, such as 90s, 20m or 6h")
	}
	return err
}

// many says what becomes of a second value.
type many int

const (
	replaced many = iota
	joined        // to the first by a comma, as is a list in a plan file
	appended
	refused // since it would silently replace the first
)

func (k kind) orAlone(value string) kind {
	k.alone = value
	return k
}

func (k kind) joiningLists() kind {
	k.many = joined
	return k
}

func single[T any](name string, parse func(string) (T, error), set func(*request.Request, T) error) kind {
	return kind{
		name: name,
		read: func(text string) ([]string, error) {
			value, err := parse(text)
			return []string{fmt.Sprint(value)}, err
		},
		set: func(r *request.Request, values []string) error {
			value, err := parse(values[0])
			if err != nil {
				return err
			}
			return set(r, value)
		},
	}
}

func text(set func(*request.Request, string) error) kind {
	return single("string", func(text string) (string, error) { return text, nil }, set)
}

func boolean(set func(*request.Request, bool) error) kind {
	return single("bool", strconv.ParseBool, set).orAlone("true")
}

func integer(set func(*request.Request, int) error) kind {
	return single("int", func(text string) (int, error) {
		n, err := strconv.ParseInt(text, 0, strconv.IntSize)
		return int(n), err
	}, set)
}

func decimal(set func(*request.Request, float64) error) kind {
	return single("float64", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }, set)
}

func duration(set func(*request.Request, time.Duration) error) kind {
	return single("duration", time.ParseDuration, set)
}

// count is a whole number that may be written as a power of two.
func count(set func(*request.Request, uint64) error) kind {
	return single("N", func(text string) (uint64, error) {
		digits, isPower := strings.CutPrefix(text, "2^")
		n, err := strconv.ParseUint(digits, 10, 64)
		switch {
		case err != nil || isPower && n > 63:
			return 0, errors.New("write a whole number under 2^64, in digits or as a power such as 2^30")
		case isPower:
			return 1 << n, nil
		}
		return n, nil
	}, set)
}

func asWritten(text string) ([]string, error) { return []string{text}, nil }

func list(set func(*request.Request, []string) error) kind {
	return kind{name: "stringArray", many: appended, read: asWritten, set: set}
}

func commaList(set func(*request.Request, []string) error) kind {
	return kind{name: "stringSlice", many: appended, set: set, read: func(text string) ([]string, error) {
		if text == "" {
			return nil, nil
		}
		return csv.NewReader(strings.NewReader(text)).Read()
	}}
}

func candidates(set func(*request.Request, []string) error) kind {
	return kind{name: "SRC", many: refused, read: asWritten, set: set}
}
