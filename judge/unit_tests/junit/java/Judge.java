package adjudge;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** The runner's end of the socket that channel.py describes. It also takes over System.out. */
final class Judge {
    /** The lines after the secret word, up to an empty one. */
    final List<String> request = new ArrayList<>();
    private final OutputStream socket = new FileOutputStream(FileDescriptor.in);
    private final Output output = new Output();
    private final String word;

    Judge() throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        word = lines.readLine();
        for (String line; (line = lines.readLine()) != null && !line.isEmpty(); ) request.add(line);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(output, true, StandardCharsets.UTF_8));
    }

    void send(String event, Collection<String> names) { send(event, names, "error", "", 0); }

    synchronized void send(String event, Collection<String> names, String status, String message, long cpuMs) {
        StringJoiner quoted = new StringJoiner(",");
        for (String name : names) quoted.add(quote(name));
        Runtime runtime = Runtime.getRuntime();
        String line = "\n" + word + "{\"event\":\"" + event + "\",\"names\":[" + quoted + "],\"status\":\"" + status
            + "\",\"message\":" + quote(message) + ",\"printed\":" + output.size + ",\"cpu_ms\":" + cpuMs
            + ",\"memory_kib\":" + (runtime.totalMemory() - runtime.freeMemory()) / 1024 + "}\n";
        try {
            socket.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            runtime.halt(1);
        }
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char each : text.toCharArray()) {
            if (each < ' ') quoted.append(each < 16 ? "\\u000" : "\\u001").append(Character.forDigit(each % 16, 16));
            else quoted.append(each == '"' || each == '\\' ? "\\" : "").append(each);
        }
        return quoted.append('"').toString();
    }

    /** Counts what is printed, so that the judge can tell which test printed it. It never closes. */
    private static final class Output extends OutputStream {
        private final OutputStream file = new FileOutputStream(FileDescriptor.out);
        volatile long size;

        @Override public void write(int value) throws IOException { write(new byte[] {(byte) value}, 0, 1); }

        @Override public synchronized void write(byte[] bytes, int start, int length) throws IOException {
            file.write(bytes, start, length);
            size += length;
        }
    }
}
