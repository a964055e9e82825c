//! This module has methods to build repositories from. None is like another, unless its name says so.

/// The first method starts on line 4.
pub fn class(name: &str, methods: &[&str]) -> String {
    format!("package app;\n\npublic class {name} {{\n{}\n}}\n", methods.join("\n\n"))
}

pub const TOTAL: &str = r#"    public static BigDecimal total(List<Line> lines, BigDecimal rate) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Line line : lines) {
            if (line.isCancelled()) {
                continue;
            }
            sum = sum.add(line.price().multiply(BigDecimal.valueOf(line.quantity())));
        }
        if (sum.signum() < 0) {
            throw new IllegalStateException("negative total: " + sum);
        }
        BigDecimal tax = sum.multiply(rate);
        return sum.add(tax).setScale(2, RoundingMode.HALF_EVEN);
    }"#;

pub const TOTAL_RENAMED: &str = r#"    public static BigDecimal amount(List<Line> items, BigDecimal vat) {
        BigDecimal net = BigDecimal.ZERO;
        for (Line item : items) {
            if (item.isCancelled()) {
                continue;
            }
            net = net.add(item.price().multiply(BigDecimal.valueOf(item.quantity())));
        }
        if (net.signum() < 0) {
            throw new IllegalStateException("negative total: " + net);
        }
        BigDecimal levy = net.multiply(vat);
        return net.add(levy).setScale(2, RoundingMode.HALF_EVEN);
    }"#;

pub const TOTAL_EDITED: &str = r#"    BigDecimal due(List<Line> items, BigDecimal vat) {
        BigDecimal net = BigDecimal.ZERO;
        for (Line item : items) {
            net = net.add(item.price().multiply(BigDecimal.valueOf(item.quantity())));
            audit.record(item);
        }
        if (net.signum() <= 0) {
            throw new IllegalStateException("nothing is due: " + net);
        }
        BigDecimal levy = net.multiply(vat);
        return net.add(levy).setScale(4, RoundingMode.HALF_UP);
    }"#;

pub const SETTINGS: &str = r#"    Map<String, String> settings(Path file) throws IOException {
        Map<String, String> found = new TreeMap<>();
        try (BufferedReader reader = Files.newBufferedReader(file)) {
            String row;
            while ((row = reader.readLine()) != null) {
                int split = row.indexOf('=');
                if (split > 0 && !row.startsWith(";")) {
                    found.put(row.substring(0, split).trim(), row.substring(split + 1).trim());
                }
            }
        }
        return found;
    }"#;

pub const RETRY: &str = r#"    <T> T retry(Callable<T> task, int attempts) throws Exception {
        long pause = 50;
        for (int attempt = 1; ; attempt++) {
            try {
                return task.call();
            } catch (TimeoutException slow) {
                if (attempt == attempts) throw slow;
                log.warn("attempt {} timed out", attempt);
                Thread.sleep(pause + random.nextInt(20));
                pause = Math.min(2 * pause, 5_000);
            }
        }
    }"#;

pub const SEARCH: &str = r#"    static int search(int[] sorted, int wanted) {
        int low = 0;
        int high = sorted.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < wanted) {
                low = middle + 1;
            } else if (sorted[middle] > wanted) {
                high = middle - 1;
            } else {
                return middle;
            }
        }
        return -(low + 1);
    }"#;

pub const REACH: &str = r#"    Set<Node> reach(Node start) {
        Set<Node> seen = new LinkedHashSet<>();
        Deque<Node> waiting = new ArrayDeque<>(List.of(start));
        while (!waiting.isEmpty()) {
            Node next = waiting.removeFirst();
            if (seen.add(next)) {
                next.edges().stream().filter(Edge::isOpen).map(Edge::target).forEach(waiting::addLast);
            }
        }
        return Collections.unmodifiableSet(seen);
    }"#;

pub const WIDTH: &str = r#"    void fitWidth(Panel panel) {
        width = panel.margin() * 2;
        for (Widget child : panel.children()) {
            width += child.measure(style).extent() + spacing;
        }
        if (panel.isScrollable() && Math.min(width, limit) > 0) {
            panel.scrollBar().setRange(0, width - viewport.visibleExtent());
        }
        listeners.forEach(listener -> listener.resized(panel, width));
    }"#;

/// Returns a renamed copy of `WIDTH`, with `width` left on its sixth line.
pub fn height_but_once() -> String {
    WIDTH
        .replace("idth", "eight")
        .replace("weight", "height")
        .replace("Weight", "Height")
        .replace("min(height", "min(width")
}

pub const ALL: [&str; 8] = [TOTAL, TOTAL_RENAMED, TOTAL_EDITED, SETTINGS, RETRY, SEARCH, REACH, SMALL];

pub const SMALL: &str = "    int size() {\n        return items.size();\n    }";

/// Returns `method` with `statement` at the top of its body.
pub fn starting_with(statement: &str, method: &str) -> String {
    method.replacen("{\n", &format!("{{\n        {statement}\n"), 1)
}

/// Returns the text between a method's braces.
pub fn body(method: &str) -> &str {
    method.split_once("{\n").unwrap().1.strip_suffix('}').unwrap()
}

/// Returns a random run of statements over a small vocabulary.
pub fn made_up_body(rng: &mut fastrand::Rng) -> String {
    const STATEMENTS: [&str; 8] = [
        "T# v# = v#.m#(v#, #);",
        "if (v# != null && v#.m#()) { v#++; }",
        "for (T# v# : v#.m#()) v#.m#(v#);",
        "v#[v#] += m#(v#) * #;",
        "while (v# < #) { v# = m#(); }",
        "if (!m#(v#)) throw new T#(\"s#\" + v#);",
        "try { m#(v#); } catch (T# e) { m#(e); }",
        "v# = v# > # ? new T#() : v#;",
    ];
    let template: String = (0..rng.usize(5..10)).map(|_| rng.choice(STATEMENTS).unwrap()).collect();
    template.split_inclusive('#').map(|piece| piece.replace('#', &rng.u8(..12).to_string())).collect()
}
