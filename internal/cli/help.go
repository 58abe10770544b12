package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"everyfloat.example/everyfloat/internal/request/sources"
)

// The width of the help, and the columns at which its lists give their descriptions.
const (
	helpWidth     = 100
	commandColumn = 14
	flagColumn    = 29
	sourceColumn  = 35
)

// writeUsage prints what follows a command's description in its help.
func writeUsage(cmd *cobra.Command) error {
	var text strings.Builder
	text.WriteString("Usage:\n")
	if cmd.Runnable() {
		fmt.Fprintf(&text, "  %s\n", cmd.UseLine())
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "  %s COMMAND [flags]\n", cmd.CommandPath())
	}
	if cmd.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	writeCommands(&text, cmd)
	takesSource := false
	for _, section := range flagSections(cmd) {
		fmt.Fprintf(&text, "\n%s:\n", section.title)
		for _, flag := range section.flags {
			writeFlag(&text, flag)
			takesSource = takesSource || strings.Contains(flag.Usage, "`SRC`")
		}
	}
	if takesSource {
		text.WriteString("\nSRC is a source of outputs. These are the usual ones, and \"everyfloat help sources\" lists all:\n")
		writeSources(&text, func(k sources.Kind) bool { return slices.Contains(usualSources, k.Prefix()) })
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "\n\"%s COMMAND --help\" describes a command and its flags.\n", cmd.CommandPath())
	}
	if !cmd.HasParent() {
		text.WriteString("\"everyfloat help sources\" lists what --impl and --ref can name.\n")
	}
	_, err := io.WriteString(cmd.OutOrStderr(), text.String())
	return err
}

func writeCommands(text *strings.Builder, parent *cobra.Command) {
	for _, group := range append(slices.Clip(parent.Groups()), &cobra.Group{Title: "Commands"}) {
		heading := "\n" + group.Title + ":\n"
		for _, cmd := range parent.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() {
				text.WriteString(heading)
				writeItem(text, cmd.Name(), commandColumn, cmd.Short)
				heading = ""
			}
		}
	}
}

func writeFlag(text *strings.Builder, flag *pflag.Flag) {
	name := "--" + flag.Name
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	placeholder, usage := pflag.UnquoteUsage(flag)
	switch {
	case placeholder == "":
	case flag.NoOptDefVal != "":
		name += "[=" + placeholder + "]"
	default:
		name += " " + placeholder
	}
	if value := strings.Trim(flag.DefValue, "[]"); !slices.Contains([]string{"", "0", "0s", "false"}, value) {
		usage += " (default: " + value + ")"
	}
	writeItem(text, name, flagColumn, usage)
}

// writeItem writes a name, and its description from a column on, in as many lines as that takes.
func writeItem(text *strings.Builder, name string, column int, description string) {
	line := fmt.Sprintf("  %-*s ", column-4, name)
	for word := range strings.FieldsSeq(description) {
		if len(line)+1+len(word) > helpWidth {
			fmt.Fprintln(text, line)
			line = strings.Repeat(" ", column-1)
		}
		line += " " + word
	}
	fmt.Fprintln(text, line)
}
