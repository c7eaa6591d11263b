//! Where the web app is hosted: the part of a link before its `#`.

use std::str::FromStr;

use crate::base::error::{Error, Result, quote};
use crate::base::i18n::tr;

/// Characters.
pub(super) const LONGEST: usize = 1000;

/// By default none: the link then leads to the one-file app, from a page in the same folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Address(Option<String>);

impl FromStr for Address {
    type Err = Error;

    /// Takes an address as people type one, or any earlier link to the same place.
    fn from_str(typed: &str) -> Result<Self> {
        let text: String = typed.trim().chars().map(crate::base::text::plain).take_while(|&c| c != '#').collect();
        if text.is_empty() {
            return Ok(Self(None));
        }
        let (scheme, rest) = text.split_once("://").unwrap_or(("https", &text));
        let scheme = scheme.to_lowercase();
        let host = rest.split(['/', '?']).next().unwrap_or_default();
        let (name, port) = host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, "0"));
        let is_host = !name.is_empty() && !name.contains([' ', '\\']) && port.parse::<u16>().is_ok();
        // Nothing is left that could end the link in a mail or an attribute.
        let escape = |c: char| match c {
            _ if c.is_ascii_control() || " \"'<>`\\".contains(c) => format!("%{:02X}", c as u32),
            _ => c.to_string(),
        };
        let address = format!("{scheme}://{}", rest.chars().map(escape).collect::<String>());
        if !["http", "https"].contains(&scheme.as_str()) || !is_host || address.len() >= LONGEST {
            let error = Error::input(tr!(text_is_not_a_web_address, text = quote(typed)));
            return Err(error.with_help("https://example.edu/springlab/"));
        }
        Ok(Self(Some(address)))
    }
}

impl Address {
    /// Whether a link to it opens on other people's devices.
    pub(crate) fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn with(&self, fragment: &str) -> String {
        format!("{}#{fragment}", self.0.as_deref().unwrap_or("springlab.html"))
    }
}
