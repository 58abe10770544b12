version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - misspell
    - nilerr
    - unconvert
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The linter does not see that sealed.Of reaches a box through a generic interface.
      - linters: [unused]
        path: ^(internal/block/sealed/sealed|oracle/(binary|list|unary)|refdata/recording|suites/suite)\.go$
        text: (content|open|stored|onBlocks|onLists|ofFormula) is unused
  settings:
    errcheck:
      # Reports are built in memory or written through a writer that keeps its first error.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
