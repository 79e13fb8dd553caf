import java.awt.Point;
import java.io.FileReader;
import java.time.*;
import java.util.*;
import java.util.logging.*;

public class Library {
    public static void main(String[] args) throws Exception {
        System.out.println(new Point(0, 0).distance(3, 4) + " " + UUID.randomUUID().version());
        System.out.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")).getHour());
        Handler handler = new FileHandler("library.log");
        handler.publish(new LogRecord(Level.INFO, "opened"));
        handler.close();
        System.out.println(new Scanner(new FileReader("library.log")).findWithinHorizon("opened", 0));
        System.out.println(new java.io.File("library.log.lck").exists());
    }
}
