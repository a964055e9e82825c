//! These tests cover the lexer and the method finder.

use clonebot::lang::{JAVA, TokenKind};
use clonebot::paper::token_id;

fn ids(source: &str) -> Vec<u8> {
    JAVA.tokenize(source).iter().map(|token| token_id(token.kind)).collect()
}

fn numbers(printed: &str) -> Vec<u8> {
    printed.split_whitespace().map(|id| id.parse().unwrap()).collect()
}

/// Returns each method as `name first-last`.
fn methods(source: &str) -> Vec<String> {
    let file = JAVA.parse(source.to_owned());
    let describe = |method: &clonebot::lang::Method| {
        let lines = file.lines(&method.tokens);
        format!("{} {}-{}", file.method_name(method), lines.start(), lines.end())
    };
    file.methods().iter().map(describe).collect()
}

/// The methods and the ids are those of Figure 3 in the CNN paper (see `model/README.md`).
#[test]
fn the_papers_two_methods_lex_to_the_ids_that_it_prints() {
    let copy = r#"static void copy(String src, String dest) throws IOException {
        File ifp = new File(src);
        File ofp = new File(dest);
        if (ifp.exists() == false) {
            throw new IOException("file " + src + " does not exist");
        }
        FileInputStream fis = new FileInputStream(ifp);
        FileOutputStream fos = new FileOutputStream(ofp);
        byte[] b = new byte[1024];
        int readBytes;
        while ((readBytes = fis.read(b)) > 0) fos.write(b, 0, readBytes);
        fis.close();
        fos.close();
    }"#;
    let printed = "38 48 102 57 102 102 64 102 102 58 45 102 59  102 102 66 31 102 57 102 58 63
        102 102 66 31 102 57 102 58 63  22 57 102 65 102 57 58 73 53 58 59  44 31 102 57 55 81 102 81 55 58 63  60
        102 102 66 31 102 57 102 58 63  102 102 66 31 102 57 102 58 63  5 61 62 102 66 31 5 61 51 62 63  27 102 63
        50 57 57 102 66 102 65 102 57 102 58 58 67 51 58  102 65 102 57 102 64 51 64 102 58 63
        102 65 102 57 58 63  102 65 102 57 58 63  60";
    assert_eq!(ids(copy), numbers(printed));

    let clone_file = "private static final void cloneFile(File origin, File target) throws IOException {
        FileChannel srcChannel = null;
        FileChannel destChannel = null;
        try {
            srcChannel = new FileInputStream(origin).getChannel();
            destChannel = new FileOutputStream(target).getChannel();
            destChannel.transferFrom(srcChannel, 0, srcChannel.size());
        } finally {
            if (srcChannel != null) srcChannel.close();
            if (destChannel != null) destChannel.close();
        }
    }";
    let printed = "33 38 18 48 102 57 102 102 64 102 102 58 45 102 59  102 102 66 56 63  102 102 66 56 63  47 59
        102 66 31 102 57 102 58 65 102 57 58 63  102 66 31 102 57 102 58 65 102 57 58 63
        102 65 102 57 102 64 51 64 102 65 102 57 58 58 63  60 19 59
        22 57 102 76 56 58 102 65 102 57 58 63  22 57 102 76 56 58 102 65 102 57 58 63  60";
    let unprinted_last_brace = [60];
    assert_eq!(ids(clone_file), [&numbers(printed)[..], &unprinted_last_brace].concat());
}

#[test]
fn every_kind_has_its_id_in_the_papers_table() {
    let in_order = r#"abstract assert boolean break byte case catch char class const continue default do double else
        enum extends final finally float for if goto implements import instanceof int interface long native new package
        private protected public return short static strictfp super switch synchronized this throw throws transient
        try void volatile while 1 1.0 true 'c' "s" null ( ) { } [ ] ; , . = > < ! ~ ? : == <= >= != && || ++ -- + - * /
        & | ^ % -> :: += -= *= /= &= |= ^= %= <<= >>= >>>= name @ ..."#;
    assert_eq!(ids(in_order), (1..=104).collect::<Vec<u8>>());
}

#[test]
fn each_literal_and_name_is_one_token() {
    let cases: [(TokenKind, &[&str]); 5] = [
        (TokenKind::IntegerLiteral, &["0", "017", "1_000L", "0xCAFE_F00D", "0b1010l"]),
        (TokenKind::FloatLiteral, &["1.", ".5", "1e-9", "2f", "1_0.0_1E+3d", "0x1.8p-2f", "0x.8P1"]),
        (TokenKind::CharacterLiteral, &[r"'\''", r"'\\'", "'\"'", r"'\u00A0'", r"'\uD800'", r"'\u005c\u005c'"]),
        (
            TokenKind::StringLiteral,
            &[r#""""#, r#""a \" // b""#, r#""\\u0022""#, r#""C:\users""#, "\"\"\"\n \"a\" \\\"\"\" }\n \\\\\"\"\""],
        ),
        (
            TokenKind::Identifier,
            &["größe", "名前", "$_1", "_", "record", "sealed", "yield", "var", r"\u0061b\uuu0063", r"\uD835\uDC00"],
        ),
    ];
    for (kind, spellings) in cases {
        for spelling in spellings {
            let tokens = JAVA.tokenize(spelling);
            assert_eq!(
                tokens.iter().map(|token| (token.kind, token.span())).collect::<Vec<_>>(),
                [(kind, 0..spelling.len())],
                "{spelling}"
            );
        }
    }
}

#[test]
fn unicode_escapes_are_replaced_before_lexing_but_lines_are_those_written() {
    assert_eq!(ids(r"\u0069f // note \u000A else"), ids("if else"));
    assert_eq!(methods("class A { // \\u000a void \\u0066() \\u007B\n} }"), ["f 1-2"]);
}

#[test]
fn finds_every_sort_of_method_and_nothing_else() {
    let source = r#"@Tags({@Tag(names = {"a", "}"})})
        sealed interface Shape permits Box {
            double area();
            @Tag({1}) default String name() { return switch (this) { case Box(int w) when w > limit(2) -> { yield "b"; } default -> ""; }; }
        }
        record Box<T>(int width) implements Shape {
            Box { if (width < 0) { throw new Error(); } }
            static { synchronized (Box.class) { register(Box::new); } }
        }
        enum Op {
            @Tag ADD(new int[] {1}) { int apply(int a) { return a; } },
            NEGATE { int apply(int a) { return -a; } };
            Op(int... values) {}
        }
        @interface Tag { int[] value() default {1}; }
        class Outer {
            Runnable field = () -> { try (var in = open(); var out = open()) { for (;;) {} } };
            <T extends Comparable<T>> Outer(T seed)
                    throws IOException {
                class Local { int[] values()[] { return null; } }
                record Pair(int a) { Pair {} }
                sort(new java.util.Comparator<List<int[]>>() { public int compare() { return 0; } });
            }
        }
        void main() { String record = """
            void fake() {}
            """; }"#;
    let expected = [
        "name 4-4",
        "Box 7-7",
        "<clinit> 8-8",
        "apply 11-11",
        "apply 12-12",
        "Op 13-13",
        "field 17-17",
        "Outer 18-23",
        "values 20-20",
        "Pair 21-21",
        "compare 22-22",
        "main 25-27",
    ];
    assert_eq!(methods(source), expected);
}

#[test]
fn half_written_code_keeps_the_methods_around_it() {
    let damaged = [
        "void b() { if (x) { y(); }",
        "void b() { call(x, ; }",
        "void b() { y(); } }",
        "void b() { s = \"open; }",
        "void b(int x { y(); }",
        "void b() { /* open }",
        "void b() { s = \"\"\" }",
        "int field = ",
        "<<<<<<< HEAD",
        ">>>>>>> topic's name {",
    ];
    for damage in damaged {
        let found = methods(&format!("class A {{\nvoid a() {{}}\n{damage}\npublic int c() {{\n}}\nint d() {{}}\n}}"));
        let around: Vec<&String> = found.iter().filter(|method| !method.starts_with("b 3-3")).collect();
        assert_eq!(around, ["a 2-2", "c 4-5", "d 6-6"], "{damage}");
    }
    assert_eq!(methods("class A {\nvoid a() { if (x) { y(); }\nint b() { z();"), ["a 2-2", "b 3-3"]);
}
