// Package api holds the list of the module's public names, which its test compares with the code.
package api
