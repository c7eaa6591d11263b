//! The manual: its commands run and print what it shows, its links lead somewhere, and it stays short.
//!
//! Each page runs from top to bottom in an empty folder of its own.
//!
//! - A `console` block has `$ command` lines, each followed by what it prints. A line `…` stands for any lines.
//! - Each line of an `sh` block, and each code span that starts with `springlab `, must succeed.
//! - A block with a second word after its fence is saved under that name.
//! - Any other `toml` block is a scenario, and an `equations` block is the text of `--equations`.

use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::Desk;
use crate::tools::{has_tex, python};

const MOST_WORDS: usize = 20_000;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The README and every page in `docs`, with its text.
pub(crate) fn pages() -> Vec<(PathBuf, String)> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.chain([root().join("README.md")]).map(|page| (page.clone(), std::fs::read_to_string(page).unwrap())).collect()
}

fn events(text: &str) -> Vec<Event<'_>> {
    Parser::new_ext(text, Options::ENABLE_TABLES).collect()
}

/// The words from the start of these events up to `end`.
fn text_until(events: &[Event], end: impl Fn(&TagEnd) -> bool) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(tag) if end(tag)));
    let words = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        Event::SoftBreak => Some(" "),
        _ => None,
    });
    words.collect()
}

/// A command of the manual, with what the manual says that it prints.
enum Example {
    File { name: String, text: String },
    Command { line: String, shown: Option<String> },
}

fn examples(page: &str) -> Vec<Example> {
    let succeeding = |line: &str| Example::Command { line: line.to_owned(), shown: None };
    let events = events(page);
    let mut examples = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let fence = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) => fence,
            Event::Code(span) if span.starts_with("springlab ") => {
                examples.push(succeeding(span));
                continue;
            }
            _ => continue,
        };
        let text = text_until(&events[index..], |tag| *tag == TagEnd::CodeBlock);
        match fence.split_whitespace().collect::<Vec<&str>>()[..] {
            [_, name] => examples.push(Example::File { name: name.to_owned(), text }),
            ["toml"] => examples.extend([
                Example::File { name: "shown.toml".to_owned(), text },
                succeeding("springlab run shown.toml"),
            ]),
            ["equations"] => examples
                .push(succeeding(&shlex::try_join(["springlab", "run", "--dt", "0.1", "--equations", &text]).unwrap())),
            ["sh"] => examples.extend(text.replace("\\\n", "").lines().map(succeeding)),
            ["console"] => {
                for entry in format!("\n{}", text.replace("\\\n", "")).split("\n$ ").skip(1) {
                    let (line, shown) = entry.split_once('\n').unwrap_or((entry, ""));
                    examples.push(Example::Command { line: line.to_owned(), shown: Some(shown.to_owned()) });
                }
            }
            _ => {}
        }
    }
    examples
}

/// Every command line of the manual.
pub(crate) fn commands() -> Vec<String> {
    let examples = pages().into_iter().flat_map(|(_, text)| examples(&text));
    examples.filter_map(|example| if let Example::Command { line, .. } = example { Some(line) } else { None }).collect()
}

fn is_shown(printed: &[&str], shown: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["…", rest @ ..] => (0..=printed.len()).any(|skipped| is_shown(&printed[skipped..], rest)),
        [line, rest @ ..] => printed.first() == Some(line) && is_shown(&printed[1..], rest),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A line that builds or tests the project cannot be run from inside its tests. The scripts that it names must exist.
fn builds_the_project(line: &str) -> bool {
    let scripts: Vec<&str> = line.split(' ').filter(|word| word.ends_with(".sh") || word.starts_with(".ci/")).collect();
    scripts.iter().for_each(|script| assert!(root().join(script).is_file(), "{script} does not exist"));
    !scripts.is_empty() || line.split([' ', '(']).any(|word| ["cargo", "npm"].contains(&word))
}

/// Runs a line in a shell, and says what is wrong with the outcome.
fn fault_of(desk: &Desk, line: &str, shown: Option<&str>) -> Option<String> {
    let line = match line.strip_prefix("python3 ") {
        Some(script) => format!("{} {script}", python()?),
        None if builds_the_project(line) || (line.starts_with("pdflatex ") && !has_tex()) => return None,
        None => line.to_owned(),
    };
    let programs = Path::new(env!("CARGO_BIN_EXE_springlab")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{line}")]).current_dir(desk.path(""));
    shell.env_clear().env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    let output = shell.env("HOME", desk.path("")).env("LC_ALL", "C").env("MPLBACKEND", "agg").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let is_right = match shown {
        Some(shown) => is_shown(&lines(&printed), &lines(shown)),
        None => output.status.success() || printed.starts_with("error: there is no display"),
    };
    (!is_right).then(|| format!("$ {line}\n{}", lines(&printed).into_iter().take(40).collect::<Vec<&str>>().join("\n")))
}

#[test]
#[cfg_attr(windows, ignore = "the manual is written for a POSIX shell")]
fn every_command_runs_and_prints_what_is_shown() {
    let mut faults = Vec::new();
    for (page, text) in pages() {
        let desk = Desk::new();
        for example in examples(&text) {
            match example {
                Example::File { name, text } => {
                    std::fs::create_dir_all(desk.path(&name).parent().unwrap()).unwrap();
                    desk.write(&name, &text);
                }
                Example::Command { line, shown } => {
                    let fault = fault_of(&desk, &line, shown.as_deref());
                    faults.extend(fault.map(|fault| format!("{}\n{fault}", page.display())));
                }
            }
        }
    }
    assert!(commands().len() >= 50, "the commands were not found");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs a POSIX shell")]
fn a_changed_output_or_a_failing_command_is_a_fault() {
    let desk = Desk::new();
    let count = "printf '1\\n2\\n3\\n'";
    assert_eq!(fault_of(&desk, count, Some("1\n…\n3")), None);
    for shown in ["1\n3", "1\n2", "…\n2"] {
        assert!(fault_of(&desk, count, Some(shown)).is_some(), "{shown}");
    }
    assert!(fault_of(&desk, "springlab run nothing", None).is_some());
}

/// The anchors that GitHub gives to the headings of a page.
fn anchors(page: &str) -> Vec<String> {
    let events = events(page);
    let starts = (0..events.len()).filter(|&index| matches!(events[index], Event::Start(Tag::Heading { .. })));
    let headings = starts.map(|index| text_until(&events[index..], |tag| matches!(tag, TagEnd::Heading(_))));
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let changelog = root().join("CHANGELOG.md");
    let mut broken = Vec::new();
    for (page, text) in pages().into_iter().chain([(changelog.clone(), std::fs::read_to_string(changelog).unwrap())]) {
        for event in events(&text) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) = event else {
                continue;
            };
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&std::fs::read_to_string(&target).unwrap()).iter().any(|found| found == anchor);
            if !(link.contains("://") || target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_readme_has_no_word_that_the_glossary_must_explain() {
    let glossary = std::fs::read_to_string(root().join("docs/glossary.md")).unwrap();
    let glossary = events(&glossary);
    let starts = (0..glossary.len()).filter(|&index| glossary[index] == Event::Start(Tag::Strong));
    let terms: Vec<String> =
        starts.map(|index| text_until(&glossary[index..], |tag| *tag == TagEnd::Strong).to_lowercase()).collect();
    assert!(terms.iter().any(|term| term == "lane"), "{terms:?}");
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    let (mut prose, mut is_code) = (String::from(" "), false);
    for event in events(&readme) {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => is_code = !is_code,
            Event::Text(text) if !is_code => {
                let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
                prose.extend(words.map(|word| word.to_lowercase() + " "));
            }
            _ => {}
        }
    }
    let forms =
        |term: &String| [format!(" {term} "), format!(" {term}s "), format!(" {}ies ", term.trim_end_matches('y'))];
    let used: Vec<&String> = terms.iter().filter(|term| forms(term).iter().any(|form| prose.contains(form))).collect();
    assert!(used.is_empty(), "{used:?}");
}

#[test]
fn the_manual_stays_short() {
    let words: usize = pages().iter().map(|(_, text)| text.split_whitespace().count()).sum();
    assert!(words <= MOST_WORDS, "{words} words");
}
