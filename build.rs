//! Lists the languages in `locales/` and the lessons' translations, and gives each English message a Rust name.
//!
//! So a new language needs files and no code. The compiler refuses a message that does not exist or is given the
//! wrong arguments, and warns of one that nothing uses.
//!
//! To add a message, put it in each language's `locales/LANGUAGE/FOLDER.ftl` and call `tr!(its_id, name = value)`.
//!
//! To add a language, copy `locales/en` to a folder named for it, and translate the Fluent files. A lesson's
//! translation is `lessons/NAME.LANGUAGE.md`. A test fails on a glyph that the fonts lack, and
//! `src/figure/fonts/subset.py` makes the fonts again with every glyph in use.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// Adds the name of each `$argument` in a message.
fn add_arguments<'a>(pattern: &Pattern<&'a str>, found: &mut BTreeSet<&'a str>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        if let InlineExpression::VariableReference { id } = inline {
            found.insert(id.name);
        }
        if let Expression::Select { variants, .. } = expression {
            for variant in variants {
                add_arguments(&variant.value, found);
            }
        }
    }
}

/// Each message of a language, with its arguments.
fn messages(files: &[PathBuf]) -> Result<Vec<(String, BTreeSet<String>)>> {
    let mut found = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(file)?;
        let resource = fluent_syntax::parser::parse(text.as_str())
            .map_err(|(_, faults)| format!("{}: {faults:?}", file.display()))?;
        for entry in &resource.body {
            let Entry::Message(message) = entry else { continue };
            let mut arguments = BTreeSet::new();
            if let Some(pattern) = &message.value {
                add_arguments(pattern, &mut arguments);
            }
            found.push((message.id.name.to_owned(), arguments.into_iter().map(str::to_owned).collect()));
        }
    }
    Ok(found)
}

fn catalogue(root: &Path) -> Result<String> {
    let mut folders = sorted_entries(&root.join("locales"))?;
    folders.retain(|folder| folder.is_dir());
    folders.sort_by_key(|folder| file_name(folder) != "en");
    let mut english = Vec::new();
    let mut code = format!("const LANGUAGES: [(&str, &[&str]); {}] = [\n", folders.len());
    for folder in &folders {
        let mut files = sorted_entries(folder)?;
        files.retain(|file| has_extension(file, "ftl"));
        let texts: String = files.iter().map(|file| format!("include_str!({file:?}),")).collect();
        writeln!(code, "({:?}, &[{texts}]),", file_name(folder))?;
        if english.is_empty() {
            english = messages(&files)?;
        } else if let Some((id, _)) = messages(&files)?.iter().find(|message| !english.contains(message)) {
            return Err(format!("{}: English has no `{id}` with these arguments", folder.display()).into());
        }
    }
    let ids: Vec<&String> = english.iter().map(|(id, _)| id).collect();
    writeln!(code, "];\nstatic IDS: [&str; {}] = {ids:?};", ids.len())?;
    writeln!(code, "#[allow(non_upper_case_globals, non_camel_case_types)]\npub(crate) mod messages {{")?;
    for (index, (id, arguments)) in english.iter().enumerate() {
        if arguments.is_empty() {
            writeln!(code, "pub(crate) const {id}: super::Message = super::Message({index});")?;
        } else {
            // A struct with a field for each argument, which `tr!` must name in full.
            let fields: String = arguments.iter().map(|name| format!("#[allow(dead_code)] pub {name}: (),")).collect();
            writeln!(code, "pub(crate) struct {id} {{ {fields} }}")?;
            writeln!(
                code,
                "impl {id} {{ pub(crate) fn message(self) -> super::Message {{ super::Message({index}) }} }}"
            )?;
        }
    }
    Ok(code + "}\n")
}

/// `NAME.md` is a lesson in English, and `NAME.zh.md` the same in Chinese.
fn lessons(root: &Path) -> Result<String> {
    let files = sorted_entries(&root.join("lessons"))?;
    let mut code = String::from("&[\n");
    for file in files.iter().filter(|file| has_extension(file, "md")) {
        let name = file_name(&file.with_extension(""));
        if name.contains('.') {
            continue;
        }
        let mut translations = String::new();
        for other in &files {
            if let [stem, language, "md"] = file_name(other).split('.').collect::<Vec<&str>>()[..]
                && stem == name
            {
                write!(translations, "({language:?}, include_str!({other:?})),")?;
            }
        }
        writeln!(
            code,
            "BuiltinLesson {{ name: {name:?}, english: include_str!({file:?}), translations: &[{translations}] }},"
        )?;
    }
    Ok(code + "]\n")
}

fn main() -> Result<()> {
    let root = PathBuf::from(std::env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("catalogue.rs"), catalogue(&root)?)?;
    std::fs::write(out.join("lessons.rs"), lessons(&root)?)?;
    Ok(())
}
