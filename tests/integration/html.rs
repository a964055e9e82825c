//! These tests open the output of `--format html` in a real browser.

use serde_json::{Value, json};

use crate::java::*;
use crate::repo::{Repo, Run};

const HOSTILE: &str = "</script><script>document.title = 'taken'</script><!--<img src=x>";

fn with_three_groups() -> Repo {
    let (folder, hostile) = (Repo::plain(), TOTAL.replace("negative total: ", HOSTILE));
    folder.class("shop/A.java", &[&hostile, SETTINGS]).class("shop/B.java", &[TOTAL_EDITED, SMALL]);
    folder.class("<b>&io/C.java", &[SETTINGS, RETRY]).class("<b>&io/D.java", &[RETRY]);
    folder
}

/// Runs `script` in the folder's report, and returns its result. The script is the body of an async function.
pub fn in_browser(folder: &Repo, report: &str, script: &str) -> Value {
    let driver = format!(
        "<script>(async () => {{ {script} }})().catch(String).then((result) => {{
            document.body.textContent = 'RESULT ' + encodeURIComponent(JSON.stringify(result)) + ' END' }})</script></body>"
    );
    let page = folder.outside("report.html");
    std::fs::write(&page, report.replace("</body>", &driver)).unwrap();
    let mut browser = folder.command(std::env::var_os("CHROMIUM").expect("CHROMIUM names the browser"));
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-sync",
    ]);
    browser.args(["--disable-component-update", "--virtual-time-budget=5000", "--dump-dom"]);
    // The browser will not start as root with its sandbox on.
    browser.args((Run::of(folder.command("id").arg("-u")).stdout.trim() == "0").then_some("--no-sandbox"));
    let run =
        Run::of(browser.arg(format!("--user-data-dir={}", folder.outside("profile"))).arg(format!("file://{page}")));
    let result = run.stdout.rsplit_once("RESULT ").and_then(|(_, rest)| rest.split_once(" END")).expect(&run.stderr).0;
    serde_json::from_str(&percent_encoding::percent_decode_str(result).decode_utf8_lossy()).unwrap()
}

#[cfg(unix)]
#[test]
fn the_page_needs_no_other_file_and_counts_each_duplicated_line_once() {
    let page = with_three_groups().run(&["scan", "--all", "--format=html"]).stdout;
    assert!(!page.contains("http://") && !page.contains("https://") && !page.contains("<b>&io"));
    assert_eq!(page.matches("</script>").count(), 2);
    // The three groups each have two methods, of 14, 12 and 13 lines. The other lines are 4 more in each file, 3 of
    // `SMALL` and 3 blank ones.
    assert!(page.contains(">78.0%<") && page.contains("78 of 100."), "{}", &page[page.find("<body>").unwrap()..]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs CHROMIUM"]
fn filters_work_and_source_stays_text() {
    let folder = with_three_groups();
    let script = "
        const shown = () => findings.filter((finding) => finding.checkVisibility()).map((finding) => finding.dataset.kind);
        const set = (id, value, event) => { byId(id).value = value; byId(id).dispatchEvent(new Event(event)); return shown(); };
        const seen = { all: shown(), path: set('path', 'SHOP/', 'input'), both: set('kind', 'exact', 'change') };
        seen.count = byId('count').value;
        set('kind', '', 'change');
        document.querySelector('[data-path^=\"<b>\"]').click();
        seen.folder = shown();
        set('path', '', 'input');
        const edited = document.querySelector('[data-kind=edited]');
        edited.querySelector('summary').click();
        await new Promise((done) => setTimeout(done, 100));
        seen.literal = [...edited.querySelectorAll('mark.renamed')].map((mark) => mark.textContent).find((text) => text.includes('<'));
        return { ...seen, canvases: edited.querySelectorAll('canvas').length, title: document.title, images: document.images.length };";
    assert_eq!(
        in_browser(&folder, &folder.run(&["scan", "--all", "--format=html"]).stdout, script),
        json!({
            "all": ["exact", "edited", "exact"],
            "path": ["exact", "edited"],
            "both": ["exact"],
            "count": "1 of 3",
            "folder": ["exact", "exact"],
            "literal": format!("\"{HOSTILE}\""),
            "canvases": 6,
            "title": "Duplicated code in repo",
            "images": 0,
        })
    );
}
