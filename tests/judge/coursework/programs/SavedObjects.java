import java.io.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.*;

public class SavedObjects {
    public static void main(String[] args) throws Exception {
        File file = new File("items.ser");
        try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(file))) {
            out.writeObject(new Item());
        }
        try (ObjectInputStream in = new ObjectInputStream(new FileInputStream(file))) {
            System.out.println(((Item) in.readObject()).name);
        }
        MappedByteBuffer bytes;
        try (RandomAccessFile raw = new RandomAccessFile(file, "rw")) {
            raw.setLength(4);
            System.out.println(raw.getChannel().lock().isValid());
            bytes = raw.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, 4);
        }
        System.out.println(file.delete());
        Thread.sleep(30);
        System.out.println(bytes.getInt());
    }
}

class Item implements Serializable {
    String name = "pear";
}
