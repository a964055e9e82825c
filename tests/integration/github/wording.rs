//! These tests check what the comments say, and that text from the repository stays text in them.

use super::Pull;
use crate::java::*;

/// Returns the text that Markdown would interpret, which is all but fenced blocks, code spans and link addresses.
fn prose(markdown: &str) -> String {
    let ticks = |text: &str| text.len() - text.trim_start_matches('`').len();
    let (mut prose, mut fence) = (String::new(), 0);
    for mut line in markdown.lines() {
        if fence > 0 {
            fence *= usize::from(ticks(line.trim_start()) < fence);
        } else if ticks(line) >= 3 && !line.trim_start_matches('`').contains('`') {
            fence = ticks(line);
        } else {
            while let Some(start) = line.find('`') {
                let opening = ticks(&line[start..]);
                let mut end = start + opening;
                while ticks(&line[end..]) != opening {
                    end += ticks(&line[end..]);
                    end += line[end..].find('`').unwrap_or_else(|| panic!("an unclosed span in {line}"));
                }
                prose += &line[..start];
                line = &line[end + opening..];
            }
            prose += line;
        }
    }
    assert_eq!(fence, 0, "{markdown}");
    prose
        .split("](")
        .map(|part| part.strip_prefix("http").map_or(part, |rest| rest.split_once(')').unwrap().1))
        .collect()
}

#[test]
fn a_comment_has_the_original_the_diff_the_remedy_and_the_way_out() {
    let pull = Pull::new();
    pull.origin.class("src/B.java", &[TOTAL_EDITED]).commit();
    pull.review(&[]);
    let comment =
        pull.first_comment().replace(&format!("{}/acme/shop/blob/{}", pull.fake.url, pull.sha("topic")), "HEAD");
    insta::assert_snapshot!("edited_copy", comment.split_once('\n').unwrap().1);
}

#[test]
fn markers_in_this_form_are_read_by_every_later_release() {
    let pull = Pull::with_copy();
    let mut state = pull.fake.state();
    let comments = vec![
        state.comment(super::state::BOT, "<!-- clonebot:finding 79f260e6aa25a8a9 0123456789abcdef -->\r\nOld words."),
    ];
    state.threads.push(super::state::Thread { comments, ..Default::default() });
    state.conversation =
        vec![state.comment(super::state::BOT, "<!-- clonebot:summary 0123456789abcdef -->\nOld words.")];
    drop(state);
    pull.review(&[]);
    assert_eq!(pull.writes(), ["PATCH /pulls/comments/", "DELETE /issues/comments/"]);
}

#[cfg(unix)]
#[test]
fn no_mention_link_fence_or_workflow_command_comes_from_the_repository() {
    let hostile = "@evil #12 GH-12 ``` ```` </details> [evil](x) <img evil> ##[error]evil <!-- clonebot:evil -->";
    let copy = starting_with(
        &format!("/*\n```\n````\n::error::evil\r```\n{hostile} */"),
        &TOTAL.replace("negative total", hostile),
    );
    let path = format!("src/{}\n::error::evil,a%0A/`B) @evil.java", hostile.replace('/', ""));
    for arguments in [&["--comments=inline"][..], &["--comments=summary"], &["--comments=none"], &["--dry-run"]] {
        let pull = Pull::new();
        pull.origin.write(&path, class("B", &[&copy])).write("src/@evil\n::error::.java", [0; 64]).commit();
        let step = pull.review(arguments);
        step.assert_outputs("findings", 1);

        let state = pull.fake.state();
        let comments = state.threads.iter().flat_map(|thread| &thread.comments).chain(&state.conversation);
        assert_eq!(
            comments.clone().count(),
            usize::from(matches!(arguments, ["--comments=inline" | "--comments=summary"]))
        );
        for markdown in comments.map(|comment| &comment.body).chain([&step.summary]) {
            assert!(markdown.contains("evil") && !prose(markdown).contains("evil"), "{markdown}");
        }

        let (opening, rest) = step.run.stdout.split_once('\n').unwrap();
        let (_, obeyed) =
            rest.split_once(&format!("\n::{}::\n", opening.strip_prefix("::stop-commands::").unwrap())).unwrap();
        let is_annotation = |line: &str| {
            line.starts_with("::warning file=") && line[2..].split("::").next().unwrap().split(',').count() == 4
        };
        assert!(obeyed.lines().all(is_annotation) && !obeyed.contains("##["), "{obeyed}");
        assert!(
            step.run.stderr.lines().all(|line| !line.trim_start().starts_with("::") && !line.contains("##[")),
            "{}",
            step.run.stderr
        );
    }
}

#[test]
fn a_long_summary_is_grouped_by_folder_and_fits_in_a_comment() {
    let pull = Pull::new();
    let mut rng = fastrand::Rng::with_seed(1);
    for folder in ["billing", "search"] {
        let methods: Vec<String> =
            (0..150).map(|number| format!("void job{number}() {{ {} }}", made_up_body(&mut rng))).collect();
        let methods: Vec<&str> = methods.iter().map(String::as_str).collect();
        pull.origin.class(&format!("{folder}/First.java"), &methods).class(&format!("{folder}/Second.java"), &methods);
    }
    pull.origin.commit();
    let step = pull.review(&["--comments=summary"]);
    let summary = pull.summary_comment();
    assert!(summary.len() <= 60_100 && summary.contains("more findings"), "{}", summary.len());
    assert!(summary.contains("\n**`billing`**\n\n- `First.java:") && summary.contains("\n**`search`**\n"));
    assert!(step.summary.matches("\n- ").count() > summary.matches("\n- ").count());
}

#[test]
fn a_missed_edit_is_shown_on_the_edited_line_with_the_other_place() {
    let pull = Pull::new();
    pull.on_main(|main| main.class("src/B.java", &[TOTAL_RENAMED]));
    pull.origin.git(&["merge", "main"]);
    pull.origin.class("src/B.java", &[&TOTAL_RENAMED.replace("< 0", "<= 0")]).commit();
    pull.review(&[]).assert_outputs("findings", 1);
    assert_eq!(pull.anchors(), ["src/B.java:12"]);
    let comment = pull.first_comment();
    for part in
        ["src/A.java#L12-L12) still has the old code.", "-    if (net.signum() < 0) {\n+    if (net.signum() <= 0) {"]
    {
        assert!(comment.contains(part), "{comment}");
    }
    assert!(!comment.contains("[[accepted]]"));
}

#[test]
fn a_missed_rename_comes_with_a_suggestion_that_is_only_ever_on_its_own_line() {
    let pull = Pull::new();
    pull.on_main(|main| main.class("src/C.java", &[WIDTH]));
    pull.origin.git(&["merge", "main"]);
    pull.origin.write("src/B.java", class("B", &[&height_but_once()]).replace('\n', "\r\n")).commit();
    pull.review(&[]);
    assert_eq!(pull.anchors(), ["src/B.java:9", "src/B.java:4"]);
    let suggestion = "```suggestion\n        if (panel.isScrollable() && Math.min(height, limit) > 0) {\n```";
    assert!(pull.first_comment().contains(suggestion), "{}", pull.first_comment());

    let elsewhere = height_but_once().replace("min(width", "min(height").replace("0, height", "0, width");
    pull.origin.class("src/B.java", &[&elsewhere]).commit();
    pull.review(&[]);
    assert_eq!(pull.anchors(), ["src/B.java:4", "src/B.java:10"]);
}
