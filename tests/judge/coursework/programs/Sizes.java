public class Größen {
    public static void main(String[] args) {
        double höhe = 1.8;
        System.out.println("Größe: " + höhe + " m, 20 °C, 5 €".toUpperCase() + (int) 'ß');
    }
}
