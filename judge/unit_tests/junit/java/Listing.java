package adjudge;

import java.util.*;
import org.junit.platform.launcher.*;

/** Sends a note for each test, with its name and its display name, and then an empty note. */
final class Listing implements TestExecutionListener {
    private final Set<String> methodIds = new LinkedHashSet<>();
    private final Map<String, List<String>> casesByMethod = new HashMap<>();

    static void send(Suite suite, Judge judge) {
        Listing listing = new Listing();
        Map<TestIdentifier, String> parts = new LinkedHashMap<>();
        suite.methods.forEach((name, namesakes) -> {
            for (int i = 0; i < namesakes.size(); i++) {
                TestIdentifier part = namesakes.get(i);
                parts.put(part, namesakes.size() == 1 ? name : name + "[" + (i + 1) + "]");
                if (!part.isTest()) listing.methodIds.add(part.getUniqueId());
            }
        });
        suite.run(listing.methodIds, listing);  // Cases are known only once they run.
        parts.forEach((part, name) -> {
            // JUnit 5's own display name is the method's signature, and JUnit 4's may quote parameters.
            boolean hasTitle = part.getUniqueId().startsWith("[engine:junit-jupiter]")
                && !part.getDisplayName().matches("[\\p{javaJavaIdentifierPart}]+\\(.*\\)");
            for (String numbers : listing.casesByMethod.getOrDefault(part.getUniqueId(), List.of("")))
                judge.send("note", List.of(name + numbers, hasTitle ? part.getDisplayName() : ""));
        });
        judge.send("note", List.of());
    }

    @Override public void dynamicTestRegistered(TestIdentifier part) {
        String id = part.getUniqueId(), numbers = "";
        while (!methodIds.contains(id)) {
            if (!id.matches(".*:#\\d+]")) return;
            numbers = "[" + id.substring(id.lastIndexOf('#') + 1) + numbers;
            id = id.substring(0, id.lastIndexOf('/'));
        }
        if (part.isTest()) casesByMethod.computeIfAbsent(id, key -> new ArrayList<>()).add(numbers);
    }
}
