package enrich

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

const maxAttempts = 3
const coffee = `{"external_transaction_id": "tx-1", "descriptor": "SQ *BLUE BOTTLE 0421"}`

// enrich stands in for your own client. For one that follows all of Noryo's advice, see ../../clients.
func enrich(url, apiKey, key, transaction string) error {
	client := http.Client{Timeout: 5 * time.Second}
	for attempt := 1; attempt <= maxAttempts; attempt++ {
		request, err := http.NewRequest("POST", url+"/merchant/v1/enrichments", strings.NewReader(transaction))
		if err != nil {
			return err
		}
		request.Header.Set("Authorization", "Bearer "+apiKey)
		request.Header.Set("Idempotency-Key", key)
		if response, err := client.Do(request); err == nil {
			answer, err := io.ReadAll(response.Body)
			response.Body.Close()
			if err == nil && response.StatusCode == 200 {
				return nil
			}
			if err == nil && response.StatusCode < 500 {
				return fmt.Errorf("refused: %s", answer)
			}
		}
		time.Sleep(time.Duration(attempt) * 100 * time.Millisecond)
	}
	return fmt.Errorf("no result after %d attempts", maxAttempts)
}

func TestTable(t *testing.T) {
	for _, fault := range []string{"settled-500", "cut-body"} {
		fault := fault
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			sim := NewSim(t)
			sim.Inject(fault)
			if err := enrich(sim.URL, sim.APIKey, "key-1", coffee); err != nil {
				t.Fatal(err)
			}
			if units := sim.Units(); units != 1 {
				t.Errorf("billed %d units, want 1", units)
			}
			sim.Verify()
		})
	}
}
