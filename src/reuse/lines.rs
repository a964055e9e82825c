//! Prepares two files to be shown side by side. Their lines are paired by their tokens' kinds.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::ReuseLanguage;
use crate::finding::{Difference, Excerpt};
use crate::lang::{Lines, Spelling, Token, hash_values};

pub fn excerpts(texts: [&str; 2], language: ReuseLanguage) -> [Excerpt; 2] {
    let (tokens, starts) = (texts.map(|text| language.tokens(text)), texts.map(Lines::new));
    let number = |side: usize, token: &Token| starts[side].line_at(token.span().start);
    let lines = [0, 1].map(|side| tokens[side].chunk_by(|a, b| number(side, a) == number(side, b)).collect::<Vec<_>>());
    let shape = |line: &&[Token]| hash_values(line.iter().map(|token| token.kind.id().into()));
    let [left, right] = lines.each_ref().map(|lines| lines.iter().map(shape).collect::<Vec<_>>());

    let mut excerpts =
        texts.map(|text| Excerpt { text: text.trim_end().to_owned(), first_line: 1, ..Excerpt::default() });
    for (tag, left, right) in
        capture_diff_slices(Algorithm::Myers, &left, &right).iter().map(|step| step.as_tag_tuple())
    {
        let runs = [&lines[0][left], &lines[1][right]];
        let difference = if tag == DiffTag::Replace { Difference::Changed } else { Difference::OnlyHere };
        for (side, excerpt) in excerpts.iter_mut().enumerate() {
            let (own, others) = (runs[side], runs[1 - side]);
            // An unclosed literal may end in white space, which the excerpt lacks.
            let within = |span: Range<usize>| span.start..span.end.min(excerpt.text.len());
            excerpt.anchors.extend(own.iter().take(others.len()).map(|line| number(side, &line[0])));
            if tag == DiffTag::Equal {
                let paired = own.iter().copied().flatten().zip(others.iter().copied().flatten());
                let spelling = |token: &Token, side: usize| Spelling::of(token, texts[side], language.syntax());
                let differ = |(a, b): &(&Token, &Token)| spelling(a, side) != spelling(b, 1 - side);
                excerpt.renamed.extend(paired.filter(differ).map(|(own, _)| within(own.span())));
            } else if let Some((first, last)) = own.first().zip(own.last().and_then(|line| line.last())) {
                excerpt.differences.push((within(first[0].span().start..last.span().end), difference));
            }
        }
    }
    excerpts
}
