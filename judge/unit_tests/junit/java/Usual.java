package adjudge;

import static org.assertj.core.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

/** Compiling and running this loads the classes that most tests need, which the JVM then archives. */
public class Usual {
    enum Colour { RED }

    private List<String> words;

    @BeforeEach void setUp() { words = new ArrayList<>(List.of("a", "b")); }

    @Test @DisplayName("Passes") void passes() {
        int[] lengths = new int[2];
        for (int i = 0; i < 2; i++) switch (Colour.RED) { case RED: lengths[i] += words.get(i).length(); break; default: }
        assertArrayEquals(new int[] {1, 1}, lengths);
        assertEquals("ab", words.stream().map(String::trim).collect(Collectors.joining()));
        assertThrows(IndexOutOfBoundsException.class, () -> words.get(2));
        assertThat(words).containsExactly("a", "b");
        assertThat(words.get(0) + 1).isEqualTo("a1");
        assertThat(words.size()).isEqualTo(2);
        assertThat(words.isEmpty()).isFalse();
    }

    @Test void fails() { assertEquals(1, words.size()); }

    @ParameterizedTest @CsvSource("1, a") void cases(int length, String word) { assertThat(word).hasSize(length + 1); }

    public static class Older {
        @org.junit.Test public void fails() { org.junit.Assert.assertEquals("a", "b"); }
    }
}
