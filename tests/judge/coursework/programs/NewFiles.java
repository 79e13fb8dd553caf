import java.nio.file.*;
import java.util.*;

public class NewFiles {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("work"), file = folder.resolve("a.txt");
        Files.write(file, Arrays.asList("one", "two"));
        Path copies = Files.createDirectories(Paths.get("out/copies"));
        Files.copy(file, copies.resolve("b.txt"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.move(file, Paths.get("out/a.txt"), StandardCopyOption.REPLACE_EXISTING);
        Files.delete(folder);
        System.out.println(Files.deleteIfExists(folder) + " " + Files.readAllLines(copies.resolve("b.txt")));
        Files.walk(Paths.get("out")).sorted(Comparator.reverseOrder()).forEach(
            path -> System.out.println(path + " " + path.toFile().delete()));
    }
}
