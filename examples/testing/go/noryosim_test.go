// Copy this file beside your tests, give it your package's name, and call NewSim(t).
// It runs noryo-sim from your PATH, or the program that NORYO_SIM_BIN names.

package enrich

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Sim is one test's workspace, with its own faults, clock and bill. Give your client URL and APIKey.
type Sim struct {
	URL, APIKey, Workspace string
	t                      testing.TB
}

var simulator struct {
	once       sync.Once
	url        string
	err        error
	workspaces atomic.Int64
	// It stops when this closes, so it ends even if the tests are killed.
	stdin io.Closer
}

func startSimulator() (url string, err error) {
	program := os.Getenv("NORYO_SIM_BIN")
	if program == "" {
		program = "noryo-sim"
	}
	command := exec.Command(program, "serve", "--port", "0", "--json", "--quiet", "--exit-with-parent")
	command.Stderr = os.Stderr
	if simulator.stdin, err = command.StdinPipe(); err != nil {
		return "", err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err = command.Start(); err != nil {
		return "", fmt.Errorf("%w. Put it on your PATH, or set NORYO_SIM_BIN", err)
	}
	var listening struct{ URL string }
	err = json.NewDecoder(stdout).Decode(&listening)
	return listening.URL, err
}

// NewSim gives the test a workspace that is named after it, and logs the timeline if the test fails.
func NewSim(t testing.TB) *Sim {
	t.Helper()
	simulator.once.Do(func() { simulator.url, simulator.err = startSimulator() })
	if simulator.err != nil {
		t.Fatalf("noryo-sim did not start: %v", simulator.err)
	}
	// A workspace's name is up to 64 letters, digits, _ or -. The number keeps similar names apart.
	name := regexp.MustCompile(`[^\w-]`).ReplaceAllString(t.Name(), "_")
	workspace := fmt.Sprintf("%.50s-%d", name, simulator.workspaces.Add(1))
	sim := &Sim{URL: simulator.url, APIKey: "sim_test_" + workspace, Workspace: workspace, t: t}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s", sim.Control("GET", "report?format=text&wait=0s", ""))
		}
	})
	return sim
}

// Control calls the control API, and returns the answer's body.
func (s *Sim) Control(method, route, body string) []byte {
	s.t.Helper()
	path, query, _ := strings.Cut(route, "?")
	url := s.URL + "/_sim/" + path + "?workspace=" + s.Workspace + "&" + query
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	s.must(err)
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.must(err)
	if response.StatusCode >= 300 {
		s.t.Fatalf("noryo-sim refused %s: %s", route, answer)
	}
	return answer
}

// Inject arms a rule, such as "settled-500" or "slow-engine:delay=3s,times=2".
func (s *Sim) Inject(rule string) {
	s.t.Helper()
	body, err := json.Marshal(rule)
	s.must(err)
	s.Control("POST", "faults", string(body))
}

// Units is the bill.
func (s *Sim) Units() int {
	s.t.Helper()
	var ledger struct{ Units int }
	s.must(json.Unmarshal(s.Control("GET", "ledger", ""), &ledger))
	return ledger.Units
}

// Verify fails the test unless the verdict is pass.
func (s *Sim) Verify() {
	s.t.Helper()
	var report struct{ Verdict string }
	s.must(json.Unmarshal(s.Control("GET", "report", ""), &report))
	if report.Verdict != "pass" {
		s.t.Fatalf("noryo-sim's verdict is %s", report.Verdict)
	}
}

func (s *Sim) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
