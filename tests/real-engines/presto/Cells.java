import static com.facebook.airlift.json.JsonCodec.jsonCodec;

import com.facebook.airlift.json.JsonCodec;
import com.facebook.presto.client.QueryResults;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Answers each line, a page of results, with its rows as Presto's own client library decodes and prints them. */
public class Cells {
  public static void main(String[] arguments) throws Exception {
    JsonCodec<QueryResults> pages = jsonCodec(QueryResults.class);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      List<List<String>> rows = new ArrayList<>();
      for (List<Object> values : pages.fromJson(line).getData()) {
        List<String> row = new ArrayList<>();
        for (Object value : values) row.add(cell(value));
        rows.add(row);
      }
      System.out.println(new ObjectMapper().writeValueAsString(rows));
    }
  }

  private static String cell(Object value) {
    if (!(value instanceof byte[])) return value == null ? null : value.toString();
    StringJoiner hex = new StringJoiner(" ");
    for (byte each : (byte[]) value) hex.add(String.format("%02x", each));
    return hex.toString();
  }
}
