//! These tests check that the generated parts of `docs/` match what the binary says.
//! `UPDATE_DOCS=1 cargo test references` writes those parts.

use std::path::Path;

use serde_json::Value;

use crate::repo::{Repo, Run, text};

fn check(name: &str, generate: impl Fn(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    let stored = std::fs::read_to_string(&path).unwrap_or_default();
    let current = generate(&stored);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(stored == current, "docs/{name} is stale: run `UPDATE_DOCS=1 cargo test references`");
    }
}

/// Returns the help of the command with these words, and then that of each of its subcommands.
fn help(folder: &Repo, words: &[&str]) -> String {
    let help = folder.run(&[words, &["-h"]].concat()).stdout.replace("clonebot.exe", "clonebot");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let below = listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let sections: String = below.map(|name| self::help(folder, &[words, &[name]].concat())).collect();
    format!("\n## {}\n\n```text\n{help}```\n{sections}", [&["clonebot"], words].concat().join(" "))
}

fn rows(table: &Value, prefix: &str) -> String {
    let keys = table["properties"].as_object().unwrap().iter().map(|(key, setting)| match setting.get("properties") {
        Some(_) => rows(setting, &format!("{key}.")),
        None => {
            let default = setting.get("default").map(|value| format!("`{value}`")).unwrap_or_default();
            format!("| `{prefix}{key}` | {default} | {} |\n", text(&setting["description"]))
        }
    });
    keys.collect()
}

#[test]
fn the_command_reference_is_current() {
    let preamble = "# Command reference\n\nGenerated from the binary. [Usage](usage.md) says what the results mean.\n";
    check("commands.md", |_| preamble.to_owned() + &help(&Repo::plain(), &[]));
}

#[test]
fn the_schema_and_the_table_of_settings_are_current() {
    const HEAD: &str = "| Key | Default | Meaning |\n| --- | --- | --- |\n";
    let schema = Repo::plain().run(&["schema"]);
    check("clonebot.schema.json", |_| schema.stdout.clone());
    check("configuration.md", |stored| {
        let (before, rest) = stored.split_once(HEAD).unwrap();
        format!("{before}{HEAD}{}\n{}", rows(&schema.json(), ""), rest.split_once("\n\n").unwrap().1)
    });
}

#[test]
fn the_schema_takes_and_refuses_what_clonebot_does() {
    let folder = Repo::plain();
    let validator = jsonschema::validator_for(&folder.run(&["schema"]).json()).unwrap();
    let example = include_str!("../../docs/configuration.md").split("```").nth(1).unwrap().trim_start_matches("toml");
    let wrong = ["min-token = 60", "min-tokens = 5", "rules.clones = false", "sensitivity = 'max'", "exclude = 'a'"];
    for (settings, is_valid) in wrong.map(|settings| (settings, false)).into_iter().chain([(example, true)]) {
        assert_eq!(validator.is_valid(&toml::from_str(settings).unwrap()), is_valid, "{settings}");
        assert_eq!(folder.write("clonebot.toml", settings).run(&["scan", "--all"]).code == 0, is_valid, "{settings}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_options() {
    let folder = Repo::plain();
    folder.write("completions", folder.run(&["completions", "bash"]).stdout);
    let typed = "source completions; COMP_WORDS=(clonebot scan --st); COMP_CWORD=2; _clonebot clonebot --st scan";
    let run = Run::of(folder.command("bash").args(["-c", &format!("{typed}; echo \"${{COMPREPLY[@]}}\"")]));
    assert_eq!(run.stdout, "--staged\n");
}
