// Package podclock checks the race clock of the game POD, which runs on the x87, against a form in integers. The clock is
// c/pod.c, and docs/pod-clock.md has the commands and the results.
package podclock
