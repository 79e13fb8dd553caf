package adjudge;

import java.util.*;

/** Words what a test threw, with only the frames that are in the hand-in or the tests. */
final class Failures {
    private static final int MAX_CHARACTERS = 2000, MAX_FRAMES = 8, MAX_CAUSES = 3;
    private static final List<String> LIBRARIES =
        List.of("adjudge.", "junit.", "org.junit.", "org.opentest4j.", "org.assertj.", "org.hamcrest.", "jdk.");

    static boolean isTimeout(Throwable thrown) {
        for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++, thrown = thrown.getCause())
            if (thrown.getClass().getName().matches("(org\\.junit|java\\.util)\\..*Time(d)?[oO]utException")) return true;
        return false;
    }

    static String status(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) return "memory";
        return thrown instanceof AssertionError ? "failed" : "error";
    }

    static String describe(Throwable thrown) {
        StringJoiner text = new StringJoiner("\nCaused by: ");
        try {
            for (int depth = 0; thrown != null && depth < MAX_CAUSES; depth++, thrown = thrown.getCause()) {
                String message = thrown instanceof AssertionError ? thrown.getMessage() : null;
                text.add(cut(Objects.toString(message, thrown.toString()).strip()) + places(thrown.getStackTrace()));
            }
        } catch (RuntimeException | StackOverflowError broken) {  // The hand-in may have overridden those methods.
            text.add(thrown.getClass().getName());
        }
        return text.toString();
    }

    static String places(StackTraceElement[] stack) {
        Set<String> lines = new LinkedHashSet<>();
        for (StackTraceElement frame : stack) {
            String owner = frame.getClassName();
            if (lines.size() < MAX_FRAMES && frame.getModuleName() == null && frame.getLineNumber() > 0
                && LIBRARIES.stream().noneMatch(owner::startsWith))
                lines.add("\n  at " + owner + "." + frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
        }
        return String.join("", lines);
    }

    static String cut(String text) {
        if (text.length() <= MAX_CHARACTERS) return text;
        return text.substring(0, MAX_CHARACTERS / 2) + " [...] " + text.substring(text.length() - MAX_CHARACTERS / 2);
    }
}
