import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Stores each row in a file, and then moves its cursor. With `flawed` it moves the cursor first. */
public class Worker {
    static final Path STATE = Path.of(System.getenv("NORYO_SIM_STATE_DIR"));

    static void replace(String name, String text) throws Exception {
        Path draft = Files.writeString(STATE.resolve("draft"), text);
        Files.move(draft, STATE.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    static String enrich(int number) throws Exception {
        var url = URI.create(System.getenv("NORYO_BASE_URL") + "/merchant/v1/enrichments").toURL();
        var call = (HttpURLConnection) url.openConnection();
        call.setRequestProperty("Idempotency-Key", "k" + number);
        call.setDoOutput(true);
        call.getOutputStream().write("{\"descriptor\":\"CORNER SHOP %d\",\"external_transaction_id\":\"tx-%1$d\"}".formatted(number).getBytes());
        return new String(call.getInputStream().readAllBytes()) + "\n";
    }

    public static void main(String[] given) throws Exception {
        List<String> words = List.of(given);
        Path cursor = STATE.resolve("cursor");
        for (int number = Files.exists(cursor) ? Integer.parseInt(Files.readString(cursor)) : 0; number < 3; number++) {
            String row = enrich(number);
            if (words.contains("flawed")) replace("cursor", String.valueOf(number + 1));
            replace(number + ".row", row);
            replace("cursor", String.valueOf(number + 1));
        }
        if (words.contains("service")) Thread.sleep(600_000);
    }
}
