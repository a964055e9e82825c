//! Writes the HTML page of `clonebot reuse`.

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::report::{closing_line, numbered};
use super::{Document, Pair, Reuse, Views};
use crate::finding::CloneKind;
use crate::output::html::{Item, Page, Share, Spread, View};
use crate::output::visible;

/// Each pair puts two whole files into the page, so their number is limited.
const MAX_PAIRS: usize = 2000;

pub fn of_reuse(reuse: &Reuse, documents: &[Document], title: &str) -> Result<String> {
    let pairs: Vec<(usize, &Pair)> = numbered(reuse).collect();
    let paired: FxHashSet<_> = pairs.iter().flat_map(|(_, pair)| pair.files).map(|file| &file.name).collect();
    let shown = &pairs[..pairs.len().min(MAX_PAIRS)];
    let (items, views) = shown.par_iter().map(|&(group, pair)| entry(group, pair)).collect::<Result<_>>()?;
    let shares =
        documents.iter().map(|file| (&file.name, Share { duplicated: paired.contains(&file.name).into(), all: 1 }));
    let page = Page {
        title: format!("Re-used files in {title}"),
        unit: "files",
        share_of: "the files are in a re-used pair",
        spread: Spread::of(shares),
        closing_line: closing_line(reuse, documents.len()),
        skipped: &reuse.skipped,
        heading: if shown.len() < pairs.len() {
            format!("The {MAX_PAIRS} pairs with the highest scores")
        } else {
            "Pairs, by score".into()
        },
        items,
        views,
    };
    Ok(page.render()? + "\n")
}

fn entry(group: usize, pair: &Pair) -> Result<(Item, View)> {
    let [left, right] = pair.excerpts()?;
    let names = pair.files.map(|file| file.name.to_string());
    let kind = CloneKind::of_files(&left, &right).name();
    let views = Views::NAMES
        .iter()
        .zip(pair.views.values())
        .map(|(name, value)| format!("{} {value:.2}", name.replace('_', " ")));
    let view = View {
        paths: names.to_vec(),
        places: names.iter().map(|name| [visible(name), String::new()]).collect(),
        notes: vec![["Views: ".into(), views.collect::<Vec<_>>().join(" · ")]],
        ..View::of([&left, &right])
    };
    Ok((
        Item { kind, names, more: 0, place: format!("group {group}"), figure: format!("score {:.2}", pair.score) },
        view,
    ))
}
