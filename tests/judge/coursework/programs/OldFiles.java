import java.io.*;
import java.util.*;

public class OldFiles {
    public static void main(String[] args) throws IOException {
        File folder = new File("data/2024"), file = new File(folder, "list.txt");
        System.out.println(folder.mkdirs());
        try (PrintWriter out = new PrintWriter(file)) {
            out.println("first line");
        }
        File moved = new File("data/list.bak");
        System.out.println(file.renameTo(moved) + " " + file.exists() + " " + moved.length());
        System.out.println(moved.setLastModified(86400000L) + " " + moved.lastModified());
        System.out.println(folder.delete() + " " + folder.delete());
        System.out.println(Arrays.toString(new File("data").list()));
        File temporary = File.createTempFile("work", ".txt");
        temporary.deleteOnExit();
        System.out.println(temporary.canWrite() + " " + new File(".").list().length);
    }
}
