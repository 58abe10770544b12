//go:build integration && unix

package report_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// browser drives Chromium by the DevTools protocol over a pair of pipes, so it needs no port.
type browser struct {
	t       *testing.T
	to      *os.File
	from    *bufio.Reader
	id      int
	session string

	loaded     bool
	requests   []string // for anything but data: URLs
	complaints []string // on the console
}

type object = map[string]any

func startBrowser(t *testing.T) *browser {
	// Containers seldom allow Chromium's sandbox, and it opens only the test's own files. No name resolves.
	cmd := exec.Command(testkit.Need(t, "chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--user-data-dir="+t.TempDir(), "about:blank")
	commands, to, err := os.Pipe()
	must(t, err)
	from, answers, err := os.Pipe()
	must(t, err)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{commands, answers}, &syscall.SysProcAttr{Setpgid: true}
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait() // it reports the kill
	})
	must(t, commands.Close())
	must(t, answers.Close())
	must(t, from.SetReadDeadline(time.Now().Add(5*time.Minute)))
	b := &browser{t: t, to: to, from: bufio.NewReader(from)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", object{})
	}
	return b
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result object
	Error  any
}

// receive reads one message, and notes it if it is an event.
func (b *browser) receive() (m message) {
	text, err := b.from.ReadBytes(0)
	must(b.t, err)
	must(b.t, json.Unmarshal(text[:len(text)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		if must(b.t, json.Unmarshal(m.Params, &event)); !strings.HasPrefix(event.Request.URL, "data:") {
			b.requests = append(b.requests, event.Request.URL)
		}
	case "Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		b.complaints = append(b.complaints, string(m.Params))
	}
	return m
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.id++
	request := object{"id": b.id, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	must(b.t, err)
	_, err = b.to.Write(append(text, 0))
	must(b.t, err)
	for {
		if m := b.receive(); m.ID == b.id {
			if m.Error != nil || m.Result["exceptionDetails"] != nil {
				b.t.Fatalf("%s: %v %v", method, m.Error, m.Result)
			}
			return m.Result
		}
	}
}

func (b *browser) open(page string) {
	path := filepath.Join(b.t.TempDir(), "report.html")
	must(b.t, os.WriteFile(path, []byte(page), 0o666))
	b.loaded, b.requests, b.complaints = false, nil, nil
	for b.call("Page.navigate", object{"url": "file://" + path}); !b.loaded; {
		b.receive()
	}
	b.eval("0") // events that came with the load arrive before its answer
}

func (b *browser) eval(expression string) any {
	b.t.Helper()
	return b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true})["result"].(object)["value"]
}
