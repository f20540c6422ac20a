// Sends a bank statement to Noryo. It works as long as nothing fails.
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;

public class Client {
  static final String BASE_URL = System.getenv().getOrDefault("NORYO_BASE_URL", "http://127.0.0.1:4820");
  static final String API_KEY = System.getenv().getOrDefault("NORYO_API_KEY", "sim_test_default");
  static final int MAX_ATTEMPTS = 5;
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
        field("descriptor", row.descriptor()),
        field("amount", row.amount()),
        field("currency", row.currency())) + "}";

    for (int attempt = 1; ; attempt++) {
      long pauseMs = (long) ((100 << attempt) * (1 + Math.random() / 2));
      var pending = HTTP.sendAsync(request(UUID.randomUUID().toString(), body), HttpResponse.BodyHandlers.ofString());
      try {
        var response = pending.get();
        int status = response.statusCode();
        // A proxy's page is not JSON, even when its status is 200.
        if (status == 200 && header(response, "Content-Type").contains("json")) return response.body();
        System.err.println("attempt " + attempt + ": " + status + " (" + header(response, "Noryo-Request-Id") + ")");
      } catch (ExecutionException error) {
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
