// Fills the rows from the top at two swaps a value. In each row, the map from a value's target
// column to its present column has a cycle; lifting those values first saves one swap.
import java.io.IOException;

public class CyclePerRow {
    static int n, swapCount, inputAt, outputAt;
    static int[] valueAt, cellOf; // A value is the index of the cell it belongs in.
    static byte[] input, output;

    static int readNumber() {
        int number = 0;
        while (input[inputAt] < '0') inputAt++;
        while (inputAt < input.length && input[inputAt] >= '0') number = number * 10 + input[inputAt++] - '0';
        return number;
    }

    static void write(int number, char end) {
        if (number >= 1000) output[outputAt++] = (byte) ('0' + number / 1000);
        if (number >= 100) output[outputAt++] = (byte) ('0' + number / 100 % 10);
        if (number >= 10) output[outputAt++] = (byte) ('0' + number / 10 % 10);
        output[outputAt++] = (byte) ('0' + number % 10);
        output[outputAt++] = (byte) end;
    }

    static void moveTo(int value, int cell) {
        int source = cellOf[value], other = valueAt[cell];
        if (source == cell) return;
        valueAt[source] = other;
        cellOf[other] = source;
        valueAt[cell] = value;
        cellOf[value] = cell;
        swapCount++;
        write(source / n + 1, ' ');
        write(source % n + 1, ' ');
        write(cell / n + 1, ' ');
        write(cell % n + 1, '\n');
    }

    static void fillRow(int start) {
        int first = start;
        for (int i = 0; i < n; i++) first = start + cellOf[first] % n; // Now it is on a cycle.
        int[] cycle = new int[n];
        int length = 0;
        for (int value = first; length == 0 || value != first; value = start + cellOf[value] % n) {
            cycle[length++] = value;
        }
        for (int i = 0; i < length; i++) moveTo(cycle[i], start + cellOf[cycle[i]] % n);
        for (int i = 0; i < length; i++) moveTo(cycle[i], cycle[i]);

        for (int value = start; value < start + n; value++) {
            moveTo(value, cellOf[value] / n * n + value - start);
            moveTo(value, value);
        }
    }

    public static void main(String[] args) throws IOException {
        input = System.in.readAllBytes();
        n = readNumber();
        valueAt = new int[n * n];
        cellOf = new int[n * n];
        output = new byte[2 * n * n * 20];
        for (int cell = 0; cell < n * n; cell++) {
            valueAt[cell] = readNumber() - 1;
            cellOf[valueAt[cell]] = cell;
        }
        for (int row = 0; row < n; row++) fillRow(row * n);
        System.out.println(swapCount);
        System.out.write(output, 0, outputAt);
        System.out.flush();
    }
}
