package shop.billing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import shop.orders.Orders.Line;

public class Invoices {
    public BigDecimal amountDue(List<Line> items, BigDecimal vat) {
        BigDecimal net = BigDecimal.ZERO;
        for (Line item : items) {
            net = net.add(item.price().multiply(BigDecimal.valueOf(item.quantity())));
        }
        BigDecimal tax = net.multiply(vat);
        return net.add(tax).setScale(2, RoundingMode.HALF_UP);
    }

    public String describe(List<Line> items) {
        StringBuilder text = new StringBuilder();
        for (Line item : items) {
            if (!text.isEmpty()) {
                text.append(", ");
            }
            text.append(item.quantity()).append(" x ").append(item.article());
        }
        return text.toString();
    }
}
