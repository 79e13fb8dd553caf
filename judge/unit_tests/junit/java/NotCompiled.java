package adjudge;

/** Thrown in place of a part of the tests that does not compile with the hand-in. */
public final class NotCompiled extends Error {
    /** A test that expects an exception must not pass by catching this one. */
    static volatile boolean wasThrown;

    public NotCompiled() { wasThrown = true; }
}
