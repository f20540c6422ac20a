// Copy this file beside your JUnit 5 tests, add your package line, and give each test class this field:
//     @RegisterExtension final NoryoSim sim = new NoryoSim();
// It runs noryo-sim from your PATH, or the program that NORYO_SIM_BIN names.

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** One test's workspace, with its own faults, clock and bill. Give your client url() and apiKey(). */
public final class NoryoSim implements BeforeEachCallback, TestExecutionExceptionHandler {
  private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  // It stops when its standard input closes, so it ends even if the JVM is killed.
  private static Process process;
  private static String url;

  private String workspace;

  private static synchronized void startOnce() throws IOException {
    if (url != null) return;
    String onPath = System.getProperty("os.name").startsWith("Windows") ? "noryo-sim.cmd" : "noryo-sim";
    String program = System.getenv().getOrDefault("NORYO_SIM_BIN", onPath);
    try {
      process = new ProcessBuilder(program, "serve", "--port", "0", "--json", "--quiet", "--exit-with-parent").start();
    } catch (IOException error) {
      throw new IOException("noryo-sim did not start. Put it on your PATH, or set NORYO_SIM_BIN.", error);
    }
    String line = process.inputReader().readLine();
    if (line == null) throw new IOException(new String(process.getErrorStream().readAllBytes()));
    url = field("url", line);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    startOnce();
    workspace = UUID.randomUUID().toString();
  }

  /** Adds the timeline to whatever a test fails with. */
  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
    failure.addSuppressed(new AssertionError(control("GET", "report?format=text&wait=0s", "")));
    throw failure;
  }

  public String url() {
    return url;
  }

  public String apiKey() {
    return "sim_test_" + workspace;
  }

  /** Calls the control API, and returns the answer's body. */
  public String control(String method, String route, String body) throws IOException, InterruptedException {
    URI uri = URI.create(url + "/_sim/" + route + (route.contains("?") ? "&" : "?") + "workspace=" + workspace);
    HttpRequest request = HttpRequest.newBuilder(uri).method(method, HttpRequest.BodyPublishers.ofString(body)).build();
    HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() >= 300) throw new IOException("noryo-sim refused " + route + ": " + response.body());
    return response.body();
  }

  /** Arms a rule, such as "settled-500" or "slow-engine:delay=3s,times=2". */
  public void inject(String rule) throws IOException, InterruptedException {
    control("POST", "faults", '"' + rule.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
  }

  public int units() throws IOException, InterruptedException {
    return Integer.parseInt(field("units", control("GET", "ledger?limit=0", "")));
  }

  public void verify() throws IOException, InterruptedException {
    String verdict = field("verdict", control("GET", "report", ""));
    if (!verdict.equals("pass")) throw new AssertionError("noryo-sim's verdict is " + verdict);
  }

  /** The first plain value of that name. The JDK has no JSON reader. */
  private static String field(String name, String json) {
    return Pattern.compile('"' + name + "\":\"?([^\",}]+)").matcher(json).results().findFirst().orElseThrow().group(1);
  }
}
