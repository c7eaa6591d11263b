//! What `--out` may replace, and what its name says of the format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Desk;

/// Two steps of explicit Euler on the scenario of [`desk`], by hand.
const RESULTS: &str = "t,x\n0,1\n0.5,1\n1,0.75\n";

fn desk() -> Desk {
    let desk = Desk::new();
    let scenario = "dt = 0.5\nsteps = 2\nmethods = ['euler', 'my.rule']\n[oscillator]\nomega = 1\n";
    std::fs::create_dir(desk.path("hand")).unwrap();
    for (name, text) in [
        ("scenario.toml", scenario),
        ("scenario.txt", scenario),
        ("my.rule", "x += v * dt"),
        ("other.rule", "x += 2 * v * dt"),
        ("roster.csv", "id\ns1\ns2\n"),
        ("hand/s1.csv", RESULTS),
        ("hand/s2.csv", RESULTS),
        ("results.txt", RESULTS),
    ] {
        desk.write(name, text);
    }
    desk
}

/// Everything under a folder, with the bytes of each file.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.is_symlink() {
            found.extend(contents(&path));
        }
        found.insert(path.clone(), std::fs::read(&path).unwrap_or_default());
    }
    found
}

#[track_caller]
fn refuses_and_writes_nothing(desk: &Desk, arguments: &str, words: &str) {
    let before = contents(&desk.path(""));
    desk.refuses(arguments, words);
    assert!(contents(&desk.path("")) == before, "{arguments}");
}

#[test]
fn no_command_replaces_a_file_that_it_reads() {
    let desk = desk();
    desk.ok("plot scenario.toml --out figure.svg");
    desk.ok("plot scenario.toml --all svg --out all");
    let font = concat!(env!("CARGO_MANIFEST_DIR"), "/src/figure/fonts/SpringlabMono-Regular.ttf");
    std::fs::copy(font, desk.path("font.pdf")).unwrap();
    std::fs::create_dir(desk.path("mine-handout-figures")).unwrap();
    std::fs::copy(desk.path("figure.svg"), desk.path("mine-handout-figures/01.svg")).unwrap();
    desk.write("mine.md", "# Mine\n## One\n![A figure](mine-handout-figures/01.svg)\n");
    for arguments in [
        "run scenario.toml --out scenario.toml",
        "run scenario.txt --out scenario.txt",
        "run scenario.txt --format csv --out hand/../scenario.txt",
        "run scenario.toml --out my.rule",
        "run oscillator --methods other.rule --out other.rule",
        "explain scenario.txt --out ./scenario.txt",
        "analyze scenario.txt --out scenario.txt",
        "plot figure.svg --style slides --out figure.svg",
        "plot oscillator --font-file font.pdf --out font.pdf",
        "plot all/scenario.toml --set damping=3 --all --out all",
        "plot all/scenario.toml --set damping=3 --all --out all/new/..",
        "plot all/drift.svg --all svg --out all",
        "check scenario.toml results.txt --out results.txt",
        "check scenario.toml my.rule --format json --out my.rule",
        "check figure.svg results.txt --out figure.svg",
        "mark scenario.toml hand --roster roster.csv --out roster.csv",
        "mark scenario.txt hand --out scenario.txt",
        "lessons export mine.md --format md --out .",
    ] {
        refuses_and_writes_nothing(&desk, arguments, "springlab reads this file");
    }
    refuses_and_writes_nothing(&desk, "plot scenario.toml --set damping=3 --all --out .", "scenario.toml: ");
    refuses_and_writes_nothing(&desk, "plot oscillator --all --out .", "no earlier export");
    // What is no input is replaced as before.
    desk.ok("plot scenario.toml --set damping=3 --all svg --out all");
    assert!(String::from_utf8(desk.read("all/scenario.toml")).unwrap().contains("damping = 3"));
}

#[cfg(unix)]
#[test]
fn a_link_or_a_whole_path_to_an_input_is_the_same_file() {
    let desk = desk();
    std::os::unix::fs::symlink("scenario.txt", desk.path("soft.txt")).unwrap();
    std::os::unix::fs::symlink(".", desk.path("here")).unwrap();
    std::fs::hard_link(desk.path("scenario.txt"), desk.path("hard.txt")).unwrap();
    for other in ["soft.txt", "hard.txt", "here/scenario.txt", desk.path("scenario.txt").to_str().unwrap()] {
        refuses_and_writes_nothing(&desk, &format!("run scenario.txt --out {other}"), "reads this file");
        refuses_and_writes_nothing(&desk, &format!("run {other} --out scenario.txt"), "reads this file");
    }
}

#[test]
fn mark_replaces_only_its_own_earlier_table_and_pages() {
    let desk = desk();
    desk.write("hand.zip", "PK\x05\x06");
    desk.write("empty.csv", "");
    desk.write("graded.csv", "file,student,verdict,method,slip,first_bad_step,steps_covered,grade\n");
    // The first is what a shell makes of `--out hand/*.csv`.
    for paths in
        ["hand/s1.csv hand/s2.csv", "hand/s1.csv hand", "hand.zip hand.zip", "empty.csv hand", "graded.csv hand"]
    {
        refuses_and_writes_nothing(&desk, &format!("mark scenario.toml --out {paths}"), "no earlier table of marks");
    }
    let marking = "mark scenario.toml hand --roster roster.csv --out hand/marks.csv --feedback hand";
    desk.write("hand/s2.html", "<p>My report</p>");
    refuses_and_writes_nothing(&desk, marking, "s2.html: ");
    std::fs::remove_file(desk.path("hand/s2.html")).unwrap();
    for more in ["--excel --lang zh", "", ""] {
        desk.ok(&format!("{marking} {more}"));
        let table = String::from_utf8(desk.read("hand/marks.csv")).unwrap();
        assert_eq!(
            table.lines().skip(1).map(|line| &line[..14]).collect::<Vec<_>>(),
            ["hand/s1.csv,s1", "hand/s2.csv,s2"]
        );
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let desk = desk();
    desk.ok("plot oscillator --methods rk4 --all svg --out all");
    let mut permissions = desk.path("all/steps.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("all/steps.csv"), permissions).unwrap();
    for arguments in ["run undamped --out all/steps.csv", "plot undamped --methods rk4 --all svg --out all"] {
        refuses_and_writes_nothing(&desk, arguments, "steps.csv: it is read-only");
    }
}

#[test]
fn a_file_has_the_format_that_its_name_says_or_is_refused() {
    let desk = desk();
    for (arguments, words) in [
        ("mark scenario.toml hand --out marks.xlsx", "as a .xlsx file"),
        ("mark scenario.toml hand --out marks.json", "one of: .csv"),
        ("mark scenario.toml hand --feedback pages.html", "a folder"),
        ("run oscillator --out a.pdf", "as a .pdf file"),
        ("run oscillator --format csv --out a.TSV", "as a .tsv file"),
        ("run oscillator --format json --out a.csv", "the name asks for csv, but --format asks for json"),
        ("run oscillator --format table --out a.json", "--format asks for table"),
        ("run oscillator --wide --out a.json", "only CSV"),
        ("analyze oscillator --out a.csv", "as a .csv file"),
        ("explain oscillator --out a.tex", "as a .tex file"),
        ("check scenario.toml results.txt --out a.csv", "as a .csv file"),
        ("check scenario.toml results.txt --format text --out a.json", "--format asks for text"),
        ("plot oscillator --all --out figures.zip", "a folder"),
        ("lessons export 1 --format pdf --out handout.pdf", "a folder"),
    ] {
        refuses_and_writes_nothing(&desk, arguments, words);
    }
    for (arguments, name, start) in [
        ("check scenario.toml results.txt", "c.json", "{"),
        ("check scenario.toml results.txt", "c.pdf", "%PDF"),
        ("analyze scenario.toml", "a.JSON", "{"),
        ("run scenario.toml", "r.csv", "method,step,t,"),
        ("run scenario.toml --format csv", "r.dat", "method,step,t,"),
        ("run scenario.toml --format json", "tmp.Ab3xYz", "{"),
        ("run scenario.toml", "dt0.5", "2 steps"),
        ("mark scenario.toml hand", "marks.txt", "file,student,"),
    ] {
        desk.ok(&format!("{arguments} --out {name}"));
        assert!(desk.read(name).starts_with(start.as_bytes()), "{name}");
    }
}
