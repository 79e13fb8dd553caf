package adjudge;

import java.util.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.*;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/**
 * The tests of some classes, by name. A name is a class and a method. `[2]` follows it for the
 * second case of a parameterised method or a factory, and for the second of overloaded methods.
 */
final class Suite {
    /** In JUnit 4, each case of a parameterised method is known before it runs, and is listed here. */
    final Map<String, List<TestIdentifier>> methods = new LinkedHashMap<>();
    private final Launcher launcher = LauncherFactory.create(
        LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build());
    private final Set<String> seen = new HashSet<>();

    Suite(List<String> classNames) {
        List<DiscoverySelector> classes = new ArrayList<>();
        for (String name : classNames) classes.add(DiscoverySelectors.selectClass(name));
        TestPlan plan = launcher.discover(request(classes));
        for (TestIdentifier engine : plan.getRoots()) add(plan, engine, "");
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors)
            .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "false")
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false").build();
    }

    private void add(TestPlan plan, TestIdentifier part, String className) {
        TestSource source = part.getSource().orElse(null);
        if (source instanceof ClassSource) className = ((ClassSource) source).getClassName();
        if (source instanceof MethodSource || part.isTest()) {
            String method = source instanceof MethodSource ? ((MethodSource) source).getMethodName() : part.getDisplayName();
            String name = className.replace('$', '.') + "." + method.split("[\\[(]")[0];
            var path = UniqueId.parse(part.getUniqueId()).getSegments();
            // A suite lists again what its classes hold.
            if (seen.add(name + path.get(path.size() - 1).getValue()))
                methods.computeIfAbsent(name, key -> new ArrayList<>()).add(part);
        }
        for (TestIdentifier child : plan.getChildren(part)) add(plan, child, className);
    }

    /** JUnit's ids of what must pass for the test of that name to pass. */
    List<String> idsOf(String name) {
        Deque<String> words = new ArrayDeque<>(List.of(name.split("[\\[\\]]+")));
        List<TestIdentifier> parts = methods.getOrDefault(words.pop(), List.of());
        if (!words.isEmpty() && (parts.size() > 1 || parts.size() == 1 && parts.get(0).isTest())) {
            int number = Integer.parseInt(words.pop());
            parts = number <= parts.size() ? List.of(parts.get(number - 1)) : List.of();
        }
        List<String> ids = new ArrayList<>();
        for (TestIdentifier part : parts) {
            UniqueId id = UniqueId.parse(part.getUniqueId());
            boolean isFactory = part.getUniqueId().contains("/[test-factory:");
            for (Iterator<String> numbers = words.iterator(); numbers.hasNext(); ) {
                String number = "#" + numbers.next();
                String kind = numbers.hasNext() ? "dynamic-container" : "dynamic-test";
                id = id.append(isFactory ? kind : "test-template-invocation", number);
            }
            ids.add(id.toString());
        }
        return ids;
    }

    void run(Collection<String> ids, TestExecutionListener listener) {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String id : ids) selectors.add(DiscoverySelectors.selectUniqueId(id));
        if (!selectors.isEmpty()) launcher.execute(request(selectors), listener);
    }
}
