package adjudge;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.*;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.*;

/** The request is "list" or "run", the tests' classes on one line, and a line for each test to run. */
public final class Run implements TestExecutionListener {
    private static final class Wanted {
        final String name;
        int partsLeft;
        long cpuNs;
        boolean hasTested;

        Wanted(String name) { this.name = name; }
    }

    private final Judge judge;
    private final ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    private final Map<String, Wanted> wantedById = new LinkedHashMap<>();
    private List<Wanted> running = List.of();
    private long startedNs;
    private int threadCount;
    private byte[] spareMemory = new byte[1 << 20];  // To report with, when a test has used up the rest.

    private Run(Judge judge) { this.judge = judge; }

    public static void main(String[] args) throws IOException {
        Judge judge = new Judge();
        List<String> request = judge.request;
        judge.send("ready", List.of());
        Suite suite = new Suite(List.of(request.get(1).split(" ")));
        if (request.get(0).equals("list")) Listing.send(suite, judge);
        else new Run(judge).run(suite, request.subList(2, request.size()));
        judge.send("done", List.of());
        Runtime.getRuntime().halt(0);
    }

    private void run(Suite suite, List<String> names) {
        for (String name : names) {
            Wanted wanted = new Wanted(name);
            for (String id : suite.idsOf(name)) {
                wantedById.put(id, wanted);
                wanted.partsLeft++;
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::onExit));
        try {
            suite.run(wantedById.keySet(), this);
        } catch (OutOfMemoryError error) {
            spareMemory = null;
            for (Wanted wanted : running) conclude(wanted, "memory", Failures.describe(error));
            Runtime.getRuntime().halt(0);
        }
    }

    private void onExit() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values())
            if (Arrays.stream(stack).anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown")))
                for (Wanted wanted : running)
                    conclude(wanted, "error", "System.exit was called before the test had ended." + Failures.places(stack));
        Runtime.getRuntime().halt(0);
    }

    /** The unfinished tests that this is a part of, or that are parts of it. */
    private List<Wanted> concerned(TestIdentifier part) {
        String id = part.getUniqueId();
        Set<Wanted> found = new LinkedHashSet<>();
        for (int end = id.length(); end > 0; end = id.lastIndexOf('/', end - 1)) found.add(wantedById.get(id.substring(0, end)));
        if (part.isContainer())
            wantedById.forEach((each, wanted) -> {
                if (each.startsWith(id + "/")) found.add(wanted);
            });
        found.removeIf(wanted -> wanted == null || wanted.partsLeft <= 0);
        return new ArrayList<>(found);
    }

    @Override public void executionStarted(TestIdentifier part) {
        running = concerned(part);
        // A set-up or a factory that hangs costs all its tests, but an engine is not to blame.
        if (!part.getParentId().isPresent()) running = List.of();
        List<String> names = new ArrayList<>();
        for (Wanted wanted : running) names.add(wanted.name);
        judge.send("start", names);
        threadCount = Thread.activeCount();
        startedNs = clock.getCurrentThreadCpuTime();
    }

    @Override public void executionSkipped(TestIdentifier part, String reason) {
        for (Wanted wanted : concerned(part)) conclude(wanted, "skipped", Objects.toString(reason, ""));
    }

    @Override public void executionFinished(TestIdentifier part, TestExecutionResult result) {
        long usedNs = part.isTest() ? Math.max(0, clock.getCurrentThreadCpuTime() - startedNs) : 0;
        Throwable thrown = result.getThrowable().orElse(null);
        if (thrown instanceof OutOfMemoryError) spareMemory = null;
        boolean hasPassed = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
        List<Wanted> tests = concerned(part);
        for (Wanted wanted : tests) {
            wanted.cpuNs += usedNs;
            wanted.hasTested |= part.isTest();
            if (NotCompiled.wasThrown) conclude(wanted, "error", "NotCompiled");
            else if (result.getStatus() == TestExecutionResult.Status.ABORTED) conclude(wanted, "skipped", Failures.describe(thrown));
            else if (!hasPassed) conclude(wanted, Failures.status(thrown), caseTitle(part) + Failures.describe(thrown));
            else if (wantedById.get(part.getUniqueId()) == wanted && --wanted.partsLeft == 0 && wanted.hasTested)
                conclude(wanted, "passed", "");
        }
        running = List.of();
        NotCompiled.wasThrown = false;
        // The other tests get a new process, without the memory or the threads that this one holds.
        if (!hasPassed && !tests.isEmpty() && (spareMemory == null || Failures.isTimeout(thrown) && Thread.activeCount() > threadCount))
            Runtime.getRuntime().halt(0);
    }

    private static String caseTitle(TestIdentifier part) {
        boolean isCase = part.getUniqueId().matches(".*:#\\d+]") || part.getDisplayName().endsWith("]");
        return isCase ? "Case: " + Failures.cut(part.getDisplayName()) + "\n" : "";
    }

    private void conclude(Wanted wanted, String status, String message) {
        wanted.partsLeft = 0;
        judge.send("result", List.of(wanted.name), status, message, wanted.cpuNs / 1_000_000);
    }
}
