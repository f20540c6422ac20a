import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnrichTest {
  static final int MAX_ATTEMPTS = 3;
  static final String COFFEE = "{\"external_transaction_id\": \"tx-1\", \"descriptor\": \"SQ *BLUE BOTTLE 0421\"}";

  @RegisterExtension final NoryoSim sim = new NoryoSim();

  @ParameterizedTest
  @ValueSource(strings = {"settled-500", "cut-body"})
  void aBilledFailureIsNotBilledAgain(String fault) throws Exception {
    sim.inject(fault);
    assertEquals(200, enrich(sim.url(), sim.apiKey(), COFFEE).statusCode());
    assertEquals(1, sim.units());
    sim.verify();
  }

  /** Stands in for your own client. For one that follows all of Noryo's advice, see ../../clients. */
  static HttpResponse<String> enrich(String url, String apiKey, String transaction) throws Exception {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/merchant/v1/enrichments"))
        .header("Authorization", "Bearer " + apiKey)
        .header("Idempotency-Key", UUID.randomUUID().toString())
        .timeout(Duration.ofSeconds(5))
        .POST(HttpRequest.BodyPublishers.ofString(transaction))
        .build();
    for (int attempt = 1; ; attempt++) {
      try {
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() < 500 || attempt == MAX_ATTEMPTS) return response;
      } catch (IOException error) {
        if (attempt == MAX_ATTEMPTS) throw error;
      }
      Thread.sleep(100L * attempt);
    }
  }
}
