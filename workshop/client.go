//go:build ignore

// Sends a bank statement to Noryo. It works as long as nothing fails.
// The first line lets two programs share this folder. Run each by its file's name.
package main

import (
	"bytes"
	cryptorand "crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand"
	"net/http"
	"os"
	"time"
)

const maxAttempts = 5

var (
	baseURL = env("NORYO_BASE_URL", "http://127.0.0.1:4820")
	apiKey  = env("NORYO_API_KEY", "sim_test_default")
	jitter  = rand.New(rand.NewSource(time.Now().UnixNano()))
)

var client = &http.Client{}

type row struct{ id, descriptor, amount, currency string }

var statement = []row{
	{"row-1001", "SQ *BLUE BOTTLE 0421", "4.50", "USD"},
	{"row-1002", "CB MONOPRIX 12/03", "12.40", "EUR"},
	{"row-1003", "PAYPAL *SPOTIFY", "10.99", "EUR"},
}

type result struct {
	Merchant struct{ Name string }
}

func enrich(r row) (*result, error) {
	fields := map[string]string{"descriptor": r.descriptor, "amount": r.amount, "currency": r.currency}
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}

	for attempt := 1; ; attempt++ {
		status, header, content := send(newKey(), body)
		// A proxy's page is not JSON, even when its status is 200.
		var enriched result
		if status == 200 && json.Unmarshal(content, &enriched) == nil {
			return &enriched, nil
		}
		log.Printf("attempt %d: %d (%s)", attempt, status, header.Get("Noryo-Request-Id"))

		if attempt == maxAttempts {
			return nil, errors.New("no attempt succeeded")
		}
		pause := time.Duration(100+jitter.Intn(50)) * time.Millisecond << attempt
		time.Sleep(pause)
	}
}

// One attempt. The status is 0 if no whole answer arrived.
func send(key string, body []byte) (int, http.Header, []byte) {
	request, err := http.NewRequest("POST", baseURL+"/merchant/v1/enrichments", bytes.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+apiKey)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	// Otherwise net/http resends by itself, with no pause, when a reused connection breaks.
	request.GetBody = nil
	response, err := client.Do(request)
	if err != nil {
		log.Print(err)
		return 0, nil, nil
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		log.Print(err)
		return 0, response.Header, nil
	}
	return response.StatusCode, response.Header, content
}

func newKey() string {
	random := make([]byte, 16)
	if _, err := cryptorand.Read(random); err != nil {
		log.Fatal(err)
	}
	return fmt.Sprintf("%x", random)
}

func env(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func main() {
	exitCode := 0
	for _, r := range statement {
		if enriched, err := enrich(r); err != nil {
			log.Printf("%s: %v", r.id, err)
			exitCode = 1
		} else {
			fmt.Printf("%s: %s\n", r.id, enriched.Merchant.Name)
		}
	}
	os.Exit(exitCode)
}
