// A covering is a perfect matching between the odd and the even squares.
import java.util.Scanner;

public class Matching {
    static int n;
    static int[] partner;
    static boolean[] isCut;

    static boolean augment(int square, boolean[] seen) {
        int column = (square - 1) % n;
        int left = column > 0 ? square - 1 : 0, right = column < n - 1 ? square + 1 : 0;
        for (int next : new int[] {left, right, square + n, square - n}) {
            if (next < 1 || next > n * n || isCut[next] || seen[next]) continue;
            seen[next] = true;
            if (partner[next] == 0 || augment(partner[next], seen)) {
                partner[next] = square;
                return true;
            }
        }
        return false;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        n = in.nextInt();
        partner = new int[n * n + 1];
        isCut = new boolean[n * n + 1];
        for (int i = 0; i < 3; i++) isCut[in.nextInt()] = true;

        int covered = 0;
        for (int square = 1; square <= n * n; square += 2) {
            if (!isCut[square] && augment(square, new boolean[n * n + 1])) covered += 2;
        }
        StringBuilder out = new StringBuilder();
        for (int square = 2; square <= n * n; square += 2) {
            if (partner[square] != 0) out.append(square).append(' ').append(partner[square]).append('\n');
        }
        System.out.print(covered == n * n - 3 ? out : "NIE\n");
    }
}
