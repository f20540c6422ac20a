// A client for Noryo on Go's standard library.
//
//	go build -o client examples/clients/stdlib.go && noryo-sim check --no-results -- ./client
package main

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/big"
	"net/http"
	"os"
	"strconv"
	"time"
)

const (
	maxAttempts = 5
	// The pauses must add up to more than a deploy keeps the port closed.
	firstPause = 250 * time.Millisecond
)

// For each attempt, body included. Short, to keep the trials quick: size yours by the latencies that you measure.
var client = &http.Client{Timeout: 2 * time.Second}

type transaction struct {
	ID         string `json:"external_transaction_id"`
	Descriptor string `json:"descriptor"`
	Amount     string `json:"amount"`
	Currency   string `json:"currency"`
}

type result struct {
	Status   string
	Merchant *struct{ Name string }
}

// The status is 0 if no whole answer arrived, since nobody then knows whether the attempt was settled.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func enrich(tx transaction) (*result, error) {
	// Made once, so that every attempt is the same request. The key protects the retry, and the id the invoice.
	random := make([]byte, 16)
	if _, err := rand.Read(random); err != nil {
		return nil, err
	}
	key := hex.EncodeToString(random)
	body, err := json.Marshal(tx)
	if err != nil {
		return nil, err
	}

	for attempt := 1; ; attempt++ {
		got, err := send(key, body)
		log.Printf("%s attempt %d: status %d, error %v, request %q", tx.ID, attempt, got.status, err, got.header.Get("Noryo-Request-Id"))

		// A proxy's page is no JSON, even with the status 200, and is retried.
		var enriched result
		if got.status == http.StatusOK && json.Unmarshal(got.body, &enriched) == nil {
			return &enriched, nil
		}
		if got.status >= 400 && got.status < 500 && got.status != http.StatusTooManyRequests {
			return nil, fmt.Errorf("%s was refused: %s", tx.ID, got.body)
		}
		if attempt == maxAttempts {
			return nil, fmt.Errorf("%s is unconfirmed. Try again later with key %s", tx.ID, key)
		}
		pause := backoff(attempt)
		if asked := retryAfter(got.header.Get("Retry-After")); asked > pause {
			pause = asked
		}
		time.Sleep(pause)
	}
}

func send(key string, body []byte) (answer, error) {
	request, err := http.NewRequest(http.MethodPost, os.Getenv("NORYO_BASE_URL")+"/merchant/v1/enrichments", bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("NORYO_API_KEY"))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	// With this header, net/http would itself resend at once when a kept connection dies, unless it cannot rewind the body.
	request.GetBody = nil
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{header: response.Header}, err
	}
	return answer{response.StatusCode, response.Header, content}, nil
}

// Doubles each time. Jitter keeps clients that failed together from coming back together.
func backoff(attempt int) time.Duration {
	pause := firstPause << (attempt - 1)
	// Before Go 1.20, math/rand gives every process the same numbers.
	jitter, err := rand.Int(rand.Reader, big.NewInt(int64(pause/2)))
	if err != nil {
		return pause
	}
	return pause + time.Duration(jitter.Int64())
}

// Retry-After holds seconds or an HTTP date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.Atoi(header); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}

func main() {
	enriched, err := enrich(transaction{"tx-1", "SQ *BLUE BOTTLE 0421", "4.50", "USD"})
	if err != nil {
		log.Fatal(err)
	}
	if enriched.Merchant != nil {
		fmt.Println(enriched.Merchant.Name)
	} else {
		fmt.Println(enriched.Status)
	}
}
