//! Times input that is extreme in one respect. Ten times as much input should cost ten times as much.

use anyhow::Result;

use super::timer::Timer;
use crate::repository::Repository;

/// Generates the files of an input of the given size.
type Make = fn(usize) -> Vec<String>;

pub fn time_all(timer: &Timer) -> Result<()> {
    let inputs: [(&str, usize, Make); 5] = [
        ("near-identical methods", 10_000, |count| {
            (0..count / 100).map(|file| (0..100).map(|n| alike(100 * file + n)).collect()).collect()
        }),
        ("methods with one block", 10_000, |count| {
            (0..count / 100).map(|file| (0..100).map(|n| with_block(100 * file + n)).collect()).collect()
        }),
        ("tokens in one method, twice", 100_000, |count| vec![long(count, 0), long(count, 1)]),
        ("tokens of one block repeated", 100_000, |count| {
            vec![format!("void run() {{ {} }}", BLOCK.repeat(count / 100))]
        }),
        ("literals in an array", 1_000_000, |count| {
            vec![format!("static final int[] ALL = {{{}}};", "4711, ".repeat(count))]
        }),
    ];
    for (name, size, make) in inputs {
        let mut larger = None;
        for size in [size, size / 10] {
            let repository = Repository::empty()?;
            for (number, members) in make(size).iter().enumerate() {
                repository.write(&format!("C{number}.java"), &format!("class C{number} {{\n{members}\n}}\n"))?;
            }
            let cost = timer.measure(&|| Ok(repository.clonebot(&["scan"])))?;
            larger = Some(cost.print(&format!("{size} {name}"), larger));
        }
    }
    Ok(())
}

const BLOCK: &str = "
    List<Row> rows = new ArrayList<>(table.size());
    for (Row row : table.rows(filter)) {
        if (row.isStale(clock.now()) && !pinned.contains(row.key())) continue;
        rows.add(row.withOwner(owners.get(row.key())));
    }
    rows.sort(Comparator.comparing(Row::key).reversed());
    listener.loaded(rows.size(), table.name());\n";

fn alike(number: usize) -> String {
    format!("void load{number}(Table table) {{ limit({number}); {BLOCK} done{number}(rows); }}\n")
}

fn with_block(number: usize) -> String {
    format!("void load{number}() {{ {} {BLOCK} {} }}\n", statements(8, 2 * number), statements(8, 2 * number + 1))
}

/// Returns a long method. Its variants differ in one statement in a hundred.
fn long(tokens: usize, variant: usize) -> String {
    let parts = (0..tokens / 1100).map(|part| statements(99, part) + &statements(1, tokens * (variant + 1) + part));
    format!("void run() {{ {} }}", parts.collect::<String>())
}

/// Returns random statements of about eleven tokens each.
fn statements(count: usize, seed: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(seed as u64);
    let statement = |_| {
        let [a, b, c] = [(); 3].map(|()| rng.u32(..100_000));
        let arguments = vec![format!("v{c}"); rng.usize(1..5)].join([", ", " + ", " * "][rng.usize(..3)]);
        format!("v{a} = v{b}.m{c}({arguments});\n")
    };
    (0..count).map(statement).collect()
}
