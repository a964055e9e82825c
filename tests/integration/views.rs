//! These tests check the SOCO paper's views against values worked out from its equations. They also cover C's lexer and
//! function finder.

use clonebot::lang::C;
use clonebot::reuse::{Profiles, ReuseLanguage, Views};
use fastrand::Rng;

fn views(a: &str, b: &str, language: ReuseLanguage) -> Views {
    Profiles::new(&[a, b], language).viewer(0).views(1)
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-5, "{actual} is not {expected}");
}

#[test]
fn the_lexical_view_is_the_cosine_of_3_grams_without_reserved_words_spaces_and_case() {
    // "abab=1;" has aba, bab, ab=, b=1, =1;. "ababa;" has aba twice, bab, ba;. Their dot product is 1·2 + 1·1.
    for language in ReuseLanguage::ALL {
        assert_near(views("int aBab = 1;", "long\n ab aba;", language).lexical, 3.0 / (5.0f32 * 6.0).sqrt());
    }
    // "x;" has no 3-grams. In C `final` is a name, so "finalx;" has five, and they include all three of "final".
    assert_near(views("final x;", "final", ReuseLanguage::Java).lexical, 0.0);
    assert_near(views("final x;", "final", ReuseLanguage::C).lexical, 3.0 / 15.0f32.sqrt());
}

#[test]
fn the_baseline_keeps_the_reserved_words() {
    // "inta" has int, nta; "intb" has int, ntb.
    assert_near(Profiles::new(&["int a", "int b"], ReuseLanguage::C).viewer(0).baseline(1), 0.5);
}

#[test]
fn the_structural_view_compares_each_two_signatures() {
    let (one, two) =
        ("int sum(int numX, int numY) {}", "int sum(int numX, float b, int c, int d) {} void log(int numX) {}");
    for language in ReuseLanguage::ALL {
        let views = views(one, two, language);
        // The first pair has equal result types, and its parameters give min 2 over max 3 + 1, so it scores 0.5 + 0.25.
        // The second has different result types and gives 1 over 2, so it scores 0 + 0.25.
        assert_eq!(views.types, [0.75, 0.5]);
        // "sumnumxnumy" has 9 3-grams. "sumnumxbcd" has 8, and shares sum, umn, mnu, num, umx. "lognumx" has 5, and shares num, umx.
        assert_near(views.names[0], 5.0 / 12.0);
        assert_near(views.names[1], (5.0 / 12.0 + 2.0 / 12.0) / 2.0);
        assert_near(views.weighted_sum(), 0.5 * views.lexical + 0.25 * 0.75 + 0.25 * 5.0 / 12.0);
    }
    assert_eq!(views("int x;", one, ReuseLanguage::C).types, [0.0; 2]);
}

#[test]
fn the_stylistic_view_is_the_cosine_of_eleven_features() {
    // The values are code lines, spaces, tabs, empty lines, functions, word length, upper case, lower case,
    // underscores, words and richness.
    let a = [3.0, 3.0, 1.0, 1.0, 1.0, 11.0 / 4.0, 1.0, 9.0, 1.0, 4.0, 0.75];
    let b = [1.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 4.0, 0.0, 2.0, 1.0];
    let dot = |a: [f32; 11], b: [f32; 11]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let actual = views("int f_A() {\n\n\tint xy;\n}", "int x;", ReuseLanguage::C).stylistic;
    assert_near(actual, dot(a, b) / (dot(a, a) * dot(b, b)).sqrt());
}

/// Each as `result name(type name, …)`.
fn signatures(text: &str, language: ReuseLanguage) -> Vec<String> {
    let describe = |function: clonebot::lang::Signature| {
        let parameters: Vec<String> =
            function.parameters.iter().map(|(written, name)| format!("{written} {name}")).collect();
        format!("{} {}({})", function.result, function.name, parameters.join(", "))
    };
    language.signatures(text).into_iter().map(describe).collect()
}

#[test]
fn javas_signatures_are_free_of_modifiers_and_annotations() {
    let text = "class A { static { } A(int a[]) {} @Tag public static <T extends B<T>> List<T> f(@Size(max = 1) final Map<T, int[]> m, T... all) {} }";
    assert_eq!(signatures(text, ReuseLanguage::Java), [" A(int[] a)", "List<T> f(Map<T,int[]> m, T... all)"]);
}

#[test]
fn functions_are_found_through_the_preprocessor_and_in_c_plus_plus() {
    let text = r#"
        #include <stdio.h>
        #define REP(i, n) for (int i = 0; \
                               i < n; i++) {
        #if 0
        int never() { it's not C
        #endif
        #ifdef WIDE
        long wide(long a) {
        #else
        int narrow(int a) {
        #endif
            EACH(x) { puts("}"); } auto s = R"x( )" } )x"; return 1'000; // }\
            }
        }
        int declared(int);
        int table[] = { f(1), 2 };
        old(a, b) int a; char *b; { return a; }
        namespace n { struct P : Base {
        public:
            P(int x = 0) : x{x}, y{2} { EACH(x) {} }
            bool operator<(const P& other) const { return x < other.x; }
            int operator()(void) noexcept(true) { return 0; }
        }; }
        REGISTER(P)
        template <class T, int N = 1> static inline vector<pair<T, T>> P::zip(const T&, unsigned count, std::string) { }
        int main(int argc, char **argv) { auto f = [](int y) { return y; }; }"#;
    assert_eq!(
        signatures(text, ReuseLanguage::C),
        [
            "long wide(long a)",
            " old(a , b )",
            " P(int x)",
            "bool operator<(constP& other)",
            "int operator()()",
            "vector<pair<T,T>> zip(constT& , unsigned count, std::string )",
            "int main(int argc, char** argv)",
        ]
    );
}

#[test]
fn no_text_makes_c_panic_and_its_spans_stay_in_order() {
    const PIECES: [&str; 32] = [
        "#", "if", " 0", "else", "endif", "define", "\n", "\\\n", "\r", " ", "(", ")", "{", "}", "<", ">", "::", "~",
        ";", ":", ",", "=", "f", "operator", "template", "\"", "'", "R\"(", "/*", "//", "é", "1",
    ];
    for seed in 0..20_000 {
        let mut rng = Rng::with_seed(seed);
        let text: String = (0..rng.usize(..40)).map(|_| rng.choice(PIECES).unwrap()).collect();
        let spans: Vec<_> = C.tokenize(&text).iter().map(|token| token.span()).collect();
        assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text:?}");
        for language in ReuseLanguage::ALL {
            assert!(
                views(&text, "int f(int a) {}", language).values().iter().all(|value| (0.0..1.0001).contains(value)),
                "{text:?}"
            );
            for excerpt in clonebot::reuse::excerpts([&text, "f(\"\n"], language) {
                let mut marked = excerpt.renamed.iter().chain(excerpt.differences.iter().map(|(span, _)| span));
                assert!(marked.all(|span| excerpt.text.get(span.clone()).is_some()), "{text:?}");
            }
        }
    }
}
