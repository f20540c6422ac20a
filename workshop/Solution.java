// Sends a bank statement to Noryo. It pays for each row once, even when calls fail.
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class Solution {
  static final String BASE_URL = System.getenv().getOrDefault("NORYO_BASE_URL", "http://127.0.0.1:4820");
  static final String API_KEY = System.getenv().getOrDefault("NORYO_API_KEY", "sim_test_default");
  static final int MAX_ATTEMPTS = 5;
  // Short, to keep the trials quick. In production, choose it from the response times that you measure.
  static final long TIMEOUT_MS = 2000;
  static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Row(String id, String descriptor, String amount, String currency) {}

  static final List<Row> STATEMENT = List.of(
      new Row("row-1001", "SQ *BLUE BOTTLE 0421", "4.50", "USD"),
      new Row("row-1002", "CB MONOPRIX 12/03", "12.40", "EUR"),
      new Row("row-1003", "PAYPAL *SPOTIFY", "10.99", "EUR"));

  static class NoryoException extends Exception {
    NoryoException(String message) {
      super(message);
    }
  }

  /** Returns the result as JSON text, since the standard library has no parser. */
  static String enrich(Row row) throws NoryoException, InterruptedException {
    String body = "{" + String.join(",",
        // Noryo remembers the row's id for ever, so a restart or a second import costs nothing.
        field("external_transaction_id", row.id()),
        field("descriptor", row.descriptor()),
        field("amount", row.amount()),
        field("currency", row.currency())) + "}";
    // Made once, outside the loop, so that Noryo recognises a retry.
    String key = UUID.randomUUID().toString();

    for (int attempt = 1; ; attempt++) {
      long pauseMs = (long) ((100 << attempt) * (1 + Math.random() / 2));
      var pending = HTTP.sendAsync(request(key, body), HttpResponse.BodyHandlers.ofString());
      try {
        // HttpRequest.timeout may end with the headers. This wait covers the body too.
        var response = pending.get(TIMEOUT_MS, TimeUnit.MILLISECONDS);
        int status = response.statusCode();
        // A proxy's page is not JSON, even when its status is 200.
        if (status == 200 && header(response, "Content-Type").contains("json")) return response.body();
        System.err.println("attempt " + attempt + ": " + status + " (" + header(response, "Noryo-Request-Id") + ")");

        // A 4xx would only come again, except for 429, which means "slow down".
        if (status >= 400 && status < 500 && status != 429) throw new NoryoException("refused: " + response.body());
        pauseMs = Math.max(pauseMs, retryAfterMs(header(response, "Retry-After")));
      } catch (ExecutionException | TimeoutException error) {
        pending.cancel(true);
        System.err.println("attempt " + attempt + ": " + error);
      }
      if (attempt == MAX_ATTEMPTS) throw new NoryoException("no attempt succeeded");
      Thread.sleep(pauseMs);
    }
  }

  static HttpRequest request(String key, String body) {
    return HttpRequest.newBuilder(URI.create(BASE_URL + "/merchant/v1/enrichments"))
        .header("Authorization", "Bearer " + API_KEY)
        .header("Content-Type", "application/json")
        .header("Idempotency-Key", key)
        .POST(HttpRequest.BodyPublishers.ofString(body))
        .build();
  }

  /** Enough for this statement, in which nothing needs escaping. Use a JSON library for real data. */
  static String field(String name, String value) {
    return "\"" + name + "\":\"" + value + "\"";
  }

  static String header(HttpResponse<?> response, String name) {
    return response.headers().firstValue(name).orElse("");
  }

  /** Retry-After is a number of seconds, or a date. */
  static long retryAfterMs(String header) {
    if (header.matches("\\d{1,9}")) return Long.parseLong(header) * 1000;
    try {
      var date = ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME);
      return date.toInstant().toEpochMilli() - System.currentTimeMillis();
    } catch (DateTimeParseException error) {
      return 0;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    int exitCode = 0;
    for (Row row : STATEMENT) {
      try {
        System.out.println(row.id() + ": " + enrich(row));
      } catch (NoryoException error) {
        System.err.println(row.id() + ": " + error.getMessage());
        exitCode = 1;
      }
    }
    System.exit(exitCode);
  }
}
