package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"everyfloat.example/everyfloat/internal/request/sources"
)

// allCommands returns the root and every command and topic below it that the help shows.
func allCommands() []*cobra.Command {
	root := newRoot()
	root.InitDefaultCompletionCmd()
	all := []*cobra.Command{root}
	for i := 0; i < len(all); i++ {
		all = append(all, slices.DeleteFunc(slices.Clone(all[i].Commands()), func(cmd *cobra.Command) bool { return cmd.Hidden })...)
	}
	return all
}

func helpOf(cmd *cobra.Command) string {
	var text strings.Builder
	Main(append(strings.Fields(cmd.CommandPath())[1:], "--help"), &text, &text)
	return text.String()
}

func TestEveryCommandAndFlagHasAGroup(t *testing.T) {
	shown := map[string]bool{}
	for _, cmd := range allCommands() {
		if cmd.Parent() == cmd.Root() && cmd.IsAvailableCommand() && cmd.GroupID == "" {
			t.Errorf("%s is not in commandGroups", cmd.Name())
		}
		for _, section := range flagSections(cmd) {
			for _, flag := range section.flags {
				if shown[section.title+flag.Name] = true; section.title == otherFlags {
					t.Errorf("--%s of %s is not in flagGroups", flag.Name, cmd.CommandPath())
				}
			}
		}
	}
	for _, group := range flagGroups {
		for name := range strings.FieldsSeq(group.flags) {
			if !shown[group.title+name] {
				t.Errorf("no command shows --%s under %q", name, group.title)
			}
		}
	}
}

func TestAFlagHasOnePlaceholderInEveryCommand(t *testing.T) {
	first := map[string]string{}
	for _, cmd := range allCommands() {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			placeholder, _ := pflag.UnquoteUsage(flag)
			if placeholder != strings.ToUpper(placeholder) {
				t.Errorf("--%s of %s has the placeholder %q; put one in capitals and backquotes", flag.Name, cmd.CommandPath(), placeholder)
			}
			if other, ok := first[flag.Name]; ok && other != placeholder {
				t.Errorf("--%s takes %q in %s, and %q elsewhere", flag.Name, placeholder, cmd.CommandPath(), other)
			}
			first[flag.Name] = placeholder
		})
	}
}

func TestTheHelpFitsItsWidthAndItsExamplesHaveRealFlags(t *testing.T) {
	quoted, flags := regexp.MustCompile(`'[^']*'| [>|] .*`), regexp.MustCompile(` --([a-z0-9-]+)`)
	for _, cmd := range allCommands() {
		if strings.Contains(cmd.CommandPath(), "completion") { // cobra wrote these
			continue
		}
		if cmd.Runnable() && (cmd.Long == "" || cmd.Example == "") {
			t.Errorf("%s lacks a description or an example", cmd.CommandPath())
		}
		for line := range strings.SplitSeq(helpOf(cmd), "\n") {
			if len(line) > helpWidth {
				t.Errorf("a line in the help of %s has %d columns: %s", cmd.CommandPath(), len(line), line)
			}
		}
		for line := range strings.SplitSeq(cmd.Example, "\n") {
			example, ok := strings.CutPrefix(quoted.ReplaceAllString(line, ""), "  everyfloat ")
			called, _, err := cmd.Root().Find(strings.Fields(example))
			for _, flag := range flags.FindAllStringSubmatch(example, -1) {
				if ok && (err != nil || called.Flag(flag[1]) == nil) {
					t.Errorf("this example cannot take --%s: %s", flag[1], line)
				}
			}
		}
	}
}

func TestTheTopicListsEveryKindOfSource(t *testing.T) {
	topic := newSourcesTopic().Long
	for _, k := range sources.Kinds() {
		if !strings.Contains(topic, "\n  "+k.Form+"  ") {
			t.Errorf("it lacks %s", k.Form)
		}
	}
}
