// Grows a spanning tree breadth first, then moves each piece to its parent, the last found first.
import java.util.Scanner;

public class SpanningTree {
    static boolean isStep(char piece, int down, int right) {
        int length = down * down + right * right;
        if (piece == 'N') return length == 5;
        return length == 1 && piece != 'B' || length == 2 && piece != 'R';
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        char piece = in.next().charAt(0);
        StringBuilder rows = new StringBuilder();
        for (int row = 0; row < n; row++) rows.append(in.next());
        char[] site = rows.toString().toCharArray();
        int pieces = 0;
        for (char square : site) if (square == piece) pieces++;

        int[] order = new int[pieces], parent = new int[n * n];
        order[0] = rows.indexOf(String.valueOf(piece));
        site[order[0]] = '.';
        int found = 1, reach = piece == 'N' || piece == 'K' ? 1 : n;
        for (int i = 0; i < found; i++) {
            for (int step = 0; step < 25; step++) {
                int down = step / 5 - 2, right = step % 5 - 2;
                if (!isStep(piece, down, right)) continue;
                int row = order[i] / n, column = order[i] % n;
                for (int distance = 0; distance < reach; distance++) {
                    row += down;
                    column += right;
                    if (row < 0 || row >= n || column < 0 || column >= n) break;
                    int cell = row * n + column;
                    if (site[cell] != piece) continue;
                    site[cell] = '.';
                    parent[cell] = order[i];
                    order[found++] = cell;
                }
            }
        }

        StringBuilder out = new StringBuilder("YES\n");
        for (int i = found - 1; i > 0; i--) {
            int from = order[i], to = parent[from];
            out.append(from / n + 1).append(' ').append(from % n + 1).append(' ');
            out.append(to / n + 1).append(' ').append(to % n + 1).append('\n');
        }
        System.out.print(found == pieces ? out : "NO\n");
    }
}
