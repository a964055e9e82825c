//! These checks must hold for any text.

use std::ops::Range;
use std::sync::LazyLock;

use clonebot::config::{Config, Scope};
use clonebot::lang::{C, Code, JAVA};
use clonebot::reuse::ReuseLanguage;

static SCOPE: LazyLock<Scope> = LazyLock::new(|| Scope::new(&Config::parse("min-tokens = 20").unwrap()));

pub fn check(text: &str) {
    let file = JAVA.parse(text.to_owned());
    check_spans(file.text(), file.tokens().iter().map(|token| token.span()).collect());
    for [first, second] in file.methods().array_windows().map(|pair| pair.each_ref().map(|method| &method.tokens)) {
        assert!(first.start < second.start && (second.end <= first.end || first.end <= second.start), "{text:?}");
    }
    for method in file.methods() {
        let in_order =
            [method.tokens.start, method.name, method.open_brace, method.tokens.end - 1, file.tokens().len() - 1];
        assert!(in_order.is_sorted(), "{text:?}");
        let code = Code::of(&file, method);
        assert_eq!(Code::from_bytes(&code.to_bytes()), Some(code), "{text:?}");
    }
    assert_eq!(SCOPE.methods.survey("A.java".into(), &file).verdicts.len(), file.methods().len());

    check_spans(text, C.tokenize(text).iter().map(|token| token.span()).collect());
    for language in ReuseLanguage::ALL {
        language.signatures(text);
    }
}

fn check_spans(text: &str, spans: Vec<Range<usize>>) {
    assert!(spans.iter().all(|span| text.get(span.clone()).is_some_and(|token| !token.is_empty())), "{text:?}");
    assert!(spans.array_windows().all(|[first, second]| first.end <= second.start), "{text:?}");
}
