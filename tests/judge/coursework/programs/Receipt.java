// Lösung zu Übung 3
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.format.*;
import java.util.*;

public class Receipt {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        double total = 0;
        for (int count = in.nextInt(); count > 0; count--) {
            in.next();
            total += in.nextDouble() * 10.25;
        }
        System.out.println(NumberFormat.getCurrencyInstance().format(total));
        System.out.printf("%,.2f%n", total);
        System.out.println(NumberFormat.getCurrencyInstance(Locale.UK).format(total));
        DateTimeFormatter style = DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL);
        System.out.println(LocalDate.of(2024, 2, 29).format(style));
        System.out.println(Calendar.getInstance().getFirstDayOfWeek());
    }
}
