//! Arguments as people type or paste them, respelt before clap reads them.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command};

use crate::base::text::{names, plain, plain_text};

/// Flags whose values hold paths or the user's own words.
const VERBATIM: &[&str] = &[
    "equations",
    "kind",
    "rows",
    "out",
    "title",
    "methods",
    "set",
    "vary",
    "keep",
    "track",
    "address",
    "columns",
    "x",
    "y",
    "x-range",
    "y-range",
    "x-scale",
    "y-scale",
    "x-label",
    "y-label",
    "name",
    "colour",
    "note",
    "font-file",
    "hide",
    "roster",
    "feedback",
];

/// Commands, flags and the values that are keywords or numbers may be in any case, with `-` or `_`,
/// and with full-width or typeset signs. Whatever is not recognised stays as it is.
pub(super) fn respell(mut root: Command, arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    root.build();
    let mut command: &Command = &root;
    let mut awaited: Option<&Arg> = None;
    let mut arguments = arguments.into_iter();
    let mut respelt: Vec<OsString> = arguments.next().into_iter().collect();
    while let Some(argument) = arguments.next() {
        let flag = awaited.take();
        let text = argument.to_str().unwrap_or_default();
        let (name, value) =
            crate::base::text::split_at_mark(text, '=').map_or((text, None), |(name, value)| (name, Some(value)));
        let is_named = |known: &&Arg| {
            let bare = name.trim_start_matches(|c| plain(c) == '-');
            bare.len() < name.len()
                && known
                    .get_long()
                    .into_iter()
                    .chain(known.get_all_aliases().unwrap_or_default())
                    .any(|long| names::same(long, bare))
        };
        let is_called = |known: &&Command| {
            std::iter::once(known.get_name()).chain(known.get_all_aliases()).any(|known| names::same(known, text))
        };
        let better = if text == "--" {
            respelt.extend([argument].into_iter().chain(arguments));
            break;
        } else if let Some(flag) = flag {
            Some(value_of(flag, text)).filter(|_| !text.is_empty())
        } else if let Some(flag) = command.get_arguments().find(is_named) {
            let needs_value = flag.get_num_args().is_some_and(|count| count.min_values() > 0);
            awaited = Some(flag).filter(|_| value.is_none() && needs_value);
            let value = value.map(|value| format!("={}", value_of(flag, value)));
            flag.get_long().map(|long| format!("--{long}{}", value.unwrap_or_default()))
        } else if let Some(inner) = command.get_subcommands().find(is_called) {
            // A file of that name is meant as a file, unless it is spelt just as the command is.
            let is_meant = inner.get_name() == text || !Path::new(text).is_file();
            command = if is_meant { inner } else { command };
            is_meant.then(|| inner.get_name().to_owned())
        } else {
            None
        };
        respelt.push(better.map_or(argument, OsString::from));
    }
    respelt
}

fn value_of(flag: &Arg, typed: &str) -> String {
    let is_verbatim = flag.get_long().is_some_and(|long| VERBATIM.contains(&long));
    if is_verbatim { typed.to_owned() } else { plain_text(typed).to_lowercase() }
}
