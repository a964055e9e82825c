//! These tests cover code that is never worth a comment. Each kind has a near twin that must still be reported.

use crate::java::*;
use crate::repo::{NOTHING, Repo};

const NOTHING_CHECKED: &str =
    "This change adds no clones to 0 changed Java files; clones from earlier commits are not listed.";

/// Copies `method` to another class, and asserts that the copy is ignored for this reason.
#[track_caller]
fn assert_ignored(method: &str, reason: &str) {
    let repo = Repo::with(&[method]);
    assert_eq!(repo.class("src/B.java", &[method]).scan(&[]), NOTHING);
    assert_eq!(repo.methods("src/B.java")[0].1.as_deref(), Some(reason));
}

#[track_caller]
fn assert_reported(method: &str) {
    assert_eq!(Repo::with(&[method]).class("src/B.java", &[method]).scan(&[]).len(), 1);
}

fn repeated(count: usize, pattern: &str) -> String {
    (0..count).map(|number| pattern.replace('#', &number.to_string())).collect()
}

#[test]
fn constructors_setters_and_builders_that_only_store() {
    let parameters = repeated(5, "String v#, ") + "int last";
    let stores = repeated(5, "this.v# = Objects.requireNonNull(v#, \"v#\");\n");
    let reason = "boilerplate: only assigns fields";
    assert_ignored(&format!("Thing({parameters}) {{ super(last); {stores} this.tags = new ArrayList<>(); }}"), reason);
    assert_ignored(
        &format!("Builder from(Thing other) {{ {} return this; }}", repeated(6, "this.v# = other.getV#();")),
        reason,
    );
    assert_reported(&format!(
        "Thing({parameters}) {{ {stores} if (last < 0) throw new Error(v0); slots = new int[last * 2]; }}"
    ));

    let setters = repeated(6, "thing.setV#(v#);");
    assert_ignored(
        &format!("Thing build() {{ Thing thing = new Thing(); {setters} return thing; }}"),
        "boilerplate: only passes its values on",
    );
    let chain = repeated(8, ".v#(v#)");
    assert_ignored(
        &format!("Builder toBuilder() {{ return Thing.builder(){chain}; }}"),
        "boilerplate: only passes its values on",
    );
    assert_reported(&format!(
        "Builder toBuilder() {{ return Thing.builder(){chain}.age(born == null ? 0 : now - born.year()); }}"
    ));
}

#[test]
fn equals_hash_code_and_to_string_without_logic() {
    let reason = "boilerplate: equals, hashCode or toString";
    let comparisons = repeated(3, " && Objects.equals(v#, that.getV#())");
    assert_ignored(
        &format!(
            "public boolean equals(Object o) {{ if (this == o) return true; return o instanceof A that{comparisons}; }}"
        ),
        reason,
    );
    assert_ignored(
        &format!(
            "public int hashCode() {{ int h = 1; {} return h; }}",
            repeated(3, "h = 31 * h + (v# == null ? 0 : v#.hashCode());")
        ),
        reason,
    );
    let fields = repeated(4, "text.append(\"v#=\").append(v#);");
    assert_ignored(
        &format!(
            "public String toString() {{ var text = new StringBuilder(\"A\"); {fields} return text.toString(); }}"
        ),
        reason,
    );
    assert_reported(&format!(
        "public String toString() {{ var text = new StringBuilder(); for (Row row : rows) {{ if (row.width() > limit) text.append(wrap(row)); }} {fields} return text.toString(); }}"
    ));
}

#[test]
fn repeated_annotations() {
    let annotations = repeated(5, "@Response(code = 40#, text = \"refused\")\n");
    assert_ignored(
        &format!("{annotations} Order find(@Path long id) {{ return orders.find(id); }}"),
        "boilerplate: little but a signature",
    );
    assert_reported(&format!("{annotations}{SETTINGS}"));
    assert_eq!(
        Repo::with(&[&format!("{annotations}{SETTINGS}")])
            .class("src/B.java", &[&format!("{annotations}{SEARCH}")])
            .scan(&[]),
        NOTHING
    );
}

#[test]
fn switch_tables() {
    let reason = "boilerplate: a switch table";
    assert_ignored(
        &format!(
            "String name(int code) {{ switch (code) {{ {} default: throw new Error(\"no \" + code); }} }}",
            repeated(8, "case #: return \"n#\";")
        ),
        reason,
    );
    assert_ignored(
        &format!("Level level(int code) {{ return switch (code) {{ {} }}; }}", repeated(8, "case # -> Level.L#;")),
        reason,
    );
    assert_reported(
        "int run(int op, int a, int b) { switch (op) { case 0: return a + b * scale; case 1: log(a); return a / Math.max(b, 1);
         case 2: return stack.isEmpty() ? a : stack.pop(); default: return run(op - 3, b, a); } }",
    );
}

#[test]
fn switch_factories() {
    for arm in ["case #: return new Printer#(options, new Margin(2));", "case #: made = Printers.of#(options); break;"]
    {
        let factory = format!("Printer of(int kind) {{ switch (kind) {{ {} }} return made; }}", repeated(6, arm));
        assert_ignored(&factory, "boilerplate: a switch table");
    }
    let work = repeated(4, "case #: store.open#(key); audit.log(key); break;");
    assert_reported(&format!("void run(int step) {{ switch (step) {{ {work} }} }}"));
}

#[test]
fn constructors_that_only_call_another() {
    let with = |last: &str| {
        format!(
            "Thing(String name, int size, List<Tag> tags) {{
                this(name == null ? \"\" : name.trim(), size * 2 + 1, new int[] {{ size, 1 }}, tags.get(0), {last}); }}"
        )
    };
    assert_ignored(&with("Tag::name"), "boilerplate: only passes its values on");
    assert_reported(&with("tag -> tag.weight() > size"));
    assert_reported(&with("new Filter() { public boolean test(Tag tag) { return tag.weight() > size; } }"));
}

#[test]
fn logic_beside_a_long_array_is_still_checked() {
    assert_reported(&starting_with(&format!("int[] table = {{ {} }};", repeated(256, "#, ")), SEARCH));
}

#[test]
fn a_mark_on_an_enum_constant_covers_that_constant_alone() {
    for old in
        ["@Deprecated OLD,", "/** @deprecated */ OLD(1, 2),", "OLD, // clonebot:ignore\n", "@Generated @Tag(1) OLD,"]
    {
        let repo = Repo::with(&[TOTAL]);
        repo.write("src/B.java", format!("enum B {{ {old} NEW {{ {TOTAL} }} }}"));
        assert_eq!(repo.scan(&[]), ["exact B.total ~ A.total"], "{old}");
    }
    assert_ignored(&format!("@Deprecated Thing(int[] sorted) throws A, B {{ {} }}", body(SEARCH)), "deprecated");
}

#[test]
fn long_arrays_of_literals() {
    let table = format!("int[] steps = {{ {} }};", repeated(40, "-#, "));
    assert_ignored(&format!("int[] steps() {{ {table} return steps; }}"), "boilerplate: a table of literals");
    assert_reported(&starting_with(&table, SEARCH));
}

#[test]
fn generated_code() {
    assert_ignored(&format!("@javax.annotation.Generated(\"tool\")\n{TOTAL}"), "generated code");
    let scan = |before_class: &str| {
        Repo::with(&[TOTAL]).write("src/B.java", format!("{before_class}\nclass B {{ {TOTAL} }}")).scan(&[])
    };
    for sign in [
        "// Generated by the protocol compiler.",
        "/* Autogenerated. */",
        "// This file was automatically generated\n// source: todo.proto",
        "// Generated file: DO NOT EDIT",
        "@Generated",
    ] {
        assert_eq!(scan(sign), NOTHING, "{sign}");
    }
    let repo = Repo::with(&[TOTAL]);
    let said = repo.write("src/B.java", format!("@Generated class B {{ {TOTAL} {SMALL} }}")).run(&["scan"]).stderr;
    assert_eq!(said, format!("{NOTHING_CHECKED} Not checked: 1 generated file.\n"));
    for prose in [
        "/** Sums the lines generated by the till. */",
        "// Do not edit without asking.",
        "/* Reads auto-generated keys. */",
        "/* Generated reports are sent by mail. */",
        "@GeneratedValue",
    ] {
        assert_eq!(scan(prose).len(), 1, "{prose}");
    }
}

#[test]
fn files_that_gitattributes_calls_generated_or_vendored() {
    let repo = Repo::with(&[TOTAL]);
    repo.write(".gitattributes", "api/** linguist-generated=true\nthird/** linguist-vendored\n");
    repo.class("api/B.java", &[TOTAL, RETRY]).class("third/ours/C.java", &[TOTAL]);
    assert_eq!(repo.methods("api")[0].1.as_deref(), Some("generated code"));
    assert_eq!(repo.methods("third")[0].1.as_deref(), Some("vendored code"));
    assert_eq!(
        repo.run(&["scan"]).stderr,
        format!("{NOTHING_CHECKED} Not checked: 1 generated file; 1 vendored file.\n")
    );
    repo.write("third/ours/.gitattributes", "*.java -linguist-vendored\n");
    assert_eq!(repo.change(), ["exact C.total ~ A.total"]);
    assert_eq!(repo.class("src/D.java", &[RETRY]).change(), NOTHING, "nor are they originals");
}

#[test]
fn tests_fixtures_and_benchmarks() {
    let tests = [
        "src/test/java/B.java",
        "app/src/androidTest/java/B.java",
        "app/src/testDebug/java/B.java",
        "lib/src/testFixtures/java/B.java",
        "lib/src/integration-test/java/B.java",
        "lib/src/jmh/java/B.java",
        "lib/src/it/sample/src/main/java/B.java",
        "lib/integration-tests/shop/src/main/java/B.java",
        "test/org/B.java",
        "guava-tests/test/com/B.java",
    ];
    let products = [
        "src/main/java/test/B.java",
        "spring-test/src/main/java/B.java",
        "src/it/unimi/B.java",
        "src/latest/java/B.java",
        "org/Contest.java",
        "org/SPLIT.java",
    ];
    let repo = Repo::with(&[TOTAL]);
    for (paths, ignored) in [(&tests[..], Some("test code")), (&products, None)] {
        for path in paths {
            assert_eq!(repo.class(path, &[TOTAL]).methods(path)[0].1.as_deref(), ignored, "{path}");
            assert_eq!(repo.scan(&[]).is_empty(), ignored.is_some(), "{path}");
            repo.remove(path);
        }
    }
}

#[test]
fn mirror_trees() {
    let with_main = |copy: &str| {
        let repo = Repo::new();
        repo.class("lib/src/main/java/A.java", &[TOTAL]).commit().class(copy, &[TOTAL]);
        repo
    };
    for mirror in ["android/lib/src/main/java/A.java", "lib/src/main/java11/A.java", "lib/src/debug/java/A.java"] {
        let repo = with_main(mirror);
        assert_eq!(repo.scan(&[]), NOTHING, "{mirror}");
        assert!(repo.run(&["methods"]).stdout.contains("(ignored: mirror of lib/src/main/java/A.java"), "{mirror}");
    }
    for other_module in ["billing", "shop-android", "super-admin"] {
        assert_eq!(with_main(&format!("{other_module}/src/main/java/A.java")).scan(&[]), ["exact A.total ~ A.total"]);
    }
    let repo = with_main("lib/src/main/java/B.java");
    assert_eq!(
        repo.commit().class("lib/src/main/java11/B.java", &[TOTAL]).scan(&[]),
        NOTHING,
        "the clone is an old one"
    );
    assert_eq!(with_main("android/lib/src/main/java/B.java").scan(&[]), ["exact B.total ~ A.total"]);
}

#[test]
fn a_copied_folder_is_no_mirror_tree() {
    for (original, copy) in [("payments", "payments-2"), ("2023", "2024"), ("admin", "super-admin")] {
        let repo = Repo::new();
        repo.class(&format!("{original}/src/main/java/A.java"), &[TOTAL]).commit();
        repo.class(&format!("{copy}/src/main/java/A.java"), &[TOTAL]);
        assert_eq!([repo.scan(&[]), repo.scan(&["--all"])], [["exact A.total ~ A.total"]; 2], "{copy}");
    }
}

#[test]
fn a_copy_made_in_both_mirrors_is_reported_once() {
    let repo = Repo::with(&[TOTAL]);
    assert_eq!(
        repo.class("lib/B.java", &[TOTAL]).class("android/lib/B.java", &[TOTAL]).scan(&[]),
        ["exact B.total ~ A.total"]
    );
}

#[test]
fn overloads_for_primitive_types() {
    let with_type = |name: &str| SEARCH.replace("int[] sorted, int wanted", &format!("{name}[] sorted, {name} wanted"));
    let repo = Repo::with(&[SEARCH]);
    assert_eq!(repo.class("src/A.java", &[&with_type("long"), SEARCH, &with_type("char")]).scan(&[]), NOTHING);
    assert_eq!(repo.methods("src")[1].1.as_deref(), Some("overload of an earlier method for another primitive type"));
    assert_eq!(
        repo.class("src/A.java", &[SEARCH, &SEARCH.replace("search", "find")]).scan(&[]),
        ["renamed A.find ~ A.search"]
    );

    let longer = SEARCH.replace("int wanted", "long wanted, Logger log");
    assert_eq!(repo.class("src/A.java", &[SEARCH, &longer]).scan(&[]), ["renamed A.search ~ A.search"]);

    let repo = Repo::new();
    repo.class("IntList.java", &[SEARCH]).commit();
    assert_eq!(repo.class("LongList.java", &[&with_type("long")]).scan(&[]), NOTHING);
    assert_eq!(repo.class("LongList.java", &[SEARCH]).scan(&[]).len(), 1, "no type differs");
}

#[test]
fn deprecated_originals() {
    for (mark, findings) in
        [("@Deprecated(since = \"2\")", 0), ("/** @deprecated use B */", 0), ("// Replaces the @deprecated helper.", 1)]
    {
        let repo = Repo::with(&[TOTAL]);
        repo.class("src/A.java", &[SMALL, &format!("{mark}\n{TOTAL}")]).class("src/B.java", &[TOTAL_RENAMED]);
        assert_eq!(repo.scan(&[]).len(), findings, "{mark}");
    }
}

#[test]
fn overrides_that_share_only_their_frame() {
    let on_create = |work: &str| {
        format!(
            "@Override protected void onCreate(@Nullable Bundle state) {{
                super.onCreate(state);
                setContentView(R.layout.main);
                {work}
                getSupportActionBar().setDisplayHomeAsUpEnabled(true);
            }}"
        )
    };
    let list = on_create(
        "adapter = new TrackAdapter(this, library.tracks()); recycler.setAdapter(adapter);
         recycler.setLayoutManager(new LinearLayoutManager(this)); if (state != null) recycler.scrollToPosition(state.getInt(ROW));",
    );
    let login = on_create(
        "String token = preferences.getString(TOKEN, null);
         if (token == null || sessions.isExpired(token)) { startActivity(new Intent(this, Login.class)); finish(); return; }",
    );
    let repo = Repo::with(&[&list]);
    assert_eq!(repo.class("src/B.java", &[&login]).scan(&[]), NOTHING);
    assert_eq!(
        repo.class("src/B.java", &[&list.replace("tracks", "albums")]).scan(&[]),
        ["renamed B.onCreate ~ A.onCreate"]
    );
}

#[test]
fn small_idioms_around_different_work() {
    let locked = |name: &str, work: &str| {
        format!(
            "public void {name}(String key, Entry entry) {{ lock.writeLock().lock(); try {{ {work} }} finally {{ lock.writeLock().unlock(); }} }}"
        )
    };
    let put = locked("put", "entries.put(key, entry); size += entry.weight();");
    let repo = Repo::with(&[&put]);
    assert_eq!(
        repo.class("src/A.java", &[&put, &locked("expire", "if (entry.isStale(clock)) listener.expired(key);")])
            .scan(&[]),
        NOTHING
    );
    assert_eq!(
        repo.class("src/A.java", &[&put, &put.replace("void put", "void store")]).scan(&[]),
        ["renamed A.store ~ A.put"]
    );
}
