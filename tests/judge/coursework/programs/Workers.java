import java.math.BigInteger;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Workers {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        System.out.println(pool.submit(() -> BigInteger.TWO.pow(100)).get());
        pool.shutdown();
        System.out.println(IntStream.rangeClosed(1, 1000).parallel().sum());
    }
}
