package shop.orders;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

public class Orders {
    public record Line(String article, BigDecimal price, int quantity, boolean cancelled) {}

    public static BigDecimal total(List<Line> lines, BigDecimal taxRate) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Line line : lines) {
            if (line.cancelled()) {
                continue;
            }
            sum = sum.add(line.price().multiply(BigDecimal.valueOf(line.quantity())));
        }
        BigDecimal tax = sum.multiply(taxRate);
        return sum.add(tax).setScale(2, RoundingMode.HALF_EVEN);
    }
}
