//! What `clonebot compare` prints: two methods side by side, their score, and the network's image.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use super::side_by_side::{Line, Mark, rows};
use super::{escape_ci_commands, printable, wording};
use crate::finding::{CloneKind, Inspection, JudgedPair, Picture};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];
/// The gutter holds a line's number and its sign.
const GUTTER: usize = 8;
const MIN_COLUMN: usize = 24;

pub fn text(Inspection { whole, block, exemptions }: &Inspection, width: usize) -> String {
    let column = (width.saturating_sub(2 * GUTTER + 2) / 2).max(MIN_COLUMN);
    let titles = ["left: ", "right:"].into_iter().zip(&whole.places).map(|(side, place)| {
        let title =
            format!("{}  {}:{}-{}", place.qualified_name(), place.path(), place.first_line(), place.last_line());
        format!("{side} {BOLD}{}{BOLD:#}\n", printable(title))
    });
    let legend = [Mark::Renamed, Mark::Changed, Mark::OnlyHere].map(|mark| {
        let (sign, style, meaning) = look(mark);
        format!("{style}{sign} {meaning}{style:#}")
    });
    let mut parts = vec![
        titles.collect(),
        escape_ci_commands(&rows(whole.excerpts.each_ref()).iter().map(|row| across(row, column)).collect::<String>()),
        legend.join("   ") + "\n",
        verdict(whole),
        picture(&whole.picture, width),
    ];
    if let Some(block) = block {
        parts.extend([verdict(block), picture(&block.picture, width)]);
    }
    for reason in wording::exemptions(exemptions) {
        parts.push(printable(format!("A scan would not report a clone: {reason}.")) + "\n");
    }
    parts.join("\n")
}

fn verdict(JudgedPair { places: [left, right], kind, score, threshold, is_clone, .. }: &JudgedPair) -> String {
    let answer = if *is_clone { format!("a clone ({})", kind.name()) } else { "not a clone".to_owned() };
    let subject = match kind {
        CloneKind::Partial => {
            let [left, right] = [left, right].map(|place| format!("{}-{}", place.first_line(), place.last_line()));
            format!("The block at lines {left} and {right}")
        }
        _ => "The pair".to_owned(),
    };
    format!("{subject} is {BOLD}{answer}{BOLD:#}: score {score:.3}, threshold {threshold:.2}. The network saw:\n")
}

fn look(mark: Mark) -> (char, Style, &'static str) {
    match mark {
        Mark::Same => (' ', Style::new(), "the same"),
        Mark::Renamed => ('~', AnsiColor::Cyan.on_default().bold(), "renamed"),
        Mark::Changed => ('!', AnsiColor::Yellow.on_default(), "changed"),
        Mark::OnlyHere => ('+', AnsiColor::Green.on_default(), "on one side only"),
    }
}

/// Long lines are wrapped, since a cut could hide the difference.
fn across(row: &[Option<Line>; 2], column: usize) -> String {
    let [left, right] = row.each_ref().map(|line| line.as_ref().map(|line| wrapped(line, column)).unwrap_or_default());
    let blank = " ".repeat(GUTTER + column);
    let joined = (0..left.len().max(right.len())).map(|at| {
        format!("{} {DIM}│{DIM:#}{}", left.get(at).unwrap_or(&blank), right.get(at).map_or("", |cell| cell.trim_end()))
            + "\n"
    });
    joined.collect()
}

/// Wraps a line into cells that are all `column` wide.
fn wrapped(Line { number, pieces }: &Line, column: usize) -> Vec<String> {
    let (sign, style, _) = look(pieces.iter().map(|&(mark, _)| mark).max().unwrap_or(Mark::Same));
    let (mut cells, mut cell, mut used) = (Vec::new(), format!("{DIM}{number:>5}{DIM:#} {style}{sign}{style:#} "), 0);
    for (mark, piece) in pieces {
        let (_, style, _) = look(*mark);
        cell += &style.to_string();
        for character in piece.chars() {
            let width = character.width().unwrap_or(0);
            if used + width > column {
                cells.push(format!("{cell}{style:#}{:1$}", "", column - used));
                (cell, used) = (format!("{:GUTTER$}{style}", ""), 0);
            }
            cell.push(character);
            used += width;
        }
        cell += &format!("{style:#}");
    }
    cells.push(format!("{cell}{:1$}", "", column - used));
    cells
}

/// Draws the channels side by side, with as many in a row as fit.
fn picture(Picture { width, channels }: &Picture, columns: usize) -> String {
    let shade = |&brightness: &u8| SHADES[(usize::from(brightness) * (SHADES.len() - 1) + 127) / 255];
    let bands = channels.chunks((columns / (width + 2)).max(1)).map(|band| {
        let captions: String = band.iter().map(|(caption, _)| format!("  {caption:<width$}")).collect();
        let row = |y: usize| -> String {
            band.iter()
                .map(|(_, pixels)| format!("  {}", String::from_iter(pixels[y * width..][..*width].iter().map(shade))))
                .collect()
        };
        let rows: String = (0..band[0].1.len() / width).map(|y| row(y) + "\n").collect();
        format!("{DIM}{}{DIM:#}\n{rows}", captions.trim_end())
    });
    bands.collect::<Vec<_>>().join("\n")
}
