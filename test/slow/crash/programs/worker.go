// Stores each row in a file, and then moves its cursor. With `flawed` it moves the cursor first.
package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func replace(name, text string) {
	file, err := os.CreateTemp(".", "draft")
	must(err)
	_, err = file.WriteString(text)
	must(err)
	must(file.Close())
	must(os.Rename(file.Name(), name))
}

func enrich(number int) string {
	body := fmt.Sprintf(`{"descriptor":"CORNER SHOP %d","external_transaction_id":"tx-%d"}`, number, number)
	request, _ := http.NewRequest("POST", os.Getenv("NORYO_BASE_URL")+"/merchant/v1/enrichments", strings.NewReader(body))
	request.Header.Set("Idempotency-Key", strconv.Itoa(number))
	answer, err := http.DefaultClient.Do(request)
	must(err)
	defer answer.Body.Close()
	var result struct{ Id string }
	must(json.NewDecoder(answer.Body).Decode(&result))
	return fmt.Sprintf("{\"transaction_id\":\"tx-%d\",\"id\":\"%s\"}\n", number, result.Id)
}

func main() {
	words := strings.Join(os.Args[1:], " ")
	must(os.Chdir(os.Getenv("NORYO_SIM_STATE_DIR")))
	saved, _ := os.ReadFile("cursor")
	first, _ := strconv.Atoi(string(saved))
	for number := first; number < 3; number++ {
		row := enrich(number)
		if strings.Contains(words, "flawed") {
			replace("cursor", strconv.Itoa(number+1))
		}
		replace(fmt.Sprintf("%d.row", number), row)
		replace("cursor", strconv.Itoa(number+1))
	}
	if strings.Contains(words, "service") {
		time.Sleep(10 * time.Minute)
	}
}
