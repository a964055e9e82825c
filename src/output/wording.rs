//! The sentences that all formats share. The core types hold no wording of their own.

use super::is_unprintable;
use crate::config::LeftOut;
use crate::finding::{
    Acceptance, Advice, CloneKind, Detail, DropReason, Exclusion, Exemption, Finding, Harmless, Label, Leftover,
    NotLeftOver, NotMissed, Place, Rule,
};
use crate::lang::{Ignored, Obstacle};

/// An `[[accepted]]` entry beyond either limit is too long to read in a message.
const MAX_ACCEPTED_MATCHES: usize = 12;
const MAX_ACCEPTANCE_BYTES: usize = 2000;

/// How a format writes the name of a method, and other text from the source.
pub trait Style {
    fn method(&self, place: &Place, name: &str) -> String;
    fn code(&self, text: &str) -> String;
}

/// Puts names in backticks, for terminals and JSON.
struct Quoted;

impl Style for Quoted {
    fn method(&self, _: &Place, name: &str) -> String {
        self.code(name)
    }

    fn code(&self, text: &str) -> String {
        format!("`{text}`")
    }
}

/// Writes names as they are. If it has a place, it adds the path and line to every other method.
struct Unquoted<'a>(Option<&'a Place>);

impl Style for Unquoted<'_> {
    fn method(&self, place: &Place, name: &str) -> String {
        match self.0 {
            Some(known) if known != place => format!("{name} ({}:{})", place.path(), place.first_line()),
            _ => name.to_owned(),
        }
    }

    fn code(&self, text: &str) -> String {
        text.to_owned()
    }
}

pub fn title(rule: Rule) -> &'static str {
    match rule {
        Rule::Clone => "Duplicated code",
        Rule::CopiedFile => "Copied file",
        Rule::MissedEdit => "Edit missing from a copy",
        Rule::MissedRename => "Name left over from the original",
    }
}

pub fn description(rule: Rule) -> &'static str {
    match rule {
        Rule::Clone => {
            "This method or block is an exact, renamed or edited copy of another, so a fix to one can miss the other."
        }
        Rule::CopiedFile => "This new file is a copy of another, with three or more of its methods.",
        Rule::MissedEdit => "This code was changed, and a copy of the method still has the old code.",
        Rule::MissedRename => "This copy renames something everywhere but here.",
    }
}

/// Says what to do about any finding of the rule, and how to dismiss one. Code scanning shows it with each SARIF alert.
pub fn rule_help(rule: Rule) -> String {
    let dismissal = match rule {
        Rule::MissedEdit => "If they are meant to differ, dismiss the alert",
        Rule::Clone | Rule::CopiedFile | Rule::MissedRename => "If it is on purpose, put `// clonebot:ignore` on it",
    };
    format!("{}. {dismissal}.", general_remedy(rule))
}

/// Says what to do about a whole list of findings, and how to dismiss them.
pub fn summary_help(findings: &[&Finding]) -> String {
    let remedy = if findings.iter().any(|finding| finding.rule().is_bug()) {
        "Bring the copies in line, or let them call one method".to_owned()
    } else {
        general_remedy(Rule::Clone)
    };
    if findings.iter().any(|finding| how_to_ignore(finding).is_some()) {
        format!("{remedy}. If a new copy is on purpose, put `// clonebot:ignore` on the method.")
    } else {
        format!("{remedy}. If they are meant to differ, there is nothing to do.")
    }
}

fn general_remedy(rule: Rule) -> String {
    let mut remedy = rule_remedy(rule, if rule == Rule::MissedEdit { "the copy" } else { "the original" });
    remedy[..1].make_ascii_uppercase();
    remedy
}

/// Each rule has one remedy. `other` names the code that the finding matches.
fn rule_remedy(rule: Rule, other: &str) -> String {
    match rule {
        Rule::Clone => format!("call {other}, or extract what they share"),
        Rule::CopiedFile => format!("use or extend {other}, or move what they share into one class"),
        Rule::MissedEdit => format!("make the same edit in {other}, or let both call one method"),
        Rule::MissedRename => "rename it here too".to_owned(),
    }
}

pub fn message(finding: &Finding) -> String {
    sentence(finding, &Quoted)
}

/// Says where the original is and what to do, for a format that has only one line.
pub fn plain_message(finding: &Finding) -> String {
    format!("{}: {}.", sentence(finding, &Unquoted(Some(&finding.location))), remedy_in(finding, &Unquoted(None)))
}

/// The sentence holds no line number, so that a comment stays right when lines move.
pub fn sentence(finding: &Finding, style: &impl Style) -> String {
    let first = finding.first_match();
    let copy = labelled(&finding.location, &finding.labels.copy, style);
    let original = labelled(&first.place, &finding.labels.original, style);
    let others = match finding.matches.len() - 1 {
        0 => String::new(),
        1 => ", with 1 more copy".to_owned(),
        more => format!(", with {more} more copies"),
    };
    let is_repeat = first.place.is_in_same_method(&finding.location);
    let kind = finding.kind.name();
    let article = if finding.kind == CloneKind::Renamed { "a" } else { "an" };
    match (&finding.detail, finding.kind) {
        (Detail::MissedEdit { .. }, _) => {
            format!("{copy} was changed, and its copy {original} still has the old code{others}")
        }
        (Detail::MissedRename(Leftover { name, expected, renamed, .. }), _) => {
            let (name, expected) = (style.code(name), style.code(expected));
            format!(
                "{copy} still has {name} here, and {expected} in the {renamed} other places where {original} has it"
            )
        }
        (Detail::CopiedFile { methods, .. }, _) => {
            format!(
                "the new file {copy} is {article} {kind} copy of {original}, and has {methods} of its methods{others}"
            )
        }
        (Detail::Clone { .. }, CloneKind::Partial) if is_repeat => format!("{copy} has one block twice{others}"),
        (Detail::Clone { .. }, CloneKind::Partial) if first.is_peer => {
            format!("{copy} and {original} have a block in common{others}")
        }
        (Detail::Clone { .. }, CloneKind::Partial) => format!("{copy} has a block copied from {original}{others}"),
        (Detail::Clone { .. }, _) if first.is_peer => {
            format!("{copy} and {original} are {kind} copies of each other{others}")
        }
        (Detail::Clone { .. }, _) => format!("{copy} is {article} {kind} copy of {original}{others}"),
    }
}

pub fn remedy(finding: &Finding) -> String {
    remedy_in(finding, &Quoted)
}

/// This is more specific than the rule's remedy where the finding knows more.
pub fn remedy_in(finding: &Finding, style: &impl Style) -> String {
    let original = labelled(&finding.first_match().place, &finding.labels.original, style);
    match &finding.detail {
        Detail::Clone(Advice::CallOriginal) => format!("call {original} instead"),
        Detail::Clone(Advice::Share) => "keep one of them, in a place that both callers can reach".to_owned(),
        Detail::Clone(Advice::Extract(obstacle)) => extraction(obstacle, style),
        Detail::Clone(Advice::ExtractBlock) => {
            "move the block into a method, and call that from both places".to_owned()
        }
        Detail::Clone(Advice::CallForBlock) => format!("the block is all of {original}, so call that if it fits"),
        Detail::CopiedFile { .. } | Detail::MissedEdit { .. } => rule_remedy(finding.rule(), &original),
        Detail::MissedRename(Leftover { expected, .. }) => format!("change it to {}", style.code(expected)),
    }
}

fn labelled(place: &Place, Label { name, folder }: &Label, style: &impl Style) -> String {
    match folder {
        Some(folder) => format!("{} in {}", style.method(place, name), style.code(folder)),
        None => style.method(place, name),
    }
}

fn extraction(obstacle: &Obstacle, style: &impl Style) -> String {
    let care = match obstacle {
        Obstacle::Code => "and pass in what differs".to_owned(),
        Obstacle::Exceptions => "and mind that they declare different exceptions".to_owned(),
        Obstacle::Modifiers => "and keep the locks and annotations on the methods that call it".to_owned(),
        Obstacle::Name(name) => format!("and mind that {} may not mean the same in both classes", style.code(name)),
        Obstacle::Overridable => "and make that private, since a subclass could override either copy".to_owned(),
        Obstacle::Encoding => "after checking their strings, which could not be decoded".to_owned(),
    };
    format!("extract what they share into one method, {care}")
}

/// Returns `None` for a missed edit, which is reported for one change only and needs no lasting mark.
pub fn how_to_ignore(finding: &Finding) -> Option<&'static str> {
    // If only the first of several copies were marked, the next would be reported in its place.
    let has_further_copies = finding.matches.len() > 1 && finding.matches.iter().any(|other| other.is_peer);
    match finding.detail {
        Detail::MissedEdit { .. } => None,
        Detail::CopiedFile { .. } if has_further_copies => Some("put `// clonebot:ignore` on each copied class"),
        Detail::CopiedFile { .. } => Some("put `// clonebot:ignore` on the class"),
        Detail::Clone { .. } | Detail::MissedRename(_) if has_further_copies => {
            Some("put `// clonebot:ignore` on each copy")
        }
        Detail::Clone { .. } | Detail::MissedRename(_) => Some("put `// clonebot:ignore` on the method"),
    }
}

/// Returns the text for `clonebot.toml` that silences the finding, if any does.
pub fn acceptance(finding: &Finding) -> Option<String> {
    let mut entries: Vec<String> = finding.acceptances().iter().map(accepted_entry).collect();
    entries.sort();
    if entries.is_empty() { None } else { Some(entries.join("\n")) }
}

/// Returns the same as [`acceptance`], unless that is too long to read.
pub fn short_acceptance(finding: &Finding) -> Option<String> {
    if finding.matches.len() > MAX_ACCEPTED_MATCHES {
        return None;
    }
    acceptance(finding).filter(|text| text.len() <= MAX_ACCEPTANCE_BYTES)
}

pub fn accepted_entry(Acceptance(names): &Acceptance) -> String {
    let mut entry = "[[accepted]]\nmethods = ".to_owned();
    for character in toml::Value::from(names.clone()).to_string().chars() {
        // A terminal must get an escape for such a character, and only TOML's own escape can be pasted.
        if is_unprintable(character) {
            entry += &format!("\\u{:04X}", u32::from(character));
        } else {
            entry.push(character);
        }
    }
    entry
}

pub fn ignored(reason: Ignored) -> String {
    match reason {
        Ignored::TooSmall { tokens, min_tokens } => format!("too small: {tokens} of {min_tokens} tokens"),
        Ignored::DeeplyNested => "deeply nested: checked as part of the methods around it".to_owned(),
        Ignored::Suppressed(mark) => format!("suppressed by {mark}"),
        Ignored::Test => "test code".to_owned(),
        Ignored::Generated => "generated code".to_owned(),
        Ignored::Deprecated => "deprecated".to_owned(),
        Ignored::Boilerplate(shape) => format!("boilerplate: {shape}"),
        Ignored::PrimitiveOverload => "overload of an earlier method for another primitive type".to_owned(),
    }
}

pub fn left_out(reason: LeftOut) -> &'static str {
    match reason {
        LeftOut::OtherLanguage => "not Java",
        LeftOut::Test => "test code",
        LeftOut::Excluded => "excluded by clonebot.toml",
        LeftOut::Generated => "generated code",
        LeftOut::Vendored => "vendored code",
    }
}

pub fn exclusion(exclusion: &Exclusion) -> String {
    match exclusion {
        Exclusion::File(reason) => left_out(*reason).to_owned(),
        Exclusion::MarkedFile => "marked in .gitattributes".to_owned(),
        Exclusion::Method(reason) => ignored(*reason),
        Exclusion::MirrorOf(path) => format!("mirror of {path}, and not compared with it"),
    }
}

/// Says why a scan would not report two methods. Several reasons of a pair share one sentence, which is given once.
pub fn exemptions(exemptions: &[Exemption]) -> Vec<String> {
    let mut sentences = Vec::new();
    for exemption in exemptions {
        let sentence = match exemption {
            Exemption::Method(name, reason) => format!("`{}` is ignored ({})", name.qualified(), exclusion(reason)),
            Exemption::Pair(DropReason::Accepted | DropReason::PrimitiveTwins) => {
                "the pair is accepted, or is one method for two primitive types".to_owned()
            }
            Exemption::Pair(reason) => drop_reason(reason),
        };
        if matches!(exemption, Exemption::Method(..)) || !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    sentences
}

pub fn drop_reason(reason: &DropReason) -> String {
    let text = match reason {
        DropReason::BelowThreshold { score, threshold } => {
            return format!("the score {score:.3} is below the threshold {threshold:.3}");
        }
        DropReason::Ignored(reason) => return format!("the code is ignored ({})", ignored(*reason)),
        DropReason::SmallEdit => "the edit is too small to have made the method a clone",
        DropReason::NoCandidate => "no other method has enough in common with it to be scored",
        DropReason::SameAsDropped => "it is identical to a method whose pairs were all dropped",
        DropReason::OnlyABlock => "they share only a block, which is judged on its own",
        DropReason::OldBlock => "the block that they share was there before this change",
        DropReason::HasOldMirror => "the first is a variant of a method that a mirror tree already had",
        DropReason::Isolated => "they are in two isolated parts",
        DropReason::Accepted => "an [[accepted]] entry in clonebot.toml covers the pair",
        DropReason::Mirror => "they are the same method in two mirror trees",
        DropReason::PrimitiveTwins => "they are one method for two primitive types",
        DropReason::Overlapping => "one is part of the other",
        DropReason::OldClone => "they were clones before this change",
        DropReason::LittleGrowth => "the change added too little to what they share",
        DropReason::SameAncestor => "both come from one method that existed before this change",
        DropReason::AlreadyReported => "another finding already covers this code",
        DropReason::Rework => "the change edits so many methods of the file that it reworks the class",
        DropReason::CopyEdited => "the change edits the copy too",
        DropReason::TooManyCopies => "the method has more copies than clonebot reads",
        DropReason::NotMissed(reason) => not_missed(*reason),
        DropReason::NotLeftOver(reason) => not_left_over(*reason),
        DropReason::TooFewMethods => "the new file has clones of too few of the old file's methods",
        DropReason::FilesDiffer => "the two files are not alike enough as a whole",
    };
    text.to_owned()
}

fn not_missed(reason: NotMissed) -> &'static str {
    match reason {
        NotMissed::OnlyStyle => "the edit only changes names, style or logging",
        NotMissed::Refactoring => "the edit replaces code with a call, or uses a declaration that is new or changed",
        NotMissed::CopyHasItAlready => "the copy already has the edit",
        NotMissed::WouldNotCompile => "the edit uses a variable or a method that the copy lacks",
        NotMissed::CopyDiffersThere => "the copy does not have the code that was edited",
        NotMissed::TellsThemApart => "the edit changes a word that is in the name of only one of the two methods",
        NotMissed::Harmless(reason) => harmless(reason),
    }
}

fn harmless(reason: Harmless) -> &'static str {
    match reason {
        Harmless::TooLarge => "the edit is too large to be a fix",
        Harmless::Respelling => "the edit only writes the same value or operation in another way",
        Harmless::RemovesACheck => "the edit only removes a check or a declaration",
        Harmless::Restructuring => {
            "the edit extracts or inlines a variable, names a literal, or simplifies a condition"
        }
        Harmless::NewerIdiom => "the edit only replaces calls with other calls",
        Harmless::NoEffect => "nothing that the edit adds or removes changes a result",
    }
}

fn not_left_over(reason: NotLeftOver) -> &'static str {
    match reason {
        NotLeftOver::RenamedTooSeldom => "the copy replaces the name in too few places",
        NotLeftOver::RenamedInSeveralWays => "the copy replaces the name with several different names",
        NotLeftOver::OtherThing => "the name that was kept stands for something else",
        NotLeftOver::NewNameInOriginal => "the original has the new name too",
        NotLeftOver::Repeated => "the statement stands twice, once with each name",
    }
}
