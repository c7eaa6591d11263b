//! Rules that the source tree keeps: imports run one way, few files ask which kind of system they have, and the fonts can show every message.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A module imports only from those before it. `docs/architecture.md` says what each is for.
const LAYERS: &[&str] = &[
    "base",
    "formula",
    "numerics",
    "figure",
    "system",
    "reference",
    "methods",
    "scenario",
    "run",
    "analysis",
    "homework",
    "plots",
    "document",
    "app",
    "cli",
    "dev",
];

/// Each file under `folder` with this extension, and its text.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    let mut found = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|found| found == extension) {
            let text = std::fs::read_to_string(&path).unwrap();
            found.push((path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().to_owned(), text));
        }
    }
    found
}

/// The product's code: no comments, and no tests.
fn code() -> Vec<(PathBuf, String)> {
    let strip = |text: String| {
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    let product = files("src", "rs").into_iter().filter(|(path, _)| {
        !path.to_string_lossy().contains("tests") && !path.ends_with("samples.rs") && !path.ends_with("monkey.rs")
    });
    product.map(|(path, text)| (path, strip(text))).collect()
}

#[test]
fn imports_run_one_way() {
    let rank = |module: &str| LAYERS.iter().position(|layer| *layer == module);
    for (path, text) in code() {
        let module = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("{module} has no layer"));
        for rest in text.split("crate::").skip(1) {
            let group = rest.strip_prefix('{').map(|group| group.split(';').next().unwrap());
            let words = group.unwrap_or(rest).split(|c: char| !c.is_alphanumeric() && c != '_');
            for used in words.take(if group.is_some() { usize::MAX } else { 1 }) {
                assert!(rank(used) <= Some(own), "{} imports {used}", path.display());
            }
        }
        assert!(own >= rank("app").unwrap() || !text.contains("egui"), "{} uses egui", path.display());
        assert!(module == "cli" || !text.contains("clap"), "{} uses clap", path.display());
    }
}

#[test]
fn the_files_of_homework_import_one_another_in_no_circle() {
    let files = code().into_iter().filter(|(path, _)| path.starts_with("src/homework") && !path.ends_with("mod.rs"));
    let mut left: Vec<(String, String)> =
        files.map(|(path, text)| (path.file_stem().unwrap().to_str().unwrap().to_owned(), text)).collect();
    assert!(left.len() > 10);
    let imports = |text: &str, name: &str| {
        let paths = text.split("super::").skip(1).map(|rest| rest.split([';', ':', '(']).next().unwrap());
        paths.flat_map(|path| path.split(['{', '}', ',', ' '])).any(|word| word == name)
    };
    while let Some(leaf) = left.iter().position(|(_, text)| left.iter().all(|(name, _)| !imports(text, name))) {
        left.remove(leaf);
    }
    assert_eq!(left.into_iter().map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

/// The others ask its `Layout`, or go through `Ode`.
#[test]
fn at_most_twenty_files_ask_whether_they_have_particles_or_equations() {
    let questions = [".as_particles(", ".as_equations(", "SystemKind::", "Dynamics::", "ParticleRun::of("];
    let asking = code().into_iter().filter(|(_, text)| questions.iter().any(|question| text.contains(question)));
    let paths: Vec<PathBuf> = asking.map(|(path, _)| path).collect();
    assert!((1..=20).contains(&paths.len()), "{paths:#?}");
}

#[test]
fn the_fonts_have_every_character_of_the_messages_and_lessons() {
    let read = |name: &str| {
        std::fs::read(format!("{}/src/figure/fonts/Springlab{name}.ttf", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let fonts = [read("Sans-Regular"), read("CJK-Regular")];
    let faces = [0, 1].map(|index| ttf_parser::Face::parse(&fonts[index], 0).unwrap());
    let mut texts: Vec<String> = files("locales", "ftl").into_iter().map(|(_, text)| text).collect();
    texts.extend(["md", "rule", "toml"].iter().flat_map(|extension| files("lessons", extension)).map(|(_, text)| text));
    let used: BTreeSet<char> = texts.iter().flat_map(|text| text.chars()).filter(|c| !c.is_control()).collect();
    assert_eq!(
        used.into_iter().filter(|&c| faces.iter().all(|face| face.glyph_index(c).is_none())).collect::<String>(),
        ""
    );
}
