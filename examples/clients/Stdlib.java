// A client for Noryo on the standard library of Java 17.
//   javac -d classes examples/clients/Stdlib.java && noryo-sim check --no-results -- java -cp classes Stdlib
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class Stdlib {
  static final URI ENRICHMENTS = URI.create(System.getenv("NORYO_BASE_URL") + "/merchant/v1/enrichments");
  static final int MAX_ATTEMPTS = 5;
  // Short, to keep the trials quick. In production, size it by the latencies that you measure.
  static final long TIMEOUT_MS = 2000;
  // The pauses must add up to more than a deploy keeps the port closed.
  static final long FIRST_PAUSE_MS = 250;
  static final HttpClient CLIENT = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static class NoryoException extends Exception {
    NoryoException(String message) {
      super(message);
    }
  }

  /** Takes and returns JSON as text, since the standard library has no parser. */
  static String enrich(String transaction) throws NoryoException, InterruptedException {
    // Made once, so that every attempt is the same request. The key protects the retry, and the id the invoice.
    String key = UUID.randomUUID().toString();
    HttpRequest request = HttpRequest.newBuilder(ENRICHMENTS)
        .header("Authorization", "Bearer " + System.getenv("NORYO_API_KEY"))
        .header("Content-Type", "application/json")
        .header("Idempotency-Key", key)
        .POST(HttpRequest.BodyPublishers.ofString(transaction))
        .build();

    for (int attempt = 1; ; attempt++) {
      long askedMs = 0;
      // HttpRequest.timeout ends with the headers. Waiting on the future covers the body too.
      var pending = CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString());
      try {
        var response = pending.get(TIMEOUT_MS, TimeUnit.MILLISECONDS);
        int status = response.statusCode();
        System.err.println("attempt " + attempt + ": " + status + ", request " + header(response, "Noryo-Request-Id"));
        // A proxy's page is no JSON, even with the status 200, and is retried.
        if (status == 200 && header(response, "Content-Type").contains("json")) return response.body();
        if (status >= 400 && status < 500 && status != 429) throw new NoryoException("Refused: " + response.body());
        askedMs = retryAfterMs(header(response, "Retry-After"));
      } catch (ExecutionException | TimeoutException error) {
        pending.cancel(true);
        System.err.println("attempt " + attempt + ": " + error);
      }
      if (attempt == MAX_ATTEMPTS) throw new NoryoException("Unconfirmed. Try again later with key " + key + ".");
      Thread.sleep(Math.max(backoffMs(attempt), askedMs));
    }
  }

  static String header(HttpResponse<?> response, String name) {
    return response.headers().firstValue(name).orElse("");
  }

  /** Doubles each time. Jitter keeps clients that failed together from coming back together. */
  static long backoffMs(int attempt) {
    return (long) ((FIRST_PAUSE_MS << (attempt - 1)) * (1 + Math.random() / 2));
  }

  /** Retry-After holds seconds or an HTTP date. */
  static long retryAfterMs(String header) {
    if (header.matches("\\d{1,9}")) return Long.parseLong(header) * 1000;
    try {
      var date = ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME);
      return Duration.between(ZonedDateTime.now(), date).toMillis() + 1;
    } catch (DateTimeParseException error) {
      return 0;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    try {
      System.out.println(enrich("""
          {"external_transaction_id":"tx-1","descriptor":"SQ *BLUE BOTTLE 0421","amount":"4.50","currency":"USD"}"""));
    } catch (NoryoException error) {
      System.err.println(error.getMessage());
      System.exit(1);
    }
  }
}
