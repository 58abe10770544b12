package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"everyfloat.example/everyfloat/internal/request/option"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// needs checks the number of arguments, and names them if it is wrong. A negative most means no limit.
func needs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && (most < 0 || len(args) <= most) {
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return fmt.Errorf("%s takes %s, and got %s; see %s --help, or try:\n  %s",
			cmd.Name(), what, words.Plural(uint64(len(args)), "argument"), cmd.CommandPath(), example)
	}
}

// explainFlagError rewrites an error of the flag parser, so that it says what to type.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		err = fmt.Errorf("invalid argument %q for --%s: %w", invalid.GetValue(), flag.Name, option.HowToWrite(flag.Value.Type(), invalid.Unwrap()))
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed, _, _ = strings.Cut(letters, "=")
		}
		if (typed == "o" || typed == "output") && cmd.Flags().Lookup("format") != nil {
			err = fmt.Errorf("%w; %s prints to standard output, so write > FILE", err, cmd.Name())
		} else if meant, ok := flagMeant(cmd, typed); ok {
			return fmt.Errorf("%w; did you mean --%s? See %s --help", err, meant, cmd.CommandPath())
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// flagMeant finds a flag of which typed is a misspelling or the last word, as ulp is of max-ulp.
func flagMeant(cmd *cobra.Command, typed string) (string, bool) {
	var names []string
	for _, section := range flagSections(cmd) {
		for _, flag := range section.flags {
			names = append(names, flag.Name)
		}
	}
	if at := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, "-"+typed) }); at >= 0 {
		return names[at], true
	}
	return words.Nearest(typed, names)
}

// withNextStep adds to the errors that cobra and the system word, which give only a cause.
func withNextStep(cmd *cobra.Command, args []string, err error) error {
	if !cmd.HasParent() && !cmd.Flags().Parsed() { // no command was found
		if isFunction(args[0]) {
			return fmt.Errorf("%s is a function, not a command; try everyfloat sweep %[1]s --impl libm --quick", args[0])
		}
		return fmt.Errorf("%s\n\neveryfloat --help lists the commands", strings.TrimSpace(err.Error()))
	}
	if missing, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(missing, fs.ErrNotExist) && strings.HasSuffix(err.Error(), missing.Error()) {
		return fmt.Errorf("%w; check the path", err)
	}
	return err
}

func isFunction(name string) bool {
	_, err := suites.Lookup(name)
	return err == nil
}
